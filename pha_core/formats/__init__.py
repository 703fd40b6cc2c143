"""Files in and out. One reader recognises every sequence format by its content."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pha_core.formats.reading import (
        make_sequences,
        parse_alignment,
        parse_input,
        parse_sequences,
        read_alignment,
        read_sequences,
    )
    from pha_core.formats.writing import format_alignment, format_sequences, write_alignment

__all__ = [
    "format_alignment",
    "format_sequences",
    "make_sequences",
    "parse_alignment",
    "parse_input",
    "parse_sequences",
    "read_alignment",
    "read_sequences",
    "write_alignment",
]


def __getattr__(name: str) -> Any:
    """Resolved on first use, so that the command line starts without NumPy."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = "writing" if name.startswith(("format_", "write_")) else "reading"
    return getattr(import_module(f"{__name__}.{home}"), name)
