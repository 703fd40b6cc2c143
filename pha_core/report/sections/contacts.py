"""The Contacts page at its default controls, for the report."""

from contextlib import suppress
from functools import cache
from typing import Any

from pha_core.analysis import Analysis
from pha_core.analysis.contacts import predict_contacts
from pha_core.coevolution import export
from pha_core.coevolution.choices import SEPARATION
from pha_core.coevolution.contact_map import ContactMap
from pha_core.coevolution.mapping import ChainMap, map_chain
from pha_core.coevolution.precision import define_precision
from pha_core.errors import InputError, UnavailableError
from pha_core.figures.contacts import contact_figure, pairs_table, precision_table
from pha_core.formats.structures import parse_structure
from pha_core.report.views import Text, View
from pha_core.workspace import Workspace


def views(workspace: Workspace, run: Analysis) -> list[View]:
    @cache
    def contacts() -> ContactMap:
        return predict_contacts(run, reference=workspace.reference_row)

    @cache
    def chain_map() -> ChainMap | None:
        if workspace.structure is None:
            return None
        structure = run.task(parse_structure, workspace.structure.data).result()
        sequence = run.sequences.residues[workspace.reference_row]
        return run.task(map_chain, structure, sequence, workspace.chain).result()

    def contact_map() -> tuple[Any, ...]:
        found, target, mapped = contacts(), contacts().target, None
        with suppress(InputError, UnavailableError):  # the precision gives the reason
            mapped = chain_map()
        apart = mapped.distances(target.positions) if mapped else None
        return (
            f"The reference is {target.reference_id}. {target.summary} {target.verdict}",
            contact_figure(found, SEPARATION, target.width, distances=apart),
            pairs_table(found, SEPARATION, target.width, apart),
            Text(".pml", export.format_pymol(found, mapped)),
            {"probabilities": Text(".tsv", export.format_map(found))},
        )

    def precision() -> tuple[Any, ...]:
        mapped = chain_map()
        assert mapped
        apart = mapped.distances(contacts().target.positions)
        return precision_table([contacts()], apart, SEPARATION), define_precision(apart)

    caption = "The likeliest contacts, one pair per residue, from ESM-2 and coevolution combined."
    if workspace.structure is None:
        return [View("contacts", "Contact map", caption, contact_map)]
    return [
        View("contacts", "Contact map", f"{caption} The structure's are grey.", contact_map),
        View("contact-precision", "Contact precision", "Against the structure.", precision),
    ]
