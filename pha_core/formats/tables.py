"""Users' text made safe to open: inert tables and harmless file names."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

    from pha_core.runtime.arrays import Floats
    from pha_core.types.sequences import Sequences

_FORMULA = re.compile(r"\s*[=@]|\s*[+-](?!(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?$|$)")
_DEVICE_NAME = re.compile(r"(?i)(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)")


def inert(cell: Any) -> str:
    """A cell as text. What a spreadsheet would run as a formula gets a leading apostrophe."""
    if isinstance(cell, Real) and not isinstance(cell, Integral):
        return "" if cell != cell else str(cell)
    text = "" if cell is None else re.sub(r"[\t\r\n]", " ", str(cell))
    return f"'{text}" if _FORMULA.match(text) else text


def as_typed(cell: str) -> str:
    """A cell without the apostrophe that `inert` gave it."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell[1:]) else cell


def format_table(header: Sequence[Any], rows: Iterable[Iterable[Any]]) -> str:
    """Tab-separated text with a header line. `None` and NaN are empty cells."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerow(map(inert, header))
    writer.writerows(map(inert, row) for row in rows)
    return text.getvalue()


def format_frame(frame: "pd.DataFrame") -> str:
    """`format_table` of a data frame, without its index."""
    cells = frame.astype(object).where(frame.notna(), None)
    return format_table(list(frame.columns), cells.itertuples(index=False))


def format_matrix(ids: Sequence[Any], values: "Floats") -> str:
    """A column `id`, then one column for each id, with ten significant digits."""
    numbers = "\t%.10g" * len(ids) + "\n"
    rows = (
        format_table([name], ())[:-1] + numbers % tuple(row.tolist())
        for name, row in zip(ids, values, strict=True)
    )
    return "".join([format_table(["id", *ids], ()), *rows])


def format_id_map(sequences: "Sequences") -> str:
    """Each id beside the full header that it stands for."""
    return format_table(["id", "header"], zip(sequences.ids, sequences.headers, strict=True))


def safe_name(text: str, fallback: str = "unnamed") -> str:
    """A file name, with no folder in it, that is harmless on every system and in a shell."""
    name = re.sub(r"[^\w.-]+|\.{2,}", "_", text)[:60].strip("._-") or fallback
    return f"_{name}" if _DEVICE_NAME.match(name) else name
