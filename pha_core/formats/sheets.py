"""Delimited text as spreadsheets save it."""

import csv
import io
import re
import unicodedata
from itertools import islice

from pha_core import limits
from pha_core.errors import InputError
from pha_core.formats.tables import as_typed
from pha_core.wording import shorten

Row = list[str]
ID_HEADING = re.compile(r"(?i)#?\s*(?:(?:seq(?:uence)?|protein)[ _]?)?(?:id|name|accession|entry|)")
DELIMITERS = "\t,; "
_SOME_ID = re.compile(r"(?i:[ _.](?:id|name|accession))$|[a-z]I[Dd]$")
_END = "\0"  # which `to_text` never leaves on a line of its own
# As R, pandas, databases and spreadsheets write it. None and ND can be labels, but not numbers.
_MISSING = re.compile(r"<?NA>?|NaN|nan|NULL|null|(?i:n/a|n\.a\.)|#[A-Z/0]+[!?]|#N/A")
NO_NUMBER = re.compile(rf"{_MISSING.pattern}|None|(?i:na|n\.?d\.?)|[-–—?.]")
NO_SEQUENCE = re.compile(
    rf"{NO_NUMBER.pattern}|(?i:tb[acd]|todo|missing|pending|unknown|unavailable|none|null|nil|empty"
    r"|blank|failed|error|same|ditto|yes|no|true|false|x{1,3}|\?+)"
)
_NUMBER = r"[+-]?(?:[1-9]\d?\d?(?:[%s]\d{3})+|\d+)(?:[%s]\d+)?(?:[eE][+-]?\d+)?"
_WITH_COMMA, _WITH_POINT = re.compile(_NUMBER % (". ", ",")), re.compile(_NUMBER % (", ", "."))
MOST_TITLES = 10  # rows above a heading


def rows_of(text: str, delimiter: str) -> list[Row]:
    """The rows that are not empty, with each cell trimmed."""
    limits.check_cells(text.count(delimiter))
    reader = csv.reader(io.StringIO(f"{text}\n{_END}"), delimiter=delimiter, skipinitialspace=True)
    tidy = ([as_typed(" ".join(cell.split())) for cell in row] for row in reader)
    try:
        *rows, last = islice(filter(any, tidy), limits.MAX_ROWS + MOST_TITLES + 1)
    except csv.Error as error:
        raise InputError(
            f"Line {reader.line_num:,} of the table has a cell that is too long. Check its quotes."
        ) from error
    limits.check_rows(len(rows) - MOST_TITLES + 1)
    if last != [_END]:
        raise InputError(f"The table's row for {shorten(last[0])} has a quote that is not closed.")
    return rows


def plain_values(name: str, cells: list[str], delimiter: str) -> list[str]:
    """A column of numbers as Python reads them, from any country. NA is empty in any column."""
    numbers = [
        "" if NO_NUMBER.fullmatch(cell) else unicodedata.normalize("NFKC", cell).replace("−", "-")
        for cell in cells
    ]
    given = list(filter(None, numbers))
    comma, point = (all(map(form.fullmatch, given)) for form in (_WITH_COMMA, _WITH_POINT))
    if not given or not (comma or point):
        return ["" if _MISSING.fullmatch(cell) else cell for cell in cells]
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


def lacks_first_cell(heading: Row, body: list[Row]) -> bool:
    """R writes no heading, not even an empty one, over its column of row names."""
    longer = all(len(row) == len(heading) + 1 for row in body) and any(row[-1] for row in body)
    return longer and len({row[0] for row in body}) == len(body)


def id_rank(heading: str) -> int:
    """How surely a heading is that of ids: 2 for id or name, 1 for sample_id or none, else 0."""
    if heading and ID_HEADING.fullmatch(heading):
        return 2
    return int(not heading or bool(_SOME_ID.search(heading)))


def is_row_numbers(cells: list[str]) -> bool:
    """As R and pandas write them, in a first column that has no name."""
    return all(map(str.isdigit, cells)) and len(set(cells)) == len(cells)
