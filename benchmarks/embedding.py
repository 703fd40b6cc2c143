"""Embedding speed beside stock float32 transformers, and the article's recipe beside ours.

python -m benchmarks.embedding [--model 35M]
"""

import os
import tempfile
import time
from collections.abc import Callable
from itertools import combinations
from typing import Any

import gudhi
import numpy as np
import torch
import typer
from gudhi.hera import wasserstein_distance
from scipy.spatial.distance import euclidean, pdist, squareform
from sklearn.cluster import DBSCAN
from transformers import EsmModel

from pha_core import Analysis, Settings, make_sequences, read_sequences
from pha_core.embedding.embedder import Embedder
from pha_core.embedding.loading import locate
from pha_core.examples import FOLDER


def uncached_seconds(work: Callable[[], object], repeats: int = 2) -> float:
    """The best of a few runs, so the first may load the model."""
    best = np.inf
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as os.environ["PHA_CACHE_DIR"]:
            started = time.perf_counter()
            work()
            best = min(best, time.perf_counter() - started)
    return best


@torch.inference_mode()
def stock_states(model: Any, batch: list[list[int]]) -> tuple[torch.Tensor, ...]:
    tokens = torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, batch)), True, 1)
    return tuple(model(tokens, tokens != 1, output_hidden_states=True).hidden_states)


def compare_embedding(name: str, length: int) -> None:
    text = "".join(read_sequences(FOLDER / "kinases.fa").residues)[:6_000]
    residues = [text[start : start + length] for start in range(0, len(text), length)]
    checkpoint = locate(name)
    model = EsmModel.from_pretrained(checkpoint.folder, add_pooling_layer=False)
    tokens, step = list(map(checkpoint.tokens, residues)), 2_000 // length
    batches = [tokens[start : start + step] for start in range(0, len(tokens), step)]
    stock = uncached_seconds(lambda: [stock_states(model, batch) for batch in batches])
    print(f"{name}, {length} residues: stock {len(text) / stock:,.0f} a second", end="")

    def ours(**settings: Any) -> float:
        embedder = Embedder.of(Settings(model=name, **settings))
        return uncached_seconds(lambda: list(embedder.embed(residues)))

    for precision in "float32", "auto":
        seconds = ours(precision=precision)
        print(f"; {precision} {len(text) / seconds:,.0f} ({stock / seconds:.1f} times)", end="")
    print(flush=True)


def compare_recipe() -> None:
    """The published steps: a simplex tree to dimension 3 for each protein, then hera."""
    files = "fifteen.fa", "myoglobin.fa"
    residues = [each for name in files for each in read_sequences(FOLDER / name).residues]
    checkpoint = locate("8M")
    model = EsmModel.from_pretrained(checkpoint.folder, add_pooling_layer=False)

    def recipe() -> None:
        diagrams = []
        for each in residues:
            cloud = stock_states(model, [checkpoint.tokens(each)])[5][0].numpy()
            rips = gudhi.RipsComplex(distance_matrix=squareform(pdist(cloud, euclidean)))
            bars = rips.create_simplex_tree(max_dimension=3).persistence()
            diagrams.append(np.array([bar for dimension, bar in bars if dimension == 0]))
        matrix = squareform([wasserstein_distance(*pair) for pair in combinations(diagrams, 2)])
        DBSCAN(40, metric="precomputed", min_samples=1).fit(matrix)

    sequences = make_sequences(residues)
    ours = uncached_seconds(lambda: Analysis(sequences, preset="original", epsilon=40).clusters)
    theirs = uncached_seconds(recipe, 1)
    print(f"The article's recipe {theirs:.1f} s, ours {ours:.3f} s: {theirs / ours:.0f} times")


def main(model: str = "35M", recipe: bool = True) -> None:
    for length in 50, 200, 1_000:
        compare_embedding(model, length)
    if recipe:
        compare_recipe()


if __name__ == "__main__":
    typer.run(main)
