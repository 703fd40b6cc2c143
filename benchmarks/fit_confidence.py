"""Fit the confidence model, and print how well it is calibrated on families left out of it.

    python -m benchmarks.fit_confidence ALIGNMENTS WORK

WORK holds the fold heads of `fit_head`, so the alignments learnt from are as good as new ones.
Every other family is also aligned with a decoy, whose residues all count as wrongly paired, and
some with a whole family of strangers.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import typer
from sklearn.linear_model import LogisticRegression

from benchmarks.alignment import calibration_table, judged_pairs
from benchmarks.held_out import HeldOut
from benchmarks.references import FOLDS, Family, read_families, words_of
from pha_core import Alignment, make_sequences
from pha_core.alignment.engine.columns import place_residues
from pha_core.alignment.engine.confidence import WEIGHTS_FILE, calibrated, gather_evidence
from pha_core.runtime.arrays import Floats

_DECOY_WEIGHT = 0.5
_RESIDUES_A_FAMILY = 400


@dataclass(frozen=True)
class Case:
    """`right` and `wrong` are the shares of each residue's pairs; both 0 where not judged."""

    family: Family
    fold: int
    alignment: Alignment
    evidence: Floats
    right: Floats
    wrong: Floats
    decoys: int


def make_case(held_out: HeldOut, family: Family, decoys: Sequence[str] = ()) -> Case:
    own = family.reference.sequences
    named = dict(zip(own.ids, own.residues, strict=True))
    sequences = make_sequences(named | {f"decoy{k}": each for k, each in enumerate(decoys)})
    run = held_out.analysis(sequences, family, one_family=True)  # or decoys would be set apart
    columns = place_residues(run.network, run.batches.labels, run.batches.late)
    evidence = gather_evidence(run.network, run.embeddings.features, columns)
    alignment = Alignment.from_columns(sequences, columns, int(columns.max()) + 1)
    score = family.score(alignment)
    partners = np.maximum(score.test_partners, 1)
    right = score.shared_partners / partners
    wrong = score.test_partners / partners - right
    in_decoy, others = np.arange(len(columns)) >= own.offsets[-1], np.bincount(columns)[columns] - 1
    if len(decoys) == 1:
        right, wrong = 0 * right, _DECOY_WEIGHT * in_decoy * (others > 0)
    elif decoys:
        lost = right * np.bincount(columns, in_decoy)[columns] / np.maximum(others, 1)
        right, wrong = right - lost, wrong + lost
    return Case(family, held_out.fold_of(family), alignment, evidence, right, wrong, len(decoys))


def fit(cases: list[Case]) -> Floats:
    random, rows, outcomes, weights = np.random.default_rng(0), [], [], []
    for case in cases:
        judged = np.flatnonzero(case.right + case.wrong)
        chosen = random.permutation(judged)[: _RESIDUES_A_FAMILY // (4 if case.decoys else 1)]
        for outcome, shares in enumerate((case.wrong, case.right)):
            rows.append(case.evidence[chosen])
            outcomes.append(np.full(len(chosen), outcome))
            weights.append(shares[chosen])
    model = LogisticRegression(solver="newton-cholesky", C=0.1)
    model.fit(np.concatenate(rows), np.concatenate(outcomes), np.concatenate(weights))
    return np.append(model.coef_[0], model.intercept_)


def main(alignments: Path, work: Path) -> None:
    families, held_out = read_families(alignments), HeldOut(alignments, work, "35M")
    random = np.random.default_rng(0)
    cases = [make_case(held_out, family) for family in families]
    for number in range(0, len(families), 2):
        family, stranger = families[number], families[random.integers(len(families))]
        shuffled = "".join(random.permutation(list(family.reference.sequences.residues[0])))
        decoy = stranger.reference.sequences.residues[0] if number % 4 else shuffled
        cases.append(make_case(held_out, family, [decoy]))
        if number % 4 == 0 and words_of(family).isdisjoint(words_of(stranger)):
            cases.append(make_case(held_out, family, stranger.reference.sequences.residues[:8]))
    WEIGHTS_FILE.write_text(json.dumps(fit(cases).astype(float).round(4).tolist()) + "\n")
    pairs, decoys = [], []
    for fold in range(FOLDS):
        weights = fit([case for case in cases if case.fold != fold])
        for case in (case for case in cases if case.fold == fold):
            confidence = calibrated(case.evidence, weights)
            if case.decoys == 1:
                decoys.append(confidence[case.wrong > 0])
            elif not case.decoys:
                marked = replace(case.alignment, confidence=confidence)
                pairs.append((case.family.collection, judged_pairs(case.family.score(marked))))
    print(calibration_table(pairs))
    of_decoys = np.concatenate(decoys)
    print(f"Paired decoy residues: mean {of_decoys.mean():.3f}", end=", ")
    print(f"{(of_decoys >= 0.5).mean():.1%} at 0.5 or more, {(of_decoys >= 0.9).mean():.2%} at 0.9")


if __name__ == "__main__":
    typer.run(main)
