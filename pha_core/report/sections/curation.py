"""What the tools under the table of sequences found."""

from typing import Any

import pandas as pd

from pha_core.figures.domains import domain_figure, domain_table
from pha_core.formats import format_sequences
from pha_core.report.views import Text, View
from pha_core.views.curation import domain_caption, new_classes, shared_domains
from pha_core.views.work import Work


def _domains(work: Work) -> Any:
    found = shared_domains(work)
    assert found
    if not found.copies:
        return found.describe()
    numbers = work.workspace.numberings
    return domain_caption(found), domain_figure(found, numbers), domain_table(found, numbers)


def _classes(work: Work) -> Any:
    found, new = new_classes(work), work.workspace.newcomers
    assert found and new
    notes = found.describe(), *new.notices, *found.notices
    return *notes, found.to_frame().reset_index(), Text(".fa", format_sequences(new))


def views(work: Work) -> list[View]:
    domains = View(
        "domains",
        "Domains",
        "Each sequence is a line, and boxes of one colour are copies of one shared region.",
        lambda: _domains(work),
    )
    classes = View(
        "classes",
        "New sequences",
        f"Each is assigned to {work.workspace.class_source}, or to none. Confidence is the chance "
        "that the likeliest class is right, and the nearest is its best match in that class.",
        lambda: _classes(work),
    )
    left_out = View(
        "left-out",
        "Left out by cleaning up",
        "These sequences are in the project, but in no other table or figure of the analysis.",
        lambda: pd.concat(each.to_frame() for each in work.workspace.cleanings).reset_index(),
    )
    return (
        [left_out] * bool(work.workspace.cleanings)
        + [domains] * work.options.curation.domains
        + [classes] * bool(work.workspace.newcomers)
    )
