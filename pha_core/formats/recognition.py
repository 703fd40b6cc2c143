"""Which format an input is in, told by its content."""

import re
from collections.abc import Callable
from functools import partial

from pha_core.errors import InputError, PhaError
from pha_core.formats.choices import Headerless, Part, PartError, choose
from pha_core.formats.colabfold import parse_blocks
from pha_core.formats.databases import parse_chains, parse_entries
from pha_core.formats.fasta import find_fasta
from pha_core.formats.headerless import parse_headerless
from pha_core.formats.interleaved import parse_clustal, parse_msf
from pha_core.formats.mega import parse_mega
from pha_core.formats.nexus import parse_nexus
from pha_core.formats.phylip import find_phylip, parse_phylip
from pha_core.formats.records import Records, with_identity_dots_read
from pha_core.formats.sequence_tables import parse_sheet
from pha_core.formats.stockholm import parse_stockholm
from pha_core.formats.text import to_text
from pha_core.formats.workbook import is_workbook, sheets_of
from pha_core.wording import counted

Finder = Callable[[str], int | None]
Parser = Callable[[str, int, Part], Records]
_HEAD = 100_000


def _search(pattern: str) -> Finder:
    """Where the first line that begins with this lies, near the top of a text."""
    search = re.compile(rf"^[^\S\n]*+(?:{pattern})", re.MULTILINE | re.IGNORECASE).search
    return lambda text: found.start() if (found := search(text, 0, _HEAD)) else None


def _whole(parse: Callable[[str, int], Records]) -> Parser:
    """For a format that has no parts to choose from."""
    return lambda text, start, _: parse(text, start)


# In order of certainty, since a title can imitate the later ones.
_FORMATS: tuple[tuple[Finder, Parser], ...] = (
    (_search(r"#[ \t]*STOCKHOLM[ \t]+\d"), parse_stockholm),
    (_search(r"#NEXUS\b"), parse_nexus),
    (_search(r"#MEGA\b(?![^\n]*+\s*+>)"), _whole(parse_mega)),
    (_search(r"(?-i:LOCUS {5})"), _whole(partial(parse_entries, "genbank"))),
    (_search(r"(?-i:ID {3}\S+ [^\n]{0,200} AA\.)"), _whole(partial(parse_entries, "swiss"))),
    (_search(r"(?-i:ID {3}\S+ [^\n]{0,200} BP\.)"), _whole(partial(parse_entries, "embl"))),
    (
        _search(r"(?-i:ATOM  [ \d]{5} |HEADER {4}|SEQRES |_atom_site\.|_entry\.id )"),
        lambda text, _, part: parse_chains(text, part),
    ),
    (_search(r"(?![>;#])[^\n]{0,300}?\bMSF:[ \t]*\d"), _whole(parse_msf)),
    (find_fasta, parse_blocks),
    (find_phylip, parse_phylip),
    (_search(r"(?-i:CLUSTAL\b|CLUSTAL[WXO])"), parse_clustal),
    (_search(r"(?![;#])[^\n]{0,60}(?:\bclustal|multiple sequence alignment)"), parse_clustal),
)
_OTHER_FILES = {
    _search(r"<!DOCTYPE html|<html"): "a web page",
    _search(r"<\?xml "): "XML",
    _search(r"@[^\n]*\n[A-Z]++\n\+"): "FASTQ, which holds DNA reads",
}


def records_of(data: str | bytes, headerless: Headerless | None, part: Part) -> Records:
    if headerless not in (None, "lines", "wrapped"):
        raise InputError(f"headerless must be lines or wrapped, not {headerless!r}.")
    if is_workbook(data):
        return _parse_workbook(sheets_of(data), headerless, part)
    notices: list[str] = []
    records = _parse(to_text(data, notices), headerless, part)
    records.notices += notices
    return records


def _parse(text: str, headerless: Headerless | None, part: Part) -> Records:
    for find, kind in _OTHER_FILES.items():
        if find(text) is not None:
            raise InputError(f"This file is {kind}. Give the protein sequences as FASTA.")
    for find, parser in _FORMATS:
        if (start := find(text)) is not None:
            return with_identity_dots_read(parser(text, start, part))
    return with_identity_dots_read(parse_sheet(text, part) or parse_headerless(text, headerless))


def _parse_workbook(sheets: dict[str, str], headerless: Headerless | None, part: Part) -> Records:
    """The parts are the sheets that hold sequences or, within one, its columns: sheet/column."""
    sheet, _, column = ("" if part is None else str(part)).partition("/")
    holding = {name: text for name, text in sheets.items() if _holds_sequences(text)} or sheets
    if len(holding) == 1 and sheet not in holding:
        return _parse(next(iter(holding.values())), headerless, part)
    offered = {name: counted(text.count("\n"), "row") for name, text in holding.items()}
    chosen = choose(sheet or None, "sheet", offered)
    try:
        return _parse(holding[chosen], headerless, column or None)
    except PartError as error:
        raise error.within(chosen) from None


def _holds_sequences(text: str) -> bool:
    try:
        return any(len(row) > 4 for row in _parse(text, "lines", None).rows)
    except PhaError as error:
        # A sheet of sequences with a fault must not be passed over as one of notes.
        return isinstance(error, PartError) or bool(re.search("[A-Z]{30}", text))
