"""DNA and RNA among the records: translated if they are coding, and otherwise refused."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pha_core.errors import InputError
from pha_core.formats.choices import NucleotideError
from pha_core.formats.ids import unique_ids
from pha_core.formats.records import GAPS, Records
from pha_core.wording import counted, naming, shorten

_NOT_LETTERS = (GAPS + "*?Xx").encode()
_LEAST_SHARE = 0.9  # proteins are about a third A, C, G, T and N
_SHORTEST, _SHORTEST_INPUT = 20, 10  # a shorter peptide can pass that share by chance
_WHOLE_CODONS = re.compile(r"(?:[A-Z]{3}|---)*+")


def _looks_like_bases(letters: bytes, shortest: int, kinds: int) -> bool:
    """Proteins of low complexity can have the share, but seldom so many kinds of base."""
    others = len(letters.translate(None, b"ACGTUNacgtun"))
    if len(letters) < shortest or others > (1 - _LEAST_SHARE) * len(letters):
        return False
    return len(set(letters.upper()) & set(b"ACGTU")) >= kinds


def nucleotide_rows(rows: Sequence[str]) -> list[int]:
    """Short rows, and those with many codes for ambiguous bases, go with the input as a whole."""
    letters = [row.encode(errors="replace").translate(None, _NOT_LETTERS) for row in rows]
    overall = _looks_like_bases(b"".join(letters), _SHORTEST_INPUT, 3)
    return [
        row
        for row, each in enumerate(letters)
        if _looks_like_bases(each, _SHORTEST, 4)
        or (overall and each and not each.upper().translate(None, b"ACGTUNRYKMSWBDHV"))
    ]


def translated(records: Records) -> Records:
    """By the standard code. Gaps of whole codons become gaps, so that an alignment stays one."""
    if records.protein or not (found := nucleotide_rows(records.rows)):
        return records
    ids, rows = unique_ids(records.headers), list(records.rows)
    bases = {k: re.sub("[.~]", "-", re.sub("[?X]", "N", rows[k].upper())) for k in found}
    in_frame = all(map(_WHOLE_CODONS.fullmatch, bases.values()))
    for k, row in bases.items():
        rows[k] = _translate(ids[k], row if in_frame else row.replace("-", ""))
    notices = [
        naming(
            f"Translated {counted(len(found), 'sequence')} of DNA or RNA by the standard genetic "
            "code: ",
            (ids[k] for k in found),
        )
    ]
    if not in_frame and any("-" in row for row in bases.values()):
        notices.append("Their gaps split codons, and were removed.")
    return replace(records, rows=rows, notices=records.notices + notices, markup=None)


def is_translation_notice(notice: str) -> bool:
    return notice.startswith("Translated ")


def _translate(name: str, bases: str) -> str:
    from Bio.Data.CodonTable import TranslationError
    from Bio.Seq import Seq

    def refusal(problem: str) -> InputError:
        return NucleotideError(f"Sequence {shorten(name)} looks like DNA or RNA, but {problem}.")

    if len(bases) % 3:
        raise refusal(f"its {len(bases):,} bases are not a whole number of codons")
    try:
        protein = str(Seq(bases.replace("U", "T")).translate(gap="-"))
    except TranslationError as error:
        raise refusal("has letters that are not bases") from error
    if "*" in (residues := protein.replace("-", "").rstrip("*")):
        raise refusal(f"its codon {residues.index('*') + 1:,} is a stop")
    return protein
