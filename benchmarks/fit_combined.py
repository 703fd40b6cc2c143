"""Fit the weights of the combined contact method on the deep cases, cut to several depths.

python -m benchmarks.fit_combined DATA_FOLDER
"""

import argparse
import json
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.contact_cases import read_cases
from pha_core import Settings
from pha_core.analysis.contacts import coevolution_map
from pha_core.coevolution.choices import CONTACT_ANGSTROMS, MODEL_ROWS, SEPARATION
from pha_core.coevolution.combined import WEIGHTS_FILE, calibration, evidence, trust, weigh
from pha_core.coevolution.language import language_logits
from pha_core.runtime.arrays import Bools, Floats

DEPTHS = (1, 30, 200, 600, None)
# A weak model beside a strong one shows the fit both sides of the choice between the two halves.
MODELS = ("8M", "35M", "650M")


def regress(terms: dict[str, Floats], touching: Bools, shares: Floats) -> dict[str, float]:
    regression = LogisticRegression(C=0.1, fit_intercept=False, solver="newton-cholesky")
    regression.fit(np.column_stack(list(terms.values())), touching, shares)
    return dict(zip(terms, regression.coef_[0].round(4).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    fitted = []
    for case in read_cases(parser.parse_args().data):
        for target in map(case.target, DEPTHS if case.is_deep else ()):
            potts = coevolution_map(target, "gremlin") if trust(target.depth_per_column) else None
            fitted.append((case, target, potts))
    inputs, touching, shares = [], [], []
    for model in MODELS:
        for case, target, potts in fitted:
            logits = language_logits(target, Settings(model=model), MODEL_ROWS)
            pairs = np.triu(np.isfinite(case.distances), SEPARATION)
            inputs.append({name: each[pairs] for name, each in evidence(target, logits, potts)})
            touching.append(case.distances[pairs] < CONTACT_ANGSTROMS)
            shares.append(np.full(pairs.sum(), 100 / target.width))
    terms = {name: np.concatenate([each[name] for each in inputs]) for name in inputs[0]}
    truth = np.concatenate(touching), np.concatenate(shares)
    weights = {"evidence": regress(terms, *truth)}
    total = weigh(iter(terms.items()), weights["evidence"])
    weights["calibration"] = regress(dict(calibration(total)), *truth)
    text = json.dumps(weights, indent=2)
    WEIGHTS_FILE.write_text(text + "\n", "utf-8")
    print(text)


if __name__ == "__main__":
    main()
