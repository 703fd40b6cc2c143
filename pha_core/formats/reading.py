"""The one reader behind the app, the command line and the API."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from numbers import Number
from typing import Any

from pha_core.errors import InputError, warn_caller
from pha_core.formats.choices import Headerless, Part, UnalignedError
from pha_core.formats.cleaning import is_gapped, to_alignment, to_sequences
from pha_core.formats.databases import header_of
from pha_core.formats.nucleotides import translated
from pha_core.formats.recognition import records_of
from pha_core.formats.records import Records, residues_of_text
from pha_core.formats.text import Source, read_bytes, to_text
from pha_core.types.alignment import Alignment
from pha_core.types.sequences import Sequences
from pha_core.wording import shorten


def _proteins(
    data: str | bytes, headerless: Headerless | None, protein: bool, part: Part
) -> Records:
    records = records_of(data, headerless, part)
    return records if protein else translated(records)


def parse_sequences(
    data: str | bytes,
    *,
    headerless: Headerless | None = None,
    protein: bool = False,
    part: Part = None,
) -> Sequences:
    """The sequences, without gaps, in pasted text or the bytes of a file in any format.

    Where the input does not speak for itself, an error asks for one of the options:

    - `headerless`: whether bare lines are a sequence each (`"lines"`) or `"wrapped"`.
    - `protein`: read letters that look like DNA as amino acids, instead of translating them.
    - `part`: the name, or number from 1, of one of several alignments, chains, sheets or columns.

    Whatever was changed on the way in is in `notices`, and is raised as a `PhaNotice` warning.

    >>> parse_sequences(">a\\nMKVLA\\n>b\\nMKLA\\n").residues
    ('MKVLA', 'MKLA')
    >>> parse_sequences(">linker\\nGATGGCAGTACC\\n", protein=True).residues
    ('GATGGCAGTACC',)
    """
    sequences = to_sequences(_proteins(data, headerless, protein, part))
    warn_caller(sequences.notices)
    return sequences


def parse_alignment(
    data: str | bytes,
    *,
    headerless: Headerless | None = None,
    protein: bool = False,
    part: Part = None,
) -> Alignment:
    """The alignment as it stands. Rows of unequal length raise `UnalignedError`.

    The options are those of `parse_sequences`.

    >>> parse_alignment(">a\\nMKVLA\\n>b\\nMK-LA\\n").rows
    ('MKVLA', 'MK-LA')
    """
    alignment = to_alignment(_proteins(data, headerless, protein, part))
    warn_caller(alignment.sequences.notices)
    return alignment


def parse_input(
    data: str | bytes,
    *,
    headerless: Headerless | None = None,
    protein: bool = False,
    part: Part = None,
) -> Sequences | Alignment:
    """An alignment if the input is one, by its format or its gaps, and otherwise sequences."""
    records = _proteins(data, headerless, protein, part)
    try:
        return to_alignment(records) if is_gapped(records) else to_sequences(records)
    except UnalignedError as error:
        records.notices.append(f"{error.problem} The rows are read as unaligned sequences.")
        return to_sequences(records)


def parse_to_realign(
    data: str | bytes,
    *,
    headerless: Headerless | None = None,
    protein: bool = False,
    part: Part = None,
) -> Sequences | Alignment:
    """An alignment if it has annotation that could follow its residues, and otherwise sequences."""
    records = _proteins(data, headerless, protein, part)
    with suppress(UnalignedError):
        if records.markup:
            return to_alignment(records)
    return to_sequences(records)


def read_sequences(
    source: Source,
    *,
    headerless: Headerless | None = None,
    protein: bool = False,
    part: Part = None,
) -> Sequences:
    """`parse_sequences` of a path, an open file, or standard input for `-`.

    >>> from io import StringIO
    >>> read_sequences(StringIO(">a\\nMKVLA\\n>b\\nMKLA\\n")).ids
    ('a', 'b')
    """
    sequences = to_sequences(_proteins(read_bytes(source), headerless, protein, part))
    warn_caller(sequences.notices)
    return sequences


def read_alignment(
    source: Source,
    *,
    headerless: Headerless | None = None,
    protein: bool = False,
    part: Part = None,
) -> Alignment:
    """`parse_alignment` of a path, an open file, or standard input for `-`.

    >>> from io import StringIO
    >>> read_alignment(StringIO("2 5\\na MKVLA\\nb MK-LA\\n"))
    <Alignment: 2 rows, 5 columns>
    """
    alignment = to_alignment(_proteins(read_bytes(source), headerless, protein, part))
    warn_caller(alignment.sequences.notices)
    return alignment


def make_sequences(
    source: Mapping[str, Any] | Iterable[Any], *, protein: bool = False
) -> Sequences:
    """Sequences from a dict of headers and residues, from records, or from strings.

    Records are Biopython's or those of a `Sequences`. Strings are named seq1, seq2 and so on.

    >>> make_sequences({"first": "MKVLA", "second a description": "MKLA"}).ids
    ('first', 'second')
    >>> make_sequences(["MKVLA", "MKLA"]).ids
    ('seq1', 'seq2')
    """
    if isinstance(source, Sequences):
        return source
    if isinstance(source, str | bytes) or _is_record(source) or not isinstance(source, Iterable):
        raise InputError(
            "make_sequences takes a list or a dict. Put one sequence in a list, give text to "
            "parse_sequences, or give a path to read_sequences."
        )
    if getattr(getattr(source, "index", None), "inferred_type", None) == "string":
        source = dict(source)  # a data frame's column, indexed by id
    named = source.items() if isinstance(source, Mapping) else ((None, each) for each in source)
    records, known = Records("plain text", [], []), []
    for number, (name, each) in enumerate(named, 1):
        own, residues = _header_and_residues(each)
        header = str(name) if name is not None else own or f"seq{number}"
        records.headers.append(" ".join(to_text(header).split("\n")).strip())
        if residues is None or isinstance(residues, Number | bytes):  # str() would give letters
            raise InputError(
                f"Sequence {shorten(header)} must be text, not {type(residues).__name__}."
            )
        records.rows.append(residues_of_text(to_text(str(residues)), header))
        kind = getattr(each, "annotations", {}).get("molecule_type")
        known.append(hasattr(each, "residues") or kind == "protein")
    sequences = to_sequences(records if protein or all(known) else translated(records))
    warn_caller(sequences.notices)
    return sequences


def _is_record(value: Any) -> bool:
    return hasattr(value, "residues") or hasattr(value, "seq") or hasattr(value, "translate")


def _header_and_residues(value: Any) -> tuple[str, Any]:
    if hasattr(value, "residues"):
        return value.header, value.residues
    if hasattr(value, "seq"):
        return header_of(value), value.seq if getattr(value.seq, "defined", True) else None
    return "", value
