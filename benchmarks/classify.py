"""Fit and cross-validate the confidence of `classify`.

    python -m benchmarks.classify DATA WORK [--least 0.5] [--save]

WORK is that of `benchmarks.fit_search`. Each SCOP case lies within one of its three parts of the
folds. It is scored by the search head, and judged by the weights, that were fitted without them.
"""

import json
import pickle
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import typer
from scipy.optimize import minimize

from benchmarks import classify_cases as cases
from benchmarks.search_sets import PARTS, read_domains
from benchmarks.search_states import Embedded, held_out
from pha_core.curation.classes.assigning import WEIGHTS, chances
from pha_core.curation.classes.evidence import SIGNS, Family
from pha_core.curation.classes.result import MIN_CONFIDENCE
from pha_core.embedding.loading import locate
from pha_core.pairs.encoding import Encoded, Encoder, Scorer, rules_of
from pha_core.pairs.significance import curve_for
from pha_core.runtime.arrays import Floats
from pha_core.settings import Settings

_SIZES = {"35M": (50, 50, 50, *[1, 2, 4, 8] * 5), "8M": (50, *[1, 2, 4, 8] * 2)}
_PFAM_FAMILIES = 9


class Trial(NamedTuple):
    """`truth` is the class, or -1 for a stranger."""

    kind: str
    part: int
    truth: int
    signs: Floats
    reliability: float


def _trials(
    kind: str, part: int, case: cases.Case, chains: Mapping[int, Encoded], scorer: Scorer
) -> Iterator[Trial]:
    labels = np.repeat(np.arange(len(case.members)), [*map(len, case.members)])
    family = Family([chains[row] for rows in case.members for row in rows], labels, scorer)
    for truth, rows in enumerate([case.strangers, *case.newcomers], -1):
        for query in map(chains.__getitem__, rows):
            signs = family.signs(query, family.likeness(query))
            yield Trial(kind, part, truth, signs, family.reliability)


def scop_trials(data: Path, work: Path, model: str) -> Iterator[Trial]:
    every = Embedded.of(read_domains(data), model, work / f"{model}_domains.npy")
    for part, (head, unseen) in enumerate(held_out(data, work, model, every.chains)):
        own, random = every.select(unseen), np.random.default_rng(part)
        chains = dict(enumerate(own.encode(head)))
        scorer = Scorer(rules_of(head), curve_for(locate(model)))
        for size in _SIZES[model]:
            kind = f"{model}, {'50' if size == 50 else '1 to 8'} superfamilies"
            case = cases.superfamilies(own.chains, size, random)
            yield from _trials(kind, part, case, chains, scorer)
        for case in cases.families(own.chains, random):
            yield from _trials(f"{model}, families of a superfamily", part, case, chains, scorer)


def pfam_trials(data: Path, model: str) -> Iterator[Trial]:
    encoder, random = Encoder.of(Settings(model=model)), np.random.default_rng(0)
    for number, path in enumerate(sorted(data.glob("*.afa"))[:_PFAM_FAMILIES]):
        residues, found = cases.subfamilies(path, random)
        for case in found:
            rows = [
                row for each in (*case.members, *case.newcomers, case.strangers) for row in each
            ]
            chains = dict(zip(rows, encoder.encode(residues[row] for row in rows), strict=True))
            kind = f"{model}, branches of a Pfam family"
            yield from _trials(kind, number % PARTS, case, chains, encoder.scorer)


def fit(trials: Sequence[Trial]) -> Floats:
    """Multinomial logistic regression, in which "none" has odds of 1."""
    signs = np.vstack([each.signs for each in trials])
    sizes = np.array([len(each.signs) for each in trials])
    true = np.concatenate([np.arange(len(each.signs)) == each.truth for each in trials])

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds = np.exp(signs @ weights)
        totals = 1 + np.add.reduceat(odds, sizes.cumsum() - sizes)
        slope = signs.T @ (odds / totals.repeat(sizes) - true)
        value = np.log(totals).sum() - (signs[true] @ weights).sum()
        return value + weights @ weights / 20, slope + weights / 10

    # More likeness never counts against a class.
    bounds = [(0, None)] * (len(SIGNS) - 3) + [(None, None)] * 3
    return np.asarray(minimize(loss, np.zeros(len(SIGNS)), jac=True, bounds=bounds).x)


def outcomes(trials: Sequence[Trial]) -> pd.DataFrame:
    weights = [fit([each for each in trials if each.part != part]) for part in range(PARTS)]
    rows = []
    for kind, part, truth, signs, reliability in trials:
        found = chances(signs, weights[part]) * reliability
        rows.append((kind, truth < 0, found.argmax() == truth, found.max()))
    return pd.DataFrame(rows, columns=["kind", "stranger", "right", "confidence"])


def summary(frame: pd.DataFrame, least: float) -> pd.DataFrame:
    frame = frame.assign(given=frame["confidence"] >= least)
    new, strangers = frame[~frame["stranger"]], frame[frame["stranger"]]
    figures = {
        "newcomers": new.groupby("kind").size(),
        "get a class": new.groupby("kind")["given"].mean(),
        "of those rightly": new[new["given"]].groupby("kind")["right"].mean(),
        "strangers": strangers.groupby("kind").size(),
        "get none": 1 - strangers.groupby("kind")["given"].mean(),
    }
    return pd.DataFrame(figures).round(3)


def all_trials(data: Path, work: Path, kept: Path | None) -> list[Trial]:
    if kept and kept.exists():
        return [Trial(*each) for each in pickle.loads(kept.read_bytes())]
    trials = [each for model in _SIZES for each in scop_trials(data / "search", work, model)]
    trials += pfam_trials(data / "contacts", "35M")
    if kept:
        kept.write_bytes(pickle.dumps([*map(tuple, trials)]))
    return trials


def main(
    data: Path,
    work: Path,
    save: bool = False,
    kept: Path | None = None,
    least: float = MIN_CONFIDENCE,
) -> None:
    """`kept` is a file that holds the scores from one run to the next."""
    trials = all_trials(data, work, kept)
    frame = outcomes(trials)
    print(summary(frame, least).to_string())
    bands = frame.groupby(pd.cut(frame["confidence"], [0, 0.1, 0.3, 0.5, 0.7, 0.9, 1]))
    print(bands.agg({"kind": "size", "confidence": "mean", "right": "mean"}).round(3).to_string())
    if save:
        weights = dict(zip(SIGNS, fit(trials).round(4).tolist(), strict=True))
        WEIGHTS.write_text(json.dumps(weights, indent=1) + "\n")


if __name__ == "__main__":
    typer.run(main)
