"""PHYLIP in its four dialects, told apart by which one gives rows of the declared length."""

import re
from collections.abc import Callable
from itertools import islice, pairwise

from pha_core import limits
from pha_core.errors import InputError
from pha_core.formats.choices import Part
from pha_core.formats.interleaved import chosen_span
from pha_core.formats.records import ROW, Records, check_line_count, is_row, lines_of, title_notices
from pha_core.wording import shorten

_SIZES = re.compile(r"[1-9]\d{0,8}\s+\d{1,9}(?:\s+[IS])?")
_BLOCKS = re.compile(r"[A-Z-]{10}(?: [A-Z]{1,10}){0,2}")
_MOST_TITLES = 5
_STRICT_NAME = 10
Rows = list[tuple[str, str]]
Splitter = Callable[[str], tuple[str, str]]


def find_phylip(text: str) -> int | None:
    """A first line of two sizes, below any title. A ruler over bare residues is not one."""
    for line, following in pairwise(islice(lines_of(text), _MOST_TITLES + 2)):
        if _SIZES.fullmatch(line.content):
            ruler = line.content.split() == ["10", "20"] and _BLOCKS.fullmatch(following.content)
            return None if ruler else text.rfind("\n", 0, line.start) + 1
        if _BLOCKS.match(line.content[:200].split()[-1]) or line.content.startswith("10 "):
            break
    return None


def _squeeze(line: str) -> str:
    return "".join(line.split())


def _relaxed(line: str) -> tuple[str, str]:
    name, *blocks = line.split()
    return name, "".join(blocks)


def _strict(line: str) -> tuple[str, str]:
    return line[:_STRICT_NAME].strip(), _squeeze(line[_STRICT_NAME:])


def _interleaved(lines: list[str], count: int, width: int, split: Splitter) -> Rows:
    rows = []
    for row, first in enumerate(lines[:count]):
        name, piece = split(first)
        later = lines[row + count :: count]
        whole = piece + _squeeze("".join(later))
        if len(whole) > width and all(split(line)[0] == name for line in later):
            whole = piece + "".join(split(line)[1] for line in later)
        rows.append((name, whole))
    return rows


def _sequential(lines: list[str], count: int, width: int, split: Splitter) -> Rows:
    rows: Rows = []
    remaining = iter(lines)
    for first in remaining:
        name, piece = split(first)
        pieces, size = [piece], len(piece)
        while size < width and (line := next(remaining, None)):
            pieces.append(_squeeze(line))
            size += len(pieces[-1])
        rows.append((name, "".join(pieces)))
        if len(rows) > count:
            break
    return rows


def parse_phylip(text: str, start: int, part: Part) -> Records:
    # Bootstrap replicates follow one another, each under the same sizes.
    sizes = next(lines_of(text, start)).content.split()[0]
    opening = re.compile(rf"^[^\S\n]*+{sizes}[^\S\n]+\d+[^\S\n]*$", re.MULTILINE)
    span = chosen_span(opening, text, start, part)
    contents = (line.content for line in lines_of(text, *span))
    count, width = map(int, next(contents).split()[:2])
    limits.check_rows(count)
    check_line_count(text.count("\n", *span) // count)
    lines = list(contents)

    def fits(row: tuple[str, str]) -> bool:
        return len(row[1]) == width and is_row(row[1])

    layouts = [_interleaved] if len(lines) <= count else [_interleaved, _sequential]
    attempts: list[Rows] = []
    for split in (_relaxed, _strict):
        attempts += [layout(lines, count, width, split) for layout in layouts]
        if valid := [rows for rows in attempts if len(rows) == count and all(map(fits, rows))]:
            if valid[0] != valid[-1]:
                raise InputError(
                    "This PHYLIP file can be read as interleaved or as sequential, with different "
                    "results. Put each row on one line, or save it as FASTA."
                )
            names, rows = [name for name, _ in valid[0]], [row for _, row in valid[0]]
            return Records("PHYLIP", names, rows, title_notices(text, start))
    closest = max(attempts, key=lambda rows: sum(map(fits, rows)))
    problem = f"{len(closest):,} rows follow"
    for name, row in [each for each in closest if not fits(each)][:1]:
        odd = ROW.sub("", row)
        problem = f"row {shorten(name)} has " + (repr(odd[0]) if odd else f"{len(row):,}")
    raise InputError(
        f"This PHYLIP file declares {count:,} rows of {width:,} columns, but {problem}. Correct "
        "the row or the first line."
    )
