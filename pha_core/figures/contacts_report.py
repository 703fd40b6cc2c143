"""The Contacts page at its default controls, for the report."""

from functools import cache
from typing import Any

from pha_core.analysis import Analysis
from pha_core.arrays import Floats
from pha_core.coevolution import export
from pha_core.coevolution.choices import SEPARATION
from pha_core.coevolution.contact_map import ContactMap
from pha_core.coevolution.mapping import ChainMap, map_chain
from pha_core.coevolution.methods import predict_contacts
from pha_core.coevolution.precision import define_precision
from pha_core.errors import InputError, UnavailableError
from pha_core.figures.contacts import contact_figure, pairs_table, precision_table
from pha_core.figures.views import Text, View
from pha_core.formats.structures import parse_structure
from pha_core.workspace import Workspace


def views(workspace: Workspace, run: Analysis) -> list[View]:
    @cache
    def contacts() -> ContactMap:
        return predict_contacts(run, reference=workspace.reference_row)

    def chain_map() -> ChainMap:
        if workspace.structure is None:
            raise UnavailableError("No structure was given to check the contacts against.")
        sequence = run.sequences.residues[workspace.reference_row]
        try:
            structure = run.task(parse_structure, workspace.structure.data).result()
            return run.task(map_chain, structure, sequence, workspace.chain).result()
        except InputError as error:
            raise UnavailableError(str(error)) from error

    def optional_chain() -> ChainMap | None:
        try:
            return chain_map()
        except UnavailableError:
            return None

    def distances(mapped: ChainMap | None) -> Floats | None:
        return mapped.distances(contacts().target.positions) if mapped else None

    def contact_map() -> tuple[Any, ...]:
        shown, apart = (
            (contacts(), SEPARATION, contacts().target.width),
            distances(optional_chain()),
        )
        script = Text(".pml", export.format_pymol(contacts(), optional_chain()))
        return contact_figure(*shown, distances=apart), pairs_table(*shown, apart), script

    def precision() -> Any:
        apart = chain_map().distances(contacts().target.positions)
        table = precision_table([contacts()], apart, SEPARATION)
        return table.assign(Definition=define_precision(apart))

    return [
        View(
            "contacts",
            "Contact map",
            "The likeliest contacts of the reference, one pair per residue, from ESM-2 and "
            "coevolution combined. Where a structure was given, its contacts are grey.",
            contact_map,
        ),
        View(
            "contact_probabilities",
            "Contact probabilities",
            "Every pair of residues, numbered along the reference.",
            lambda: Text(".tsv", export.format_map(contacts())),
        ),
        View("contact_precision", "Contact precision", "Against the structure.", precision),
    ]
