"""A family simulated on a real fold, so that its depth can be chosen and the truth is known."""

from dataclasses import dataclass

import numpy as np

from pha_core.analysis.contacts import coevolution_map
from pha_core.coevolution.choices import CONTACT_ANGSTROMS, SEPARATION
from pha_core.coevolution.contact_map import ContactMap
from pha_core.coevolution.target import choose_target
from pha_core.examples import open_example
from pha_core.family.pca import pca
from pha_core.formats.structures import parse_structure
from pha_core.lessons.toys import among_seen, spelled, toy_alignment
from pha_core.progress import report
from pha_core.runtime.arrays import Bools, Floats, Ints
from pha_core.topology.diagrams import point_distances
from pha_core.types.sequences import AMINO_ACIDS

DEPTHS = (10, 20, 50, 100, 200, 500, 1000, 2000)
TOP = 50
CHOICES = 8  # letters that each position allows
_SWEEPS = 25
_COUPLING, _CONSERVATION = 0.9, 5.0
_CLADES, _DRIFT = 30, 2.0


@dataclass(frozen=True, eq=False)
class Simulation:
    """One map for each of `DEPTHS`. `backbone` is the chain seen from its widest side."""

    backbone: Floats
    distances: Floats
    maps: dict[int, ContactMap]

    def touching(self, pairs: Ints) -> Bools:
        return np.asarray(self.distances[*pairs.T] < CONTACT_ANGSTROMS)

    def precision(self, scores: Floats) -> float:
        """The share of the `TOP` best pairs that touch."""
        return float(self.touching(ranked_pairs(scores)[:TOP]).mean())


def ranked_pairs(scores: Floats) -> Ints:
    """Highest first, leaving out those that are close in the chain."""
    pairs = np.column_stack(np.triu_indices(len(scores), SEPARATION))
    return pairs[np.argsort(-scores[*pairs.T], kind="stable")]


def coupling(contacts: ContactMap, pair: Ints) -> tuple[str, str, Floats]:
    """The residues seen at each of two positions, and the weights between them."""
    assert contacts.couplings is not None
    return among_seen(contacts.couplings.pair(*pair), contacts.target.codes[:, pair])


def partly_corrected(contacts: ContactMap, percent: int) -> Floats:
    return np.asarray(contacts.raw - percent / 100 * contacts.average_product)


def norm(contacts: ContactMap, pair: Ints) -> float:
    return float(np.linalg.norm(coupling(contacts, pair)[2]))


def simulate() -> Simulation:
    """On cytochrome c. The first row is its own sequence, and the maps come from DCA."""
    structure = open_example("cytochromes").structure
    assert structure is not None
    chain = parse_structure(structure.data).chains[0]
    distances, random = point_distances(chain.coordinates[chain.beta]), np.random.default_rng(0)
    own = np.array([AMINO_ACIDS.index(letter) for letter in chain.sequence])
    others = np.array([random.permutation(np.delete(range(20), k))[: CHOICES - 1] for k in own])
    states = _sample(np.triu(distances < CONTACT_ANGSTROMS, SEPARATION), random)
    states[0] = 0
    rows = spelled(np.column_stack([own, others])[np.arange(len(own)), states], AMINO_ACIDS)
    targets = {depth: choose_target(toy_alignment(rows[:depth])) for depth in DEPTHS}
    maps = {depth: coevolution_map(target, "dca") for depth, target in targets.items()}
    return Simulation(pca(chain.coordinates[chain.alpha], 2).scores, distances, maps)


def _sample(contacts: Bools, random: np.random.Generator) -> Ints:
    """Gibbs sampling of a Markov random field in which only contacts are coupled."""
    width, depth = len(contacts), DEPTHS[-1]
    partners: list[list[tuple[int, Floats]]] = [[] for _ in range(width)]
    for first, second in np.argwhere(contacts):
        table = _COUPLING * (np.eye(CHOICES)[random.permutation(CHOICES)] - 1 / CHOICES)
        partners[first].append((second, table))
        partners[second].append((first, table.T))
    # Positions with few contacts are free to drift between clades: the background for APC.
    freedom = np.exp(-(contacts | contacts.T).sum(axis=1) / 6)[:, None, None]
    drift = random.normal(size=(width, _CLADES, CHOICES))[:, np.arange(depth) % _CLADES]
    biases = _DRIFT * freedom**2 * drift + _CONSERVATION * (1 - freedom) * (np.arange(CHOICES) == 0)
    states = np.zeros((width, depth), np.int64)
    for sweep in range(_SWEEPS):
        report("Simulating a family", sweep, _SWEEPS)
        for site in range(width):
            logits = biases[site] + sum(table[states[other]] for other, table in partners[site])
            totals = np.exp(logits).cumsum(axis=-1)
            states[site] = (totals < random.random((depth, 1)) * totals[:, -1:]).sum(axis=1)
    return states.T
