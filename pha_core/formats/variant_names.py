"""Variants as people write them: G12V, p.Gly12Val, and G12V:Q61L for several at once."""

import re
import unicodedata
from typing import NamedTuple

from Bio.Data.IUPACData import protein_letters_3to1

from pha_core.errors import InputError
from pha_core.types.sequences import AMINO_ACIDS
from pha_core.wording import shorten

_THREE = {name.upper(): letter for name, letter in protein_letters_3to1.items()}
_RESIDUE = f"{'|'.join(_THREE)}|[A-Z]"
# The letter after the number is a structure's insertion code only if a residue follows it.
_CHANGE = re.compile(rf"({_RESIDUE})(-?[0-9]{{1,9}}[A-Z]??)(?:-?>|→)?({_RESIDUE}|=)")
_SITE = re.compile(rf"({_RESIDUE})?(-?[0-9]{{1,9}}(?(1)|[A-Z]?))")  # G184A is a variant
_NO_SUBSTITUTION = re.compile(r"[0-9](?:[A-Z]{0,3}(?:DEL|INS|DUP|FS|EXT)|TER|STOP|[*X?-]$)|[0-9]\*")
_WILD_TYPE = re.compile(r"_?(?:WT|SY|WILD[ _-]?TYPE|=)")
_PREFIX = re.compile(r"^[^\s:]*[:\s]\s*(?=P\.)")  # as in NP_004976.2:p.Gly12Val
_JOINERS = re.compile(r"[\s:;,/+_|&]+")
_LIST_ITEM = re.compile(r"(?:\[[^][]*\]| ?[:+/&] ?|[^ ,;])+")


class Substitution(NamedTuple):
    """`number` is the protein's own. `old` is empty where a table does not give it."""

    old: str
    number: str
    new: str

    def __str__(self) -> str:
        """An arrow follows an insertion code, since G100FS is a frameshift."""
        return f"{self.old}{self.number}{'>' * self.number[-1].isalpha()}{self.new}"


Variant = tuple[Substitution, ...]


class UnscoredError(InputError):
    """A well-formed variant of a kind that has no score: a stop, an insertion or a deletion."""


def parse_variant(text: str) -> Variant:
    """The wild type has no substitutions.

    >>> [str(each) for each in parse_variant("p.[Gly12Val;Gln61Leu]")]
    ['G12V', 'Q61L']
    """
    plain = _plain(text)
    if _WILD_TYPE.fullmatch(plain):
        return ()
    if _NO_SUBSTITUTION.search(plain):
        raise UnscoredError(
            f"{shorten(text.strip())} has no score: stops, insertions and deletions have none."
        )
    changes = []
    for word in _JOINERS.split(plain):
        found = _CHANGE.fullmatch(word)
        old = one_letter(found[1]) or found[1] if found else ""
        new = found and (old if found[3] == "=" else one_letter(found[3]))
        if not (found and new):
            raise InputError(
                f"{shorten(text.strip())} is not a variant. Write the residue, its number and the "
                "new amino acid, as in G12V or p.Gly12Val, and join several as G12V:Q61L."
            )
        changes.append(Substitution(old, found[2], new))
    return tuple(changes)


def parse_site(text: str) -> tuple[str, str] | None:
    """The letter, if any, and the number of a residue such as G12, Gly12, 12 or 184A."""
    found = _SITE.fullmatch(_plain(text))
    return (_THREE.get(found[1], found[1] or ""), found[2]) if found else None


def one_letter(text: str) -> str | None:
    """Of G, gly or Gly."""
    name = text.strip().upper()
    return name if len(name) == 1 and name in AMINO_ACIDS else _THREE.get(name)


def name_of(variant: Variant) -> str:
    return ":".join(map(str, variant)) or "WT"


def split_list(text: str) -> list[str]:
    """The variants of a list, parted by lines, commas, semicolons or spaces.

    >>> split_list("G12V, G13D\\nG12V + Q61L; p.[Gly12Val;Gln61Leu]")
    ['G12V', 'G13D', 'G12V + Q61L', 'p.[Gly12Val;Gln61Leu]']
    """
    lines = (" ".join(line.partition("#")[0].split()) for line in text.splitlines())
    return [item for line in lines for item in _LIST_ITEM.findall(line)]


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).strip().strip("\"'").upper().replace("−", "-")
    return re.sub(r"\bP\.|[][()]", "", _PREFIX.sub("", text)).strip(" ,;.")
