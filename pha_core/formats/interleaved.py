"""Clustal and MSF: blocks of lines that each hold a name and a piece of its row."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from pha_core import limits
from pha_core.errors import InputError
from pha_core.formats.choices import Part, choose
from pha_core.formats.records import Line, Records, is_row, lines_of, residues_of, title_notices

END = re.compile(r"^[^\S\n]*+//[^\S\n]*$", re.MULTILINE)
_CLUSTAL = re.compile(r"^ *CLUSTAL[^\n]*(?:alignment|\d\))", re.MULTILINE)
_MSF_NAME = re.compile(r"Name:[ \t]*(\S++)[^\n]{0,200}?Len:[ \t]*(\d{1,9})", re.IGNORECASE)
_CONSERVATION_OR_RULER = re.compile(r"[*:.\s]*|[\d\s]*")
_RULER = re.compile(r"[\d\s]*")


def join_blocks(lines: Iterable[Line]) -> tuple[list[str], list[str]]:
    """Names and rows. A name that repeats within a block belongs to another row."""
    pieces: dict[tuple[str, int], list[str]] = {}
    seen: Counter[str] = Counter()
    previous, blocks = None, 1
    for line in lines:
        if previous and not line.follows(previous):
            seen, blocks = Counter(), blocks + 1
        name, *rest = line.content.split(None, 1)
        piece = "".join(rest).replace(" ", "")
        if not is_row(piece):
            piece = residues_of(line, rest[0], name)
        pieces.setdefault((name, seen[name]), []).append(piece)
        seen[name] += 1
        previous = line
        limits.check_rows(len(pieces))
    if blocks == 1 and 1 < len(seen) < len(pieces) and len(set(seen.values())) == 1:
        # Every name repeats equally often: the blank lines between blocks were lost.
        pieces = {(name, 0): [pieces[name, k][0] for k in range(seen[name])] for name in seen}
    return [name for name, _ in pieces], ["".join(row) for row in pieces.values()]


def _next_line(text: str, start: int) -> int:
    return text.find("\n", start) + 1 or len(text)


def parse_clustal(text: str, start: int, part: Part) -> Records:
    first, last = chosen_span(_CLUSTAL, text, start, part)
    lines = lines_of(text, _next_line(text, first), last)
    names, rows = join_blocks(
        line for line in lines if not _CONSERVATION_OR_RULER.fullmatch(line.content)
    )
    return Records("Clustal", names, rows, title_notices(text, start))


def chosen_span(opening: re.Pattern[str], text: str, start: int, part: Part) -> tuple[int, int]:
    """Of alignments that follow one another, each under an `opening` line."""
    later = [each.start() for each in opening.finditer(text, _next_line(text, start))]
    spans = {str(k): span for k, span in enumerate(pairwise([start, *later, len(text)]), 1)}
    return spans[choose(part, "alignment", dict.fromkeys(spans, ""))]


def parse_msf(text: str, start: int) -> Records:
    """Rows may stop at their declared length, short of the others."""
    divider = END.search(text, start)
    if divider is None:
        raise InputError("This MSF file has no // line below its names. It may be cut short.")
    declared = dict(_MSF_NAME.findall(text, start, divider.start()))
    lines = lines_of(text, divider.end())
    names, rows = join_blocks(line for line in lines if not _RULER.fullmatch(line.content))
    found = {name: len(row) for name, row in zip(names, rows, strict=True)}
    for name in declared | found:
        if name not in declared or found.get(name, 0) < int(declared[name]):
            raise InputError(
                f"MSF row {name} has {found.get(name, 0):,} columns, and the list of names "
                f"declares {declared.get(name, 'none')}. The file may be cut short or edited."
            )
    width = max(found.values(), default=0)
    limits.check_size(width * len(rows))
    return Records("MSF", names, [row.ljust(width, "-") for row in rows])
