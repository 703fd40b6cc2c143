"""Measure how often domains of different SCOP classes reach each score, for one model.

    python -m benchmarks.fit_search_chance DATA/search WORK --model 35M

Run `benchmarks.fit_search` first: each query is scored by the head that has not seen its fold.
"""

import json
from pathlib import Path

import numpy as np
import typer

from benchmarks.search_states import Embedded, held_out, library_of
from pha_core.embedding.loading import locate
from pha_core.pairs.encoding import rules_of
from pha_core.pairs.local import best_scores
from pha_core.pairs.significance import CURVES, shape_name
from pha_core.runtime.arrays import Floats

CELLS = {"8M": 2e10, "35M": 4e10, "150M": 1e10, "650M": 4e9}  # scanned with each head
FEWEST_EVENTS, LAST_BITS = 30, 31.5
# Where strangers are too few to count, the curve follows this power law. The 35M model's does
# from 27.5 to 31.5 bits.
BITS_PER_DOUBLING = 4.6


def strangers(data: Path, work: Path, model: str) -> tuple[Floats, float]:
    """Their scores, highest first, and the number of residue pairs that were compared."""
    domains = Embedded.sets(data, work, model)["domains"]
    classes = np.array([each.labels[0][0] for each in domains.chains])
    random, scores, cells = np.random.default_rng(0), [], 0.0
    for head, unseen in held_out(data, work, model, domains.chains):
        encodings = domains.encode(head)
        library = library_of(encodings)
        queries = random.permutation(unseen)
        costs = library.lengths[queries].cumsum() * library.residue_count
        queries = queries[costs < CELLS[model]]
        for kind in np.unique(classes[queries]):
            others = np.flatnonzero(classes != kind)
            targets = library.chains(others)
            for row in queries[classes[queries] == kind]:
                track = encodings[row].track
                scores.append(best_scores(track, targets, rules_of(head)))
                cells += len(encodings[row]) * library.lengths[others].sum()
    return np.sort(np.concatenate(scores))[::-1], cells


def curve_of(scores: Floats, cells: float) -> dict[str, list[float]]:
    counts = np.geomspace(len(scores) / 2, FEWEST_EVENTS, 9).astype(int)
    points, bits = [0.0, *scores[counts]], [np.log2(cells / len(scores)), *np.log2(cells / counts)]
    further = np.arange(LAST_BITS, bits[-1] + 0.25, -1)[::-1]
    points += list(points[-1] * 2 ** ((further - bits[-1]) / BITS_PER_DOUBLING))
    return {"scores": np.round(points, 2).tolist(), "bits": np.round([*bits, *further], 2).tolist()}


def main(data: Path, work: Path, model: str = "35M") -> None:
    curve = curve_of(*strangers(data, work, model))
    curves = json.loads(CURVES.read_bytes()) | {shape_name(locate(model)): curve}
    lines = (f"  {json.dumps(name)}: {json.dumps(each)}" for name, each in curves.items())
    CURVES.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    print(curve)


if __name__ == "__main__":
    typer.run(main)
