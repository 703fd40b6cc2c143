"""From records as written to sequences or an alignment, with a notice of every change."""

import re
import string
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pha_core import limits
from pha_core.errors import InputError
from pha_core.formats.choices import UnalignedError
from pha_core.formats.ids import renamed, unique_ids
from pha_core.formats.records import GAPS, Records, match_count
from pha_core.formats.stockholm import annotated
from pha_core.runtime.arrays import Ints
from pha_core.types.alignment import Alignment
from pha_core.types.sequences import Sequences
from pha_core.wording import counted, listing, naming, shorten

_LOWER = string.ascii_lowercase.encode()
_TO_RESIDUES = bytes.maketrans(_LOWER + b"?", _LOWER.upper() + b"X")
_IS_INSERT = bytes(code in _LOWER + b"." for code in range(256))
_THREE_LETTER_CODES = re.compile(
    r"(?:ALA|ARG|ASN|ASP|CYS|GL[NUY]|HIS|ILE|LEU|LYS|MET|PHE|PRO|SER|THR|TRP|TYR|VAL){5,}+"
)
_ALIGNED = ("Clustal", "Stockholm", "PHYLIP", "MSF", "NEXUS", "MEGA")
_LOST_ANNOTATIONS = (
    "The file's annotation lines (#=GF, #=GS, #=GC, #=GR) describe its own alignment, and are "
    "not carried over to a new one."
)
_BYTES_PER_CELL = 32
_ROWS_AT_ONCE = 2_000


def to_sequences(records: Records) -> Sequences:
    sequences, rows, notices = _clean(records)
    has_insertions = _match_width(records.format, rows)
    notices += [] if has_insertions else _case_notices(sequences, rows)
    if gapped := sum(any(gap in row for gap in GAPS) for row in rows):
        notices.append(f"Removed the gaps from {counted(gapped, 'sequence')}.")
    if has_insertions:
        notices.append("Kept the lower-case insertions, in upper case.")
    elif records.format in _ALIGNED and (problem := _misfit(sequences.ids, rows)):
        notices.append(f"This {records.format} file may be cut short or edited: {problem}")
    if records.markup:
        notices.append(_LOST_ANNOTATIONS)
    return replace(sequences, notices=tuple(notices))


def is_gapped(records: Records) -> bool:
    """Whether the records claim to be an alignment, by their format, gaps or insertions."""
    return (
        records.aligned
        or records.format in _ALIGNED
        or any(gap in row for row in records.rows for gap in GAPS)
        or bool(_match_width(records.format, records.rows))
    )


def to_alignment(records: Records) -> Alignment:
    sequences, rows, notices = _clean(records)
    rows = _without_final_stops(rows)
    if width := _match_width(records.format, rows):
        notices += [f"Lower case marks insertions, which leaves {counted(width, 'match column')}."]
    else:
        if problem := _misfit(sequences.ids, rows):
            raise UnalignedError(f"This is not an alignment: {problem}")
        notices += _case_notices(sequences, rows)
    columns = width or len(rows[0])
    limits.check_memory(_BYTES_PER_CELL * len(rows) * columns, "Reading this alignment")
    index = np.empty((len(rows), columns), np.int32)
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        part = slice(start, start + _ROWS_AT_ONCE)
        index[part] = _index(rows[part], sequences.lengths[part], bool(width))
    alignment = Alignment(replace(sequences, notices=tuple(notices)), index)
    return annotated(alignment, rows, records.markup) if records.markup else alignment


def _index(rows: list[str], lengths: Ints, has_insertions: bool) -> Ints:
    text = "".join(rows).encode("ascii")
    cells = np.frombuffer(text, np.uint8)
    is_residue = (cells != ord("-")) & (cells != ord(".")) & (cells != ord("~"))
    numbers = np.where(is_residue, is_residue.cumsum(dtype=np.int32) - 1, -1)
    if has_insertions:
        numbers = numbers[~np.frombuffer(text.translate(_IS_INSERT), bool)]
    starts = (lengths.cumsum() - lengths).astype(np.int32)
    return np.asarray(np.maximum(numbers.reshape(len(rows), -1) - starts[:, None], -1))


