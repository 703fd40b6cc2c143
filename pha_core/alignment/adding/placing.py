"""The votes on where new sequences go, from their pairs with rows of a finished alignment."""

from typing import TYPE_CHECKING

import numpy as np

from pha_core.alignment.adding.anchors import Anchors
from pha_core.alignment.engine.fragments import letter_hits
from pha_core.alignment.engine.merging import Votes
from pha_core.alignment.engine.network import find_hits, hit_finder, similarity_of
from pha_core.alignment.engine.pairing import NEAR_OTHERS
from pha_core.alignment.engine.relatedness import evalues_of, plainly_kin, unrelated_rows
from pha_core.embedding.neighbours import most_similar, sketches
from pha_core.limits import check_job
from pha_core.pairs.hits import concatenate
from pha_core.runtime.arrays import Bools, Floats, Ints
from pha_core.settings import Settings
from pha_core.types.alignment import Alignment
from pha_core.types.embeddings import Embeddings
from pha_core.types.sequences import Sequences

if TYPE_CHECKING:
    from pha_core.pairs.encoding import Encoder

NEAR_ANCHORS = 16


def votes_of_anchors(
    alignment: Alignment,
    held: Ints,
    every: Sequences,
    new: Ints,
    anchors: Anchors,
    settings: Settings,
) -> tuple[dict[int, Votes], list[int]]:
    """The votes on each `new` row, in the order of adding, and the rows that match no better than
    chance. The alignment is of the rows `held` of `every` sequence."""
    led, leaders = anchors.leaders >= 0, np.append(held, new)[anchors.leaders]
    families = alignment.coverage.families[anchors.rows]
    votes, unrelated = _by_model(
        every, np.append(held[anchors.rows], new[~led]), families, settings
    )
    for k in sorted(np.flatnonzero(led), key=lambda k: -every.lengths[new[k]]):
        row, leader = int(new[k]), int(leaders[k])
        own, theirs, weights = letter_hits(every, row, leader)
        votes[row] = own - every.offsets[row], theirs, weights
        unrelated += [row] * int(leader in unrelated)
    return votes, unrelated


def votes_of_kin(
    every: Sequences, rows: Ints, witnesses: Ints, settings: Settings, max_evalue: float
) -> dict[int, Votes]:
    """On those of the `rows` that match half of the `witnesses`. A residue's votes add up to 1
    at most."""
    both, count = np.append(witnesses, rows), len(witnesses)
    some = every.select(both)
    embeddings, encoder = _embed(some, settings)
    if encoder is None:
        return {}
    finder, shifts = hit_finder(embeddings, settings), every.offsets[both] - some.offsets[:-1]
    links = np.stack(np.meshgrid(range(count, len(both)), range(count), indexing="ij"), axis=-1)
    evalues = evalues_of(some, links.reshape(-1, 2), encoder).reshape(len(rows), count)
    votes = dict[int, Votes]()
    for row in (count + np.flatnonzero(np.median(evalues, axis=1) <= max_evalue)).tolist():
        hits = (finder(row, witness) for witness in range(count))
        votes[int(both[row])] = concatenate(
            [
                (own - some.offsets[row], theirs + shift, weights / count)
                for (own, theirs, weights), shift in zip(hits, shifts, strict=False)
            ]
        )
    return votes


def _embed(sequences: Sequences, settings: Settings) -> tuple[Embeddings, "Encoder | None"]:
    from pha_core.embedding.collecting import collect_embeddings
    from pha_core.embedding.embedder import Embedder  # torch takes a second to import
    from pha_core.pairs.encoding import Encoder

    check_job(sequences, settings.model, "embeddings")
    encoder = Encoder.if_fitted(settings)
    embedder = encoder.sharing if encoder else Embedder.of(settings)
    return collect_embeddings(sequences, embedder), encoder


def _by_model(
    every: Sequences, rows: Ints, families: Ints, settings: Settings
) -> tuple[dict[int, Votes], list[int]]:
    """The votes on each row, in the order of adding, and the rows that seem unrelated.

    `rows` begin with the anchors, each of which has one of the `families`.
    """
    if len(rows) == len(families):
        return {}, []
    some, known = every.select(rows), len(families)
    embeddings, encoder = _embed(some, settings)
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
