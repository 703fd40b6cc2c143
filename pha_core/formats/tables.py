"""Output that is safe to open: inert tables, harmless file names, and whole files or none."""

import csv
import io
import os
import re
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from numbers import Integral, Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pha_core.errors import OutputError

if TYPE_CHECKING:
    import pandas as pd

    from pha_core.arrays import Floats
    from pha_core.sequences import Sequences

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


def is_stream(path: Path) -> bool:
    """A pipe or a device, such as /dev/null, which must be written to and never replaced."""
    return path.exists() and not path.is_dir() and not path.is_file()


@contextmanager
def writing_to(path: Path) -> Iterator[Path]:
    """A free, hidden name beside `path`. A failure in the block is reported as one to write it."""
    try:
        yield path.resolve().with_name(f".pha-{secrets.token_hex(6)}.partial")
    except OSError as error:
        raise OutputError(f"Cannot write {path}: {error.strerror or error}.") from error


def check_writable(path: Path) -> None:
    """Fail before the long work, not after it."""
    if path.is_dir():
        raise OutputError(f"Cannot write {path}: it is a folder. Give a file name.")
    with writing_to(path) as probe:
        if not is_stream(path):
            if not probe.parent.is_dir():
                raise OutputError(f"Cannot write {path}: there is no folder {path.parent}.")
            probe.touch()
            probe.unlink()


def write_atomically(path: str | os.PathLike[str], content: str | bytes) -> None:
    """After a kill or on a full disk, the file is whole or as it was before."""
    write_together({Path(path): content})


def write_together(contents: dict[Path, str | bytes]) -> None:
    """Like `write_atomically`, and no file is replaced until all have been written."""
    staged: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            data = content.encode() if isinstance(content, str) else content
            with writing_to(path) as partial:
                if is_stream(path):
                    with path.open("ab") as file:
                        file.write(data)
                    continue
                staged[path] = partial
                with partial.open("xb") as file:
                    if path.is_file():
                        partial.chmod(path.stat().st_mode)
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())
        for path, partial in staged.items():
            with writing_to(path):
                partial.replace(path.resolve())
    finally:
        for partial in staged.values():
            partial.unlink(missing_ok=True)
