"""Putting the features that a file lists on the residues of the sequences."""

import re
from dataclasses import dataclass
from string import ascii_letters

import numpy as np

from pha_core.coevolution.mapping import pair_letters
from pha_core.errors import InputError
from pha_core.formats.features import Listed, Protein, parse_features
from pha_core.limits import check_features, check_length
from pha_core.progress import report
from pha_core.runtime.arrays import Ints
from pha_core.types.alignment import Alignment, sequences_of
from pha_core.types.numbering import Numbering, Numberings, name_and_number, split_range
from pha_core.types.sequences import Record, Sequences
from pha_core.types.tracks import Feature
from pha_core.wording import counted, listing, naming, shorten

_SAME_PROTEIN = 0.9  # identity
_MOST_UNNAMED = 20  # entries that are looked for by their letters
_BONDS = ("disulfide bond", "disulphide bond", "cross-link")


@dataclass(frozen=True)
class Placed:
    """The first of the `notices` says what was placed, and the others what was not."""

    features: tuple[Feature, ...]
    notices: tuple[str, ...]


def place_features(
    data: str | bytes,
    source: Sequences | Alignment,
    numbers: Numberings,
    reference: str,
    onto: str | None = None,
) -> Placed:
    """Each protein of the file goes on the rows that have its name or, if the file holds its
    sequence, its letters. A table without ids is about the `reference`. `onto` overrides this
    for a file about one protein."""
    notices: list[str] = []
    proteins = parse_features(data, notices)
    sequences = sequences_of(source)
    if onto and len(proteins) > 1:
        raise InputError(f"The file is about {len(proteins):,} proteins, so it cannot go on one.")
    rows, features, strangers, outside = _rows_by_name(source), dict[Feature, None](), [], 0
    for done, protein in enumerate(proteins):
        report("Placing the features", done, len(proteins))
        if onto or not protein.names:
            found = [sequences.row_of(onto or reference)]
        else:
            found = next((rows[k] for name in protein.names for k in _keys(name) if k in rows), [])
        if not found and protein.residues and len(proteins) <= _MOST_UNNAMED:
            found = [k for k, own in enumerate(sequences.residues) if own in protein.residues]
            found = found or [sequences.row_of(reference)]
        rulers = (_ruler(protein, sequences[row], numbers, bool(onto)) for row in found)
        if not (usable := [each for each in rulers if each]):
            strangers.append(protein.names[0])
        for listed in protein.features if usable else ():
            placed = [each for ruler in usable if (each := ruler.place(listed))]
            features |= dict.fromkeys(placed)
            outside += not placed
            check_features(len(features))
    if len(strangers) == len(proteins):
        raise InputError(_no_owner(strangers, onto))
    if not features:
        own = numbers(sequences[onto or reference])
        raise InputError(f"No feature lies within its sequence. {own.describe()}")
    check_features(len(features), len({each.kind for each in features}))
    owners = dict.fromkeys(each.id for each in features)
    notices.insert(0, naming(f"Put {counted(len(features), 'feature')} on ", owners))
    if outside:
        notices.append(f"Left out {counted(outside, 'feature')} beyond the residues that are here.")
    if strangers:
        notices.append(naming("Left out the features of proteins that are not here: ", strangers))
    return Placed(tuple(features), tuple(notices))


def _no_owner(names: list[str], onto: str | None) -> str:
    if onto:
        return f"{shorten(names[0])} does not resemble {shorten(onto)}."
    advice = " If the features are the reference's, say so." if len(names) == 1 else ""
    return f"The file is about {listing(names)}, and no sequence here is known as that.{advice}"


def _keys(name: str) -> list[str]:
    """Whole, then as a protein: without a range, by each part between bars, without a version."""
    stem = split_range(name := name.removeprefix(">"))[0].casefold()
    parts = [each for each in stem.split("|") if len(each) > 3]
    return [f">{name}", stem, *parts, *(re.sub(r"\.\d+$", "", each) for each in parts)]


def _rows_by_name(source: Sequences | Alignment) -> dict[str, list[int]]:
    names = list(enumerate(source.ids))
    if isinstance(source, Alignment):
        notes = source.annotations.sequences
        names += [(source.row_of(name), text) for name, feature, text in notes if feature == "AC"]
    rows: dict[str, dict[int, None]] = {f">#{row}": {row: None} for row in range(len(source))}
    for row, name in names:
        for key in _keys(name):
            rows.setdefault(key, {})[row] = None
    return {key: list(each) for key, each in rows.items()}


@dataclass(frozen=True)
class _Ruler:
    """The file's numbers for these `positions` of one sequence."""

    id: str
    positions: Ints
    numbering: Numbering

    def place(self, listed: Listed) -> Feature | None:
        first, last = sorted(map(self._around, (listed.first, listed.last)))
        bond = listed.kind.lower().replace("_", " ") in _BONDS
        ends = [each for each in (first, last) if each[0] < each[1] or not bond]
        if not ends or (start := ends[0][0]) >= (stop := ends[-1][1]):
            return None
        start, stop = int(self.positions[start]), int(self.positions[stop - 1]) + 1
        return Feature(self.id, start, stop, listed.kind, listed.label, bond)

    def _around(self, text: str) -> tuple[int, int]:
        """The places before and after a residue, which are one place if it is not here."""
        number = int(name_and_number(text)[1].rstrip(ascii_letters))
        if not (inside := self.numbering.between(number, number)):
            return inside.start, inside.start
        return (position := self.numbering.position_of(text)), position + 1


def _ruler(protein: Protein, record: Record, numbers: Numberings, asked: bool) -> _Ruler | None:
    """None if the protein's letters show that this is another one."""
    own, positions = numbers(record), np.arange(len(record))
    if protein.residues:
        check_length(shorten(protein.names[0]), len(protein.residues))
        theirs = _pairing(record, protein.residues, asked)
        if theirs is None:
            return None
        positions = np.flatnonzero(theirs >= 0)
        own = Numbering(record.id, "X" * len(positions), theirs[positions] + 1)
    elif protein.counting == "name":
        named = split_range(record.id)[1]
        own = Numbering.of(record, 1 if named is None else named.start)
    elif protein.counting == "database":
        # A program that was run on this very record counts along it.
        its_own = protein.names[0] == record.id and split_range(record.id)[1]
        if its_own or protein.length == len(record):
            own = Numbering.of(record, 1)
        elif own.source == "structure" and not own.is_consecutive:
            own = Numbering.of(record)
        if protein.length not in (0, len(record)) and own.source == "record":
            raise InputError(
                f"{shorten(protein.names[0])} has {protein.length:,} residues in the file, but "
                f"{shorten(record.id)} has {len(record):,}. Type the number of its first residue, "
                "or give UniProt's text entry, which is matched by its letters."
            )
    return _Ruler(record.id, positions, own)


def _pairing(record: Record, whole: str, asked: bool) -> Ints | None:
    named = int(Numbering.of(record).numbers[0]) - 1
    start = named if whole.startswith(record.residues, named) else whole.find(record.residues)
    if start >= 0:
        return np.arange(len(record)) + start
    theirs, identity = pair_letters(record.residues, whole)
    return theirs if identity >= _SAME_PROTEIN or (asked and identity > 0) else None
