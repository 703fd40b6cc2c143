"""The id of each sequence, and the one rule that joins a name to a sequence."""

import re
from collections import Counter
from collections.abc import Sequence

from pha_core.errors import InputError
from pha_core.types.numbering import BY_NAME, Numbering, Numberings, named_range
from pha_core.types.sequences import Record, Sequences
from pha_core.wording import listing

_UNSAFE_ID = re.compile(r"^(?:[#;>]|//)|[\x00-\x1f\x7f-\x9f]")  # comments and the like elsewhere
_POINT_ZERO = re.compile(r"^(\d+)\.0$")  # as pandas writes a whole number beside an empty cell


def first_word(header: str) -> str:
    return "".join(header.split(None, 1)[:1])


def unique_ids(headers: Sequence[str]) -> tuple[str, ...]:
    """Each header's first word; repeats get _2, _3 and so on, avoiding every other id."""
    words = [
        _UNSAFE_ID.sub("_", first_word(header)) or f"seq{number}"
        for number, header in enumerate(headers, 1)
    ]
    taken = set(words)
    if len(taken) == len(words):
        return tuple(words)
    ids, repeats = [], Counter[str]()
    for word in words:
        repeats[word] += 1
        while repeats[word] > 1 and f"{word}_{repeats[word]}" in taken:
            repeats[word] += 1
        ids.append(word if repeats[word] == 1 else f"{word}_{repeats[word]}")
        taken.add(ids[-1])
    return tuple(ids)


def region_of(record: Record, start: int, stop: int, numbers: Numberings = BY_NAME) -> Record:
    """Named `id/first-last`, in the protein's own numbers if a name can hold them."""
    own = numbers(record)
    if own.source == "structure" or own.numbers[start] < 0:
        own = Numbering.of(record)
    name = f"{named_range(record)[0]}/{own.numbers[start]}-{own.numbers[stop - 1]}"
    header = " ".join([name, *record.header.split(None, 1)[1:]])
    return Record(name, header, record.residues[start:stop])


def renamed(sequences: Sequences) -> list[int]:
    """The rows whose id is not the first word of their header."""
    pairs = enumerate(zip(sequences.ids, sequences.headers, strict=True))
    return [row for row, (name, header) in pairs if name != first_word(header)]


def match_names(names: Sequence[str], sequences: Sequences) -> list[int | None]:
    """The row of each name, or `None`.

    A name is a sequence's id or full header or, failing that, begins with its id or is a
    `|`-separated part of it, such as a UniProt accession. What fits several sequences fits none.
    """
    owners: dict[str, int | None] = {}
    for row, (name, header) in enumerate(zip(sequences.ids, sequences.headers, strict=True)):
        for alias in {header, *name.split("|")} - {""}:
            owners[alias] = None if alias in owners else row
    by_id = {name: row for row, name in enumerate(sequences.ids)}
    owners |= by_id
    # The first word of a repeated header is one sequence's id, but could mean any of them.
    shared = Counter(map(first_word, sequences.headers))
    rows = []
    for name in (each.removeprefix(">").strip() for each in names):
        word = first_word(name)
        word = word if word in by_id else _POINT_ZERO.sub(r"\1", word)
        rows.append(owners.get(name, by_id.get(word) if shared[word] == 1 else None))
    return rows


def row_named(name: str, sequences: Sequences) -> int:
    if (row := match_names([name], sequences)[0]) is None:
        raise InputError(f"No sequence is called {name}. The ids are {listing(sequences.ids)}.")
    return row
