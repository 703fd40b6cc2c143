"""What the tools under the table of sequences found."""

from typing import Any

from pha_core.figures.domains import domain_figure
from pha_core.report.views import View
from pha_core.views.curation import domain_caption, shared_domains
from pha_core.views.work import Work


def _domains(work: Work) -> Any:
    found = shared_domains(work)
    assert found
    if not found.copies:
        return found.describe()
    return domain_caption(found), domain_figure(found), found.to_frame()


def views(work: Work) -> list[View]:
    domains = View(
        "domains",
        "Domains",
        "Each sequence is a line, and boxes of one colour are copies of one shared region.",
        lambda: _domains(work),
    )
    return [domains] * work.options.curation.domains
