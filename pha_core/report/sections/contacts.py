"""The Contacts page's part of the report."""

from contextlib import suppress
from typing import Any

import pandas as pd

from pha_core.analysis.contacts import contacts_task
from pha_core.coevolution import export
from pha_core.coevolution.choices import PROBABILITIES
from pha_core.coevolution.contact_map import ContactMap
from pha_core.coevolution.precision import define_precision
from pha_core.errors import InputError, UnavailableError
from pha_core.figures.contacts import contact_figure, pairs_table, precision_table
from pha_core.report.views import Text, View
from pha_core.views import contacts as chosen
from pha_core.views.work import Work


def views(work: Work) -> list[View]:
    options = work.options.contacts
    separation = options.separation

    def maps() -> list[ContactMap]:
        target, methods = chosen.chosen_target(work), (options.method, chosen.second_method(work))
        tasks = (contacts_task(work.run, target, m, options.model_rows) for m in methods if m)
        return [task.result().numbered(target.numbering) for task in tasks]

    def contact_map() -> tuple[Any, ...]:
        (found, *others), mapped = maps(), None
        with suppress(InputError, UnavailableError):  # the precision gives the reason
            mapped = chosen.chosen_structure(work)[1]
        target, top = found.target, chosen.pair_count(work, found.target)
        apart = mapped.distances(target.positions) if mapped else None
        other, layer = next(iter(others), None), chosen.chosen_layer(work)
        matrix = "probabilities" if found.method in PROBABILITIES else "scores"
        return (
            f"The reference is {target.reference_id}. {target.summary} {target.verdict}",
            contact_figure(found, separation, top, other=other, distances=apart, layer=layer),
            pd.concat(pairs_table(each, separation, top, apart) for each in (found, *others)),
            Text(".pml", export.format_pymol(found, mapped, separation, top)),
            {matrix: Text(".tsv", export.format_map(found))},
        )

    def precision() -> tuple[Any, ...]:
        mapped, found = chosen.chosen_structure(work)[1], maps()
        assert mapped
        apart = mapped.distances(found[0].target.positions)
        return precision_table(found, apart, separation), define_precision(apart, separation)

    caption = "The pairs of residues that are likeliest to touch."
    if work.workspace.structure is None:
        return [View("contacts", "Contact map", caption, contact_map)]
    grey = "" if chosen.chosen_layer(work) else " The structure's are grey."
    return [
        View("contacts", "Contact map", caption + grey, contact_map),
        View("contact-precision", "Contact precision", "Against the structure.", precision),
    ]
