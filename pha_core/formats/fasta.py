"""FASTA, with A2M and A3M, which differ only in what case means, and PIR.

A line that begins with > is a header, one that begins with # or ; is a comment, and any other
holds residues. A line that does not is refused. One that might not is read, and named in a notice.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

from pha_core import limits
from pha_core.errors import InputError
from pha_core.formats.records import (
    FRAME,
    LONGEST_WORD,
    READS_AS_WORDS,
    Line,
    Records,
    blocks_of,
    check_before_reading,
    check_line_count,
    full_header,
    is_even,
    is_row,
    lines_of,
    residues_of,
)
from pha_core.wording import counted, naming, shorten

_HEADER = re.compile(r">([^\n]*)")
_PIR_TYPE = re.compile(r"(?:P1|F1|D[LC1]|R[LC]|N[13]|XX);")
_ANNOTATIONS = ("ss_pred", "ss_conf", "ss_dssp", "sa_dssp")  # rows that HH-suite adds to A3M


class Entry(NamedTuple):
    """A header, and the span of the text below it."""

    header: str
    start: int
    end: int
    commented: bool


def _headers(text: str, start: int, end: int) -> Iterator[tuple[int, re.Match[str], bool]]:
    """Searching for the sign and then looking behind it is far quicker than trying each line."""
    for match in _HEADER.finditer(text, start, end):
        line_start = text.rfind("\n", 0, match.start()) + 1
        before = text[line_start : match.start()].strip()
        if not before.strip("#; "):
            yield line_start, match, bool(before)


def find_fasta(text: str) -> int | None:
    found = _headers(text, 0, len(text))
    first = next(found, None)
    live = first and (not first[2] or any(not commented for *_, commented in found))
    return first[0] if first and live else None


def entries_of(text: str, start: int, end: int) -> list[Entry]:
    found = list(islice(_headers(text, start, end), limits.MAX_ROWS + 1))
    limits.check_rows(len(found))
    # A commented header straight beneath another is only an old name.
    found[1:] = [
        below
        for above, below in pairwise(found)
        if not below[2] or next(lines_of(text, above[1].end(), below[0]), None)
    ]
    ends = [*(line_start for line_start, *_ in found[1:]), end]
    return [
        Entry(match[1].strip(), match.end(), last, commented)
        for (_, match, commented), last in zip(found, ends, strict=False)
    ]


def _lines(text: str, start: int, end: int) -> list[Line]:
    return [line for line in lines_of(text, start, end) if line.content not in FRAME]


def _pieces(text: str, header: str, start: int, end: int) -> list[str]:
    """The residues on each line of one record."""
    body = text[start:end]
    check_line_count(body.count("\n"))
    if is_row(body.replace("\n", "")) and "ORIGIN" not in body:
        return body.split()
    name, lines = (header.split() or ["without a name"])[0], _lines(text, start, end)
    check_before_reading(name, body)
    blocks = [blocks_of(line.content) for line in lines]
    if is_even([block for each in blocks for block in each]):
        pieces = [
            residues_of(line, "".join(each), name) for line, each in zip(lines, blocks, strict=True)
        ]
    else:
        pieces = [residues_of(line, owner=name) for line in lines]
        if any(len(each) == 1 and len(each[0]) > LONGEST_WORD for each in blocks):
            for line, each, piece in zip(lines, blocks, pieces, strict=True):
                if len(each) > 1 and len(piece) <= LONGEST_WORD:  # blocks, among unspaced lines
                    raise line.error(f"in sequence {shorten(name)} {READS_AS_WORDS}")
    numbers = [line for line, piece in zip(lines, pieces, strict=True) if not piece]
    if numbers and all(len(line.content.split()) == 1 for line in numbers):  # not a ruler
        raise numbers[0].error("is a number on its own. If it is a name, begin it with >.")
    return list(filter(None, pieces))


def _out_of_place(pieces: list[str], widths: set[int]) -> Iterator[int]:
    """Wrapping carries on only after a full line, and in the same case."""
    width = max(map(len, pieces))
    for k, (above, piece) in enumerate(pairwise(pieces), 1):
        recased = len(piece) <= LONGEST_WORD and piece != piece.upper() and above.isupper()
        if recased or len(above) != width or width not in widths:
            yield k - 1 if len(above) <= LONGEST_WORD < len(piece) else k


def _heading_notices(text: str, entries: list[Entry], records: list[list[str]]) -> list[str]:
    """A heading, or a name that lost its >, cannot be told from a line of residues."""
    carried = Counter(len(piece) for pieces in records for piece in pieces[:-1])
    ended = Counter(len(pieces[-1]) for pieces in records if pieces)
    widths = {size for size in carried if size % 10 == 0 or carried[size] > max(ended[size], 1)}
    doubtful: list[Line] = []
    for (_, start, end, _), pieces in zip(entries, records, strict=True):
        if pieces[1:] and (places := sorted(set(_out_of_place(pieces, widths)))):
            lines = [each for each in _lines(text, start, end) if blocks_of(each.content)]
            doubtful += [lines[k] for k in places]
    starts = pairwise([0, *(each.start for each in doubtful)])
    before = accumulate(text.count("\n", *ends) for ends in starts)  # in one pass over the text
    notice = naming(
        "Read as part of a sequence, but may be a heading or lack one: ",
        (
            f"line {k + 1:,} ({shorten(each.content, 25)})"
            for k, each in zip(before, doubtful, strict=True)
        ),
        ". Begin a name with >, and a heading with #.",
        shown=3,
    )
    return [notice] if doubtful else []


def parse_fasta(text: str, start: int) -> Records:
    entries = entries_of(text, start, len(text))
    notices = []
    if muted := [each for each in entries if each.commented and _lines(text, each.start, each.end)]:
        names = (each.header for each in muted)
        notices.append(naming(f"Skipped {counted(len(muted), 'commented-out record')}: ", names))
    entries = [each for each in entries if not each.commented]
    if all(_PIR_TYPE.match(each.header) for each in entries) and "*" in text:
        return _parse_pir(text, entries, notices)
    if marks := [each for each in entries if each.header.partition(" ")[0] in _ANNOTATIONS]:
        skipped = f"Skipped {counted(len(marks), 'row')} of structure annotation: "
        notices.append(naming(skipped, (each.header.split()[0] for each in marks)))
        entries = [each for each in entries if each.header.partition(" ")[0] not in _ANNOTATIONS]
    pieces = [_pieces(text, each.header, each.start, each.end) for each in entries]
    notices += _heading_notices(text, entries, pieces)
    headers, rows = [each.header for each in entries], list(map("".join, pieces))
    return Records("FASTA", headers, rows, notices)


def _parse_pir(text: str, entries: list[Entry], notices: list[str]) -> Records:
    """Each record is a typed name, a description line that may be empty, and a row up to `*`."""
    records = Records("PIR", [], [], notices)
    for header, start, end, _ in entries:
        name, stop = header[3:].strip(), text.rfind("*", start, end)
        description, first = "", text.find("\n", start + 1, end)
        line = next(lines_of(text, start, end), None)
        # After a blank line comes the row, or the description in a double-spaced file.
        if line and (line.start < first or text.startswith("\n\n", line.start + len(line.content))):
            description, first = line.content, line.start + len(line.content)
        if not 0 <= first <= stop:
            raise InputError(
                f"PIR record {shorten(name)} needs a description line, then a sequence that ends "
                "with *. The file may be cut short."
            )
        records.headers.append(full_header(name, description))
        records.rows.append("".join(_pieces(text, name, first, stop)))
    return records
