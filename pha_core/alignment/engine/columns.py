"""From the hit network and the clusters to the finished alignment."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy.cluster.hierarchy import cophenet, linkage

from pha_core.alignment.engine.batches import Batches
from pha_core.alignment.engine.centres import Centres
from pha_core.alignment.engine.confidence import confidence_of
from pha_core.alignment.engine.following import add_followers
from pha_core.alignment.engine.merging import Layout
from pha_core.alignment.engine.network import HitNetwork
from pha_core.alignment.engine.packing import pack_families
from pha_core.limits import check_memory
from pha_core.progress import report
from pha_core.runtime.arrays import Bools, Ints, numbers_in
from pha_core.types.alignment import Alignment
from pha_core.types.coverage import by_size
from pha_core.types.embeddings import Embeddings

_BYTES_PER_CELL = 16


def align(
    network: HitNetwork, embeddings: Embeddings, centres: Centres, batches: Batches
) -> Alignment:
    """Columns, with each residue's confidence and the guideposts marked.

    All but the `centres` themselves is about the sequences that they have chosen.
    """
    sequences, labels = centres.sequences, batches.labels
    columns = place_residues(network, labels, batches.late)
    confidence = confidence_of(network, embeddings.features, columns)
    if centres.have_followers:
        columns, confidence = add_followers(centres, network.families, columns, confidence)
    families = by_size(network.families[centres.homes])
    packed, width = pack_families(columns, sequences.lengths, families)
    if network.families.any():
        check_memory(
            _BYTES_PER_CELL * width * len(sequences),
            f"Giving each of {network.families.max() + 1:,} unrelated groups columns of its own",
            "Align one family at a time, or overlay them all as one family.",
        )
    of_centres = packed[numbers_in(sequences.offsets, centres.rows)]
    marked = np.isin(np.arange(width), _guidepost_columns(network, of_centres, labels))
    return replace(Alignment.from_columns(sequences, packed, width, confidence), guideposts=marked)


def place_residues(network: HitNetwork, labels: Ints, outliers: Bools) -> Ints:
    """Each residue's column, before packing: unaligned residues have columns of their own."""
    offsets, links = network.sequences.offsets, network.links
    layout = Layout(offsets)
    whole = _merge_representatives(layout, network, labels, outliers | (labels < 0))
    weights = links.weights * links.spread(network.link_similarity**2)
    bounds = np.flatnonzero(np.diff(links.pairs[:, 0], prepend=-1, append=-1))
    for number, (begin, end) in enumerate(pairwise(bounds)):
        if number % 100 == 0:
            report("Adding the other sequences", number, len(bounds))
        own = slice(links.starts[begin], links.starts[end])
        layout.merge(
            whole, links.pairs[begin, 0], links.second[own], links.first[own], weights[own]
        )
    return layout.columns(whole)[network.pairing.twin_residues(offsets)]


def _merge_representatives(layout: Layout, network: HitNetwork, labels: Ints, loose: Bools) -> int:
    """Inside each cluster first, then between clusters, then the outliers; always the most alike
    first. Returns the group that holds them all."""
    hits, rows = network.hits, network.pairing.representatives
    groups = rows.tolist()
    if len(rows) == 1:
        return int(groups[0])
    weights = network.guideposts.favour(hits, len(network.sequences.letters))
    weights *= hits.spread(network.hit_similarity**2)
    # Similarity lies between 0 and 1, so these steps outrank it.
    apart = np.where(loose[hits.pairs].any(axis=1), 2, np.not_equal(*labels[hits.pairs].T))
    apart += 4 * np.not_equal(*network.families[hits.pairs].T)
    joins = linkage(1 - network.hit_similarity + apart, "average")
    joins[:, 2] = np.arange(len(joins))
    step_of_pair, group_of = cophenet(joins), np.arange(len(labels))
    for step, join in enumerate(joins):
        report("Merging clusters", step, len(joins))
        kept, added = groups[int(join[0])], groups[int(join[1])]
        pairs = np.flatnonzero(step_of_pair == step)
        from_kept = group_of[hits.pairs[pairs, 0]] == kept
        forward, backward = hits.numbers_of(pairs[from_kept]), hits.numbers_of(pairs[~from_kept])
        layout.merge(
            kept,
            added,
            np.concatenate([hits.first[forward], hits.second[backward]]),
            np.concatenate([hits.second[forward], hits.first[backward]]),
            np.concatenate([weights[forward], weights[backward]]),
        )
        group_of[group_of == added] = kept
        groups.append(kept)
    return int(groups[-1])


def _guidepost_columns(network: HitNetwork, columns: Ints, labels: Ints) -> Ints:
    """Columns in which one guidepost joins more than half of a family's representatives. If there
    is none, as among remote kin, more than half of those of one cluster will do."""
    voters, lengths = network.pairing.representatives, network.sequences.lengths
    posts = network.guideposts.of_residue(int(lengths.sum()))
    held = np.flatnonzero(posts >= 0)
    rows, width = np.repeat(np.arange(len(lengths)), lengths)[held], int(columns.max()) + 1
    columns = columns[held]
    for groups in network.families, labels:
        keys = (groups[rows] * len(posts) + posts[held]) * width + columns
        _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
        group = groups[rows[firsts]]
        needed = np.maximum(np.bincount(groups[voters] + 1)[group + 1] / 2, 1)
        if len(marked := columns[firsts[(counts > needed) & (group >= 0)]]):
            break
    return np.asarray(marked)
