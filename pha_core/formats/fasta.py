"""FASTA, with A2M and A3M, which differ only in what case means, and PIR."""

import re
from collections.abc import Callable, Iterator
from functools import cache

from pha_core import limits
from pha_core.errors import InputError
from pha_core.formats.records import (
    FRAME,
    Line,
    Records,
    check_before_reading,
    check_line_count,
    is_row,
    lines_of,
    match_count,
    residues_of,
    title_notices,
)
from pha_core.wording import counted, listing, shorten

Entry = tuple[str, int, int]  # a header, and the span of the text below it
_HEADER = re.compile(r">([^\n]*)")
_PIR_TYPE = re.compile(r"(?:P1|F1|D[LC1]|R[LC]|N[13]|XX);")
_RARE_LETTER = re.compile("[BJOUZ]", re.IGNORECASE)
_WIDEST_PAGE = 120  # a longer line was not wrapped
_ANNOTATIONS = ("ss_pred", "ss_conf", "ss_dssp", "sa_dssp")  # rows that HH-suite adds to A3M


def _headers(text: str, start: int = 0) -> Iterator[re.Match[str]]:
    """Searching for the sign and then looking behind it is far quicker than trying each line."""
    for match in _HEADER.finditer(text, start):
        at = match.start()
        if not text[text.rfind("\n", 0, at) + 1 : at].strip():
            yield match


def find_fasta(text: str) -> int | None:
    return next((match.start() for match in _headers(text)), None)


def _entries(text: str, start: int) -> Iterator[Entry]:
    matches = _headers(text, start)
    current, count = next(matches, None), 0
    while current:
        following, count = next(matches, None), count + 1
        limits.check_rows(count)
        yield current[1].strip(), current.end(), following.start() if following else len(text)
        current = following


def _ends_in_word(body: str, has_insertions: Callable[[], bool]) -> bool:
    """Whether a record's last line is unlike those above it, by its case, letters or place."""
    above, _, word = body.strip().rpartition("\n")
    if not above or not 3 <= len(word := word.strip()) <= 20 or not word.isalpha():
        return False
    unlike = word.istitle() or (word.islower() and above.isupper())
    if unlike and not has_insertions():
        return True
    first, *_, last = 2 * [len(line.strip()) for line in above.split("\n") if line.strip()]
    if first == last and (first % 10 == 0 or "\n" in above.strip()):
        return False  # where wrapping would put it
    had_room = last + len(word) < 0.8 * first or last > _WIDEST_PAGE
    has_vowel = not set(word.upper()).isdisjoint("AEI")
    return (had_room and has_vowel) or bool(_RARE_LETTER.search(word))


def _refuse_headings(text: str, entries: list[Entry], rows: list[str]) -> None:
    """A word that heads the next group of records would pass for the end of a sequence."""
    has_insertions = cache(lambda: len(rows) > 1 and len(set(map(match_count, rows))) == 1)
    for _, start, end in entries:
        if _ends_in_word(text[start:end], has_insertions):
            word = text[start:end].split()[-1]
            raise Line(word, text, text.rindex(word, start, end)).error(
                "reads as a heading. Begin it with # to make it a comment or, if it is residues, "
                "join it to the line above."
            )


def _row(text: str, header: str, start: int, end: int) -> str:
    row = text[start:end].replace("\n", "")
    if is_row(row) and "ORIGIN" not in row:
        return row
    name = (header.split() or ["without a name"])[0]
    check_before_reading(name, row)
    check_line_count(end - start - len(row))
    lines = (line for line in lines_of(text, start, end) if line.content not in FRAME)
    return "".join(residues_of(line, owner=name) for line in lines)


def parse_fasta(text: str, start: int) -> Records:
    records = Records("FASTA", [], [], title_notices(text, start))
    entries = list(_entries(text, start))
    if all(_PIR_TYPE.match(header) for header, _, _ in entries) and "*" in text:
        return _parse_pir(text, entries, records.notices)
    skipped = []
    for header, first, end in entries:
        if header.startswith(_ANNOTATIONS) and header.split()[0] in _ANNOTATIONS:
            skipped.append(header.split()[0])
        else:
            records.headers.append(header)
            records.rows.append(_row(text, header, first, end))
    _refuse_headings(text, entries, records.rows)
    if skipped:
        records.notices.append(
            f"Skipped {counted(len(skipped), 'row')} of structure annotation: {listing(skipped)}."
        )
    return records


def _parse_pir(text: str, entries: list[Entry], notices: list[str]) -> Records:
    """Each record is a typed name, a description line that may be empty, and a row up to `*`."""
    records = Records("PIR", [], [], notices)
    for header, start, end in entries:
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
        records.headers.append(
            description if description.split()[:1] == [name] else f"{name} {description}".strip()
        )
        records.rows.append(_row(text, name, first, stop))
    return records
