"""What every parser returns, and how one line of residues is read."""

import re
import string
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from pha_core import limits
from pha_core.errors import InputError, LimitError
from pha_core.types.annotations import Annotations
from pha_core.wording import counted, shorten

ROW = re.compile(r"[A-Za-z*?.~-]*")
_ROW_BYTES = bytes(code for code in range(128) if ROW.fullmatch(chr(code)))
_INSERTION_BYTES = string.ascii_lowercase.encode() + b"."
_LINE = re.compile(r"^[^\S\n]*+([^\s;#][^\n]*)", re.MULTILINE)
_POSITION = re.compile(r"(?<!\S)\d[\d,]*+[.:)]?(?!\S)|^\d++(?=[A-Za-z]{10})|(?<=[A-Za-z]{10})\d++$")
_DASHES = str.maketrans("\u2010\u2011\u2013\u2014\u2212", "-----")
_BLOCK = 10
LONGEST_WORD = 25
READS_AS_WORDS = (
    "reads as words, not as a protein sequence. Begin it with > if it is a name, or with # to make "
    "it a comment. If it is residues, remove its spaces."
)
GAPS = "-.~"
FRAME = ("ORIGIN", "//")  # the lines around a sequence that is copied from a GenBank page


@dataclass
class Records:
    """Rows as written, less white space and numbering: case, gaps and stops are still there.

    `protein` and `aligned` are set where the file says so, whatever the rows look like.
    """

    format: str
    headers: list[str]
    rows: list[str]
    notices: list[str] = field(default_factory=list)
    protein: bool = False
    aligned: bool = False
    markup: Annotations | None = None


class Line(NamedTuple):
    """A stripped line. Its number is counted only when a message needs it."""

    content: str
    text: str
    start: int

    def error(self, problem: str) -> InputError:
        return InputError(f"Line {self.number:,} ({shorten(self.content, 40)}) {problem}")

    @property
    def number(self) -> int:
        return self.text.count("\n", 0, self.start) + 1

    def follows(self, other: "Line") -> bool:
        """Whether no blank line lies between this line and an earlier one."""
        between = self.text[other.start + len(other.content) : self.start]
        return between.count("\n") == 1 or not re.search(r"\n\s*\n", between)


def lines_of(text: str, start: int = 0, end: int | None = None) -> Iterator[Line]:
    """The lines that are neither blank nor comments, which begin with `;` or `#`."""
    for match in _LINE.finditer(text, start, len(text) if end is None else end):
        yield Line(match[1].rstrip(), text, match.start(1))


def is_row(text: str) -> bool:
    """Like `ROW.fullmatch`, and several times quicker on long rows."""
    return text.isascii() and not text.encode().translate(None, _ROW_BYTES)


def match_count(row: str) -> int:
    """The columns of a row in which lower case and dots are insertions."""
    return len(row.encode("ascii").translate(None, _INSERTION_BYTES))


def blocks_of(content: str) -> list[str]:
    """The words of a line, less position numbers."""
    return _POSITION.sub(" ", content).translate(_DASHES).split()


def is_even(blocks: list[str]) -> bool:
    """Whether these are blocks of residues: all of one size but the last, and tens or many."""
    sizes = [len(block) for block in blocks]
    even = len(set(sizes[:-1])) == 1 and sizes[-1] <= sizes[0]
    named = even and sizes[0] > 3 and blocks[0].istitle()
    return even and not named and (sizes[0] in (1, _BLOCK) or len(sizes) > 3)


def is_prose(blocks: list[str]) -> bool:
    """Several words, unless they are even blocks, or a long row in one case with a stray space."""
    joined = "".join(blocks)
    if len(blocks) < 2 or is_even(blocks):
        return False
    return max(map(len, blocks)) <= LONGEST_WORD or joined not in (joined.upper(), joined.lower())


def full_header(name: str, description: str) -> str:
    """Some formats repeat the name at the start of the description."""
    return description if description.split()[:1] == [name] else f"{name} {description}".strip()


def with_matches(row: str, first: str, mark: str = ".") -> str:
    """The row, with the first row's letter wherever it has the mark for "the same"."""
    if mark not in row:
        return row
    return (
        "".join(a if b == mark else b for a, b in zip(first, row, strict=False)) + row[len(first) :]
    )


