"""`pha report`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from pha_core.cli import common, files
from pha_core.errors import SettingsError
from pha_core.formats.choices import Reading


@common.with_settings(common.EVERY_SETTING)
def report(
    source: Annotated[
        str,
        typer.Argument(
            metavar="SEQS_OR_PROJECT",
            help="A sequence, alignment or project file, or - for standard input.",
        ),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The folder to write, or a name ending in .zip.")
    ],
    changes: dict[str, Any],
    reading: Reading,
    keep_alignment: Annotated[
        bool, typer.Option("--keep-alignment", help="Report on this alignment; do not realign.")
    ] = False,
    reference: Annotated[
        str | None, typer.Option(help="Id of the sequence whose positions number the figures.")
    ] = None,
    first_residue: common.FirstResidue = None,
    labels: Annotated[Path | None, typer.Option(help="A table of labels to colour by.")] = None,
    structure: Annotated[
        Path | None, typer.Option(help="A PDB or mmCIF file for tracks, and to check contacts.")
    ] = None,
    features: Annotated[
        list[Path] | None,
        typer.Option(help="Features for tracks: GFF3, UniProt text or a table. May be repeated."),
    ] = None,
    mark: Annotated[
        str | None, typer.Option(help="Residues of the reference to mark, such as G12,57-61.")
    ] = None,
    chain: Annotated[str | None, typer.Option(help="The chain of the structure.")] = None,
    tree: Annotated[
        Path | None, typer.Option(help="A Newick or NEXUS tree to use in place of PHA's own.")
    ] = None,
) -> None:
    """Write every table and figure, with an offline index.html and a methods paragraph."""
    from pha_core.analysis import Analysis
    from pha_core.family.imported_tree import import_tree
    from pha_core.formats.ids import row_named
    from pha_core.formats.labels import read_labels
    from pha_core.formats.reading import parse_alignment, parse_to_realign
    from pha_core.formats.structures import parse_structure
    from pha_core.formats.text import read_bytes
    from pha_core.project import is_project, open_project
    from pha_core.report import check_destination, write_report
    from pha_core.tasks import Store
    from pha_core.types.alignment import Alignment
    from pha_core.workspace import LABEL_PREFIX, StructureFile, UploadedFile, Workspace, annotating

    check_destination(output)
    if output.is_file():
        files.check_outputs(output, inputs=[source])
    data, store, name = read_bytes(source), Store(), files.family_name(source)
    if is_project(data):
        workspace = open_project(data, store)
    else:
        with files.naming_the_option():
            loaded = (parse_alignment if keep_alignment else parse_to_realign)(data, **reading)
        realign = isinstance(loaded, Alignment) and not keep_alignment
        workspace = Workspace(source=loaded, name=name, realign=realign)
        if keep_alignment:
            workspace = Workspace.of(loaded, name)
    workspace = workspace.with_settings(**changes).replace(chain=chain or workspace.chain)
    if reference is not None:
        included = workspace.analysis(store).sequences
        workspace = workspace.replace(reference=included.ids[row_named(reference, included)])
    if first_residue is not None:
        workspace = workspace.with_first_residue(first_residue)
    if labels:
        table = read_labels(labels, workspace.sequences)
        workspace = workspace.replace(labels=table, colour_by=LABEL_PREFIX + table.columns[0])
        common.notify(*table.notices, *table.join(workspace.sequences).notices)
    if structure:
        file = StructureFile(structure.name, read_bytes(structure))
        parse_structure(file.data)
        workspace = workspace.replace(structure=file, chain=chain)
    if tree:
        workspace = workspace.replace(tree=(imported := UploadedFile(tree.name, read_bytes(tree))))
        common.notify(*import_tree(imported.data, workspace.sequences, workspace.excluded).notices)
    if chain and not workspace.structure:
        raise SettingsError("--chain needs --structure.")
    for path in features or ():
        placed = annotating.placed_on(workspace, read_bytes(path))
        workspace = annotating.with_features(workspace, placed.features)
        common.notify(*placed.notices)
    if mark:
        workspace = annotating.with_marks(workspace, mark)
    run = workspace.analysis(store)
    if run.kept_alignment or Analysis.alignment.task(run).ready:
        common.notify(*run.sequences.notices)
    else:
        common.announce(run.sequences, run.settings, "alignment")
    with common.showing_progress():
        missing = write_report(workspace, output, store)
    common.notify(*(f"Not drawn: {title}. {reason}" for title, reason in missing))
    common.notify(f"Wrote {output if output.is_file() else output / 'index.html'}")
