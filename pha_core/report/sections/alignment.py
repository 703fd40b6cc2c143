"""The Alignment page's part of the report."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from pha_core.alignment.trim import Trimming
from pha_core.curation.annotated import Tracks
from pha_core.errors import PhaError, UnavailableError
from pha_core.figures import alignment_evidence as evidence
from pha_core.figures import theme
from pha_core.figures.alignment_tables import column_table, dispute_table, match_table
from pha_core.formats.choices import FORMAT_NAMES, Format
from pha_core.formats.writing import writing_notices
from pha_core.report.painting import SHOWN_ROWS, Painted
from pha_core.report.views import Text, View
from pha_core.types.alignment import Alignment
from pha_core.views import alignment as chosen
from pha_core.views.tracks import all_tracks, shown_tracks
from pha_core.views.work import Work
from pha_core.workspace.annotating import describe_hidden_marks

Parts = tuple[Any, ...]


def views(work: Work) -> list[View]:
    options, alignment = work.options.alignment, work.alignment()
    reference, numbers = work.workspace.reference_row, work.workspace.numberings

    def files(held: Callable[[Format], Alignment]) -> Iterator[str | Text]:
        for format in FORMAT_NAMES:
            rows = held(format)
            yield from writing_notices(rows.sequences, format)
            yield Text(f".{format}", chosen.file_text(rows, format, work.workspace.reference_id))

    def whole() -> Parts:
        matches = comparison = None
        with suppress(PhaError):  # the motif's own view gives the reason
            matches = chosen.chosen_matches(work)
        with suppress(PhaError):
            comparison = chosen.chosen_comparison(work, alignment)[0]
        look = work.grouping(), range(SHOWN_ROWS), matches, comparison
        cells = chosen.painting(work, alignment, *look).result()
        painted = Painted(
            alignment, cells, chosen.chosen_ruler(work, alignment), shown_tracks(work, tracks())
        )
        return painted, *files(lambda _: tracks().annotated)

    def columns() -> Parts:
        kept = None
        with suppress(PhaError):
            kept = chosen.chosen_trimming(work, alignment).kept if trims else None
        table = column_table(
            alignment, chosen.column_summary(work, alignment), reference, kept, numbers
        )
        return _track_figure(table), table

    def trimmed() -> Parts:
        trimming = chosen.chosen_trimming(work, alignment)
        notices = (trimming.notice(each, reference) for each in ("afa", "a3m"))
        annotated = Trimming(tracks().annotated, trimming.kept)
        features = [Text(".features", tracks().to_jalview(trimming))] if len(tracks()) else []
        return *notices, *files(annotated.for_format), *features

    def tracks() -> Tracks:
        return all_tracks(work, alignment)

    def known() -> Parts:
        if not len(found := tracks()):
            raise UnavailableError("Nothing is known about the residues of these rows.")
        sources = "; ".join(f"{each.name}, from {each.source}" for each in found)
        more = {"columns": found.to_frame().reset_index()}
        return f"{sources}.", found.feature_table(), Text(".features", found.to_jalview()), more

    def profile() -> Text:
        held = chosen.chosen_trimming(work, alignment).whole if trims else alignment
        return Text(".hmm", chosen.profile_text(held, work.workspace.name))

    def motif() -> Parts:
        matches = chosen.chosen_matches(work)
        assert matches is not None
        return (match_table(matches, alignment, numbers),)

    def compared() -> Parts:
        comparison, notices = chosen.chosen_comparison(work, alignment)
        assert comparison
        scores = (
            f"It reproduces {comparison.sp:.3f} of the file's residue pairs (SP) and "
            f"{comparison.tc:.3f} of its columns (TC). The table has the stretches that differ."
        )
        return scores, *notices, dispute_table(comparison, reference, numbers)

    def pair() -> Parts:
        found = chosen.pairing(work).result(), alignment
        figure = evidence.pair_figure(*found, chosen.maps_probabilities(work), numbers)
        return figure, evidence.pair_table(*found, numbers)

    def network() -> Parts:
        found = chosen.tracing(work, alignment).result(), alignment, numbers
        return evidence.network_figure(*found), evidence.network_table(*found)

    def dag() -> Parts:
        found = chosen.tracing(work, alignment).result()
        return evidence.dag_figure(found), evidence.dag_table(found)

    trims = chosen.is_trimmed(work, alignment)
    formats = f"The files are {', '.join(FORMAT_NAMES.values())}. In A3M the reference comes first."
    listed = [
        View("alignment", "The alignment", formats, whole),
        View("columns", "Alignment columns", "How conserved and how sure each is.", columns),
        View("profile", "Profile HMM", "To search for more of the family with HMMER.", profile),
    ]
    workspace = work.workspace
    is_annotated = isinstance(workspace.source, Alignment) and workspace.source.annotations
    if workspace.features or workspace.marks or workspace.structure or is_annotated:
        caption = "What is known about residues. The Stockholm file has it too."
        caption = f"{caption} {describe_hidden_marks(workspace)}".strip()
        listed.append(View("tracks", "Tracks", caption, known))
    if edited := work.run.edited:
        steps = pd.DataFrame({"number": range(1, len(edited.history) + 1), "edit": edited.history})
        caption = "What was changed by hand, in order. No edit can change a residue."
        listed.append(View("edits", "Hand edits", caption, lambda: (steps,)))
    if trims:
        listed.append(View("alignment-trimmed", "The trimmed alignment", "", trimmed))
    if options.motif.strip():
        listed.append(View("motif", "Motif", f"Where {options.motif} occurs.", motif))
    if file := work.workspace.compared:
        caption = f"The alignment against {file.name}."
        listed.append(View("disagreements", "Comparison", caption, compared))
    built = [
        View("pair-map", "Similarity map", "One pair, with its reciprocal best hits.", pair),
        View("hit-network", "Hit network", "The best hits in one stretch of columns.", network),
        View("guideposts", "Guidepost DAG", "The order of the guideposts there.", dag),
    ]
    return listed if work.run.kept_alignment else listed + built


def _track_figure(table: pd.DataFrame) -> go.Figure:
    figure = theme.new_figure("Alignment column", "From 0 to 1", yaxis_range=[0, 1.02])
    for name, colour in ("conservation", theme.MUTED), ("confidence", theme.ACCENT):
        if name in table:
            line = {"color": colour, "shape": "hvh"}
            figure.add_scatter(x=table["column"], y=table[name], name=name, line=line, mode="lines")
    return figure
