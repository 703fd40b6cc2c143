"""`pha contacts`."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from pha_core.cli import common, files
from pha_core.coevolution import choices
from pha_core.errors import InputError, SettingsError, UnavailableError
from pha_core.formats.choices import Reading, UnalignedError
from pha_core.settings import Settings

if TYPE_CHECKING:
    from pha_core.analysis import Analysis
    from pha_core.coevolution.target import Target

Layer = Literal["scores", "raw", "average_product", "corrected"]


@common.with_settings(common.MODEL)
def contacts(
    source: Annotated[
        str,
        typer.Argument(
            metavar="MSA", help="An alignment (A3M too), one sequence, or - for standard input."
        ),
    ],
    settings: Settings,
    reading: Reading,
    output: common.Output = None,
    method: Annotated[choices.Method, typer.Option(help=choices.METHOD_HELP)] = "combined",
    structure: Annotated[
        Path | None, typer.Option(help="A PDB or mmCIF file to check the pairs against.")
    ] = None,
    chain: Annotated[
        str | None, typer.Option(help="Its chain. The default is the one most like the reference.")
    ] = None,
    reference: Annotated[
        str | None,
        typer.Option(
            help="Id of the row that is numbered. The default is the first; with --align, the "
            "first that is no fragment."
        ),
    ] = None,
    first_residue: common.FirstResidue = None,
    columns: Annotated[
        str | None, typer.Option(metavar="FIRST-LAST", help="Use only these alignment columns.")
    ] = None,
    separation: Annotated[
        int, typer.Option(min=1, help=choices.SEPARATION_HELP)
    ] = choices.SEPARATION,
    top: Annotated[int | None, typer.Option(min=1, help="Write only this many pairs.")] = None,
    model_rows: Annotated[
        int, typer.Option(min=1, help=choices.MODEL_ROWS_HELP)
    ] = choices.MODEL_ROWS,
    align: Annotated[bool, typer.Option("--align", help="Align the sequences first.")] = False,
    matrix: Annotated[Path | None, typer.Option(help="Also write the whole map here.")] = None,
    matrix_of: Annotated[Layer, typer.Option(help="Which map --matrix holds.")] = "scores",
    pymol: Annotated[Path | None, typer.Option(help="Also write a PyMOL script here.")] = None,
) -> None:
    """Predict which residues touch, from coevolution and the language model."""
    from pha_core.analysis.contacts import contacts_task
    from pha_core.coevolution import export
    from pha_core.coevolution.mapping import map_chain
    from pha_core.coevolution.precision import define_precision, precisions
    from pha_core.coevolution.structure_numbers import own_numbering
    from pha_core.coevolution.target import choose_target
    from pha_core.formats.ids import row_named
    from pha_core.formats.structures import parse_structure
    from pha_core.formats.text import read_bytes
    from pha_core.types.reference import usual_reference

    files.check_outputs(output, matrix, pymol, inputs=[source, structure])
    if chain is not None and structure is None:
        raise SettingsError("--chain needs --structure.")
    span, run, chain_map = _span(columns), _open(source, settings, align, reading), None
    usual = usual_reference(run.kept_alignment or run.sequences)
    row = usual if reference is None else row_named(reference, run.sequences)
    if structure:
        parsed = parse_structure(read_bytes(structure))
        chain_map = map_chain(parsed, run.sequences.residues[row], chain)
        common.notify(*parsed.notices, chain_map.describe())
    numbering = own_numbering(run.sequences[row], first_residue, chain_map)
    if not numbering.is_plain:
        common.notify(f"{numbering.describe()} Those are number_i and number_j.")
    with common.showing_progress():
        target = choose_target(run.alignment, row, span)
    if target.positions[-1] - target.positions[0] < separation:
        raise UnavailableError(f"No two residues are {separation} apart. Lower --separation.")
    _describe(target, method, settings, model_rows)
    with common.showing_progress():
        result = contacts_task(run, target, method, model_rows).result().numbered(numbering)
    extras: dict[Path, str | bytes] = {}
    if matrix:
        extras[matrix] = export.format_map(result, matrix_of)
    if pymol:
        extras[pymol] = export.format_pymol(result, chain_map, separation, top)
    files.emit(export.format_pairs(result, separation, top, chain_map), output, extras)
    if chain_map:
        distances = chain_map.distances(target.positions)
        scored = precisions(result, distances, separation)
        common.notify(*(f"Precision at {name}: {value}" for name, value in scored.items()))
        common.notify(define_precision(distances, separation))


def _open(source: str, settings: Settings, align: bool, reading: Reading) -> "Analysis":
    from pha_core.analysis import Analysis
    from pha_core.formats import read_alignment

    if align:
        run = Analysis(files.load_sequences(source, reading), settings)
        common.announce(run.sequences, settings, "alignment")
        return run
    try:
        with files.naming_the_option():
            run = Analysis(read_alignment(source, **reading), settings)
    except UnalignedError as error:
        raise InputError(
            f"{error.problem} Correct it, or add --align to align it first."
        ) from error
    common.notify(*run.sequences.notices)
    return run


def _span(columns: str | None) -> range | None:
    if columns is None:
        return None
    if not (ends := re.fullmatch(r"\s*(\d{1,9})\s*(?:[-–:]|\.\.)\s*(\d{1,9})\s*", columns)):
        raise SettingsError(f"--columns must be a range such as 20-180, not {columns!r}.")
    return range(int(ends[1]) - 1, int(ends[2]))


def _describe(target: "Target", method: choices.Method, settings: Settings, rows: int) -> None:
    from pha_core.coevolution.cost import check_fits, estimate_contacts
    from pha_core.coevolution.target import DEEPER_ALIGNMENT

    check_fits(target, method, settings.model)
    common.notify(
        f"The reference is {target.reference_id}. {target.summary}",
        f"Effective depth per column: {target.depth_per_column:.2f}. {target.verdict}",
    )
    if target.is_shallow:
        common.notify(DEEPER_ALIGNMENT)
    cost = estimate_contacts(target, method, settings.model, rows)
    if cost.seconds > common.LONG_SECONDS:
        common.notify(f"Expect {cost} on two cores.")
