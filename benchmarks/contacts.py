"""Precision, calibration, speed and memory of the contact methods.

python -m benchmarks.contacts DATA_FOLDER [--models 35M 650M] [--baselines 10] [--memory]

Only cases under 1,200 rows are scored: the combined method was fitted on the others.
"""

import argparse
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import psutil

from benchmarks.contact_cases import Case, read_cases
from pha_core import Analysis
from pha_core.analysis.contacts import contacts_task, predict_contacts
from pha_core.coevolution.choices import CONTACT_ANGSTROMS, SEPARATION, Method
from pha_core.coevolution.contact_map import ContactMap
from pha_core.coevolution.potts import default_penalty
from pha_core.coevolution.precision import precisions
from pha_core.coevolution.target import STATES
from pha_core.errors import UnavailableError
from pha_core.runtime.arrays import Floats

Predictor = Callable[[Case], ContactMap]
DEPTHS = (1, 30, 200, None)
BINS = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1)


def ours(method: Method, model: str, case: Case) -> ContactMap:
    """From the alignment in memory, weights included, with nothing cached."""
    return predict_contacts(Analysis(case.alignment, model=model), method)


def freecontact(case: Case) -> ContactMap:
    text = "\n".join(row.tobytes().decode() for row in case.alignment.letters) + "\n"
    command = ["freecontact", "--parprof", "evfold"]
    output = subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout
    scores = np.zeros((case.alignment.width,) * 2)
    for i, _, j, _, _, score in map(str.split, output.splitlines()):
        scores[int(i) - 1, int(j) - 1] = float(score)
    return ContactMap("esm", case.target(), scores + scores.T)  # "esm" ranks scores as they are


def dense_autograd(case: Case) -> ContactMap:
    """GREMLIN as it is usually written: centred one-hot rows and 40 steps of torch's L-BFGS."""
    import torch

    target = case.target()
    width, weights = target.width, torch.tensor(target.weights, dtype=torch.float32)
    hot = torch.nn.functional.one_hot(torch.tensor(target.codes).long(), STATES).float().flatten(1)
    shares = weights @ hot / weights.sum()
    others = 1 - torch.block_diag(*[torch.ones(STATES, STATES)] * width)
    free = torch.zeros_like(others, requires_grad=True)
    biases = (shares + 0.1 / weights.sum()).log().requires_grad_()
    optimiser = torch.optim.LBFGS(
        [free, biases], max_iter=40, history_size=10, line_search_fn="strong_wolfe"
    )

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        couplings = (free + free.T) / 2 * others
        logits = ((hot - shares) @ couplings + biases).unflatten(1, (width, STATES))
        total = -weights @ (hot * logits.log_softmax(2).flatten(1)).sum(1)
        total += default_penalty(width, STATES) / 2 * couplings.square().sum()
        total += 0.01 * biases.square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    tables = ((free + free.T) / 2 * others).detach().reshape(width, STATES, width, STATES)
    return ContactMap("gremlin", target, tables[:, :-1, :, :-1].square().sum((1, 3)).sqrt().numpy())


def shares(contacts: ContactMap, case: Case) -> list[float]:
    return [each.share or 0 for each in precisions(contacts, case.distances).values()]


def measure(name: str, predict: Predictor, cases: list[Case]) -> Floats:
    """Print one row, and return the seconds of each case."""
    rows = []
    for case in cases:
        start = time.perf_counter()
        contacts = predict(case)
        rows.append([*shares(contacts, case), time.perf_counter() - start])
    table = np.array(rows)
    means = "".join(f"{each:7.3f}" for each in table[:, :3].mean(axis=0))
    print(f"{name:16}{len(cases):6}{means}{table[:, 3].sum():9.2f}{table[:, 3].max():9.2f}")
    return table[:, 3]


def by_depth(model: str, cases: list[Case]) -> None:
    print(f"\nTop-L precision by rows, {model}\n  rows  gremlin      esm combined")
    predicted, touching = [], []
    for depth in DEPTHS:
        table = np.full((len(cases), 3), np.nan)
        for row, case in zip(table, cases, strict=True):
            run, target = Analysis(case.alignment, model=model), case.target(depth)
            methods: tuple[Method, ...] = ("gremlin", "esm", "combined")
            for column, method in enumerate(methods):
                try:
                    contacts = contacts_task(run, target, method).result()
                except UnavailableError:
                    continue
                row[column] = shares(contacts, case)[-1]
            pairs = np.triu(np.isfinite(case.distances), SEPARATION)
            predicted.append(contacts.scores[pairs])
            touching.append(case.distances[pairs] < CONTACT_ANGSTROMS)
        print(f"{depth or 'all':>6}" + "".join(f"{each:9.3f}" for each in table.mean(axis=0)))
    said, seen = np.concatenate(predicted), np.concatenate(touching)
    groups = [np.digitize(said, BINS[1:-1]) == k for k in range(len(BINS) - 1)]
    for name, values in (("predicted", said), ("observed", seen)):
        print(f"{name:>10}" + "".join(f"{values[group].mean():7.3f}" for group in groups))


def peak_memory(case: Case, method: Method) -> None:
    command = [sys.executable, "-m", "pha_core", "contacts", str(case.path), "--method", method]
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.01)
    outcome = "failed" if process.returncode else f"{time.perf_counter() - start:.1f} s"
    print(f"pha contacts, {method}, {len(case.alignment):,} rows: {peak / 1e9:.2f} GB, {outcome}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--models", nargs="*", default=["35M"])
    parser.add_argument("--baselines", type=int, default=3, help="cases for the slow baselines")
    parser.add_argument("--memory", action="store_true", help="also run the deepest case")
    options = parser.parse_args()
    everything = read_cases(options.data)
    cases = [case for case in everything if not case.is_deep]
    print(f"{'method':16} cases    L/5    L/2      L  total s  worst s")
    seconds = {}
    runs: list[tuple[Method, str]] = [("mi", ""), ("dca", ""), ("gremlin", "")]
    for model in options.models:
        runs += [("esm", model), ("combined", model)]
    for method, model in runs:
        predict = partial(ours, method, model or "35M")
        predict(cases[0])  # compiles, and loads the model
        seconds[method] = measure(f"{method} {model}", predict, cases)
    baselines: dict[Method, Predictor] = {"gremlin": dense_autograd}
    if shutil.which("freecontact"):
        baselines["dca"] = freecontact
    for method, baseline in baselines.items() if options.baselines else ():
        theirs = measure(baseline.__name__, baseline, cases[: options.baselines])
        print(
            f"  {method} is {theirs.sum() / seconds[method][: len(theirs)].sum():.1f} times as fast"
        )
    for model in options.models:
        by_depth(model, cases)
    if options.memory:
        peak_memory(max(everything, key=lambda case: len(case.alignment)), "combined")


if __name__ == "__main__":
    main()
