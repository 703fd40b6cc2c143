"""Features of residues and Stockholm's annotation, laid on the columns of an alignment."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from string import punctuation
from urllib.parse import quote, unquote

import numpy as np

from pha_core.runtime.arrays import Floats, Ints, read_only
from pha_core.types.alignment import Alignment
from pha_core.types.annotations import ResidueTrack, select_marks
from pha_core.types.tracks import (
    COIL,
    HELIX,
    MARKS,
    SECONDARY_STRUCTURE,
    STRAND,
    TURN,
    Feature,
    Kind,
    Span,
    Track,
)
from pha_core.wording import listing, shorten

STOCKHOLM = "the Stockholm file"
_LONGEST_SITE = 3  # residues; longer features are drawn as boxes
_ECHO = 0.7  # of its columns
_BLANKS = "._-~ "
# DSSP's letters, which Stockholm uses.
_STATES = dict.fromkeys("HGI", HELIX) | {"E": STRAND, "T": TURN} | dict.fromkeys("CSBP", COIL)
_SITES = {"AS": "Active site", "pAS": "Active site (predicted)", "sAS": "Active site (UniProt)"}


def feature_tracks(
    alignment: Alignment, features: Iterable[Feature], reference: str
) -> list[Track]:
    """One for each kind. Secondary structure is one sequence's: the reference's, if it has any."""
    rows = {name: row for row, name in enumerate(alignment.ids)}
    kinds: dict[str, list[Feature]] = {}
    for each in features:
        kinds.setdefault(each.kind, []).append(each)
    tracks = []
    for name, members in kinds.items():
        is_shape = all(each.state for each in members)
        if is_shape:
            owner = reference if any(each.id == reference for each in members) else members[0].id
            members = [each for each in members if each.id == owner]
        by_row: dict[str, set[Span]] = {reference: set()}
        for each in members:
            by_row.setdefault(each.id, set()).update(_spans(alignment, rows[each.id], each))
        longest = max(len(piece) for each in members for piece in each.pieces)
        is_site = name == MARKS or longest <= _LONGEST_SITE
        kind: Kind = "structure" if is_shape else "marks" if is_site else "spans"
        spans = set().union(*by_row.values())
        if kind == "spans":
            spans = _without_echoes(by_row.values(), alignment.width)
        source = listing(dict.fromkeys(each.id for each in members), 3)
        if spans:
            tracks.append(Track(name, kind, alignment.width, tuple(sorted(spans)), source=source))
    return tracks


def value_track(alignment: Alignment, row: int, name: str, values: Floats, source: str) -> Track:
    """From a value for each residue of one row."""
    laid = read_only(np.append(values, np.nan)[alignment.index[row]])
    return Track(name, "values", alignment.width, values=laid, source=source)


def structure_features(name: str, letters: str) -> list[Feature]:
    """From one of DSSP's letters for each residue of the sequence `name`."""
    runs = _runs(_STATES.get(letter, "") for letter in letters)
    return [Feature(name, start, stop, SECONDARY_STRUCTURE, state) for start, stop, state in runs]


def stockholm_tracks(alignment: Alignment, source: Alignment, reference: str) -> list[Track]:
    """The lines of `source` about its columns, and those about the reference that are no features.

    `alignment` is of the same sequences, or of some, however they are aligned now.
    """
    lines = carried_marks(alignment, source)
    for each in source.annotations.residues:
        if each.id == reference and reference in alignment.ids and not _holds_features(each):
            index = alignment.index[alignment.row_of(reference)]
            lines[f"{each.feature} of the reference"] = select_marks(each.marks, index)
    if alignment.confidence is not None:  # the file's probabilities are of another alignment
        lines = {name: marks for name, marks in lines.items() if name[:3] not in ("PP ", "PP_")}
    tracks = (replace(_column_track(*each), source=STOCKHOLM) for each in lines.items())
    return [each for each in tracks if any(each.notes())]


def stockholm_features(source: Alignment) -> list[Feature]:
    """Secondary structure, and the runs of any line of asterisks, such as active sites."""
    features = []
    for each in filter(_holds_features, source.annotations.residues):
        if each.feature == "SS":
            features += structure_features(each.id, each.marks)
        else:
            kind = _kind_of(each.feature)
            features += [
                Feature(each.id, *run.span(), kind) for run in re.finditer(r"\*+", each.marks)
            ]
    return features


