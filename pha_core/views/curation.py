"""What the tools under the table of sequences show."""

from dataclasses import replace

from pha_core import limits
from pha_core.curation.classes.assigning import assign
from pha_core.curation.classes.result import Classes
from pha_core.curation.domains.finding import domains_of
from pha_core.curation.domains.result import Domains
from pha_core.figures.domains import MOST_LINES
from pha_core.views.work import Work
from pha_core.wording import counted, uncited
from pha_core.workspace import LABEL_PREFIX, Workspace


def shared_domains(work: Work) -> Domains | None:
    """None while they are being found."""
    sequences, settings = work.run.sequences, work.run.settings.encoding
    note = f"expect {limits.estimate(sequences, settings.model, 'embeddings')}"
    return work.maybe(work.run.task(domains_of, sequences, settings), "Finding domains", note=note)


def domain_caption(domains: Domains) -> str:
    total = len(domains.sequences)
    some = f" {MOST_LINES} of {total:,} sequences are drawn, the arrangements taking turns."
    return domains.describe() + some * (total > MOST_LINES and bool(domains.copies))


def new_classes(work: Work) -> Classes | None:
    """In the grouping that colours the pages. None while they are being found."""
    workspace, run = work.workspace, work.run
    if workspace.newcomers is None:
        return None
    if workspace.labels and workspace.colouring.startswith(LABEL_PREFIX):
        # Not through the grouping, which puts numbers into ranges.
        column = workspace.colouring.removeprefix(LABEL_PREFIX)
        every = workspace.labels.join(workspace.sequences, column).values
        labels = [every[row] for row in workspace.sequences.rows_of([*run.sequences.ids])]
    else:
        grouping = work.grouping()
        labels = [grouping.names[k] if k >= 0 else None for k in grouping.labels.tolist()]
    task = run.task(assign, workspace.newcomers, run.sequences, labels, run.settings.encoding)
    found = work.maybe(task, "Classifying")
    return found and replace(found, min_confidence=work.options.curation.min_confidence)


def classifying_steps(workspace: Workspace) -> list[str]:
    """For the methods."""
    if workspace.newcomers is None:
        return []
    return [
        f"We compared {counted(len(workspace.newcomers), 'further sequence')} with "
        f"{uncited(workspace.class_source)} by local matches between embeddings of ESM-2 [esm] "
        f"({uncited(workspace.settings.model)}), and gave a class where its estimated probability "
        f"was at least {workspace.options.curation.min_confidence:g}."
    ]
