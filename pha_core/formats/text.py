"""From a path, an upload or a paste to plain text, within the size limit."""

import gzip
import io
import re
import sys
import unicodedata
import zlib
from os import PathLike
from pathlib import Path
from typing import IO, Any

import chardet

from pha_core import limits
from pha_core.errors import InputError
from pha_core.wording import shorten

Source = str | PathLike[str] | IO[Any]
END_OF_BLOCK = "#\0\n"  # a comment, where ColabFold puts a zero between blocks of hits

_CODE_PAGES = {"cp1252": "Western", "cp1251": "Cyrillic"}
_ENCODINGS = [
    "ascii",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    *_CODE_PAGES,
]
_PLAIN_FORMS = {
    "\n": "\r\x0b\x0c\x85\u2028\u2029",
    " ": "\xa0\u2002\u2003\u2007\u2009\u200a\u202f\u3000",
    "": "\x1a\xad\u200b\u200e\u200f\u2060\ufeff",
}
# Terminal colours, and the fences around a block of Markdown.
_DECORATION = re.compile(r"\x1b\[[\d;]{0,20}[mK]|^ *+```\w*+ *$", re.MULTILINE)
_STRAY_ZERO = re.compile(r"\0(?!\s*+(?:>|\Z))")
_NOT_TEXT = {
    b"PK\x03\x04": "a zip archive, or an Office document other than .xlsx",
    b"\xd0\xcf\x11\xe0": "an old Office document",
    b"%PDF-": "a PDF",
    b"{\\rtf": "rich text (RTF)",
    b"BZh91AY": "compressed with bzip2",
    b"\xfd7zXZ": "compressed with xz",
    b"\x28\xb5\x2f\xfd": "compressed with zstd",
}


def read_bytes(source: Source) -> bytes:
    """The content of a path or an open file, or of standard input for `-`."""
    try:
        if isinstance(source, str | PathLike) and source != "-":
            with Path(source).expanduser().open("rb") as file:
                data = file.read(limits.MAX_BYTES + 1)
        elif hasattr(handle := sys.stdin.buffer if source == "-" else source, "read"):
            data = handle.read(limits.MAX_BYTES + 1)
        else:
            raise InputError(f"Give a path or an open file, not {type(source).__name__}.")
    except InputError:
        raise
    except (OSError, ValueError, EOFError) as error:  # such as a closed or undecodable handle
        name, cause = getattr(source, "name", source), getattr(error, "strerror", None) or error
        name = source if isinstance(source, PathLike) else name
        raise InputError(f"Cannot read {shorten(str(name), 200)}: {cause}.") from error
    limits.check_size(len(data))
    return data.encode(errors="replace") if isinstance(data, str) else data


def to_text(data: str | bytes, notices: list[str] | None = None) -> str:
    """Decompressed and decoded, with plain line ends and spaces and nothing invisible."""
    limits.check_size(len(data))
    text, encoding = (data, "") if isinstance(data, str) else _decode(_gunzip(data))
    if encoding in _CODE_PAGES and notices is not None:
        notices.append(
            f"The file is not UTF-8, and was read as {_CODE_PAGES[encoding]} Windows text. "
            "If a name looks garbled, save it as UTF-8."
        )
    text = text.replace("\r\n", "\n").rstrip("\0")
    if "\0" in text:
        if _STRAY_ZERO.search(text):
            raise InputError("This is not a text file. Save it as plain text, gzipped or not.")
        text = text.replace("\0", "\n" + END_OF_BLOCK)
    for plain, forms in _PLAIN_FORMS.items():
        for form in forms:
            text = text.replace(form, plain)
    limits.check_cells(sum(map(text.count, "\n\t,;")))
    if "\x1b" in text or "```" in text:
        text = _DECORATION.sub("", text)
    return unicodedata.normalize("NFC", text)  # macOS can store an accent apart from its letter


def _gunzip(data: bytes) -> bytes:
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError("The gzip file is damaged or cut short. Fetch it again.") from error
    limits.check_size(len(data))
    return data


def _decode(data: bytes) -> tuple[str, str]:
    for signature, kind in _NOT_TEXT.items():
        if data.startswith(signature):
            raise InputError(f"This file is {kind}. Save it as plain text, gzipped or not.")
    guesses = chardet.detect_all(
        data,
        ignore_threshold=True,
        max_bytes=len(data) + 1,
        include_encodings=_ENCODINGS,
        compat_names=False,
    )
    # One accent is often no evidence either way, and Western text is the commoner.
    encoding = max(guesses, key=lambda g: (g["confidence"], g["encoding"] == "cp1252"))["encoding"]
    try:
        return data.decode(encoding or "utf-8"), encoding or "utf-8"
    except UnicodeDecodeError as error:
        raise InputError(
            "This is not a text file in a known encoding. Save it as UTF-8 text."
        ) from error