def line_name(kind: str) -> str:
    """A kind of feature as one ASCII word for `#=GR`, apart from those that mean something else.

    >>> [line_name(each) for each in ("Binding site", "Hélice", "SS")]
    ['Binding_site', 'H%C3%A9lice', 'SS_']
    """
    word = quote(kind.replace(" ", "_"), punctuation.replace("%", ""), errors="replace")
    return word + "_" * (word in ("", "SS", "SA", "PP"))


def _kind_of(line: str) -> str:
    words = " ".join(unquote(line).replace("_", " ").split())
    return _SITES.get(line) or shorten(words or line)


def _holds_features(line: ResidueTrack) -> bool:
    marks = set(line.marks) - set(_BLANKS)
    return (
        marks <= {*_STATES, "X"}
        if line.feature == "SS"
        else marks == {"*"} and line.feature != "PP"
    )


def carried_marks(alignment: Alignment, source: Alignment) -> dict[str, str]:
    """Each `#=GC` line of `source`. A column's mark goes where most of its residues went."""
    if not source.annotations.columns:
        return {}
    origins = _origins(alignment, source)
    return {name: select_marks(marks, origins) for name, marks in source.annotations.columns}


def _origins(alignment: Alignment, source: Alignment) -> Ints:
    """For each column, the one of `source` that it continues, or -1."""
    rows = {name: row for row, name in enumerate(source.ids)}
    shared = [row for row, name in enumerate(alignment.ids) if name in rows]
    now = alignment if len(shared) == len(alignment) else alignment.select_rows(shared)
    before = source if now.ids == source.ids else source.select_rows(map(rows.__getitem__, now.ids))
    if np.array_equal(now.index, before.index):
        return np.arange(source.width)
    new, old = now.residue_columns.astype(np.int64), before.residue_columns
    pairs = (new * source.width + old)[(new >= 0) & (old >= 0)]
    moves, counts = np.unique(pairs, return_counts=True)
    origins, placed = np.full(alignment.width, -1), set()
    for move in moves[np.argsort(-counts, kind="stable")].tolist():
        column, origin = divmod(move, source.width)
        if origin not in placed and origins[column] < 0:
            origins[column] = origin
        placed.add(origin)
    return origins


def _column_track(name: str, marks: str) -> Track:
    feature, width = name.split()[0].removesuffix("_cons"), len(marks)
    letters = "".join(" " if mark in _BLANKS else mark for mark in marks)
    if feature == "SS" and set(letters) <= {*_STATES, " ", "X"}:
        runs = _runs((_STATES.get(letter, "") for letter in letters), bridged=marks)
        return Track(name, "structure", width, tuple(runs))
    if feature in ("SA", "PP") and set(letters) <= set("0123456789*X "):
        steps = {str(k): k / 10 + 0.05 * (feature == "SA") for k in range(10)} | {"*": 1.0}
        values = read_only(np.array([steps.get(letter, np.nan) for letter in letters]))
        return Track(name, "values", width, values=values)
    return Track(name, "letters", width, letters=letters)


def _runs(states: Iterable[str], bridged: str = "") -> Iterator[Span]:
    """A run goes on over the columns in which `bridged` has a dot, which are insertions."""
    known = [(k, state) for k, state in enumerate(states) if bridged[k : k + 1] != "."]
    for state, run in groupby(known, lambda each: each[1]):
        places = [k for k, _ in run]
        if state:
            yield Span(places[0], places[-1] + 1, state)


def _spans(alignment: Alignment, row: int, feature: Feature) -> Iterator[Span]:
    for piece in feature.pieces:
        columns = alignment.columns_of(row)[piece.start : piece.stop]
        if len(columns := columns[columns >= 0]):
            yield Span(int(columns[0]), int(columns[-1]) + 1, feature.label)


def _without_echoes(by_row: Iterable[set[Span]], width: int) -> set[Span]:
    """A family's rows each list its domain, with ends that differ a little. So a span is left out
    where those of earlier rows, under the same label, cover most of it."""
    by_label: dict[str, dict[int, list[Span]]] = {}
    for number, spans in enumerate(by_row):
        for each in spans:
            by_label.setdefault(each.label, {}).setdefault(number, []).append(each)
    kept = set()
    for rows in by_label.values():
        covered = np.zeros(width, bool)
        for own in rows.values():
            new = [each for each in own if covered[each.start : each.stop].mean() <= _ECHO]
            for each in new:
                covered[each.start : each.stop] = True
            kept.update(new)
    return kept
