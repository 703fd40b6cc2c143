"""Stockholm: one or more alignments, each with lines of annotation."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pha_core.formats.choices import Part, choose
from pha_core.formats.ids import first_word, unique_ids
from pha_core.formats.interleaved import END, join_blocks
from pha_core.formats.records import GAPS, Records, lines_of, title_notices
from pha_core.types.alignment import Alignment
from pha_core.types.annotations import Annotations, ResidueTrack, select_marks
from pha_core.wording import counted, naming, shorten

_START = re.compile(r"#[ \t]*STOCKHOLM[ \t]+\d", re.IGNORECASE)
_MARKUP = re.compile(r"#=G([FSCR])[ \t]+(\S+)[ \t]*([^\n]*)")
_FIELD = r"#=GF[ \t]+%s[ \t]+([^\n]*)"
_NAME, _TITLE = re.compile(_FIELD % "ID"), re.compile(_FIELD % "DE")


def _spans(text: str, start: int) -> Iterator[tuple[int, int, bool]]:
    """Where each alignment begins and ends, and whether it is closed."""
    starts = [each.start() for each in _START.finditer(text, start)]
    for first, last in zip(starts, [*starts[1:], len(text)], strict=True):
        end = END.search(text, first, last)
        if end and (extra := next(lines_of(text, end.end(), last), None)):
            raise extra.error("comes after the closing //, but begins no # STOCKHOLM alignment.")
        yield first, end.start() if end else last, bool(end)


def parse_stockholm(text: str, start: int, part: Part) -> Records:
    spans = list(_spans(text, start))

    def fields(pattern: re.Pattern[str]) -> list[str]:
        return [m[1].strip() if (m := pattern.search(text, a, b)) else "" for a, b, _ in spans]

    names = unique_ids([name or str(k) for k, name in enumerate(fields(_NAME), 1)])
    chosen = choose(part, "alignment", dict(zip(names, fields(_TITLE), strict=True)))
    first, last, closed = spans[names.index(chosen)]
    notices = title_notices(text, start)
    if not closed:
        notices.append("The closing // of this Stockholm file is missing: it may be cut short.")
    row_names, rows = join_blocks(lines_of(text, first, last))
    descriptions, markup = _markup(text, first, last)
    headers = [" ".join([name, *descriptions.get(name, ())]).strip() for name in row_names]
    return Records("Stockholm", headers, rows, notices, markup=markup)


def _markup(text: str, start: int, end: int) -> tuple[dict[str, list[str]], Annotations]:
    """Descriptions by name, and the rest as written: every track has a mark for each column."""
    file, sequences = [], []
    descriptions: dict[str, list[str]] = {}
    tracks: dict[tuple[str, str], list[str]] = {}
    for kind, word, rest in _MARKUP.findall(text, start, end):
        feature = first_word(rest)
        value = rest[len(feature) :].strip()
        if kind == "F":
            file.append((word, rest.strip()))
        elif kind == "C":
            tracks.setdefault(("", word), []).append(rest.strip())
        elif kind == "R":
            tracks.setdefault((word, feature), []).append(value)
        elif feature == "DE":
            descriptions.setdefault(word, []).append(value)
        elif value:
            sequences.append((word, feature, value))
    whole = [(name, feature, "".join(pieces)) for (name, feature), pieces in tracks.items()]
    columns = tuple((feature, marks) for name, feature, marks in whole if not name)
    residues = tuple(ResidueTrack(*each) for each in whole if each[0])
    return descriptions, Annotations(tuple(file), tuple(sequences), columns, residues)


def annotated(alignment: Alignment, rows: list[str], markup: Annotations) -> Alignment:
    """With the marks of the file's columns put on the alignment's columns and residues."""
    sequences, width = alignment.sequences, len(rows[0])
    row_of = {first_word(header): k for k, header in reversed(list(enumerate(sequences.headers)))}
    every = alignment.width == width
    matches = np.flatnonzero([every or not (each.islower() or each == ".") for each in rows[0]])
    columns, residues, misfits = [], [], []
    for feature, marks in markup.columns:
        if len(marks) == width:
            columns.append((feature, select_marks(marks, matches)))
        else:
            misfits.append(f"#=GC {feature}")
    for track in markup.residues:
        row = row_of.get(track.id)
        if row is None or len(track.marks) != len(rows[row]):
            misfits.append(f"#=GR {shorten(track.id, 30)} {track.feature}")
            continue
        is_gap = np.isin(np.frombuffer(rows[row].encode(), np.uint8), list(GAPS.encode()))
        gap = Counter(select_marks(track.marks, is_gap) or ".").most_common(1)[0][0]
        marks = select_marks(track.marks, ~is_gap)
        residues.append(ResidueTrack(sequences.ids[row], track.feature, marks, gap))
    notes = [(sequences.ids[row_of[n]], f, text) for n, f, text in markup.sequences if n in row_of]
    if misfits:
        notice = naming(
            f"Left out {counted(len(misfits), 'line')} of annotation that fit no row or are not "
            "as long as the rows: ",
            misfits,
        )
        sequences = replace(sequences, notices=(*sequences.notices, notice))
    annotations = Annotations(markup.file, tuple(notes), tuple(columns), tuple(residues))
    return replace(alignment, sequences=sequences, annotations=annotations)