def with_identity_dots_read(records: Records) -> Records:
    """Dots stand for the first row's letters if it has none and no dotted row repeats one."""
    if records.format in ("Stockholm", "MSF") or not records.rows or "." in records.rows[0]:
        return records
    first = records.rows[0]
    dotted = [k for k, row in enumerate(records.rows) if "." in row]
    letters = first.upper()
    for k in dotted:
        row = records.rows[k].upper()
        if any(a == b and a.isalpha() for a, b in zip(letters, row, strict=False)):
            return records
    for k in dotted:
        if len(row := records.rows[k]) != len(first):
            if 2 * row.count(".") < len(row):
                return records  # unaligned, and its few dots are gaps
            raise InputError(
                f"The dots in {shorten(records.headers[k])} seem to stand for the first row's "
                f"letters, but it has {len(row):,} columns and the first row has {len(first):,}."
            )
    if dotted:
        records.rows[1:] = [with_matches(row, first) for row in records.rows[1:]]
        records.notices.append(
            f"Read the dots in {counted(len(dotted), 'row')} as the same residue as in the first."
        )
        records.aligned = True
    return records


def check_line_count(count: int) -> None:
    """Of one row. Even at a residue a line, this many would pass the limit on its length."""
    if count > 5 * limits.MAX_RESIDUES:
        raise LimitError(
            f"A sequence runs over {count:,} lines, and may have {limits.MAX_RESIDUES:,} residues."
        )


def check_before_reading(name: str, text: str) -> None:
    """Refuse a huge sequence without first taking it apart."""
    if len(text) > 10 * limits.MAX_RESIDUES:
        data = text.encode(errors="replace")
        letters = len(data) - len(data.translate(None, string.ascii_letters.encode()))
        limits.check_length(shorten(name), letters)
        raise LimitError(
            f"Sequence {shorten(name)} has {len(text):,} characters, few of them letters."
        )


def check_growing_row(name: str, pieces: list[str]) -> None:
    """After each piece of a row, so that an endless one is refused long before its end."""
    if len(pieces[-1]) > 10 * limits.MAX_RESIDUES and pieces[-1].isalpha():
        limits.check_length(shorten(name), len(pieces[-1]))
    if len(pieces) > 2 * limits.MAX_RESIDUES:
        raise LimitError(
            f"Sequence {shorten(name)} runs over more than {2 * limits.MAX_RESIDUES:,} lines or "
            f"words, and the limit is {limits.MAX_RESIDUES:,} residues."
        )


def residues_of(line: Line, content: str | None = None, owner: str = "") -> str:
    """The row text of a line, or of `content` within it. Anything else is refused by line."""
    content = line.content if content is None else content
    if is_row(content):
        return content
    check_before_reading(owner or "without a name", content)
    blocks = blocks_of(content)
    row = "".join(blocks)
    where = f"in sequence {shorten(owner)} " if owner else ""
    if odd := re.search(r"[^A-Za-z*?.~-]", row):
        advice = "Correct it or, if the line is a name, begin it with >."
        if odd[0] == ">":
            advice = "A header must begin its own line."
        raise line.error(f"{where}has {odd[0]!r}, which is not an amino acid letter. {advice}")
    if is_prose(blocks):
        raise line.error(where + READS_AS_WORDS)
    return row


def residues_of_text(text: str, owner: str) -> str:
    return (
        text if is_row(text) else "".join(residues_of(each, owner=owner) for each in lines_of(text))
    )


def title_notices(text: str, end: int) -> list[str]:
    """Text above the data is a title, unless it looks like a sequence that lost its header."""
    first = None
    for line in lines_of(text, 0, end):
        first = first or line
        blocks = blocks_of(line.content[:1000])
        row = "".join(blocks)
        one_case = row.isupper() or row.islower()
        if (
            len(row) >= 2 * _BLOCK
            and row.rstrip("*").isalpha()
            and is_row(row)
            and one_case
            and not is_prose(blocks)
        ):
            raise line.error("looks like a sequence without a header. Add one, such as >name.")
    return [f"Ignored the text above the first record: {shorten(first.content)}"] if first else []
