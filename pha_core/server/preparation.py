"""Work done ahead of need: loading the model, compiling kernels and embedding the examples.

The first page imports this, so whatever brings in torch is imported where it is used.
"""

from pha_core.analysis import Analysis
from pha_core.embedding.loading import is_downloaded
from pha_core.examples import EXAMPLES, open_example
from pha_core.progress import report
from pha_core.settings import Settings


def warm_up(settings: Settings) -> None:
    """Load the model and the kernels by analysing a few short sequences. Downloads nothing."""
    from pha_core.analysis.contacts import predict_contacts
    from pha_core.family.conservation import profile
    from pha_core.family.phylogeny import phylogeny
    from pha_core.family.weights import sequence_weights
    from pha_core.figures.drawing import letter_outline

    if is_downloaded(settings.model):
        run = Analysis(open_example("fifteen").sequences, settings)
        run.embedder.load()
        _ = run.alignment
    rows = open_example("ras").analysis().alignment.select_rows(range(10))
    kept = Analysis(rows, distance="identity")
    _ = kept.clusters, phylogeny(rows)
    profile(rows.codes, sequence_weights(rows.codes))
    letter_outline("A")
    for method in ("gremlin", "dca", "mi"):
        predict_contacts(kept, method, columns=range(12))


def prepare(settings: Settings) -> None:
    """Fill the disk caches, so that nothing is downloaded, embedded or compiled during a class."""
    from pha_core.report import report_zip
    from pha_core.search.choices import SearchOptions
    from pha_core.server import databases

    for name, example in EXAMPLES.items():
        report(f"Preparing {example.title}")
        workspace = open_example(name)
        if not workspace.keeps_alignment:
            run = Analysis(workspace.sequences, workspace.settings if example.preset else settings)
            Analysis.alignment.task(run).result()
    query = open_example("myoglobin").sequences
    for entry in databases.offered():
        report(f"Preparing {entry.name}")
        databases.run_search(query, None, entry, SearchOptions(max_evalue=10), settings)
    warm_up(settings)
    # A report holds every page's views, so it compiles the rest, UMAP included.
    report_zip(open_example("cytochromes").replace(settings=settings))
