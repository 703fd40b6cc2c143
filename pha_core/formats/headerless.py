"""Text without headers: one sequence a line, a name and a sequence a line, or wrapped lines."""

import re
from itertools import accumulate, islice, pairwise

from pha_core import limits
from pha_core.errors import InputError
from pha_core.formats.choices import Headerless, HeaderlessError
from pha_core.formats.records import Line, Records, blocks_of, is_prose, lines_of, residues_of
from pha_core.formats.text import counted, shorten

_NAMED = re.compile(r'"?([^\t,;"]{1,200}?)"?[\t,; ]++"?([A-Za-z*?.~-]{11,}+)"?[\t,;]*')
_NAME = re.compile(r"[\d_|/]|^[A-Z][a-z]+$")
_TITLE = re.compile(r"[A-Z][a-z]{2,19}:?|(?i:sequences?|proteins?|peptides?):?")
_NUMBER = re.compile(r"^\d{1,9}(?=\s)|(?<=\s)\d{1,9}$")
_NARROWEST_WRAP = 10


def parse_headerless(text: str, reading: Headerless | None) -> Records:
    lines = list(islice(lines_of(text), limits.MAX_ROWS + 2))
    limits.check_rows(len(lines) - 1)
    lines = [each for each in lines if each.content not in ("ORIGIN", "//")]
    lines = [each for each in lines if blocks_of(each.content)]
    if not lines:
        raise InputError("There are no sequences: the input is empty.")
    if table := _named_rows(lines):
        return table
    notices = []
    if len(lines) > 1 and _is_title(lines[0]) and not _is_title(lines[1]):
        notices.append(f"Ignored the title: {shorten(lines.pop(0).content)}")
    pieces = [_residues(line) for line in lines]
    groups = _paragraphs(lines, pieces)
    if reading is None and _numbered_through(lines, pieces):
        reading, groups = "wrapped", [pieces]
    if reading is None and _could_be_wrapped(groups):
        raise HeaderlessError(len(pieces), len(groups))
    rows = ["".join(group) for group in groups] if reading == "wrapped" else pieces
    how = "wrapped over its lines" if reading == "wrapped" else "one on each line"
    names = "seq1" if len(rows) == 1 else f"seq1 to seq{len(rows)}"
    notices.append(
        f"The text has no headers. It was read as {counted(len(rows), 'sequence')}, {how}, "
        f"named {names}."
    )
    return Records("plain text", [f"seq{k + 1}" for k in range(len(rows))], rows, notices)


def _is_title(line: Line) -> bool:
    return bool(_TITLE.fullmatch(line.content)) or is_prose(line.content.split()[:40]) > bool(
        _NUMBER.search(line.content) and not is_prose(blocks_of(line.content))
    )


def _residues(line: Line) -> str:
    try:
        if _TITLE.fullmatch(line.content):
            raise line.error("reads as a word, not as a protein sequence.")
        return residues_of(line)
    except InputError as error:
        raise InputError(
            "This is not FASTA, Clustal, Stockholm, PHYLIP, MSF, PIR, NEXUS or bare protein "
            f"sequences. {error}"
        ) from error


def _named_rows(lines: list[Line]) -> Records | None:
    """Two columns, as copied from a spreadsheet, with or without a heading."""
    matches = [_NAMED.fullmatch(line.content) for line in lines]
    heading = len(lines) > 1 and not matches[0] and len(lines[0].content) < 80
    pairs = [(match[1].strip(), match[2]) for match in matches[heading:] if match]
    if len(pairs) < len(lines) - heading or not all(blocks_of(name) for name, _ in pairs):
        return None
    if any(
        is_prose(line.content.split()) and len(row) < 20
        for line, (_, row) in zip(lines[heading:], pairs, strict=True)
    ):
        return None
    names, rows = [name for name, _ in pairs], [row for _, row in pairs]
    if len(set(names)) < len(names) or (
        heading and len(lines[0].content.split(",")) < 2 > len(lines[0].content.split())
    ):
        raise lines[0].error(
            "begins lines of names and residues in which a name is missing or repeats. Save them "
            "as FASTA or, if this is Clustal, include its first line."
        )
    notices = [f"Ignored the heading: {shorten(lines[0].content)}"] if heading else []
    notices.append("The text has no headers. Each line was read as a name, then its sequence.")
    return Records("plain text", names, rows, notices)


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
    return usual and width >= _NARROWEST_WRAP and max(map(len, pieces)) == width
