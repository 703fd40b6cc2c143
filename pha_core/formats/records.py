"""What every parser returns, and how one line of residues is read."""

import re
import string
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from pha_core import limits
from pha_core.errors import InputError, LimitError
from pha_core.wording import shorten

ROW = re.compile(r"[A-Za-z*?.~-]*")
_ROW_BYTES = bytes(code for code in range(128) if ROW.fullmatch(chr(code)))
_INSERTION_BYTES = string.ascii_lowercase.encode() + b"."
_LINE = re.compile(r"^[^\S\n]*+([^\s;#][^\n]*)", re.MULTILINE)
_POSITION = re.compile(r"(?<!\S)\d[\d,]*+[.:)]?(?!\S)|^\d++(?=[A-Za-z]{10})|(?<=[A-Za-z]{10})\d++$")
_DASHES = str.maketrans("\u2010\u2011\u2013\u2014\u2212", "-----")
_RARE_IN_PROTEINS = re.compile(r"[a-zBJOUZ]")
_BLOCK = 10
FRAME = ("ORIGIN", "//")  # the lines around a sequence that is copied from a GenBank page


@dataclass
class Records:
    """Rows as written, less white space and numbering: case, gaps and stops are still there."""

    format: str
    headers: list[str]
    rows: list[str]
    notices: list[str] = field(default_factory=list)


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


def is_prose(blocks: list[str]) -> bool:
    """Words are short, uneven and capitalised, where spaced residues come in even blocks."""
    sizes, joined = [len(block) for block in blocks], "".join(blocks)
    if len(sizes) < 2:
        return False
    if sizes[0] > 3 and blocks[0].isalpha() and blocks[0].istitle():
        return True
    even = len(set(sizes[:-1])) == 1 and sizes[-1] <= sizes[0]
    if even and (sizes[0] in (1, _BLOCK) or len(sizes) > 3):
        return False
    if joined not in (joined.upper(), joined.lower()):
        return True
    return len(joined) < _BLOCK * len(sizes) and bool(_RARE_IN_PROTEINS.search(joined))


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
        advice = "A header must begin its own line." if odd[0] == ">" else "Correct or remove it."
        raise line.error(f"{where}has {odd[0]!r}, which is not an amino acid letter. {advice}")
    if is_prose(blocks):
        raise line.error(
            f"{where}reads as words, not as a protein sequence. Remove it, or begin it with # "
            "to make it a comment."
        )
    return row


def _is_title(blocks: list[str]) -> bool:
    """Words in one case still differ from residues in their spacing, or by B, J, O, U and Z."""
    rare = _RARE_IN_PROTEINS.findall("".join(blocks).upper())
    return len(blocks) > 1 and (len(rare) > 1 or len(set(map(len, blocks[:-1]))) > 1)


def title_notices(text: str, end: int) -> list[str]:
    """Text above the data is a title, unless it looks like a sequence that lost its header."""
    first = None
    for line in lines_of(text, 0, end):
        first = first or line
        blocks = blocks_of(line.content)
        row = "".join(blocks)
        one_case = row.isupper() or row.islower()
        letters = len(row) >= 20 and row.isalpha() and one_case and len(blocks[0]) >= _BLOCK
        if letters and not _is_title(blocks):
            raise line.error("looks like a sequence without a header. Add one, such as >name.")
    return [f"Ignored the text above the first record: {shorten(first.content)}"] if first else []
