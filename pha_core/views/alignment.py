"""The alignment as the options ask for it: painted, searched, trimmed, compared and traced."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from pha_core.alignment.compare import Comparison, compare
from pha_core.alignment.motif import Matches, find_motif
from pha_core.alignment.trim import Trimming, trim
from pha_core.analysis.evidence import (
    MOST_COLUMNS,
    PairEvidence,
    WindowEvidence,
    guidepost_sizes,
    pair_evidence,
    window_evidence,
)
from pha_core.errors import PhaError, UnavailableError
from pha_core.family.logo import ColumnNumbering
from pha_core.figures import alignment_cells as cells
from pha_core.figures import alignment_colours as colours
from pha_core.figures.alignment_colours import ColumnSummary, summarise_columns
from pha_core.figures.alignment_scene import row_order
from pha_core.figures.alignment_tables import usual_columns, usual_pair
from pha_core.formats import format_alignment
from pha_core.formats.choices import Format
from pha_core.formats.hmm import format_hmm
from pha_core.formats.other_alignment import parse_counterpart
from pha_core.grouping import Grouping
from pha_core.limits import MAX_ALL_PAIRS
from pha_core.runtime.arrays import Ints
from pha_core.tasks import Task
from pha_core.types.alignment import Alignment
from pha_core.types.numbering import names_residues
from pha_core.types.sequences import AMINO_ACIDS
from pha_core.types.tree import Tree
from pha_core.views.tree import tree_order
from pha_core.views.work import Work
from pha_core.wording import shorten
from pha_core.workspace import UploadedFile
from pha_core.workspace.anchors import columns_at

_FEWEST_TRACED = 10
_MOST_DESCRIBED = 4


def column_summary(work: Work, alignment: Alignment) -> ColumnSummary:
    return work.need(work.run.task(summarise_columns, alignment), "Measuring conservation")


def colourings(alignment: Alignment, comparing: bool) -> list[str]:
    return colours.colourings(alignment) + [colours.DISAGREEMENT] * comparing


def chosen_matches(work: Work) -> Matches | None:
    """Of a motif in every row, or of residues such as G12 in the reference."""
    motif, workspace = work.options.alignment.motif.strip(), work.workspace
    if names_residues(motif):
        stretches = workspace.numbering().stretches(motif)
        return Matches.in_row(work.run.sequences, workspace.reference_row, stretches)
    return work.run.task(find_motif, work.run.sequences, motif).result() if motif else None


def describe_residues(work: Work) -> str:
    """Where the residues that were looked up lie, and what the family has there."""
    own, alignment, facts = work.workspace.numbering(), work.alignment(), []
    summary, index = column_summary(work, alignment), alignment.index[work.workspace.reference_row]
    for stretch in own.stretches(work.options.alignment.motif)[:_MOST_DESCRIBED]:
        name = " to ".join(dict.fromkeys(map(own.label, (stretch[0], stretch[-1]))))
        columns = np.flatnonzero((index >= stretch.start) & (index < stretch.stop))
        if not len(columns):
            facts.append(f"{name} is in no column")
            continue
        fact = f"{name} has a conservation of {summary.conservation[columns].mean():.2f}"
        if len(stretch) == 1:
            shares = summary.shares[columns[0]]
            commonest = (k for k in np.argsort(-shares, kind="stable")[:3] if shares[k] >= 0.005)
            held = "".join(f", {AMINO_ACIDS[k]} {shares[k]:.0%}" for k in commonest)
            fact += f" (column {columns[0] + 1}{held})"
        facts.append(fact)
    return f"In {shorten(own.id)}, {'; '.join(facts)}."


def chosen_ruler(work: Work, alignment: Alignment) -> ColumnNumbering | None:
    """None if the columns are counted."""
    workspace, by_column = work.workspace, work.options.alignment.numbering == "column"
    return (
        None
        if by_column
        else ColumnNumbering.of(alignment, workspace.reference_row, workspace.numberings)
    )


def chosen_trimming(work: Work, alignment: Alignment) -> Trimming:
    """An alignment without confidence is trimmed by its gaps alone."""
    options = work.options.alignment
    confidence = 0.0 if alignment.confidence is None else options.min_confidence
    return work.run.task(trim, alignment, confidence, options.max_gaps).result()


def is_trimmed(work: Work, alignment: Alignment) -> bool:
    options = work.options.alignment
    return options.max_gaps < 1 or (options.min_confidence > 0 and alignment.confidence is not None)


def named_as_trimmed(work: Work, tree: Tree) -> Tree | None:
    """The phylogeny under the trimmed alignment's names, if trimming changes any."""
    alignment, names = work.alignment(), {}
    if is_trimmed(work, alignment):
        with suppress(UnavailableError):  # the Alignment page says why nothing is left
            names = dict(zip(alignment.ids, chosen_trimming(work, alignment).ids, strict=True))
    ids = tuple(names.get(name, name) for name in tree.ids)
    return None if ids == tree.ids else replace(tree, ids=ids)


