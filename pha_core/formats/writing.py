"""Alignments as text. In every format, a row without its gaps is the whole input sequence."""

from collections.abc import Callable, Iterable, Iterator
from os import PathLike
from pathlib import Path

import numpy as np

from pha_core.errors import SettingsError
from pha_core.formats.choices import Format, format_of
from pha_core.formats.disk import write_together
from pha_core.formats.ids import first_word, renamed
from pha_core.formats.tables import format_id_map
from pha_core.runtime.arrays import Floats, Ints
from pha_core.types.alignment import Alignment
from pha_core.types.sequences import Sequences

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
    whole = alignment.expanded()
    letters = whole.letters
    # A stop has no lower case, so its column must be a match column.
    stops = letters == ord("*")
    loose = whole.spread(alignment.residue_columns < 0, False) & ~stops
    aligned = whole.filled & ~loose
    is_match = aligned[aligned.any(axis=1).argmax()] | stops.any(axis=0)
    rows = []
    for row, filled, unaligned in zip(letters, whole.filled, loose, strict=True):
        inserted = filled & (unaligned | ~is_match)
        # Each column gives its insertion, if any, then its match letter or gap.
        pairs = np.stack([row | _CASE_BIT, np.where(inserted, ord("-"), row)], 1)
        rows.append(pairs[np.stack([inserted, is_match], 1)].astype(np.uint8).tobytes().decode())
    return _fasta(alignment.sequences.headers, rows)


def _probability_codes(confidence: Floats) -> Ints:
    """HMMER's code: tenths, rounded, with * for 0.95 and above."""
    tenths = np.clip(np.nan_to_num(confidence) * 10 + 0.5, 0, 10).astype(int)
    return np.asarray(np.frombuffer(b"0123456789*", np.uint8)[tenths])


def _stockholm(alignment: Alignment) -> Iterator[str]:
    whole, sequences = alignment.expanded(), alignment.sequences
    margin = max(len("#=GC PP_cons"), max(map(len, whole.ids)) + len("#=GR  PP"))
    yield "# STOCKHOLM 1.0"
    for name, header in zip(sequences.ids, sequences.headers, strict=True):
        description = header[len(name) :].strip() if first_word(header) == name else header
        if description:
            yield f"#=GS {name} DE {description}"
    yield ""
    marks = None
    if whole.confidence is not None:
        marks = _texts(whole.spread(_probability_codes(whole.confidence), ord(".")))
    for row, name in enumerate(whole.ids):
        yield f"{name:{margin}} {whole.rows[row]}"
        if marks:
            yield f"{f'#=GR {name} PP':{margin}} {marks[row]}"
    if whole.column_confidence is not None:
        columns = _probability_codes(whole.column_confidence).tobytes().decode()
        yield f"{'#=GC PP_cons':{margin}} {columns}"
    yield "//"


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


def format_alignment(alignment: Alignment, format: Format = "afa") -> str:
    if format not in _WRITERS:
        raise SettingsError(f"format must be one of {', '.join(_WRITERS)}, not {format!r}.")
    return "\n".join(_WRITERS[format](alignment)) + "\n"


def needs_id_map(sequences: Sequences, format: Format) -> bool:
    """Whether this format names some row by an id that is not its header's first word."""
    return format not in ("afa", "a3m") and bool(renamed(sequences))


def write_alignment(
    alignment: Alignment, path: str | PathLike[str], format: Format | None = None
) -> Path | None:
    """Write the whole file or nothing, in the format of its extension.

    Where ids need explaining, their map is written beside it and that path is returned.
    """
    path = Path(path)
    format = format or format_of(path)
    return write_formatted(format_alignment(alignment, format), alignment.sequences, path, format)


def write_formatted(text: str, sequences: Sequences, path: Path, format: Format) -> Path | None:
    id_map = id_map_path(path) if needs_id_map(sequences, format) else None
    write_together({id_map: format_id_map(sequences), path: text} if id_map else {path: text})
    return id_map


def id_map_path(result: Path) -> Path:
    return result.with_name(f"{result.name}.ids.tsv")
