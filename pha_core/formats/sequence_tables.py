"""Sequences in a column of a table, such as UniProt, AIRR and spreadsheets give."""

import re
from collections.abc import Iterator
from statistics import median_high

from pha_core.errors import InputError
from pha_core.formats.choices import Part, choose
from pha_core.formats.nucleotides import nucleotide_rows
from pha_core.formats.records import LONGEST_WORD, ROW, Records, is_prose, is_row
from pha_core.formats.sheets import (
    DELIMITERS,
    NO_SEQUENCE,
    Row,
    id_rank,
    is_row_numbers,
    lacks_first_cell,
    rows_of,
)
from pha_core.wording import counted, naming, shorten

_USUAL = re.compile(r"(?:(?:protein|amino acid|aa) ?)?seq(?:uence)?s?(?: aa)?")
_POSSIBLE = re.compile(
    r"(?:\w+ ){0,2}(?:(?:aa|nt|dna|protein)?seq(?:uence)?s?|aa)(?: (?!id|name|len|no|num)\w+){0,2}"
    r"|prot(?:eins?)?|peptides?|translation|amino acids|cds|dna"
)
_MOST_TITLES = 30
_SHORTEST_AMONG_PROTEINS, _PROTEIN = 10, 40


def _words(heading: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", heading.lower()))


def _headed(row: Row) -> list[int]:
    """The columns whose heading could be that of sequences."""
    return [k for k, cell in enumerate(row) if len(cell) < 60 and _POSSIBLE.fullmatch(_words(cell))]


def parse_sheet(text: str, part: Part) -> Records | None:
    """`None` unless the text is a table with a column that is headed as sequences."""
    top = text[:5000]
    for delimiter in DELIMITERS:
        if delimiter in top and any(_headed(line.split(delimiter)) for line in top.split("\n")):
            for heading, body in _headings(rows_of(text, delimiter)):
                # Spaces also lie between the words of a title, and between blocks of residues.
                fits = delimiter != " " or all(len(row) == len(heading) for row in body)
                if fits and (records := _records(heading, body, part)):
                    return records
    return None


def _headings(rows: list[Row]) -> Iterator[tuple[Row, list[Row]]]:
    """Each row that may be the heading, with those below it. A title can have the word too."""
    top = list(enumerate(rows[:_MOST_TITLES]))
    usual = [k for k, row in top if any(_USUAL.fullmatch(_words(cell[:60])) for cell in row)]
    last = rows.index(rows[max(usual, default=0)]) if rows else 0
    for at, heading in top[last:]:
        if _headed(heading):
            body = [row for row in rows[at + 1 :] if row != heading]
            yield ["", *heading] if lacks_first_cell(heading, body) else heading, body


def _is_placeholder(cell: str) -> bool:
    """What people and programs write for want of a sequence."""
    words = cell.split()
    if max(map(len, words)) > LONGEST_WORD or (len(words) == 1 and len(cell) > 11):
        return False
    return bool(NO_SEQUENCE.fullmatch(cell) or is_prose(words))


def _sequence_column(heading: Row, columns: dict[int, Row], part: Part) -> int | None:
    """Protein before DNA, and a column headed just "sequence" before the others."""
    given = {k: [each for each in cells if each][:100] for k, cells in columns.items()}
    rows = {k: [row for each in given[k] if is_row(row := each.replace(" ", ""))] for k in given}
    usual = [k for k in columns if _USUAL.fullmatch(_words(heading[k]))]
    found = [
        k
        for k in columns
        if rows[k] and 2 * len(rows[k]) >= len(given[k]) and max(map(len, rows[k])) > 4
        if 2 * sum(map(_is_placeholder, given[k])) <= len(given[k]) or k in usual
        if k in usual or "seq" in heading[k].lower() or max(rows[k], key=len).isupper()
    ] or usual
    if part is None:
        found = [k for k in found if 2 * len(nucleotide_rows(rows[k])) < len(rows[k])] or found
        found = [k for k in found if k in usual] or found
    offered = {heading[k]: shorten("".join(given[k][:1]), 12) for k in found}
    return heading.index(choose(part, "column", offered)) if found else None


def _records(heading: Row, body: list[Row], part: Part) -> Records | None:
    def cells(column: int) -> Row:
        return ["".join(row[column : column + 1]) for row in body]

    headed = _headed(heading)
    others = [k for k in range(len(heading)) if heading[k] or any(cells(k))]
    column = None
    if len(others) > 1 and max(map(len, body[:10]), default=0) < len(heading) + 2:
        column = _sequence_column(heading, {k: cells(k) for k in headed}, part)
    if column is None:
        return None
    others = [k for k in others if k != column]
    named = max(
        others,
        key=lambda k: (
            any(cells(k)),
            bool(heading[k]) or not is_row_numbers(cells(k)),
            id_rank(heading[k]),
            k not in headed,
        ),
    )
    records = Records("table", [], [])
    records.notices.append(
        f"Read a table, with sequences from its column {shorten(heading[column])} and names from "
        f"{shorten(heading[named]) or 'the column without a heading'}."
    )
    _fill(records, cells(named), cells(column))
    return records


def _fill(records: Records, names: Row, cells: Row) -> None:
    """A word that is no known placeholder is one if it is in another case than the sequences."""
    proteins = median_high(map(len, {*cells, ""})) >= _PROTEIN
    in_capitals, skipped, doubtful = max(cells, key=len, default="").isupper(), [], []
    for name, cell in zip(names, cells, strict=True):
        row, label = cell.replace(" ", ""), f"{shorten(name, 30)} ({shorten(cell, 20)})"
        odd = ROW.sub("", row)
        short = len(row) < (LONGEST_WORD if proteins else _SHORTEST_AMONG_PROTEINS)
        unlike = short and (odd or (in_capitals and (row.islower() or row.istitle())))
        if cell and (_is_placeholder(cell) or (unlike and not row.isupper())):
            skipped.append(label)
            continue
        if odd or is_prose(cell.split()):
            found = repr(odd[0]) if odd else "words in it"
            raise InputError(
                f"The sequence of {shorten(name)} in the table has {found}, and needs amino acid "
                "letters alone. Correct it, or empty the cell."
            )
        if proteins and row.isalpha() and len(row) < _SHORTEST_AMONG_PROTEINS:
            doubtful.append(label)
        records.headers.append(name)
        records.rows.append(row)
    if skipped:
        count = counted(len(skipped), "row")
        records.notices.append(naming(f"Skipped {count} without a sequence: ", skipped))
    if doubtful:
        records.notices.append(naming("Read as residues, but may be a note: ", doubtful))
