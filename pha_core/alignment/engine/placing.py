"""New sequences are laid, one by one, against the columns of a finished alignment."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from pha_core.alignment.engine.anchors import Anchors
from pha_core.alignment.engine.fragments import letter_hits
from pha_core.alignment.engine.merging import Votes, add_rows
from pha_core.alignment.engine.network import find_hits, hit_finder, similarity_of
from pha_core.alignment.engine.pairing import NEAR_OTHERS
from pha_core.alignment.engine.relatedness import plainly_kin, unrelated_rows
from pha_core.embedding.neighbours import most_similar, sketches
from pha_core.pairs.hits import concatenate
from pha_core.runtime.arrays import Bools, Floats, Ints, offsets_of
from pha_core.settings import Settings
from pha_core.types.alignment import Alignment, make_room
from pha_core.types.embeddings import Embeddings
from pha_core.types.sequences import Sequences

if TYPE_CHECKING:
    from pha_core.pairs.encoding import Encoder

NEAR_ANCHORS = 16
Embed = Callable[[Sequences], tuple[Embeddings, "Encoder | None"]]


@dataclass(frozen=True, eq=False)
class Placement:
    """`columns` has one for each new residue, and `old_columns` says where the old ones went.
    `unrelated` are rows that match no better than chance."""

    columns: Ints
    old_columns: Ints
    width: int
    unrelated: Ints


def place_rows(
    alignment: Alignment, every: Sequences, anchors: Anchors, embed: Embed, settings: Settings
) -> Placement:
    """`every` is the alignment's sequences, then the new ones."""
    count, width, offsets = len(alignment), alignment.width, every.offsets
    new = np.arange(count, len(every))
    rows = np.append(anchors.rows, new[anchors.leaders < 0])
    families = alignment.coverage.families[anchors.rows]
    votes, unrelated = _by_model(every, rows, families, embed, settings)
    for row in sorted(new[anchors.leaders >= 0], key=lambda row: -every.lengths[row]):
        own, theirs, weights = letter_hits(every, row, leader := anchors.leaders[row - count])
        votes[row] = own - offsets[row], theirs, weights
        unrelated += [row] * int(leader in unrelated)
    known = np.append(alignment.residue_columns, np.full(offsets[-1] - offsets[count], -1))
    columns, old = add_rows(offsets, known, width, votes)
    # Residues that pair with nothing share their new columns, to keep the alignment narrow.
    starts = offsets_of([width, *every.lengths[count:]])
    columns = np.append(old, columns[offsets[count] :])
    kept = np.bincount(columns) > 1
    kept[columns[:width]] = True
    paired = np.where(kept[columns], kept.cumsum()[columns] - 1, -1)
    placed, _, new_width = make_room(paired, starts, int(kept.sum()))
    return Placement(placed[width:], placed[:width], new_width, np.sort(np.array(unrelated, int)))


def _by_model(
    every: Sequences, rows: Ints, families: Ints, embed: Embed, settings: Settings
) -> tuple[dict[int, Votes], list[int]]:
    """The votes on each row, in the order of adding, and the rows that seem unrelated.

    `rows` begin with the anchors, each of which has one of the `families`.
    """
    if len(rows) == len(families):
        return {}, []
    some, known = every.select(rows), len(families)
    embeddings, encoder = embed(some)
    links = _links(sketches(embeddings), known)
    hits = find_hits(hit_finder(embeddings, settings), links, "Pairing residues")
    similarity = similarity_of(hits, embeddings)
    shifts, parts = every.offsets[rows] - some.offsets[:-1], dict[int, list[Votes]]()
    kept = _in_one_family(links, similarity, families, some.lengths)
    for number, (row, partner) in zip(np.flatnonzero(kept).tolist(), links[kept], strict=True):
        own, theirs, weights = hits.of_pair(number)
        weights = weights * similarity[number] ** 2
        found = own - some.offsets[row], theirs + shifts[partner], weights
        parts.setdefault(int(rows[row]), []).append(found)
    unrelated = (
        unrelated_rows(some, links[kept], similarity[kept], known, encoder) if encoder else []
    )
    return {row: concatenate(each) for row, each in parts.items()}, rows[unrelated].tolist()


def _in_one_family(links: Ints, similarity: Floats, families: Ints, lengths: Ints) -> Bools:
    """The links to the family of each row's closest anchor, or chance would join two families."""
    known, homes = len(families), np.resize(families, len(lengths))
    for number in np.argsort(similarity, kind="stable"):
        if links[number, 1] < known:
            homes[links[number, 0]] = homes[links[number, 1]]
    return np.asarray(np.equal(*homes[links].T) | plainly_kin(links, similarity, lengths))


def _links(points: Floats, anchor_count: int) -> Ints:
    """Each new row with its nearest anchors and some earlier new rows, the closest rows first."""
    likeness = points[anchor_count:] @ points[:anchor_count].T
    order = anchor_count + np.argsort(-likeness.max(axis=1), kind="stable")
    nearest, ranked, links = most_similar(likeness, NEAR_ANCHORS), points[order], []
    for done, row in enumerate(order):
        earlier = np.argsort(-(ranked[:done] @ points[row]), kind="stable")[:NEAR_OTHERS]
        links += [(row, partner) for partner in (*nearest[row - anchor_count], *order[earlier])]
    return np.array(links)
