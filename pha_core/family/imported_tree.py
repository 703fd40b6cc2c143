"""A tree made elsewhere, fitted to the sequences at hand."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from pha_core.errors import InputError
from pha_core.family.phylogeny import Phylogeny
from pha_core.family.rooting import root_at_midpoint
from pha_core.formats.leaf_names import match_leaves
from pha_core.formats.newick_reading import parse_newick
from pha_core.types.sequences import Sequences
from pha_core.wording import counted, listing, naming

JOINED_SUPPORT = "; where that joins branches, the highest support stands"


@dataclass(frozen=True, eq=False)
class ImportedTree(Phylogeny):
    """`root` says in words where the root is, and `leaf_count` how many the file has."""

    root: str
    leaf_count: int


def import_tree(
    data: str | bytes, sequences: Sequences | None = None, excluded: Collection[str] = ()
) -> ImportedTree:
    """The leaves take the ids and the order of `sequences`, and any others are pruned.

    An unrooted tree is rooted at its midpoint.
    """
    whole, rooted, notices = parse_newick(data)
    tree = whole
    if sequences is not None:
        rows = match_leaves(whole.ids, sequences)
        leaves = {row: leaf for leaf, row in enumerate(rows) if row is not None}
        wanted = [row for row, name in enumerate(sequences.ids) if name not in excluded]
        kept = [row for row in wanted if row in leaves]
        if len(kept) < 2:
            raise InputError(
                f"Fewer than two leaves of the tree are among the sequences. Its leaves are "
                f"{listing(whole.ids, 3)}; the sequences are "
                f"{listing((sequences.ids[row] for row in wanted), 3)}."
            )
        ids = tuple(sequences.ids[row] for row in kept)
        tree = replace(whole.pruned([leaves[row] for row in kept]), ids=ids)
        pairs = ((whole.ids[leaves[row]], sequences.ids[row]) for row in kept)
        differences = {
            "Leaves that match no sequence are left out: ": [
                name for name, row in zip(whole.ids, rows, strict=True) if row is None
            ],
            "Sequences that the tree lacks: ": [
                sequences.ids[row] for row in wanted if row not in leaves
            ],
            "Leaves whose names were rewritten: ": [f"{a} is {b}" for a, b in pairs if a != b],
        }
        notices += tuple(naming(k, names, shown=3) for k, names in differences.items() if names)
    root = "rooted as in the file"
    if not rooted and tree.has_lengths:
        tree, root = root_at_midpoint(tree), "rooted at its midpoint"
    elif not rooted:
        root = "unrooted, and drawn as written"
    return ImportedTree(tree, notices, root, len(whole))


def describe_pruning(found: ImportedTree) -> str:
    """Empty if no leaf was pruned."""
    if len(found.tree) == found.leaf_count:
        return ""
    return (
        f"It was pruned to {len(found.tree):,} of its {counted(found.leaf_count, 'tip')}"
        f"{JOINED_SUPPORT * (found.tree.support is not None)}."
    )
