"""`pha variants`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pha_core.cli import common, files
from pha_core.errors import InputError, SettingsError
from pha_core.formats.choices import Reading
from pha_core.settings import Settings
from pha_core.variants.choices import NOT_CLINICAL, Evidence, Painted

if TYPE_CHECKING:
    from pha_core.workspace import Workspace


@common.with_settings(common.EVERY_SETTING)
def variants(
    source: Annotated[
        str,
        typer.Argument(
            metavar="SEQS_OR_ALIGNMENT",
            help="One sequence, a family to align, an alignment to keep, or - for standard input.",
        ),
    ],
    settings: Settings,
    reading: Reading,
    output: common.Output = None,
    reference: Annotated[
        str | None,
        typer.Option(
            help="Id of the protein to score. The default is an alignment's first row, or the "
            "first sequence that is no fragment."
        ),
    ] = None,
    first_residue: common.FirstResidue = None,
    evidence: Annotated[Evidence, typer.Option(help="What the score comes from.")] = "combined",
    only: Annotated[
        str | None,
        typer.Option(metavar="VARIANTS", help='Score just these, such as "G12V,G12V:Q61L".'),
    ] = None,
    measured: Annotated[
        Path | None, typer.Option(help="Write the scores beside the measurements in this table.")
    ] = None,
    column: Annotated[str | None, typer.Option(help="The column of --measured to use.")] = None,
    align: Annotated[bool, typer.Option("--align", help="Realign an alignment first.")] = False,
    structure: Annotated[Path | None, typer.Option(help="A PDB or mmCIF file, for --pdb.")] = None,
    chain: Annotated[
        str | None, typer.Option(help="Its chain. The default is the one most like the reference.")
    ] = None,
    pdb: Annotated[
        Path | None, typer.Option(help="Also write that chain, with values as its B-factors.")
    ] = None,
    pdb_of: Annotated[Painted, typer.Option(help="Which values --pdb holds.")] = "score",
) -> None:
    """Score every substitution in a protein. Higher is better tolerated."""
    files.check_outputs(output, pdb, inputs=[source, structure, measured])
    if (pdb or chain) and not structure:
        raise SettingsError("--pdb and --chain need --structure.")
    if column and not measured:
        raise SettingsError("--column needs --measured.")
    if measured and only is not None:
        raise SettingsError("Give --only or --measured, not both.")
    from pha_core.formats.measurements import parse_measurements
    from pha_core.formats.tables import format_frame
    from pha_core.formats.text import read_bytes
    from pha_core.formats.variant_names import parse_variant, split_list
    from pha_core.variants.agreement import check_numbering, compare_measured
    from pha_core.variants.export import format_painted, format_variants
    from pha_core.views.contacts import chosen_structure
    from pha_core.views.variants import chosen_map
    from pha_core.views.work import Work
    from pha_core.workspace import StructureFile

    workspace = _open(source, settings, reading, reference, align).choose(
        variants_evidence=evidence
    )
    workspace = workspace.with_first_residue(first_residue)
    if structure:
        file = StructureFile(structure.name, read_bytes(structure))
        workspace = workspace.replace(structure=file, chain=chain)
    work, numbering = Work(workspace, workspace.analysis()), workspace.numbering()
    # Whatever can be refused is refused before the model is run.
    chain_map = chosen_structure(work)[1]
    if (wanted := None if only is None else split_list(only)) == []:
        raise InputError("--only names no variant.")
    for old, number, _ in (each for text in wanted or () for each in parse_variant(text)):
        numbering.position_of(old + number)
    if table := measured and parse_measurements(read_bytes(measured)):
        check_numbering(table, numbering)
    if workspace.keeps_alignment:
        common.notify(*workspace.sequences.notices)
    else:
        common.announce(workspace.sequences, settings, "alignment")
    with common.showing_progress():
        found = chosen_map(work)
    notices = [numbering.describe(), found.summary, *found.notices]
    if table:
        agreement = compare_measured(found, table, column)
        text = format_frame(agreement.to_frame().reset_index())
        notices += [*agreement.notices, agreement.describe()]
    else:
        text = format_variants(found, wanted)
    extras: dict[Path, str | bytes] = {}
    if pdb and chain_map:
        extras[pdb] = format_painted(found, chain_map, pdb_of)
        notices.append(chain_map.describe())
    files.emit(text, output, extras)
    common.notify(*notices, NOT_CLINICAL)


def _open(
    source: str, settings: Settings, reading: Reading, reference: str | None, align: bool
) -> "Workspace":
    from pha_core.formats.ids import row_named
    from pha_core.formats.reading import parse_input
    from pha_core.workspace import Workspace

    loaded = files.load(source, parse_input, reading)
    workspace = Workspace(source=loaded, settings=settings, realign=align)
    if reference is None:
        return workspace
    sequences = workspace.sequences
    return workspace.replace(reference=sequences.ids[row_named(reference, sequences)])
