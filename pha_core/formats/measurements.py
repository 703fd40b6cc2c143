"""Tables of measured variants, such as a deep mutational scan, in the layouts that labs use."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np

from pha_core import limits
from pha_core.errors import InputError
from pha_core.formats.sheets import (
    DELIMITERS,
    NO_NUMBER,
    Row,
    is_row_numbers,
    lacks_first_cell,
    plain_values,
    rows_of,
)
from pha_core.formats.text import to_text
from pha_core.formats.variant_names import (
    Substitution,
    UnscoredError,
    Variant,
    one_letter,
    parse_site,
    parse_variant,
)
from pha_core.formats.workbook import is_workbook, sheets_of
from pha_core.runtime.arrays import Floats, read_only
from pha_core.wording import counted, listing, naming, shorten

_LOOKED_AT = 200  # rows and columns, to find the layout
_LEAST_LETTERS = 5  # in the heading of a matrix
_POSITION = re.compile(r"(?i)(?:aa[ _.]?)?(?:pos(?:ition)?|site|res(?:i|num|idue(?:[ _.]?n\w+)?))")
_OLD = re.compile(r"(?i)(?:aa[ _.]?)?(?:wt|wild[ _.-]?type|ref\w*|from|orig\w*)(?:[ _.]?\w+)?")
_NEW = re.compile(r"(?i)(?:aa[ _.]?)?(?:mut\w*|mt|alt\w*|to|sub\w*|new|var\w*|aa|amino)(?:.\w+)?")
_MEASURE = re.compile(r"(?i)score|fitness|measur|effect|activity|enrich|ddg|value")
_ASIDE = re.compile(r"(?i)(?<![a-z])(?:s[de]|std\w*|sem|err\w*|bin|n|p|count|reads|id)(?![a-z])")
_NUMERAL = re.compile(r"[-+]?[.,]?\d[\d., ]*(?:[eE][-+]?\d+)?%?")
_NEGATIVE = re.compile(r"\(([\d.,]+)\)|([\d.,]+)-|[−–]([\d.,].*)")

Naming = Callable[[Row], Variant]


@dataclass(frozen=True, eq=False)
class Measurements:
    """`values` are `variants` by `columns`, NaN where missing. The likeliest measure is first."""

    variants: tuple[Variant, ...]
    columns: tuple[str, ...]
    values: Floats
    notices: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Layout:
    """`naming` gives a row's variant from its columns `keys`. A matrix has no `naming`."""

    delimiter: str
    heading: Row
    body: list[Row]
    keys: tuple[int, ...]
    naming: Naming | None
    found: int


def parse_measurements(data: str | bytes) -> Measurements:
    """CSV, TSV or .xlsx with a column of variants, with columns for the position and the new
    amino acid, or with a row for each position and a column for each amino acid.

    >>> table = parse_measurements("variant;fitness\\np.Gly12Val;0,25\\nG13D;-1,5\\n")
    >>> [str(each) for (each,) in table.variants], table.values[:, 0].tolist()
    (['G12V', 'G13D'], [0.25, -1.5])
    """
    notices: list[str] = []
    texts = sheets_of(data) if is_workbook(data) else {"": to_text(data, notices)}
    layouts = {name: layout for name, text in texts.items() if (layout := _layout(text))}
    if not layouts:
        raise InputError(
            "The table needs a column of variants, such as G12V or p.Gly12Val, and one of numbers, "
            "separated by commas, semicolons or tabs. Columns headed position and mutant work too, "
            "as does a row for each position with a column for each amino acid."
        )
    sheet = max(layouts, key=lambda name: layouts[name].found)
    if len(texts) > 1:
        notices.append(f"Read the sheet {shorten(sheet)}, of {len(texts)}: it has most variants.")
    return _read(layouts[sheet], notices)


def _layout(text: str) -> _Layout | None:
    layouts: list[_Layout] = []
    fault = None
    for delimiter in DELIMITERS:
        if delimiter not in text or (delimiter == " " and (layouts or fault)):
            continue
        try:
            layouts += _layouts(rows_of(text, delimiter), delimiter)
        except InputError as error:
            fault = fault or error
    if fault and not layouts:
        raise fault
    return max(layouts, key=lambda each: each.found, default=None)


