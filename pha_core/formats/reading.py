"""The one reader behind the app, the command line and the API."""

import re
from collections.abc import Callable, Iterable, Mapping
from numbers import Number

from pha_core.errors import InputError
from pha_core.formats.choices import Headerless, UnalignedError
from pha_core.formats.cleaning import is_gapped, to_alignment, to_sequences
from pha_core.formats.fasta import find_fasta, parse_fasta
from pha_core.formats.headerless import parse_headerless
from pha_core.formats.interleaved import parse_clustal, parse_msf, parse_stockholm
from pha_core.formats.nexus import parse_nexus
from pha_core.formats.phylip import find_phylip, parse_phylip
from pha_core.formats.records import Records, lines_of, residues_of
from pha_core.formats.sheets import parse_sheet
from pha_core.formats.text import Source, read_bytes, to_text
from pha_core.types.alignment import Alignment
from pha_core.types.sequences import Sequences
from pha_core.wording import shorten

Finder = Callable[[str], int | None]
Parser = Callable[[str, int], Records]
_HEAD = 100_000


def _line(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"^[^\S\n]*+(?:{pattern})", re.MULTILINE | re.IGNORECASE)


def _search(pattern: str) -> Finder:
    """Where the first line that begins with this lies, near the top of a text."""
    search = _line(pattern).search
    return lambda text: found.start() if (found := search(text, 0, _HEAD)) else None


# In order of certainty, since a title can imitate the later ones.
_FORMATS: tuple[tuple[Finder, Parser], ...] = (
    (_search(r"#[ \t]*STOCKHOLM[ \t]+\d"), parse_stockholm),
    (_search(r"#NEXUS\b"), parse_nexus),
    (_search(r"(?![>;#])[^\n]{0,300}?\bMSF:[ \t]*\d"), parse_msf),
    (find_fasta, parse_fasta),
    (find_phylip, parse_phylip),
    (_search(r"(?-i:CLUSTAL\b|CLUSTAL[WXO])"), parse_clustal),
    (_search(r"(?![;#])[^\n]{0,60}(?:\bclustal|multiple sequence alignment)"), parse_clustal),
)
_OTHER_FILES = {
    _line(r"(?-i:ATOM  [ \d]{5} |HEADER {4}|_atom_site\.)"): "a structure",
    _line(
        r"(?-i:LOCUS {5}|ID {3}\S+ [^\n]{0,200} (?:AA|BP)\.)"
    ): "a GenBank, EMBL or UniProt entry",
    _line(r"<!DOCTYPE html|<html"): "a web page",
    _line(r"@[^\n]*\n[A-Z]++\n\+"): "FASTQ, which holds DNA reads",
}


def _records(data: str | bytes, headerless: Headerless | None) -> Records:
    if headerless not in (None, "lines", "wrapped"):
        raise InputError(f"headerless must be lines or wrapped, not {headerless!r}.")
    notices: list[str] = []
    records = _parse(to_text(data, notices), headerless)
    records.notices += notices
    return records


def _parse(text: str, headerless: Headerless | None) -> Records:
    for pattern, kind in _OTHER_FILES.items():
        if pattern.search(text, 0, _HEAD):
            raise InputError(f"This file is {kind}. Give the protein sequences as FASTA.")
    for find, parser in _FORMATS:
        if (start := find(text)) is not None:
            return parser(text, start)
    return parse_sheet(text) or parse_headerless(text, headerless)


def parse_sequences(data: str | bytes, *, headerless: Headerless | None = None) -> Sequences:
    """The sequences, without gaps, in pasted text or the bytes of a file in any format.

    Bare lines that could also be one wrapped sequence raise `HeaderlessError`, unless
    `headerless` says which they are.
    """
    return to_sequences(_records(data, headerless))


def parse_alignment(data: str | bytes, *, headerless: Headerless | None = None) -> Alignment:
    """The alignment as it stands. Rows of unequal length raise `UnalignedError`."""
    return to_alignment(_records(data, headerless))


def parse_input(
    data: str | bytes, *, headerless: Headerless | None = None
) -> Sequences | Alignment:
    """An alignment if the input is one, by its format or its gaps, and otherwise sequences."""
    records = _records(data, headerless)
    try:
        return to_alignment(records) if is_gapped(records) else to_sequences(records)
    except UnalignedError as error:
        records.notices.append(f"{error.problem} The rows are read as unaligned sequences.")
        return to_sequences(records)


def read_sequences(source: Source, *, headerless: Headerless | None = None) -> Sequences:
    """`parse_sequences` of a file, or of standard input for `-`."""
    return parse_sequences(read_bytes(source), headerless=headerless)


def read_alignment(source: Source, *, headerless: Headerless | None = None) -> Alignment:
    """`parse_alignment` of a file, or of standard input for `-`."""
    return parse_alignment(read_bytes(source), headerless=headerless)


def make_sequences(source: Mapping[str, str] | Iterable[str] | str) -> Sequences:
    """Sequences from a dict of headers and residues, or from strings named seq1, seq2 and so on."""
    if not isinstance(source, Mapping):
        strings = [source] if isinstance(source, str) else source
        source = {f"seq{number}": each for number, each in enumerate(strings, 1)}
    headers = [" ".join(to_text(str(header)).split("\n")).strip() for header in source]
    for header, residues in zip(headers, source.values(), strict=True):
        if residues is None or isinstance(residues, Number | bytes):  # str() would give letters
            raise InputError(
                f"Sequence {shorten(header)} must be text, not {type(residues).__name__}."
            )
    rows = [
        "".join(residues_of(line, owner=header) for line in lines_of(to_text(str(residues))))
        for header, residues in zip(headers, source.values(), strict=True)
    ]
    return to_sequences(Records("plain text", headers, rows))
