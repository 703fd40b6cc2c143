"""The Contacts page's part of the report."""

from contextlib import suppress
from typing import Any

from pha_core.analysis.contacts import contacts_task
from pha_core.coevolution import export
from pha_core.coevolution.choices import PROBABILITIES, Method
from pha_core.coevolution.contact_map import ContactMap
from pha_core.coevolution.mapping import ChainMap
from pha_core.errors import InputError, UnavailableError
from pha_core.report.views import Text, View
from pha_core.views import contacts as chosen
from pha_core.views.work import Work


def views(work: Work) -> list[View]:
    options = work.options.contacts

    def maps(chain_map: ChainMap | None) -> chosen.ShownMaps:
        target, second = chosen.chosen_target(work), chosen.second_method(work)

        def found(method: Method) -> ContactMap:
            task = contacts_task(work.run, target, method, options.model_rows)
            return task.result().numbered(target.numbering)

        return chosen.ShownMaps(work, found(options.method), second and found(second), chain_map)

    def contact_map() -> tuple[Any, ...]:
        mapped = None
        with suppress(InputError, UnavailableError):  # the precision gives the reason
            mapped = chosen.chosen_structure(work)[1]
        shown = maps(mapped)
        found, target = shown.contacts, shown.contacts.target
        matrix = "probabilities" if found.method in PROBABILITIES else "scores"
        return (
            f"The reference is {target.reference_id}. {target.summary} {target.verdict}",
            shown.figure(),
            shown.pairs(),
            Text(".pml", export.format_pymol(found, mapped, shown.separation, shown.top)),
            {matrix: Text(".tsv", export.format_map(found))},
        )

    def precision() -> Any:
        return maps(chosen.chosen_structure(work)[1]).precision()

    caption = "The pairs of residues that are likeliest to touch."
    if work.workspace.structure is None:
        return [View("contacts", "Contact map", caption, contact_map)]
    grey = "" if chosen.chosen_layer(work) else " The structure's are grey."
    return [
        View("contacts", "Contact map", caption + grey, contact_map),
        View("contact-precision", "Contact precision", "Against the structure.", precision),
    ]
