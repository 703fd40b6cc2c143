"""Which sequence each leaf of a tree stands for, though tree programs rewrite names."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from pha_core.formats.ids import first_word, match_names
from pha_core.progress import report
from pha_core.types.numbering import split_range
from pha_core.types.sequences import Sequences

Key = Callable[[str], str]
_SHORTEST_CUT = 10  # PHYLIP's


def match_leaves(names: Sequence[str], sequences: Sequences) -> list[int | None]:
    """The row of each leaf, or `None`. The surest rules go first, and a doubt matches nothing."""
    rows: list[int | None] = [None] * len(names)

    def settle(pairs: Iterable[tuple[int, int | None]]) -> None:
        report("Matching the leaves to the sequences")
        claims, taken = dict[int, list[int]](), set(rows)
        for leaf, row in pairs:
            if row is not None and row not in taken and rows[leaf] is None:
                claims.setdefault(row, []).append(leaf)
        for row, leaves in claims.items():
            if len(leaves) == 1 and _may_overlap(names[leaves[0]], sequences.ids[row]):
                rows[leaves[0]] = row

    by_id = {name: row for row, name in enumerate(sequences.ids)}
    settle(enumerate(map(by_id.get, names)))
    settle(enumerate(match_names(names, sequences)))
    for of_leaf, of_sequence in _rules(max(map(len, names))):
        owners: dict[str, int | None] = {}
        for row in set(range(len(sequences))).difference(rows):
            spellings = sequences.ids[row], sequences.headers[row]
            for key in set(map(of_sequence, spellings)) - {""}:
                owners[key] = None if key in owners else row
        left = (leaf for leaf, row in enumerate(rows) if row is None)
        settle([(leaf, owners.get(of_leaf(names[leaf]))) for leaf in left])
    return rows


def _rules(longest: int) -> Iterator[tuple[Key, Key]]:
    """What to compare of a leaf's name and of a sequence's."""
    yield _bytewise, _bytewise  # IQ-TREE
    yield _words, _words  # underscores for spaces, and the like
    yield str, lambda name: re.split(r"[(),:\[]", first_word(name))[0]  # FastTree
    yield _without_range, _without_range  # trimming, and programs that drop /5-165
    yield lambda name: _words(re.sub(r"^[0-9]+_", "", name)), _words  # MAFFT numbers its leaves
    if longest >= _SHORTEST_CUT:  # names that are cut short are the longest, all alike

        def cut(name: str) -> str:
            return _bytewise(name[:longest]).rstrip("_") * (len(name) >= longest - 1)

        yield cut, cut


def _bytewise(name: str) -> str:
    return re.sub(rb"[^A-Za-z0-9]", b"_", name.encode(errors="replace")).decode()


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name.casefold()))


def _without_range(name: str) -> str:
    return _words(split_range(first_word(name))[0]) * (len(name.split()) == 1)


def _may_overlap(leaf: str, name: str) -> bool:
    """Two domains of one protein are not each other."""
    one, other = split_range(leaf)[1], split_range(name)[1]
    return not (one and other) or (one.start < other.stop and other.start < one.stop)
