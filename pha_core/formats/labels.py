"""Tables of labels, in whatever layout they were saved."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from pha_core import limits
from pha_core.errors import InputError, warn_caller
from pha_core.formats.ids import match_names
from pha_core.formats.sheets import (
    DELIMITERS,
    ID_HEADING,
    Row,
    id_rank,
    is_row_numbers,
    lacks_first_cell,
    plain_values,
    rows_of,
)
from pha_core.formats.text import Source, read_bytes, to_text
from pha_core.formats.workbook import is_workbook, sheets_of
from pha_core.types.sequences import Sequences
from pha_core.wording import counted, listing, naming, shorten

_ID_COLUMNS = 20
_ACCESSION = re.compile(r"(?=.*[\d|])\S+")
_WORDS = re.compile(r"[A-Z]?[a-z _]+(?:ID)?")


@dataclass(frozen=True)
class Labels:
    """One column joined to sequences: a value for each, or `None` where there is none."""

    values: tuple[str | None, ...]
    unmatched: tuple[str, ...]
    unlabelled: tuple[str, ...]

    @property
    def notices(self) -> tuple[str, ...]:
        lists = {"No sequence has the id": self.unmatched, "No label for": self.unlabelled}
        return tuple(naming(f"{start} ", ids, shown=20) for start, ids in lists.items() if ids)


@dataclass(frozen=True)
class LabelTable:
    """`rows[k]` holds the values of `ids[k]`, one for each of `columns`. Empty means missing."""

    ids: tuple[str, ...]
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    notices: tuple[str, ...] = ()

    def join(self, sequences: Sequences, column: str | None = None) -> Labels:
        """The first column, or the one named, in the order of `sequences`."""
        if column is not None and column not in self.columns:
            raise InputError(f"The label table has {listing(self.columns)}, but no {column}.")
        position = self.columns.index(column) if column is not None else 0
        values: list[str | None] = [None] * len(sequences)
        matches = match_names(self.ids, sequences)
        for row, cells in zip(matches, self.rows, strict=True):
            if row is not None and cells[position]:
                values[row] = cells[position]
        return Labels(
            tuple(values),
            tuple(name for name, row in zip(self.ids, matches, strict=True) if row is None),
            tuple(name for name, value in zip(sequences.ids, values, strict=True) if not value),
        )


def read_labels(source: Source, sequences: Sequences) -> LabelTable:
    """A table of labels from a path or an open file: CSV, TSV or .xlsx.

    >>> from io import StringIO
    >>> from pha_core import make_sequences
    >>> sequences = make_sequences({"a": "MKV", "b": "MKL"})
    >>> read_labels(StringIO("id,host\\nb,mouse\\na,fly\\n"), sequences).join(sequences).values
    ('fly', 'mouse')
    """
    table = parse_labels(read_bytes(source), sequences)
    warn_caller((*table.notices, *table.join(sequences).notices))
    return table


def parse_labels(data: str | bytes, sequences: Sequences) -> LabelTable:
    """The separator and the column of ids are those that fit `sequences` best."""
    if is_workbook(data):
        return _best_sheet(sheets_of(data), sequences)
    notices: list[str] = []
    return _table(to_text(data, notices), sequences, notices)


def _best_sheet(sheets: dict[str, str], sequences: Sequences) -> LabelTable:
    """The first of those that label most sequences."""

    def named(name: str) -> int:
        found = _matches(rows_of(sheets[name], "\t"), sequences)
        return max(map(_named, found.values()), default=0)

    name = max(sheets, key=named)
    notice = f"Read the sheet {shorten(name)}, of {len(sheets)}, as it labels most sequences."
    return _table(sheets[name], sequences, [notice] if len(sheets) > 1 else [])


def _table(text: str, sequences: Sequences, notices: list[str]) -> LabelTable:
    delimiter, rows, id_column = _layout(text, sequences)
    width = max(map(len, rows))
    limits.check_cells(width * len(rows))
    rows = [row + [""] * (width - len(row)) for row in rows]
    titles, heading, body = _split(rows, id_column, sequences)
    if titles:
        notices.append(f"Ignored the title: {shorten(' '.join(titles[0]).strip())}")
    if nameless := sum(not row[id_column] for row in body):
        notices.append(f"Skipped {counted(nameless, 'row')} without an id.")
    body = [row for row in body if row[id_column]]
    used = [k for k in range(width) if k != id_column and any(row[k] for row in body)]
    if heading and not heading[0] and len(used) > 1 and is_row_numbers([row[0] for row in body]):
        used.sort(key=lambda k: k == 0)  # the first label colours the figures
    if not used:
        raise InputError("The label table has ids but no labels.")
    _check_cells(body, heading, id_column, delimiter)
    names = _column_names([heading[k] if heading else "" for k in used])
    ids = tuple(row[id_column] for row in body)
    columns = (
        plain_values(name, [row[k] for row in body], delimiter)
        for name, k in zip(names, used, strict=True)
    )
    values = tuple(zip(*columns, strict=True))
    notices += [each for column in zip(*values, strict=True) for each in _near_twins(column)]
    table = LabelTable(ids, names, values, tuple(notices))
    _check_conflicts(table, sequences)
    return table


def _layout(text: str, sequences: Sequences) -> tuple[str, list[Row], int]:
    """The separator that names most sequences beside a label, the rows, and the column of ids."""
    best, layout, fault = 0, None, None
    for delimiter in DELIMITERS:
        if delimiter not in text or (delimiter == " " and layout):
            continue
        try:
            rows = rows_of(text, delimiter)
        except InputError as error:
            fault = fault or error
            continue
        found = _matches(rows, sequences)
        if (count := max(map(_named, found.values()), default=0)) > best:
            best, layout = count, (delimiter, rows, found)
    if layout is None or (fault and layout[0] == " "):
        raise fault or InputError(
            "The label table needs a column of sequence ids and one of labels, separated by "
            f"commas, semicolons or tabs. No row has a label and an id such as "
            f"{listing(sequences.ids[:2])}."
        )
    delimiter, rows, found = layout
    first = min(min(each) for each in found.values())
    _complete_heading(rows, first)
    return delimiter, rows, _id_column(rows[:first], found)


def _matches(rows: list[Row], sequences: Sequences) -> dict[int, dict[int, int]]:
    """For each column that names sequences, the sequence that each row names in it."""
    labelled = [(k, row) for k, row in enumerate(rows) if sum(map(bool, row)) > 1]
    cells = [(k, *each) for k, row in labelled for each in enumerate(row[:_ID_COLUMNS]) if each[1]]
    found: dict[int, dict[int, int]] = {}
    matches = match_names([cell for *_, cell in cells], sequences)
    for (k, column, _), match in zip(cells, matches, strict=True):
        if match is not None:
            found.setdefault(column, {})[k] = match
    return dict(sorted(found.items()))


def _named(column: dict[int, int]) -> int:
    return len(set(column.values()))


def _complete_heading(rows: list[Row], first: int) -> None:
    """A short row above the data is R's heading, unless a whole heading lies between."""
    at = max((k for k in range(first) if len(rows[k]) < len(rows[first])), default=None)
    if at is None or not lacks_first_cell(rows[at], rows[at + 1 :]):
        return
    if at + 1 == first or _ACCESSION.fullmatch(rows[at + 1][0]):
        rows[at] = ["", *rows[at]]


