"""Alignments as text. A row without its gaps is the whole input sequence."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import IO, Any

import numpy as np

from pha_core.errors import SettingsError, warn_caller
from pha_core.formats.choices import FORMAT_NAMES, Format, format_of
from pha_core.formats.disk import write_together
from pha_core.formats.ids import first_word, renamed, row_named
from pha_core.formats.tables import format_id_map
from pha_core.runtime.arrays import Bools, Floats, Ints
from pha_core.types.alignment import Alignment
from pha_core.types.annotations import select_marks
from pha_core.types.sequences import Sequences
from pha_core.wording import listing

# In A3M, HH-suite skips * and HMMER takes O for a spacer. RAxML knows no J, O or U.
_REJECTED: dict[Format, str] = {"a3m": "*O", "phy": "JOU"}
_CASE_BIT = 32
_CLUSTAL_WIDTH = 60
_STRONG_GROUPS = "STA NEQK NHQK NDEQ QHRK MILV MILF HY FYW".split()  # noqa: SIM905
_WEAK_GROUPS = "CSA ATV SAG STNK STPA SGND SNDEQK NDEQHK NEQHRK FVLIM HFY".split()  # noqa: SIM905


def _texts(cells: Ints) -> list[str]:
    return [row.tobytes().decode("ascii") for row in cells]


def _fasta(headers: Iterable[str], rows: Iterable[str]) -> Iterator[str]:
    for header, row in zip(headers, rows, strict=True):
        yield f">{header}"
        yield row


def _aligned_fasta(alignment: Alignment) -> Iterator[str]:
    return _fasta(alignment.sequences.headers, alignment.rows)


def _a3m(alignment: Alignment) -> Iterator[str]:
    """Match columns are those of the first row, which programs that read A3M take as the query."""
    matched = alignment.select_columns(match_columns(alignment, 0))
    sequences, rows = alignment.sequences, []
    for residues, index in zip(sequences.residues, matched.index, strict=True):
        letters = np.frombuffer(residues.encode(), np.uint8) | _CASE_BIT
        letters[index[index >= 0]] ^= _CASE_BIT
        # A gap goes after the insertion that follows the last match.
        following = np.where(index < 0, len(letters), index)[::-1]
        places = np.minimum.accumulate(following)[::-1][index < 0]
        rows.append(np.insert(letters, places, ord("-")).tobytes().decode())
    return _fasta(sequences.headers, rows)


def match_columns(alignment: Alignment, row: int) -> Bools:
    """The columns of an A3M that this row leads. All of them, if it has no residue in any."""
    filled = alignment.filled
    return np.asarray(filled[row] if filled[row].any() else filled.any(axis=0))


def _probability_codes(confidence: Floats) -> Ints:
    """HMMER's code: tenths, rounded, with * for 0.95 and above."""
    tenths = np.clip(np.nan_to_num(confidence) * 10 + 0.5, 0, 10).astype(int)
    return np.asarray(np.frombuffer(b"0123456789*", np.uint8)[tenths])


def _stockholm(alignment: Alignment) -> Iterator[str]:
    whole, sequences, notes = alignment.expanded(), alignment.sequences, alignment.annotations
    yield "# STOCKHOLM 1.0"
    for feature, text in notes.file:
        yield f"#=GF {feature} {len(whole) if feature == 'SQ' else text}".rstrip()
    for name, header in zip(sequences.ids, sequences.headers, strict=True):
        description = header[len(name) :].strip() if first_word(header) == name else header
        if description:
            yield f"#=GS {name} DE {description}"
    yield from (f"#=GS {name} {feature} {text}" for name, feature, text in notes.sequences)
    yield ""
    lines = list(_stockholm_block(whole))
    margin = max(len(label) for label, _ in lines)
    yield from (f"{label:{margin}} {marks}" for label, marks in lines)
    yield "//"


def _stockholm_block(whole: Alignment) -> Iterator[tuple[str, str]]:
    """Each row with its tracks beneath it, then those of the columns."""
    rows = {name: row for row, name in enumerate(whole.ids)}
    tracks: list[dict[str, str]] = [{} for _ in rows]
    for track in whole.annotations.residues:
        row = rows[track.id]
        tracks[row][track.feature] = select_marks(track.marks, whole.index[row], track.gap)
    columns = dict(whole.annotations.columns)
    if whole.confidence is not None and whole.column_confidence is not None:
        cells = whole.spread(_probability_codes(whole.confidence), ord("."))
        for own, marks in zip(tracks, _texts(cells), strict=True):
            own["PP"] = marks
        columns["PP_cons"] = _probability_codes(whole.column_confidence).tobytes().decode()
    for name, text, own in zip(whole.ids, whole.rows, tracks, strict=True):
        yield name, text
        yield from ((f"#=GR {name} {feature}", marks) for feature, marks in own.items())
    yield from ((f"#=GC {feature}", marks) for feature, marks in columns.items())


def _conservation_mark(column: Ints) -> str:
    letters = set(column.tobytes().decode())
    if len(letters) == 1:
        return " " if letters & {"-", "X"} else "*"
    for mark, groups in ((":", _STRONG_GROUPS), (".", _WEAK_GROUPS)):
        if any(letters.issubset(group) for group in groups):
            return mark
    return " "


