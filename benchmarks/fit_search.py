"""Fit the search head of one model, and what its scores mean.

    python -m benchmarks.fit_search DATA/search WORK --model 35M [--start HEAD]

SCOP's folds are dealt into three parts, and a head is fitted without each. They go into WORK, for
`benchmarks.search` to cross-validate. The head that ships is their mean.

Fitting starts from the aligner's head. One that had lessons has seen every fold, and gave no better
search, so for 35M `--start` names a head from `fit_head --output` without `--teach`.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
import typer
from scipy.ndimage import binary_dilation, uniform_filter1d
from torch import Tensor
from torch.nn import functional

from benchmarks import search_sets as sets
from benchmarks.fit_search_head import Lessons, Member, fit_head
from benchmarks.search_sets import PARTS, Chain
from benchmarks.search_states import Embedded, head_path
from pha_core.embedding.head import FeatureHead, head_file, head_for
from pha_core.embedding.loading import locate
from pha_core.embedding.search_head import (
    FEATURE_COUNT,
    NUISANCES,
    SEARCH_HEADS,
    SKETCH_SIZE,
    SearchHead,
)
from pha_core.pairs.masking import uninformative
from pha_core.runtime.arrays import Bools
from pha_core.types.sequences import AMINO_ACIDS

COMPONENTS = 512
STEPS = {"8M": 200, "35M": 300, "150M": 80, "650M": 80}


class Basis:
    """The aligner's features and the states' principal components, each of variance 1. Fitting
    there is quicker than on the states, and overfits less. No label is used."""

    def __init__(self, sample: Tensor, aligner: FeatureHead) -> None:
        mean, spread = sample.mean(0), sample.std(0)
        torch.manual_seed(0)
        axes = torch.svd_lowrank((sample - mean) / spread, COMPONENTS + 64, niter=2)[2]
        own = torch.tensor(aligner.weight)[:128].T
        weight = torch.hstack([own, axes[:, :COMPONENTS] / spread[:, None]])
        outputs = (sample - mean) @ weight
        self.spread = outputs.std(0)
        self.weight = weight / self.spread
        self.bias = -mean @ self.weight
        units = functional.normalize(outputs[:, :128])
        leading = torch.linalg.eigh(units.T @ units)[1][:, -FEATURE_COUNT:]
        start = leading * self.spread[:128, None] / self.spread[:128].mean()
        self.start = functional.pad(start, (0, 0, 0, COMPONENTS))

    def of(self, embedded: Embedded) -> list[Tensor]:
        weight, bias = self.weight.bfloat16(), self.bias.bfloat16()
        blocks = [torch.addmm(bias, block, weight) for block in embedded.states.split(8192)]
        return list(torch.cat(blocks).split(embedded.lengths))


def fit_sketch(domains: list[Member]) -> tuple[Tensor, Tensor]:
    """The leading components of the domains' means, once the ways in which a mean varies within
    a superfamily, and within a domain, are damped."""
    random, rows, groups = np.random.default_rng(0), [], []
    for domain in domains:
        length = len(domain.masked)
        for turn, size in enumerate(
            (length * np.array([1, *random.uniform(0.5, 1, 3)])).astype(int)
        ):
            inputs = domain.inputs[turn % len(domain.inputs)]
            rows.append(inputs[random.integers(length - size + 1) :][:size].float().mean(0))
            groups.append(domain.lineage[1])
    means, group = torch.stack(rows), torch.tensor(groups)
    centre, spread, sizes = means.mean(0), means.std(0), group.bincount().clamp(min=1)[:, None]
    means = (means - centre) / spread
    centres = torch.zeros(len(sizes), len(centre)).index_add_(0, group, means) / sizes
    strays = (means - centres[group]) * (sizes**-0.15 * (sizes > 4))[group]
    variances, axes = torch.linalg.eigh(strays.T @ strays)
    damping = axes * (variances / variances.mean() + 0.3) ** -0.5
    variances, axes = torch.linalg.eigh(torch.cov((means[::4] @ damping).T))
    weight = damping @ axes[:, -SKETCH_SIZE:] * variances[-SKETCH_SIZE:] ** -0.15 / spread[:, None]
    return weight, -centre @ weight


def related_pairs(proteins: list[Chain]) -> Bools:
    chains = sets.digitised(each.residues for each in proteins)
    related = np.eye(len(chains), dtype=bool)
    for row, hits in enumerate(sets.phmmer(chains, chains, 1e-8)):
        related[row, hits] = True
    return related | related.T


def lopsided(residues: str, usual: np.ndarray) -> Bools:
    """Residues near a window whose composition is more unusual than nearly any in a domain."""
    present = np.array([[a == b for b in AMINO_ACIDS] for a in residues], float)
    shares = uniform_filter1d(present, 31, axis=0).clip(1e-9)
    return binary_dilation((shares * np.log2(shares / usual)).sum(axis=1) > 1.0, iterations=10)


def members(chains: list[Chain], inputs: list[Tensor], known: list[Chain]) -> Iterator[Member]:
    numbers = [
        {sets.prefix(e.labels[0], depth): k for k, e in enumerate(known)} for depth in (2, 3, 4)
    ]
    for chain, own in zip(chains, inputs, strict=True):
        label = "".join(chain.labels)
        # Membrane proteins, and proteins without a label, have nuisances of their own.
        kinds = np.full(len(own), -1 if label[:1] in "f" else 0)
        kind, start, stop = chain.burden
        kinds[start:stop] = NUISANCES.index(kind) + 1 if kind in NUISANCES else -1
        fold, superfamily, family = (
            numbers[k].get(sets.prefix(label, k + 2), -1) for k in range(3)
        )
        yield Member([own], uninformative(chain.residues), kinds, (fold, superfamily, family))


def fit_heads(data: Path, work: Path, model: str, aligner: FeatureHead) -> SearchHead:
    embedded, everything = Embedded.sets(data, work, model), sets.read_domains(data)
    states = embedded["domains"].states
    basis = Basis(states[:: len(states) // 20_000].float(), aligner)
    domains, burdened, proteins = (
        list(members(embedded[name].chains, basis.of(embedded[name]), everything))
        for name in ("domains", "burdened", "proteins")
    )
    if "fused" in embedded:
        named = {c.name: m for c, m in zip(embedded["domains"].chains, domains, strict=True)}
        for chain, inputs in zip(
            embedded["fused"].chains, basis.of(embedded["fused"]), strict=True
        ):
            inside = [named[name] for name in chain.name.split("+")]
            for one, own in zip(inside, inputs.split([len(m.masked) for m in inside]), strict=True):
                one.inputs.append(own)
    letters = "".join(each.residues for each in everything)
    usual = np.array([letters.count(each) for each in AMINO_ACIDS]) / len(letters)
    odd = [lopsided(each.residues, usual) for each in embedded["proteins"].chains]
    related, parts = related_pairs(embedded["proteins"].chains), sets.parts_of_folds(everything)

    def without(part: int, name: str, found: list[Member]) -> list[Member]:
        folds = [sets.prefix(each.labels[0], 2) for each in embedded[name].chains]
        return [each for each, fold in zip(found, folds, strict=True) if parts[fold] != part]

    def head_of(fitted: Sequence[Tensor], sketch: Sequence[Tensor]) -> SearchHead:
        weight, bias = torch.hstack([fitted[0], sketch[0]]), torch.cat([fitted[1], sketch[1]])
        arrays = (basis.weight @ weight).T.contiguous(), basis.bias @ weight + bias, fitted[2]
        return SearchHead(aligner.layers, *(each.numpy() for each in arrays))

    fits = []
    for part in range(PARTS):
        kept = without(part, "domains", domains)
        sketch = fit_sketch(kept)
        means = torch.stack([each.inputs[0].float().mean(0) for each in kept])
        points = functional.normalize(means @ sketch[0] + sketch[1])
        folds = torch.tensor([each.lineage[0] for each in kept])
        likeness = (points @ points.T).masked_fill(folds[:, None] == folds, -1)
        lookalikes = likeness.topk(len(kept) // 60).indices.numpy()
        loaded = without(part, "burdened", burdened)
        lessons = Lessons(kept, lookalikes, loaded, proteins, related, odd)
        fits.append(fit_head(lessons, basis.start, STEPS[model], part))
        head_of(fits[-1], sketch).save(head_path(work, model, part))
        print(f"Fitted {model} without part {part}", flush=True)
    mean = [torch.stack(each).mean(0) for each in zip(*fits, strict=True)]
    return head_of(mean, fit_sketch(domains))


def main(data: Path, work: Path, model: str = "35M", start: Path | None = None) -> None:
    aligner = FeatureHead.load(start) if start else head_for(locate(model))
    fit_heads(data, work, model, aligner).save(SEARCH_HEADS / head_file(locate(model)))


if __name__ == "__main__":
    typer.run(main)