def file_text(alignment: Alignment, format: Format, reference: str) -> str:
    """The reference leads an A3M, unless it is not among these rows."""
    leader = reference if reference in alignment.ids else None
    return format_alignment(alignment, format, reference=leader)


def profile_text(alignment: Alignment, file_name: str) -> str:
    """Named after the input without its extensions, as by `pha align`."""
    return format_hmm(alignment, file_name.split(".")[0])


def chosen_comparison(
    work: Work, alignment: Alignment
) -> tuple[Comparison | None, tuple[str, ...]]:
    """With the notices about the rows that only one side has."""
    if work.workspace.compared is None:
        return None, ()
    other = counterpart_task(work, work.workspace.compared).result()
    return work.run.task(compare, alignment, other).result(), other.sequences.notices


def counterpart_task(work: Work, file: UploadedFile) -> Task[Alignment]:
    return work.run.task(parse_counterpart, file.data, work.run.sequences)


def chosen_order(work: Work, grouping: Grouping) -> Ints:
    """Without a tree, or while edits would keep changing ours, rows go by group."""
    options = work.options.alignment
    ours = not options.editing and 1 < len(grouping.ids) <= MAX_ALL_PAIRS
    if options.order == "tree" and (work.workspace.tree or ours):
        with suppress(PhaError):  # the Tree page gives the reason
            return tree_order(work)
    return row_order(grouping, options.order != "input")


def painting(
    work: Work,
    alignment: Alignment,
    grouping: Grouping,
    shown: range,
    matches: Matches | None,
    comparison: Comparison | None,
) -> Task[cells.Cells]:
    """`shown` are places in the chosen order of the rows."""
    options, offered = work.options.alignment, colourings(alignment, comparison is not None)
    rows = chosen_order(work, grouping)[shown.start : shown.stop]
    colouring = options.colours if options.colours in offered else offered[0]
    look = colouring, options.fade, matches, comparison, options.conserved
    return work.run.task(cells.paint_cells, alignment, rows, column_summary(work, alignment), *look)


def chosen_colours(work: Work, alignment: Alignment) -> tuple[Ints, list[colours.Swatch]]:
    """The viewer's colours for a figure: each cell's place in the palette, and the palette."""
    options, offered = work.options.alignment, colours.colourings(alignment)
    colouring = options.colours if options.colours in offered else offered[0]
    summary = column_summary(work, alignment)
    return colours.cell_colours(alignment, summary, colouring, conserved=options.conserved)


def chosen_pair(work: Work) -> tuple[int, int]:
    options, (down, across) = work.options.alignment, usual_pair(work.workspace)
    return work.row_of(options.down, down), work.row_of(options.across, across)


def pairing(work: Work) -> Task[PairEvidence]:
    return work.run.task(pair_evidence, work.run.replace(epsilon=None), *chosen_pair(work))


def maps_probabilities(work: Work) -> bool:
    return work.options.alignment.probabilities and work.run.settings.hits == "posterior"


def traced_columns(work: Work, alignment: Alignment) -> tuple[int, int]:
    """The first and how many: as chosen, or else around the selection, or where most happens."""
    options = work.options.alignment
    if selected := work.workspace.selected_columns(alignment):
        margin = max(0, _FEWEST_TRACED - (selected[-1] - selected[0])) // 2
        around = slice(max(0, selected[0] - margin), selected[-1] + margin + 1)
        columns = range(alignment.width)[around][:MOST_COLUMNS]
    else:
        sizes = work.need(work.run.task(guidepost_sizes, work.run), "Finding the guideposts")
        columns = usual_columns(alignment, sizes)
    chosen = columns_at((options.window_start,), alignment) if options.window_start else ()
    return (chosen or columns)[0], options.window_width or len(columns)


def tracing(work: Work, alignment: Alignment) -> Task[WindowEvidence]:
    first, count = traced_columns(work, alignment)
    wanted = tuple(work.workspace.rows[name] for name in work.workspace.selected_ids)
    columns = range(alignment.width)[first : first + count]
    return work.run.task(window_evidence, work.run, columns, wanted)