def _layouts(rows: list[Row], delimiter: str) -> Iterator[_Layout]:
    """Each way to read the rows that finds variants beside numbers."""
    top = rows[:_LOOKED_AT]
    numeric = [k for k, row in enumerate(top) if _has_number(row)]
    for column in range(min(max(map(len, top), default=0), _LOOKED_AT)):
        naming = partial(_named, column)
        if named := [k for k in numeric if _is_datum(naming, top[k])]:
            heading, body = _around(rows, named[0], column)
            yield _Layout(delimiter, heading, body, (column,), naming, _found(naming, body))
    for at, row in enumerate(top[:20]):
        body = [each for each in rows[at + 1 :] if each != row]
        heading = ["", *row] if body and lacks_first_cell(row, body) else row
        site, old, new = (
            next((k for k, name in enumerate(heading) if each.fullmatch(name)), None)
            for each in (_POSITION, _OLD, _NEW)
        )
        letters = [k for k, name in enumerate(heading) if one_letter(name)]
        if len(letters) >= _LEAST_LETTERS:
            keys: tuple[int, ...] = (site or 0,) if old is None else (site or 0, old)
            yield _Layout(delimiter, heading, body, keys, None, len(body) * len(letters))
        elif site is not None and new is not None:
            keys = (site, new) if old is None else (site, new, old)
            if found := _found(naming := partial(_assembled, keys), body):
                yield _Layout(delimiter, heading, body, keys, naming, found)


def _around(rows: list[Row], first: int, column: int) -> tuple[Row, list[Row]]:
    """The heading, if there is one, and the rows of data, which may begin with unusable ones."""
    while first and (_has_number(rows[first - 1]) and len(rows[first - 1]) == len(rows[first])):
        if not re.search(r"(?i)\d|w.*t|^_", rows[first - 1][column]):
            break  # a heading that names its columns by numbers
        first -= 1
    heading = rows[first - 1] if first else []
    with suppress(InputError, IndexError):
        parse_variant(heading[column])  # so it is a row without a value
        return _around(rows, first - 1, column)
    body = [row for row in rows[first:] if row != heading]
    if heading and column and lacks_first_cell(heading, body):
        heading = ["", *heading]
    return (heading if sum(map(bool, heading)) > 1 or heading[:1] == [""] else []), body


def _has_number(row: Row) -> bool:
    return any(_NUMERAL.fullmatch(_signed(cell)) for cell in row)


def _is_datum(naming: Naming, row: Row) -> bool:
    with suppress(InputError, IndexError):
        return bool(naming(row)) and _has_number(row)
    return False


