"""MEGA's own format: commands after !, and each row after its #name."""

import re

from pha_core import limits
from pha_core.errors import InputError
from pha_core.formats.records import (
    Line,
    Records,
    check_growing_row,
    residues_of,
    title_notices,
    with_matches,
)

_HEAD = 100_000  # characters, in which the title and the format must lie
_TITLE = re.compile(
    r'(![^;]*+;?|\[[^\]]*+\]?|"[^"]*+"?)|#mega\b[^\n!]*|^ *title\b[ :][^\n]*',
    re.IGNORECASE | re.MULTILINE,
)
_NOT_DATA = re.compile(r'![^;]*+;?|\[[^\]]*+\]?(?:\s*+\[[^\]]*+\])*+|"[^"]*+"?')
_SYMBOL = re.compile(r"\b(indel|missing|identical|matchchar) *= *([^\s;])", re.IGNORECASE)
_MEANING = {"indel": "-", "missing": "?", "identical": ".", "matchchar": "."}
_LINE = re.compile(r"(?=\S)(?:#(\S+))?([^\n]*)")
_COUNT = re.compile(r"\bN(?:Seqs|Taxa) *= *(\d{1,9})", re.IGNORECASE)


def parse_mega(text: str, start: int) -> Records:
    head = text[: start + _HEAD]
    symbols = {ord(mark): _MEANING[name.lower()] for name, mark in _SYMBOL.findall(head)}
    # Line ends stay, so that a message has the right line number.
    data = _TITLE.sub(lambda each: each[1] or "", head[start:]) + text[len(head) :]
    limits.check_cells(sum(map(data.count, '!["')))
    data = text[:start] + _NOT_DATA.sub(lambda each: "\n" * each[0].count("\n"), data)
    pieces: dict[str, list[str]] = {}
    name = None
    for match in _LINE.finditer(data, start):
        name, line = match[1] or name, Line(match[0].strip(), data, match.start())
        if name is not None:
            piece = match[2].translate(symbols).replace(" ", "")
            pieces.setdefault(name, []).append(residues_of(line, piece, name))
            check_growing_row(name, pieces[name])
            limits.check_rows(len(pieces))
        elif line.content:
            raise line.error("comes before the first #name of this MEGA file.")
    if (declared := _COUNT.search(head)) and int(declared[1]) != len(pieces):
        raise InputError(
            f"This MEGA file declares {declared[1]} rows, but has {len(pieces):,}. It may be cut "
            "short."
        )
    rows = ["".join(each) for each in pieces.values()]
    rows[1:] = [with_matches(row, rows[0]) for row in rows[1:]]
    headers = [re.sub(r"_?(\{.*\})$", r" \1", name).strip() for name in pieces]  # name_{group}
    return Records("MEGA", headers, rows, title_notices(text, start))
