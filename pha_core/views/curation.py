"""What the tools under the table of sequences show."""

from pha_core import limits
from pha_core.curation.domains.finding import domains_of
from pha_core.curation.domains.result import Domains
from pha_core.figures.domains import MOST_LINES
from pha_core.views.work import Work


def shared_domains(work: Work) -> Domains | None:
    """None while they are being found."""
    sequences, settings = work.run.sequences, work.run.settings.encoding
    note = f"expect {limits.estimate(sequences, settings.model, 'embeddings')}"
    return work.maybe(work.run.task(domains_of, sequences, settings), "Finding domains", note=note)


def domain_caption(domains: Domains) -> str:
    total = len(domains.sequences)
    some = f" {MOST_LINES} of {total:,} sequences are drawn, the arrangements taking turns."
    return domains.describe() + some * (total > MOST_LINES and bool(domains.copies))
