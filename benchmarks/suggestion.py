"""The suggested epsilon on mixtures of superfamilies, cross-validated by SCOP fold.

    python -m benchmarks.suggestion DATA_FOLDER WORK_FOLDER [--sets 54] [--model 35M]

DATA_FOLDER holds `search/scop40.fa`. WORK_FOLDER holds the search heads that `fit_search` leaves
there, each fitted without one part of the folds. A set is scored with the head that has not seen
its part, and with the constants that are best on the other parts' sets.
"""

import argparse
import time
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.cluster_sets import KINDS, Mixture, mixtures
from benchmarks.search_sets import PARTS, read_domains
from benchmarks.search_states import head_path
from pha_core import Analysis, make_sequences
from pha_core.clustering.agreement import agreement_curve
from pha_core.clustering.sweep import sweep_epsilon
from pha_core.distances.all_pairs import all_pairs
from pha_core.distances.fragments import beside_parents
from pha_core.distances.measures import labelled
from pha_core.distances.weighing import Weighing, weighed
from pha_core.embedding.collecting import collect_embeddings
from pha_core.embedding.search_head import SearchHead
from pha_core.pairs.doubtful import match_bits
from pha_core.pairs.encoding import Encoder, Scorer, rules_of
from pha_core.runtime.arrays import Floats

_DESIGNS = [Weighing(*each) for each in product((9, 11, 13), (0.008, 0.015), (0.5, 1))]


def scores_of(mixture: Mixture, model: str, work: Path) -> tuple[Floats, Floats]:
    """The adjusted Rand index at the suggested and the best epsilon: unchecked, as shipped, and
    for each design. Then the seconds of embedding, of comparing and of checking."""
    run = Analysis(make_sequences(list(mixture.residues)), model=model)
    sequences, kind, encoder = run.sequences, run.settings.distance_kind, Encoder.of(run.settings)
    head = SearchHead.load(head_path(work, model, mixture.part))
    encoder = replace(encoder, head=head, scorer=Scorer(rules_of(head), encoder.scorer.curve))
    truth = np.unique(mixture.truth, return_inverse=True)[1]
    clock = [time.process_time()]
    embeddings = collect_embeddings(sequences, encoder.sharing)
    clock.append(time.process_time())
    plain = all_pairs(sequences, labelled(embeddings))
    clock.append(time.process_time())
    bits = match_bits(plain, sequences, encoder)
    clock.append(time.process_time())
    found = []
    for design in None, Weighing(), *_DESIGNS:
        distances = weighed(plain, bits, design) if design else plain
        distances = beside_parents(
            distances, run.parents, sequences.lengths, kind.per_difference or 0
        )
        sweep = sweep_epsilon(distances, landmarks=kind.landmarks)
        curve = agreement_curve(sweep.hierarchy, sweep.epsilons, truth)
        found.append([curve[sweep.step_at(sweep.suggested)], curve.max()])
    return np.array(found), np.diff(clock)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--sets", type=int, default=45, help="untidy ones; a third as many others")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--model", default="35M")
    given = parser.parse_args()
    domains = read_domains(given.folder / "search")
    counts = {kind: given.sets // (1 if kind == "untidy" else 3) for kind in given.kinds}
    sets = [each for k, count in counts.items() for each in mixtures(domains, k, count, given.seed)]
    table, seconds = map(
        np.array, zip(*(scores_of(s, given.model, given.work) for s in sets), strict=True)
    )
    parts, designs = np.array([each.part for each in sets]), table[:, 2:, 0]
    chosen = np.array([designs[parts != part].mean(axis=0).argmax() for part in range(PARTS)])
    held_out = designs[np.arange(len(sets)), chosen[parts]]
    print("kind      cross-validated  as shipped  best epsilon  unchecked")
    for kind in counts:
        own = np.array([each.kind == kind for each in sets])
        (unchecked, _), (shipped, best) = table[own, :2].mean(axis=0)
        print(f"{kind:<10}{held_out[own].mean():15.3f}{shipped:12.3f}{best:14.3f}{unchecked:11.3f}")
    embedding, comparing, checking = np.median(seconds, axis=0)
    print(f"Checking adds {checking / (embedding + comparing):.0%} to embedding and comparing.")


if __name__ == "__main__":
    main()