def _clustal(alignment: Alignment) -> Iterator[str]:
    whole = alignment.expanded()
    margin = max(15, max(map(len, whole.ids)) + 3)
    marks = "".join(map(_conservation_mark, whole.letters.T))
    yield "CLUSTAL multiple sequence alignment by PHA\n"
    for start in range(0, whole.width, _CLUSTAL_WIDTH):
        yield ""
        for name, row in zip((*whole.ids, ""), (*whole.rows, marks), strict=True):
            yield f"{name:{margin}} {row[start : start + _CLUSTAL_WIDTH]}"


def _phylip(alignment: Alignment) -> Iterator[str]:
    """Relaxed, so no id is cut. With ids of up to ten characters it is also strict PHYLIP."""
    margin = max(9, *map(len, alignment.ids))
    yield f" {len(alignment)} {len(alignment.rows[0])}"
    for name, row in zip(alignment.ids, alignment.rows, strict=True):
        yield f"{name:{margin}} {row}"


_WRITERS: dict[Format, Callable[[Alignment], Iterator[str]]] = {
    "afa": _aligned_fasta,
    "a3m": _a3m,
    "sto": _stockholm,
    "aln": _clustal,
    "phy": _phylip,
}


def format_sequences(sequences: Sequences) -> str:
    """Unaligned FASTA with the full headers."""
    return "\n".join(_fasta(sequences.headers, sequences.residues)) + "\n"


def format_alignment(
    alignment: Alignment, format: Format = "afa", *, reference: str | None = None
) -> str:
    """The text of a file. In A3M, the row named `reference` comes first and sets the columns.

    >>> from pha_core.formats import parse_alignment
    >>> alignment = parse_alignment(">a\\nMKVLA\\n>b\\nMK-LA\\n")
    >>> format_alignment(alignment, "a3m", reference="b").split()
    ['>b', 'MKLA', '>a', 'MKvLA']
    """
    if format not in _WRITERS:
        raise SettingsError(f"format must be one of {', '.join(_WRITERS)}, not {format!r}.")
    warn_caller(writing_notices(alignment.sequences, format))
    if reference is not None and format == "a3m":
        first = row_named(reference, alignment.sequences)
        alignment = alignment.select_rows(sorted(range(len(alignment)), key=first.__ne__))
    if format in _REJECTED:
        alignment = replace(alignment, sequences=as_written(alignment.sequences, format))
    return "\n".join(_WRITERS[format](alignment)) + "\n"


def as_written(sequences: Sequences, format: Format) -> Sequences:
    """With X for each letter that the programs which read this format reject."""
    table = str.maketrans(dict.fromkeys(_REJECTED.get(format, ""), "X"))
    return replace(sequences, residues=tuple(each.translate(table) for each in sequences.residues))


def writing_notices(sequences: Sequences, format: Format) -> list[str]:
    """What a file in this format changes in the sequences."""
    pairs = list(zip(sequences.ids, sequences.residues, strict=True))
    changed = {
        letter: names
        for letter in _REJECTED.get(format, "")
        if (names := [name for name, residues in pairs if letter in residues])
    }
    return [
        f"Programs that read {FORMAT_NAMES[format]} reject {letter}, so it is written as X in "
        f"{listing(names)}. Aligned FASTA keeps it."
        for letter, names in changed.items()
    ]


def needs_id_map(sequences: Sequences, format: Format) -> bool:
    """Whether this format names some row by an id that is not its header's first word."""
    return format not in ("afa", "a3m") and bool(renamed(sequences))


def write_alignment(
    alignment: Alignment,
    path: str | PathLike[str] | IO[Any],
    format: Format | None = None,
    *,
    reference: str | None = None,
) -> Path | None:
    """Write the whole file or nothing, in the format of its extension.

    Where ids need explaining, their map is written beside it and that path is returned. An open
    file gets no map, and is aligned FASTA unless `format` or its name says otherwise.

    >>> import sys
    >>> from pha_core.formats import parse_alignment
    >>> write_alignment(parse_alignment(">a\\nMKVLA\\n>b\\nMK-LA\\n"), sys.stdout, "phy")
     2 5
    a         MKVLA
    b         MK-LA
    """
    if isinstance(path, str | PathLike):
        format = format or format_of(Path(path))
    else:
        format = format or format_of(Path(str(getattr(path, "name", ""))), "afa")
    text = format_alignment(alignment, format, reference=reference)
    warn_caller(writing_notices(alignment.sequences, format))
    if isinstance(path, str | PathLike):
        return write_formatted(text, alignment.sequences, Path(path), format)
    path.write(text if hasattr(path, "encoding") else text.encode())
    return None


def write_formatted(text: str, sequences: Sequences, path: Path, format: Format) -> Path | None:
    id_map = id_map_path(path) if needs_id_map(sequences, format) else None
    write_together({id_map: format_id_map(sequences), path: text} if id_map else {path: text})
    return id_map


def id_map_path(result: Path) -> Path:
    return result.with_name(f"{result.name}.ids.tsv")