def _id_column(above: list[Row], found: dict[int, dict[int, int]]) -> int:
    """Numbers match by accident, so a column headed as ids wins unless it names far fewer."""
    most = max(map(_named, found.values()))
    headings = {k: [row[k] for row in above if row[k:] and row[k]] for k in found}
    ranks = {
        k: (max(map(id_rank, headings[k]), default=0), bool(headings[k]), _named(found[k]))
        for k in found
        if 2 * _named(found[k]) >= most
    }
    best, *rivals = (k for k in ranks if ranks[k] == max(ranks.values()))
    for rival in rivals:
        if headings[best] and found[rival] != found[best]:
            raise InputError(
                f"The columns {shorten(headings[best][-1])} and {shorten(headings[rival][-1])} "
                "could each hold the ids of the sequences. Head the right one with id."
            )
    return best


def _split(
    rows: list[Row], id_column: int, sequences: Sequences
) -> tuple[list[Row], Row, list[Row]]:
    """Titles, the heading if there is one, and the rows of data."""
    first = _first_of_data(rows, id_column, sequences)
    filled = [sum(map(bool, row)) for row in rows[: first + 1]]
    above = [k for k in range(first) if filled[k] >= min(2, filled[first] - 1)]
    named = [k for k in above if ID_HEADING.fullmatch(rows[k][id_column])]
    named = [k for k in named if filled[k] > 1 or not rows[k][id_column]]
    # The corner above a column of row names is empty.
    corner = [not row[0] and bool(rows[first][0]) for row in rows[:first]]
    full = [k for k in above if filled[k] + corner[k] >= max(2, filled[first])]
    if not named and not full:
        return rows[:first], [], rows[first:]
    # A title may hold the separator, and then has as many cells as the heading below it.
    titled = len(full) > 1 and " " in rows[full[0]][id_column]
    full = full[1:] if titled and _WORDS.fullmatch(rows[full[1]][id_column]) else full
    at = max(named, key=lambda k: (filled[k], k)) if named else full[0]
    body = [row for row in rows[at + 1 :] if row != rows[at]]
    return rows[:at], rows[at], body


