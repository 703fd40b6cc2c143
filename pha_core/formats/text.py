"""From a path, an upload or a paste to plain text, within the size limit."""

import gzip
import io
import re
import sys
import zlib
from os import PathLike
from pathlib import Path

from charset_normalizer import from_bytes

from pha_core import limits
from pha_core.errors import InputError
from pha_core.wording import shorten

Source = str | PathLike[str]

_CODE_PAGES = {"cp1252": "Western", "cp1251": "Cyrillic"}
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", *_CODE_PAGES]
_PLAIN_FORMS = {
    "\n": "\r\x0b\x0c\x85\u2028\u2029",
    " ": "\xa0\u2002\u2003\u2007\u2009\u200a\u202f\u3000",
    "": "\x1a\xad\u200b\u200e\u200f\u2060\ufeff",
}
# Terminal colours, and the fences around a block of Markdown.
_DECORATION = re.compile(r"\x1b\[[\d;]{0,20}[mK]|^ *+```\w*+ *$", re.MULTILINE)
_NOT_TEXT = {
    b"PK\x03\x04": "a zip archive or an Office document",
    b"\xd0\xcf\x11\xe0": "an Office document",
    b"%PDF-": "a PDF",
    b"{\\rtf": "rich text (RTF)",
    b"BZh91AY": "compressed with bzip2",
    b"\xfd7zXZ": "compressed with xz",
    b"\x28\xb5\x2f\xfd": "compressed with zstd",
}


def read_bytes(source: Source) -> bytes:
    """The content of a file, or of standard input for `-`."""
    try:
        if source == "-":
            data = sys.stdin.buffer.read(limits.MAX_BYTES + 1)
        else:
            with Path(source).expanduser().open("rb") as file:
                data = file.read(limits.MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {shorten(str(source), 200)}: {error.strerror}.") from error
    limits.check_size(len(data))
    return data


def to_text(data: str | bytes, notices: list[str] | None = None) -> str:
    """Decompressed and decoded, with plain line ends and spaces and nothing invisible."""
    limits.check_size(len(data))
    text, encoding = (data, "") if isinstance(data, str) else _decode(_gunzip(data))
    if encoding in _CODE_PAGES and notices is not None:
        notices.append(
            f"The file is not UTF-8, and was read as {_CODE_PAGES[encoding]} Windows text. "
            "If a name looks garbled, save it as UTF-8."
        )
    text = text.replace("\r\n", "\n").removesuffix("\0")  # as ColabFold ends an A3M file
    if "\0" in text:
        raise InputError("This is not a text file. Save it as plain text, gzipped or not.")
    for plain, forms in _PLAIN_FORMS.items():
        for form in forms:
            text = text.replace(form, plain)
    if "\x1b" in text or "```" in text:
        text = _DECORATION.sub("", text)
    return text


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
    match = from_bytes(data, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    if match is None:
        raise InputError("This is not a text file in a known encoding. Save it as UTF-8 text.")
    return str(match), match.encoding
