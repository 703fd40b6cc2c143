"""From an analysis to the scores of its reference's substitutions."""

from pha_core.analysis.contacts import contacts_task
from pha_core.analysis.run import Analysis
from pha_core.coevolution.target import choose_target
from pha_core.embedding.masking import masked_guesses
from pha_core.settings import Settings
from pha_core.tasks import Task, digest
from pha_core.types.alignment import Alignment
from pha_core.variants.landscape import Landscape, block_spans, build_landscape, stride_for


def landscape_task(run: Analysis, alignment: Alignment, reference: int) -> Task[Landscape]:
    """The Potts model and the contacts are those of the Contacts page, through the store."""
    chosen = run.settings
    model = Settings(model=chosen.model, device=chosen.device, precision=chosen.precision)
    residues = alignment.sequences.residues[reference]
    guesses = run.task(masked_guesses, residues, model, stride_for(len(residues)))

    def compute() -> Landscape:
        spans = block_spans(alignment, reference)
        targets = (run.task(choose_target, alignment, reference, each).result() for each in spans)
        blocks = [contacts_task(run, target, "combined").result() for target in targets]
        return build_landscape(alignment, reference, guesses.result(), blocks)

    return Task(digest(["landscape", alignment, reference, guesses.key]), compute, run.store)