def _clean(records: Records) -> tuple[Sequences, list[str], list[str]]:
    """The sequences, their rows as written, and notices. Empty records are left out."""
    limits.check_rows(len(records.rows))
    gaps, notices = GAPS.encode(), list(records.notices)
    whole = [row.encode("ascii").translate(_TO_RESIDUES, gaps).decode() for row in records.rows]
    residues = [each.rstrip("*") for each in whole]
    kept = [k for k, each in enumerate(residues) if each]
    if not kept:
        raise InputError(f"There are no sequences: this {records.format} input has no residues.")
    if len(kept) < len(residues):
        names = unique_ids(records.headers)
        empty = [names[k] for k, each in enumerate(residues) if not each]
        notices.append(naming(f"Skipped {counted(len(empty), 'empty record')}: ", empty))
    headers, rows = tuple(records.headers[k] for k in kept), [records.rows[k] for k in kept]
    ids, cleaned = unique_ids(headers), tuple(residues[k] for k in kept)
    longest = max(range(len(ids)), key=lambda k: len(cleaned[k]))
    limits.check_length(shorten(ids[longest]), len(cleaned[longest]))
    sequences = Sequences(ids, headers, cleaned)
    _refuse_three_letter_codes(sequences)
    if changed := [ids[row] for row in renamed(sequences)]:
        start = (
            f"Gave {counted(len(changed), 'sequence')} a new id, because the first word of the "
            "header is repeated, missing or reserved: "
        )
        notices.append(naming(start, changed, ". Full headers are kept."))
    if stopped := [name for name, k in zip(ids, kept, strict=True) if whole[k].endswith("*")]:
        notices.append(naming("Dropped the final * (stop) from ", stopped))
    if unknown := [name for name, row in zip(ids, rows, strict=True) if "?" in row]:
        notices.append(naming("Read ? (unknown) as X in ", unknown))
    notices += _stop_notices(sequences)
    return sequences, rows, notices


def _refuse_three_letter_codes(sequences: Sequences) -> None:
    """Met-Lys-Val would otherwise pass for nine residues."""
    for name, residues in zip(sequences.ids, sequences.residues, strict=True):
        if _THREE_LETTER_CODES.fullmatch(residues) and len(set(residues)) > 6:
            raise InputError(
                f"Sequence {shorten(name)} is in three-letter codes. Give one letter per residue."
            )


def _stop_notices(sequences: Sequences) -> list[str]:
    places = [
        f"{shorten(name, 30)} at {listing([str(m.end()) for m in re.finditer(r'[*]', row)], 3)}"
        for name, row in zip(sequences.ids, sequences.residues, strict=True)
        if "*" in row
    ]
    return [naming("An inner * (stop) is kept, and embedded as X: ", places)] if places else []


def _case_notices(sequences: Sequences, rows: list[str]) -> list[str]:
    lower = [name for name, row in zip(sequences.ids, rows, strict=True) if row != row.upper()]
    return [naming("Changed lower case to upper case in ", lower)] if lower else []


def _match_width(format: str, rows: list[str]) -> int:
    """The number of match columns if lower case marks insertions, as in A2M and A3M, or 0."""
    if format not in ("FASTA", "Stockholm") or all(row == row.upper() for row in rows):
        return 0
    width = match_count(rows[0])
    if all(row == row.lower() for row in rows) or any(match_count(row) != width for row in rows):
        return 0
    if len(set(map(len, rows))) > 1:
        return width
    # In rows of one length, insertions share their columns with dots. Other lower case is emphasis.
    pattern = rows[0].encode().translate(_IS_INSERT)
    shared = all(row.encode().translate(_IS_INSERT) == pattern for row in rows)
    return width if shared and any("." in row for row in rows) else 0


def _without_final_stops(rows: list[str]) -> list[str]:
    """A final stop either trails its row or fills a column, where it leaves a gap."""
    if not any("*" in row for row in rows):
        return rows
    trimmed = [row.rstrip("*") for row in rows]
    if any(len(set(map(size, trimmed))) == 1 for size in (len, match_count)):
        rows = trimmed
    ends = [len(row.rstrip(GAPS + "*")) for row in rows]
    return [row[:end] + row[end:].replace("*", "-") for row, end in zip(rows, ends, strict=True)]


def _misfit(ids: Sequence[str], rows: list[str]) -> str | None:
    """The first row whose length is not the usual one, in words."""
    if len(set(map(len, rows))) == 1:
        return None
    # In an A3M file it is the match columns that most rows agree on.
    measures = [[len(row) for row in rows], [match_count(row) or -k for k, row in enumerate(rows)]]
    widths = max(measures, key=lambda each: Counter(each).most_common(1)[0][1] % len(each))
    usual = Counter(widths).most_common(1)[0][0]
    odd = [row for row, width in enumerate(widths) if width != usual]
    more = f" In all, {len(odd):,} rows differ." if len(odd) > 1 else ""
    return (
        f"row {shorten(ids[odd[0]])} has {max(widths[odd[0]], 0):,} "
        f"columns, and row {shorten(ids[widths.index(usual)])} has {usual:,}.{more}"
    )
