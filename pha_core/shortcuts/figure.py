"""From an alignment to its figure for a paper."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Literal

import numpy as np

from pha_core.errors import SettingsError, warn_caller
from pha_core.figures.publication.layout import AlignmentFigure
from pha_core.formats.newick import format_newick
from pha_core.shortcuts.arguments import Aligned, Groups, as_alignment, as_grouping, reference_row
from pha_core.tasks import Store
from pha_core.types.lookup import One, Several
from pha_core.types.tree import Tree
from pha_core.views.figure import chosen_figure
from pha_core.views.logos import Family
from pha_core.views.work import Work
from pha_core.workspace import UploadedFile, Workspace
from pha_core.workspace.annotating import with_marks
from pha_core.workspace.held_groups import groups_of
from pha_core.workspace.pages.figure import FigureColours

Marks = Iterable[int | str] | Mapping[int | str, str]


def draw_alignment(
    source: Aligned | Workspace,
    groups: Groups | None = None,
    *,
    rows: int | Several | None = None,
    reference: One | None = None,
    first_residue: int | None = None,
    positions: tuple[int, int] | None = None,
    columns: Literal["main", "all", "subfamily"] | None = None,
    marks: Marks = (),
    width: int | None = None,
    font: int | None = None,
    colours: FigureColours | None = None,
    tree: bool | Tree | None = None,
    logos: bool | None = None,
    store: Store | None = None,
) -> AlignmentFigure:
    """The alignment in blocks, `width` millimetres wide, with its conserved columns boxed.

    `rows` is how many representatives to draw, or which sequences. `positions` and `marks` are in
    the reference's own numbers; a dict gives each mark a label. A workspace brings its tracks and
    its choices, and the `store` that it was opened with brings its results.

    >>> from pha_core import open_example
    >>> figure = draw_alignment(open_example("ras").included[:40], width=85, rows=6, marks=["G12"])
    >>> figure
    <AlignmentFigure: 85 mm wide, 1 page>
    >>> figure.save("ras.pdf")
    """
    workspace = source if isinstance(source, Workspace) else _holding(source)
    if reference is not None:
        workspace = workspace.replace(reference=workspace.included[reference].id)
    if first_residue is not None:
        workspace = workspace.with_first_residue(first_residue)
    if groups is not None:
        held = groups_of(as_grouping(groups, workspace.included.ids))
        workspace = workspace.replace(groups={k.name: k.ids for k in held}, colour_by="groups")
    if isinstance(tree, Tree):
        workspace = workspace.replace(tree=UploadedFile("given in Python", _rooted(tree)))
    given = {"width": width, "font": font, "colours": colours, "logos": logos, "columns": columns}
    chosen: dict[str, object] = {**given, "tree": None if tree is None else bool(tree)}
    if isinstance(rows, int | np.integer):
        chosen |= {"rows": "representatives", "count": rows}
    elif rows is not None:
        workspace = workspace.replace(selected_ids=_ids(workspace, rows))
        chosen["rows"] = "selected"
    if positions is not None:
        numbering = workspace.numbering()
        if not (between := numbering.between(*sorted(positions))):
            raise SettingsError(f"positions {positions!r} hold no residue. {numbering.describe()}")
        chosen["positions"] = between.start + 1, between.stop
    for residues in [marks] if isinstance(marks, str | int) else marks:
        label = marks[residues] if isinstance(marks, Mapping) else ""
        workspace = with_marks(workspace, str(residues), label)
    workspace = workspace.choose(**{f"figure_{k}": v for k, v in chosen.items() if v is not None})
    figure = chosen_figure(Family.of(Work(workspace, workspace.analysis(store))))[0]
    warn_caller(figure.notices)
    return figure


def _holding(source: Aligned) -> Workspace:
    alignment = as_alignment(source)
    reference = alignment.ids[reference_row(alignment, None)]
    return replace(Workspace.of(alignment, "alignment"), reference=reference, colour_by="none")


def _ids(workspace: Workspace, rows: Several) -> tuple[str, ...]:
    included = workspace.included
    return tuple(included.ids[row] for row in included.rows_of(rows))


def _rooted(tree: Tree) -> bytes:
    return f"[&R] {format_newick(replace(tree, imported=True))}".encode()
