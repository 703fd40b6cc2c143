"""The chance that a residue is rightly paired with another one of its column.

A logistic model, fitted by `benchmarks/fit_confidence.py`, weighs a few signs of trust, each at
the residue and over two windows along its chain.
"""

import json
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import expit

from pha_core.alignment.engine.network import HitNetwork
from pha_core.runtime.arrays import Bools, Floats, Ints
from pha_core.runtime.compute import vector_kernel

WEIGHTS_FILE = Path(__file__).with_name("confidence_weights.json")
_REACHES = (0, 3, 15)


def confidence_of(network: HitNetwork, features: Floats, columns: Ints) -> Floats:
    """For each residue, given the columns before packing. 0 if it is paired with nothing."""
    pairing, links, lengths = network.pairing, network.links, network.sequences.lengths
    copies = np.repeat(np.bincount(pairing.twins)[pairing.twins], lengths)
    sizes = np.bincount(columns)[columns]
    chance = calibrated(gather_evidence(network, features, columns))
    leads = np.repeat(np.isin(np.arange(len(lengths)), pairing.representatives), lengths)
    chance = _capped(chance, leads, columns, links.first, links.second, links.weights)
    chance = chance[pairing.twin_residues(network.sequences.offsets)]
    # A residue's pairs with its sequence's exact copies are certain.
    right = copies - 1 + chance * (sizes - copies)
    return np.asarray(right / np.maximum(sizes - 1, 1), np.float32)


def gather_evidence(network: HitNetwork, features: Floats, columns: Ints) -> Floats:
    """A row of signs for each residue. Exact copies of a sequence are no evidence."""
    offsets = network.sequences.offsets
    originals = network.pairing.twin_residues(offsets)
    columns = np.where(originals == np.arange(len(columns)), columns, columns.max() + 1)
    tallies = np.zeros((4, len(columns)), np.float32)
    votes = network.pairing.votes
    for hits, similarity, counts in (
        (network.hits, network.hit_similarity, votes),
        (network.links, network.link_similarity, network.pairing.sizes.astype(np.float32)),
    ):
        ends = hits.first, hits.second, hits.weights
        _tally(hits.pairs, hits.starts, *ends, similarity, counts, offsets, columns, tallies)
    partners, agreeing, offered, alike = tallies
    support = agreeing / np.maximum(partners, 1)
    kin = np.bincount(network.families[np.unique(network.pairing.twins)])[network.families]
    others = np.repeat(np.maximum(kin - 1, 1), network.sequences.lengths)
    local = [
        support,
        agreeing / np.maximum(offered, 1e-3),
        _cosine_to_column(features, columns),
        ((np.bincount(columns)[columns] - 1) / others).astype(np.float32),
    ]
    signs = [_smooth(sign, offsets, reach) for sign in local for reach in _REACHES]
    signs += [alike / np.maximum(partners, 1), np.log(support + 0.02), np.log(1.02 - support)]
    return np.stack(signs, axis=1)[originals]


def calibrated(evidence: Floats, weights: Floats | None = None) -> Floats:
    """`weights` has one value for each sign, then the intercept."""
    weights = _fitted_weights() if weights is None else weights
    return np.asarray(expit(evidence @ weights[:-1] + weights[-1]), np.float32)


@cache
def _fitted_weights() -> Floats:
    return np.array(json.loads(WEIGHTS_FILE.read_bytes()), np.float32)


@vector_kernel
def _tally(
    pairs: Ints,
    starts: Ints,
    first: Ints,
    second: Ints,
    weights: Floats,
    similarity: Floats,
    votes: Floats,
    offsets: Ints,
    columns: Ints,
    tallies: Floats,
) -> None:
    """For each residue, over the sequences it was compared with: how many share its column, the
    weight of its hits inside that column and in all, and the similarity of those that share it.
    Each of those sequences counts `votes` times."""
    partners, agreeing, offered, alike = tallies[0], tallies[1], tallies[2], tallies[3]
    for pair in range(len(pairs)):
        one, other = offsets[pairs[pair, 0]], offsets[pairs[pair, 1]]
        for_one, for_other = votes[pairs[pair, 1]], votes[pairs[pair, 0]]
        while one < offsets[pairs[pair, 0] + 1] and other < offsets[pairs[pair, 1] + 1]:
            lag = columns[one] - columns[other]
            if lag == 0:
                for residue, count in ((one, for_one), (other, for_other)):
                    partners[residue] += count
                    alike[residue] += count * similarity[pair]
            one, other = one + (lag <= 0), other + (lag >= 0)
        for hit in range(starts[pair], starts[pair + 1]):
            inside = weights[hit] * (columns[first[hit]] == columns[second[hit]])
            for residue, count in ((first[hit], for_one), (second[hit], for_other)):
                agreeing[residue] += count * inside
                offered[residue] += count * weights[hit]
    np.minimum(agreeing, partners, agreeing)


@vector_kernel
def _capped(
    chance: Floats, leads: Bools, columns: Ints, first: Ints, second: Ints, weights: Floats
) -> Floats:
    """An added sequence has met only its relatives, so it is no surer of a column than are the
    representatives' residues (`leads`) that drew it there."""
    sums, totals = np.zeros_like(chance), np.zeros_like(chance)
    for hit in range(len(weights)):
        if leads[second[hit]] and columns[first[hit]] == columns[second[hit]]:
            sums[first[hit]] += weights[hit] * chance[second[hit]]
            totals[first[hit]] += weights[hit]
    for residue, total in enumerate(totals):
        sums[residue] = min(chance[residue], sums[residue] / total) if total else chance[residue]
    return sums


@vector_kernel
def _cosine_to_column(features: Floats, columns: Ints) -> Floats:
    """Each residue's mean cosine with the others in its column."""
    sizes = np.bincount(columns)
    sums = np.zeros((len(sizes), features.shape[1]), np.float32)
    for residue, column in enumerate(columns):
        for axis in range(features.shape[1]):
            sums[column, axis] += features[residue, axis]
    cosines = np.empty(len(columns), np.float32)
    for residue, column in enumerate(columns):
        total = np.float32(0)
        for axis in range(features.shape[1]):
            total += features[residue, axis] * (sums[column, axis] - features[residue, axis])
        cosines[residue] = total / max(sizes[column] - 1, 1)
    return cosines


@vector_kernel
def _smooth(values: Floats, offsets: Ints, reach: int) -> Floats:
    """The mean over `reach` residues to either side, within each sequence."""
    means = np.empty_like(values)
    for row in range(len(offsets) - 1):
        for at in range(offsets[row], offsets[row + 1]):
            window = values[max(at - reach, offsets[row]) : min(at + reach + 1, offsets[row + 1])]
            means[at] = window.sum() / len(window)
    return means