def _found(naming: Naming, body: list[Row]) -> int:
    """About how many rows hold a variant and a number."""
    sample = body[:: 1 + len(body) // _LOOKED_AT]
    return round(len(body) * sum(_is_datum(naming, row) for row in sample) / max(len(sample), 1))


def _named(column: int, row: Row) -> Variant:
    return parse_variant(row[column])


def _assembled(keys: tuple[int, ...], row: Row) -> Variant:
    """`keys` are the columns of the position, the new amino acid and perhaps the old."""
    site, new, old, *_ = *(row[k] for k in keys), ""
    letter, number = parse_site(site.removesuffix(".0")) or ("", "")
    if not (number and (changed := one_letter(new))):
        raise (UnscoredError if number else InputError)(f"{old}{site}{new}")
    return (Substitution(one_letter(old) or letter, number, changed),)


def _read(layout: _Layout, notices: list[str]) -> Measurements:
    width = max(map(len, [layout.heading, *layout.body]))
    limits.check_cells(width * len(layout.body))
    _check_widths(layout)
    heading, *body = (row + [""] * (width - len(row)) for row in [layout.heading, *layout.body])
    keys, naming_row = layout.keys, layout.naming
    if naming_row is None:
        letters = [k for k, name in enumerate(heading) if one_letter(name) and k not in keys]
        body = [
            [row[keys[0]], heading[k], row[keys[1]] if keys[1:] else "", row[k]]
            for row in body
            for k in letters
            if row[k]
        ]
        heading, keys = ["", "", "", "measured"], (0, 1, 2)
        naming_row = partial(_assembled, keys)
    rows, variants, skipped = [], [], _Skipped([], [])
    for row in body:
        try:
            variants.append(naming_row(row))
            rows.append(row)
        except InputError as error:
            name = "".join(row[k] for k in keys) or "an empty cell"
            (skipped.unscored if isinstance(error, UnscoredError) else skipped.unread).append(name)
    others = [k for k in range(len(heading)) if k not in keys]
    columns = _numbers(heading, rows, others, layout.delimiter, notices)
    if not columns:
        raise InputError("The table has variants, but no column of numbers beside them.")
    values = read_only(np.column_stack(list(columns.values())))
    return Measurements(tuple(variants), tuple(columns), values, (*notices, *skipped.notices()))


@dataclass
class _Skipped:
    unscored: list[str]
    unread: list[str]

    def notices(self) -> Iterator[str]:
        kinds = {
            "with a stop, insertion or deletion": self.unscored,
            "with no variant": self.unread,
        }
        for kind, names in kinds.items():
            if names:
                yield naming(f"Skipped {counted(len(names), 'row')} {kind}: ", names)


def _check_widths(layout: _Layout) -> None:
    """A decimal comma between commas, or a space between spaces, would shift the cells."""
    width = len(layout.heading) or min(map(len, layout.body))
    longer = next((row for row in layout.body if any(row[width:])), None)
    if longer and layout.delimiter in ", " and _has_number(longer[width:]):
        raise InputError(
            f"The row {shorten(layout.delimiter.join(longer))} has more cells than "
            f"{'the heading' if layout.heading else 'others'}. Write decimal points, and put "
            f"quotes around a cell that contains {layout.delimiter!r}."
        )


def _numbers(
    heading: Row, rows: list[Row], others: list[int], delimiter: str, notices: list[str]
) -> dict[str, Floats]:
    """The columns that hold mostly numbers, the likeliest measure first."""
    ranked = []
    for k in others:
        name, cells = heading[k], [_signed(row[k]) for row in rows]
        numerals = [cell if _NUMERAL.fullmatch(cell) else "" for cell in cells]
        words = [a for a, b in zip(cells, numerals, strict=True) if a != b]
        words = [each for each in words if not NO_NUMBER.fullmatch(each)]
        if sum(map(bool, numerals)) <= len(words):
            continue
        values = _floats(name, numerals, delimiter)
        counting = not name and is_row_numbers(cells)
        aside = counting or bool(_POSITION.fullmatch(name) or _ASIDE.search(name))
        ranked.append(((aside, not _MEASURE.search(name), k), name or f"column {k + 1}", values))
        if words:
            start = f"In the column {shorten(name or str(k + 1))}, these count as missing: "
            notices.append(naming(start, dict.fromkeys(words)))
    columns: dict[str, Floats] = {}
    for (*_, k), name, values in sorted(ranked, key=lambda each: each[0]):
        columns[f"{name} (column {k + 1})" if name in columns else name] = values
    return columns


def _signed(cell: str) -> str:
    """With a plain minus sign in front, for any of the ways that spreadsheets show one."""
    cell = unicodedata.normalize("NFKC", cell)
    found = _NEGATIVE.fullmatch(cell)
    return f"-{found[found.lastindex or 0]}" if found else cell


def _floats(name: str, numerals: list[str], delimiter: str) -> Floats:
    whole = [re.sub(r"^(\D?)(?=[.,])", r"\g<1>0", each.rstrip("% ")) for each in numerals]
    plain = plain_values(name, whole, delimiter)
    try:
        values = np.array([each or "nan" for each in plain], float)
    except ValueError:
        marked = {mark: each for each in whole[::-1] for mark in ",. " if mark in each}
        raise InputError(
            f"The column {shorten(name)} writes numbers in several ways, as in "
            f"{listing(marked.values())}. Write decimal points, and no mark for thousands."
        ) from None
    return np.where(np.isfinite(values), values, np.nan)
