"""Writing whole files or none."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pha_core.errors import OutputError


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


def write_together(contents: dict[Path, str | bytes]) -> None:
    """After a kill or on a full disk, a file is whole or as it was. All are written, or none."""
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
