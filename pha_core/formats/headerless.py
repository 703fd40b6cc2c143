"""Text without headers: one sequence a line, a name and a sequence a line, or wrapped lines."""

import re
from itertools import accumulate, islice, pairwise

from pha_core import limits
from pha_core.errors import InputError
from pha_core.formats.choices import Headerless, HeaderlessError
from pha_core.formats.records import (
    FRAME,
    ROW,
    Line,
    Records,
    blocks_of,
    check_before_reading,
    is_prose,
    lines_of,
    residues_of,
)
from pha_core.formats.sheets import NO_SEQUENCE
from pha_core.wording import counted, naming, shorten

_NAMED = re.compile(r'"?([^\t,;"]{1,200}?)"?[\t,; ]++"?([A-Za-z*?.~-]{11,}+)"?[\t,;]*')
_BLOCK_OF_RESIDUES = re.compile(r"[\d\s.:)]*(?:[A-Z*.-]{10}.*|[a-z*.-]{10}.*)?")
_WORD = re.compile(r"[A-Z][a-z]{2,19}:?|(?i:sequences?|proteins?|peptides?):?")
_NUMBER = re.compile(r"^\d{1,9}(?=\s)|(?<=\s)\d{1,9}$")
_SHORTEST_LINE = 10
_MOST_TITLES = 3
_MOST_RARE_LETTERS = 0.1
_UNKNOWN = "This is not FASTA, an alignment, a table with a column of sequences, or bare sequences."


def parse_headerless(text: str, reading: Headerless | None) -> Records:
    lines = list(islice(lines_of(text), limits.MAX_ROWS + _MOST_TITLES + 1))
    limits.check_rows(len(lines) - _MOST_TITLES)
    lines = [each for each in lines if each.content not in FRAME and _has_words(each)]
    if not lines:
        raise InputError("There are no sequences: the input is empty, or only comments or numbers.")
    titles = _count_titles(lines)
    notices = [f"Ignored the title: {shorten(lines[0].content)}"] if titles else []
    lines = lines[titles:]
    if reading != "wrapped" and 0 < len(empty := list(filter(_is_placeholder, lines))) < len(lines):
        start = f"Skipped {counted(len(empty), 'row')} without a sequence: "
        notices.append(naming(start, (each.content for each in empty)))
        lines = [each for each in lines if not _is_placeholder(each)]
    if named := _named_rows(lines):
        notices.append("The text has no headers. Each line was read as a name, then its sequence.")
        return Records("plain text", *named, notices)
    pieces = _pieces(lines)
    groups = _paragraphs(lines, pieces)
    if reading is None and _numbered_through(lines, pieces):
        reading, groups = "wrapped", [pieces]
    if reading is None and _could_be_wrapped(groups):
        raise HeaderlessError(len(pieces), len(groups))
    rows = ["".join(group) for group in groups] if reading == "wrapped" else pieces
    how = "wrapped over several lines" if len(rows) < len(pieces) else "one to a line"
    names = "seq1" if len(rows) == 1 else f"seq1 to seq{len(rows)}"
    notices.append(
        f"The text has no headers. It was read as {counted(len(rows), 'sequence')}, {how}, "
        f"named {names}."
    )
    return Records("plain text", [f"seq{k + 1}" for k in range(len(rows))], rows, notices)


def _has_words(line: Line) -> bool:
    """Not a ruler, nor an empty row of a spreadsheet."""
    return bool(re.search(r"[^\d\s,;]", line.content))


def _is_placeholder(line: Line) -> bool:
    """Such as TBD, alone or beside a name."""
    cells = re.split(r"[\t,;]", line.content[:300])
    return len(cells) <= 2 and bool(NO_SEQUENCE.fullmatch(cells[-1].strip(' "')))


def _count_titles(lines: list[Line]) -> int:
    """A few lines of words, such as a heading, count only if a sequence follows them."""
    for count, line in enumerate(lines[: _MOST_TITLES + 1]):
        content = line.content[:1000]
        if re.search(r"[A-Z*.-]{11}|[a-z*.-]{20}", content):
            return count
        if not (_WORD.fullmatch(content) or is_prose(blocks := blocks_of(content))):
            row = "".join(blocks)
            if ROW.fullmatch(row):
                return count if len(row) >= _SHORTEST_LINE else 0
            if row == row.upper():
                break
    return 0


def _pieces(lines: list[Line]) -> list[str]:
    try:
        pieces = [residues_of(line) for line in lines]
    except InputError as error:
        raise InputError(f"{_UNKNOWN} {error}") from error
    for line, piece in zip(lines, pieces, strict=True):
        if _WORD.fullmatch(piece):
            raise InputError(f"{_UNKNOWN} {line.error('reads as a word. Begin a name with >.')}")
    letters = "".join(pieces).upper()
    if sum(map(letters.count, "BJOZ")) > _MOST_RARE_LETTERS * len(letters):
        raise InputError(
            f"{_UNKNOWN} It has many of the letters B, J, O and Z, which proteins hardly use. If "
            "it is a sequence, put a header such as >name above it."
        )
    return pieces


def _named_rows(lines: list[Line]) -> tuple[list[str], list[str]] | None:
    """Two columns, as copied from a spreadsheet."""
    names, rows = [], []
    for line in lines:
        check_before_reading("without a name", line.content)
        match = _NAMED.fullmatch(line.content)
        if not match or _BLOCK_OF_RESIDUES.fullmatch(match[1]):
            return None
        if len(match[2]) < 20 and not match[2].isupper():
            return None
        names.append(match[1].strip())
        rows.append(match[2])
    if len(set(names)) * 2 <= len(names):
        raise InputError(
            "Each line has a name and residues, and the names repeat. If this is Clustal, include "
            "its first line; otherwise save the sequences as FASTA."
        )
    return names, rows


def _paragraphs(lines: list[Line], pieces: list[str]) -> list[list[str]]:
    """Split at blank lines, unless the whole text is double-spaced."""
    cuts = [k for k in range(1, len(lines)) if not lines[k].follows(lines[k - 1])]
    cuts = [] if len(cuts) == len(lines) - 1 else cuts
    return [pieces[start:end] for start, end in pairwise([0, *cuts, len(lines)])]


def _numbered_through(lines: list[Line], pieces: list[str]) -> bool:
    """Whether the lines carry running positions, which only one sequence can have."""
    numbers = [_NUMBER.search(line.content) for line in lines]
    if len(lines) < 2 or not all(numbers):
        return False
    positions = [int(number[0]) for number in numbers if number]
    ends = list(accumulate(map(len, pieces)))
    return positions in (ends, [1] + [end + 1 for end in ends[:-1]])


def _could_be_wrapped(groups: list[list[str]]) -> bool:
    """Wrapping leaves full lines of one width, then a last line that is no longer."""
    widths = {len(piece) for group in groups for piece in group[:-1]}
    pieces = [piece for group in groups for piece in group]
    if len(widths) != 1 or any("-" in piece for piece in pieces):
        return False
    width = widths.pop()
    usual = len(pieces) > 2 or width % 10 == 0 or 40 <= width <= 132
    return usual and width >= _SHORTEST_LINE and max(map(len, pieces)) == width
