"""Matching a structure's chain to a sequence by their letters, never by residue numbers."""

import math
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from pha_core.errors import InputError
from pha_core.formats.structures import Chain, Structure
from pha_core.progress import report
from pha_core.runtime.arrays import Floats, Ints, read_only

_LONGEST_SPACER = 100
_CHANCE = 0.01  # matches as good as this that unrelated sequences may be expected to show


@dataclass(frozen=True, eq=False)
class ChainMap:
    """`residues[k]` is the chain's residue for position `k` of the sequence, or -1: unknown."""

    chain: Chain
    residues: Ints
    identity: float

    def distances(self, positions: Ints) -> Floats:
        """Between the C-beta atoms of these positions, in angstroms; NaN where one is unknown."""
        from scipy.spatial.distance import cdist

        residues = self.residues[positions]
        points = self.chain.coordinates[self.chain.beta[residues]]
        points[residues < 0] = np.nan
        return read_only(cdist(points, points))

    def describe(self) -> str:
        return (
            f"Chain {self.chain.name} resolves {(self.residues >= 0).sum()} of the reference's "
            f"{len(self.residues)} residues, {self.identity:.0%} of them identical."
        )


def map_chain(structure: Structure, sequence: str, chain: str | None = None) -> ChainMap:
    """By default on the chain that is most like the sequence. An unrelated chain is refused."""
    query = _plain(sequence)
    candidates = structure.chains if chain is None else (structure.chain(chain),)
    scores: list[float] = []
    for each in candidates:
        report("Matching the structure", len(scores), len(candidates))
        scores.append(_aligner("local").score(query, _spaced(each)[0]))
    best = candidates[int(np.argmax(scores))]
    if _is_chance(max(scores), len(query) * len(best)) and _plain(best.sequence) != query:
        subject = f"Chain {best.name} of the structure does not resemble"
        if len(candidates) > 1:
            subject = "No chain of the structure resembles"
        raise InputError(
            f"{subject} the reference sequence. Choose another chain, reference or structure."
        )
    spaced, owners = _spaced(best)
    residues = np.append(owners, -1)[_paired(query, spaced)]
    return ChainMap(best, read_only(residues), _identity(sequence, best.sequence, residues))


def pair_letters(sequence: str, other: str) -> tuple[Ints, float]:
    """Each residue's position in `other`, or -1, and their identity: 0 if they seem unrelated."""
    first, second = _plain(sequence), _plain(other)
    if _is_chance(_aligner("local").score(first, second), len(first) * len(second)):
        return np.full(len(first), -1), 0.0
    positions = _paired(first, second)
    return positions, _identity(first, second, positions)


def _is_chance(score: float, cells: int) -> bool:
    """By Karlin-Altschul statistics for BLOSUM62 with these gap costs."""
    return 0.041 * cells * math.exp(-0.267 * score) > _CHANCE


def _paired(first: str, second: str) -> Ints:
    ours, theirs = _aligner("global").align(first, second)[0].indices
    return np.asarray(theirs[ours >= 0])


def _identity(first: str, second: str, positions: Ints) -> float:
    same = [first[k] == second[at] for k, at in enumerate(positions) if at >= 0]
    return sum(same) / max(len(same), 1)


def _spaced(chain: Chain) -> tuple[str, Ints]:
    """With an X for each residue that seems to be missing, so that gaps fall on the breaks."""
    places = np.cumsum(1 + np.minimum(chain.missing_before, _LONGEST_SPACER)) - 1
    owners = np.full(places[-1] + 1, -1)
    owners[places] = np.arange(len(chain))
    return _plain("".join(chain.sequence[k] if k >= 0 else "X" for k in owners)), owners


def _plain(sequence: str) -> str:
    return sequence.translate(str.maketrans("UOJ*", "CKXX"))


@cache
def _aligner(mode: str) -> Any:
    from Bio.Align import PairwiseAligner, substitution_matrices

    scores = substitution_matrices.load("BLOSUM62")
    scores["X", :] = scores[:, "X"] = 0
    aligner = PairwiseAligner(
        mode=mode, substitution_matrix=scores, open_gap_score=-12, extend_gap_score=-1
    )
    if mode == "global":
        aligner.end_gap_score = 0
    return aligner