def _first_of_data(rows: list[Row], id_column: int, sequences: Sequences) -> int:
    """The first row to name a sequence, or one above it with a like id or the same labels."""
    matches = match_names([row[id_column] for row in rows], sequences)
    matched = [k for k, row in enumerate(matches) if row is not None]
    labels = [(*row[:id_column], *row[id_column + 1 :]) for row in rows]
    first, known = matched[0], {labels[k] for k in matched}
    while first and any(labels[first - 1]):
        name = rows[first - 1][id_column]
        alike = labels[first - 1] in known or _ACCESSION.fullmatch(name)
        if ID_HEADING.fullmatch(name) or not alike:
            break
        first -= 1
    return first


def _check_cells(body: list[Row], heading: Row, id_column: int, delimiter: str) -> None:
    """A row that runs past the heading has a separator inside a label."""
    last = max((k for k, name in enumerate(heading) if name), default=len(body[0]))
    longer = [row for row in body if any(row[max(last, id_column) + 1 :])]
    if longer and (len(longer) < len(body) or delimiter == " "):
        raise InputError(
            f"The row of {shorten(longer[0][id_column])} has more cells than the heading. Put "
            f"quotes around a label that contains {delimiter!r}, or name every column."
        )


def _column_names(headings: Row) -> tuple[str, ...]:
    names: list[str] = []
    for heading in headings:
        name, number = " ".join(heading.split()) or "label", 1
        while (candidate := name if number == 1 else f"{name} {number}") in names:
            number += 1
        names.append(candidate)
    return tuple(names)


def _near_twins(labels: Iterable[str]) -> list[str]:
    """Case can matter, as in gene names, so labels that may be slips are named and not merged."""
    spellings: dict[str, list[str]] = {}
    for label in dict.fromkeys(filter(None, labels)):
        plain = unicodedata.normalize("NFKC", label).casefold().rstrip(".")
        spellings.setdefault(plain, []).append(label)
    twins = [" and ".join(each) for each in spellings.values() if len(each) > 1]
    return [naming("Spelt almost alike, but kept apart: ", twins, shown=3)] if twins else []


def _check_conflicts(table: LabelTable, sequences: Sequences) -> None:
    seen: dict[int, tuple[str, ...]] = {}
    for row, cells in zip(match_names(table.ids, sequences), table.rows, strict=True):
        if row is not None and seen.setdefault(row, cells) != cells:
            raise InputError(
                f"Sequence {shorten(sequences.ids[row])} has two different rows in the label "
                f"table: {listing(seen[row])} and {listing(cells)}. Keep one."
            )
