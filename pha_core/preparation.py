"""Work done ahead of need: loading the model, compiling kernels, embedding the examples."""

from pha_core.analysis import Analysis
from pha_core.examples import EXAMPLES, open_example
from pha_core.settings import Settings


def embed_examples(settings: Settings) -> None:
    """Download the models that the examples use, and put their embeddings in the disk cache."""
    for name, example in EXAMPLES.items():
        workspace = open_example(name)
        if not workspace.keeps_alignment:
            run = Analysis(workspace.sequences, workspace.settings if example.preset else settings)
            Analysis.embeddings.task(run).result()
