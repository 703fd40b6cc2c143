"""The figure of the alignment that the options ask for."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from pha_core.errors import UnavailableError
from pha_core.family.imported_tree import JOINED_SUPPORT
from pha_core.family.representatives import representative_rows
from pha_core.figures.publication.content import POINTS_PER_MM, Content, Look
from pha_core.figures.publication.layout import AlignmentFigure, alignment_figure
from pha_core.figures.publication.slots import occupied, without_long_insertions
from pha_core.runtime.arrays import Ints
from pha_core.types.tracks import COIL, MARKS, Span, Track
from pha_core.views.alignment import chosen_colours, chosen_order
from pha_core.views.logos import NO_COLUMNS, Family
from pha_core.views.tracks import chosen_tracks
from pha_core.views.tree import ShownTree, chosen_phylogeny
from pha_core.wording import counted, naming, shorten


def chosen_figure(family: Family) -> tuple[AlignmentFigure, pd.DataFrame]:
    """With a table of its rows."""
    work, options = family.work, family.work.options.figure
    shown = chosen_phylogeny(work) if options.tree else None
    kind = family.column_set("figure")
    columns = family.columns("figure", "all" if kind == "main" else kind)
    if not len(columns):
        raise UnavailableError(NO_COLUMNS)
    rows, notices = _rows(family, columns, shown)
    content = _content(family, rows, columns, shown)
    look = Look(
        options.width * POINTS_PER_MM, options.font, options.similar, options.colours == "grey"
    )
    figure = alignment_figure(content, look, _caption(family, content, shown))
    return replace(figure, notices=(*notices, *figure.notices)), _row_table(content)


def _rows(family: Family, columns: Ints, shown: ShownTree | None) -> tuple[list[int], list[str]]:
    """From the top: as in the tree, or as selected, or the reference and then as in the viewer."""
    work, alignment = family.work, family.alignment
    workspace, options, notices = work.workspace, work.options.figure, []
    known = set(shown.tree.ids if shown else alignment.ids)
    allowed = np.array([name in known for name in alignment.ids])
    if options.rows == "selected":
        rows = [workspace.rows[name] for name in workspace.selected_ids]
        if not rows:
            raise UnavailableError(
                "No sequence is selected. Drag over names on the Alignment page."
            )
    else:
        among = columns, family.grouping.labels, allowed, workspace.reference_row, options.count
        rows = work.run.task(representative_rows, alignment, *among).result()
        order = [workspace.reference_row, *chosen_order(work, family.grouping).tolist()]
        rows = [row for row in dict.fromkeys(order) if row in rows]
    if lacking := [alignment.ids[row] for row in rows if not allowed[row]]:
        notices.append(naming("Sequences that the tree lacks are left out: ", lacking))
    rows = [row for row in rows if allowed[row]]
    if len(rows) < 1 + bool(shown):
        raise UnavailableError(
            "The figure needs a sequence with residues in these columns, and its tree needs two."
        )
    if shown:
        leaves = {name: leaf for leaf, name in enumerate(shown.tree.ids)}
        part = shown.tree.select(leaves[alignment.ids[row]] for row in rows)
        rows = [rows[leaf] for leaf in part.leaf_order]
        notices += shown.notices
    return rows, notices


def _content(family: Family, rows: list[int], columns: Ints, shown: ShownTree | None) -> Content:
    work, whole, options = family.work, family.alignment, family.work.options.figure
    workspace, alignment = work.workspace, whole.select_rows(rows)
    index = whole.index[workspace.reference_row]
    tracks = chosen_tracks(work, whole) if options.tracks else []
    marks = [span for each in tracks if each.name == MARKS for span in each.spans]
    kind = family.column_set("figure")
    if options.tracks and kind != "selected":
        marks += [Span(each, each + 1) for each in workspace.selected_columns(whole)]
    if kind == "main":
        wanted = index >= 0
        for each in marks:
            wanted[each.start : each.stop] = True
        columns = without_long_insertions(alignment, columns, wanted)
    elif kind == "all":
        columns = occupied(alignment, columns)
    content = Content(
        alignment,
        columns,
        tuple(map(workspace.numbering, alignment.ids)),
        family.stack.numbering,
        family.grouping.of_ids(alignment.ids),
        tuple(_bridged(each, index) for each in tracks if each.name != MARKS),
        tuple(marks),
    )
    if shown:
        leaves = {name: leaf for leaf, name in enumerate(shown.tree.ids)}
        tree = shown.tree.pruned(leaves[name] for name in alignment.ids)
        content = replace(content, tree=tree, units=shown.units)
    if options.logos:
        logos = tuple(family.stack.group_logos or family.stack.logos)
        content = replace(content, logos=logos, logo_style=family.stack.style)
    if options.colours == "viewer":
        styles, palette = chosen_colours(work, whole)
        content = replace(content, colours=(styles[rows], palette))
    return content


def _bridged(track: Track, index: Ints) -> Track:
    """The chain runs on where only the reference's gap parts two elements of its structure."""
    if track.kind != "structure":
        return track
    between = (Span(before.stop, after.start, COIL) for before, after in pairwise(track.spans))
    gaps = (k for k in between if k.start < k.stop and (index[k.start : k.stop] < 0).all())
    return replace(track, spans=tuple(sorted([*track.spans, *gaps])))


def _caption(family: Family, content: Content, shown: ShownTree | None) -> str:
    count, total, reference = len(content.alignment), len(family.alignment), content.ruler.own
    sentences = [
        counted(total, "sequence") if count == total else f"{count} of {total:,} sequences"
    ]
    held = content.ruler.index[content.columns]
    if len(held := held[held >= 0]):
        some = "" if len(held) == held[-1] - held[0] + 1 else f"{len(held):,} of "
        span = reference.span(held[0], held[-1] + 1)
        sentences[0] += f", at {some}residues {span} of {shorten(reference.id)}"
    sentences[0] += "."
    if shown:
        sentences.append(shown.caption)
        if count < len(shown.tree):
            sentences.append(f"It is pruned to these rows{JOINED_SUPPORT * bool(shown.support)}.")
    if content.logos and count < total:
        sentences.append("The logos count all sequences.")
    return " ".join(sentences)


def _row_table(content: Content) -> pd.DataFrame:
    records = []
    for row, own in enumerate(content.alignment.index[:, content.columns]):
        numbering, held = content.numberings[row], own[own >= 0]
        ends = [numbering.texts[at] for at in (held[0], held[-1])] if len(held) else ["", ""]
        letters = content.alignment.letters[row, content.columns].tobytes().decode()
        group = content.grouping.name_of(content.grouping.labels[row])
        records.append((numbering.id, group, *ends, letters))
    return pd.DataFrame(records, columns=["id", "group", "first", "last", "columns shown"])
