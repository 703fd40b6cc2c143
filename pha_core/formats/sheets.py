"""Delimited text as spreadsheets save it, and the sheets that hold sequences."""

import csv
import io
import re
import unicodedata
from itertools import islice

from pha_core import limits
from pha_core.errors import InputError
from pha_core.formats.records import ROW, Records, is_prose
from pha_core.formats.tables import as_typed
from pha_core.wording import shorten

Row = list[str]
ID_HEADING = re.compile(r"(?i)#?\s*(?:(?:seq(?:uence)?|protein)[ _]?)?(?:id|name|accession|entry|)")
_SEQUENCE_HEADING = re.compile(r"(?i)(?:(?:protein|amino[ _]acid|aa)[ _]?)?seq(?:uence)?s?")
_END = "\0"  # which `to_text` never lets through
# As R, pandas, databases and spreadsheets write it.
_MISSING = re.compile(r"NA|NaN|nan|None|NULL|null|(?i:n/a|n\.?d\.)|#[A-Z/0]+[!?]?")
_NUMBER = r"[+-]?(?:[1-9]\d?\d?(?:[%s]\d{3})+|\d+)(?:[%s]\d+)?(?:[eE][+-]?\d+)?"
_WITH_COMMA, _WITH_POINT = re.compile(_NUMBER % (". ", ",")), re.compile(_NUMBER % (", ", "."))
_MOST_TITLES = 10


def rows_of(text: str, delimiter: str) -> list[Row]:
    """The rows that are not empty, with each cell trimmed."""
    reader = csv.reader(io.StringIO(f"{text}\n{_END}"), delimiter=delimiter, skipinitialspace=True)
    tidy = ([as_typed(" ".join(cell.split())) for cell in row] for row in reader)
    try:
        *rows, last = islice(filter(any, tidy), limits.MAX_ROWS + _MOST_TITLES + 1)
    except csv.Error as error:
        raise InputError(
            f"Line {reader.line_num:,} of the table has a cell that is too long. Check its quotes."
        ) from error
    limits.check_rows(len(rows) - _MOST_TITLES + 1)
    if last != [_END]:
        raise InputError(f"The table's row for {shorten(last[0])} has a quote that is not closed.")
    return rows


def plain_numbers(name: str, cells: list[str], delimiter: str) -> list[str]:
    """A column of numbers as Python reads them, from any country. Other columns are unchanged."""
    numbers = [
        "" if _MISSING.fullmatch(cell) else unicodedata.normalize("NFKC", cell).replace("−", "-")
        for cell in cells
    ]
    given = list(filter(None, numbers))
    comma, point = (all(map(form.fullmatch, given)) for form in (_WITH_COMMA, _WITH_POINT))
    if not given or not (comma or point):
        return cells
    if comma and point:
        marked = next((each for each in given if "," in each), None)
        if marked and delimiter not in ",;":
            raise InputError(
                f"In the column {shorten(name)}, the comma of {marked} could mark decimals or "
                "thousands. Write decimal points, and no mark for thousands."
            )
        # Spreadsheets separate cells by semicolons just where the comma marks decimals.
        comma = bool(marked) and delimiter == ";"
    table = str.maketrans(",", ".", ". ") if comma else str.maketrans("", "", ", ")
    return [each.translate(table) for each in numbers]


def parse_sheet(text: str) -> Records | None:
    """A table with a column headed "sequence", such as UniProt exports. Otherwise `None`."""
    for delimiter in "\t,;":
        top = [line.split(delimiter) for line in text[:5000].split("\n")]
        if any(len(row) > 1 and _sequence_column(row) is not None for row in top):
            return _records(rows_of(text, delimiter))
    return None


def _sequence_column(row: Row) -> int | None:
    found = (k for k, cell in enumerate(row) if _SEQUENCE_HEADING.fullmatch(cell.strip(' "')))
    return next(found, None)


def _residues(name: str, cell: str) -> str:
    row = cell.replace(" ", "")
    odd = ROW.sub("", row)
    if odd or is_prose(cell.split()) or _MISSING.fullmatch(cell):
        raise InputError(
            f"The sequence of {shorten(name)} in the table has {odd[:1] or shorten(cell, 40)!r}, "
            "which is not amino acid letters. Correct it, or empty the cell."
        )
    return row


def _records(rows: list[Row]) -> Records | None:
    headings = ((k, _sequence_column(row)) for k, row in enumerate(rows) if sum(map(bool, row)) > 1)
    at, column = next((each for each in headings if each[1] is not None), (0, None))
    if column is None:
        return None
    heading = rows[at]
    others = [k for k, cell in enumerate(heading) if cell and k != column]
    named = next((k for k in others if ID_HEADING.fullmatch(heading[k])), others[0])
    notice = f"Read a table, with names from its column {shorten(heading[named])}."
    records = Records("table", [], [], [notice])
    for row in rows[at + 1 :]:
        if row != heading:
            name, residues = ("".join(row[k : k + 1]) for k in (named, column))
            records.headers.append(name)
            records.rows.append(_residues(name, residues))
    return records
