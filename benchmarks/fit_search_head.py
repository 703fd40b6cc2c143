"""Fitting one search head: relatives should outscore strangers under one threshold.

The gradient follows the best local alignment of each pair, found by the kernels that search.
"""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from pha_core.embedding.search_head import FEATURE_COUNT, NUISANCES, Reading
from pha_core.pairs.encoding import FEATURE_SCALE
from pha_core.pairs.local import Chains, Rules, Track, best_path, best_scores
from pha_core.runtime.arrays import Bools, Floats, Ints, offsets_of

ANCHORS, BURDENED, PROTEINS, LONGEST = 20, 12, 14, 240
INPUT_NOISE, INPUT_DROPOUT, SAME_FOLD = 0.6, 0.1, 0.15
_OUTPUT_SCALE = torch.tensor([1.0] * FEATURE_COUNT + [0.025, 0.2] + [1.0] * len(NUISANCES))


@dataclass(frozen=True)
class Member:
    """A training chain. `inputs` has one tensor for each context in which it was embedded, and
    `nuisance` is each residue's kind from 1, 0 for none, or -1 if that is not known."""

    inputs: list[Tensor]
    masked: Bools
    nuisance: Ints
    lineage: tuple[int, int, int] = (-1, -1, -1)  # fold, superfamily and family


@dataclass(frozen=True)
class Lessons:
    """`lookalikes` are domains of other folds. `proteins` have no labels: `related` says which
    HMMER links, and others count as strangers only where `lopsided` residues align."""

    domains: list[Member]
    lookalikes: Ints
    burdened: list[Member]
    proteins: list[Member]
    related: Bools
    lopsided: list[Bools]


class Trainee(nn.Module):
    """Starts as `features`, the leading components of the aligner's head."""

    def __init__(self, features: Tensor) -> None:
        super().__init__()
        self.start = functional.pad(features, (0, len(_OUTPUT_SCALE) - FEATURE_COUNT))
        self.origin = torch.tensor([0.0] * FEATURE_COUNT + [-0.09, -0.8] + [-5.0] * len(NUISANCES))
        self.weight = nn.Parameter(torch.zeros_like(self.start))
        self.bias = nn.Parameter(torch.zeros_like(self.origin))
        self.logs = nn.Parameter(torch.tensor([0.8, 0.05, 9.0]).log())
        self.noise = (torch.randn(40_000, len(features)) * INPUT_NOISE).bfloat16()

    def forward(self, inputs: Tensor) -> Tensor:
        kept = ((torch.rand(inputs.shape[1]) > INPUT_DROPOUT) / (1 - INPUT_DROPOUT)).bfloat16()
        first = int(torch.randint(len(self.noise) - len(inputs), ()))
        noisy = torch.addcmul(self.noise[first : first + len(inputs)], inputs, kept)
        change = (noisy @ self.weight.bfloat16()).float() + self.bias
        return inputs @ self.start.bfloat16() + self.origin + change * _OUTPUT_SCALE

    @torch.no_grad()
    def fitted(self) -> tuple[Tensor, Tensor, Tensor]:
        """The weight, the bias and the head's constants."""
        weight = self.start + self.weight * _OUTPUT_SCALE
        return weight, self.origin + self.bias * _OUTPUT_SCALE, self.logs[:2].exp()


def draw_batch(lessons: Lessons, random: np.random.Generator) -> tuple[list[Member], Ints]:
    """Domains with a relative and two lookalikes each, burdened ones, and last the proteins."""
    _, superfamily, family = np.array([each.lineage for each in lessons.domains]).T
    size, family_size = (np.bincount(each)[each] for each in (superfamily, family))
    chances = (size > 1) * size**-0.5 * np.where(size > family_size, 1, 0.5)
    rows = []
    for row in random.choice(len(size), ANCHORS, replace=False, p=chances / chances.sum()):
        kin = (superfamily == superfamily[row]) * np.where(family == family[row], 0.15, 1)
        kin[row] = 0
        rows += [row, random.choice(len(kin), p=kin / kin.sum())]
        rows += list(random.choice(lessons.lookalikes[row], 2))
    members = [lessons.domains[row] for row in dict.fromkeys(rows)]
    members += [lessons.burdened[k] for k in random.permutation(len(lessons.burdened))[:BURDENED]]
    odd = np.array([each.mean() + 0.02 for each in lessons.lopsided])
    proteins = random.choice(len(odd), PROTEINS, replace=False, p=odd / odd.sum())
    kin = [np.flatnonzero(lessons.related[row]) for row in proteins[:4]]
    proteins = np.unique([*proteins, *(random.choice(each) for each in kin)])
    return members + [lessons.proteins[row] for row in proteins], proteins


def all_scores(chains: Track, starts: Ints, rules: Rules) -> Floats:
    every = Chains.end_to_end(chains, np.diff(starts))
    order, scores = np.argsort(-every.lengths), np.zeros((len(starts) - 1,) * 2, np.float32)
    for rank, row in enumerate(order):
        query = chains.cut(starts[row], starts[row + 1])
        scores[row, order[rank:]] = best_scores(query, every.only(order[rank:]), rules)
    return np.maximum(scores, scores.T)


def pair_loss(margins: Tensor, relatives: Floats, strangers: Bools) -> Tensor:
    """Half of it ranks each chain's relatives over its strangers, half holds one threshold."""
    wanted, unwanted = torch.tensor(relatives), torch.tensor(strangers)
    rivals = margins.masked_fill(~unwanted, -1e4).logsumexp(dim=1, keepdim=True)
    missed = functional.softplus(rivals - margins) + functional.softplus(-margins) / 2
    return ((wanted * missed).sum() + functional.softplus(margins)[unwanted].sum() / 2) / len(
        wanted
    )


def backpropagate(trainee: Trainee, lessons: Lessons, random: np.random.Generator) -> None:
    members, proteins = draw_batch(lessons, random)
    count, labelled = len(members), len(members) - len(proteins)
    full = np.array([len(each.masked) for each in members])
    lengths = np.minimum(full, LONGEST)
    firsts, starts = random.integers(full - lengths + 1), offsets_of(lengths)
    crops = list(zip(members, map(slice, firsts, firsts + lengths), strict=True))
    outputs = trainee(torch.cat([m.inputs[random.integers(len(m.inputs))][at] for m, at in crops]))
    kinds = torch.tensor(np.concatenate([m.nuisance[at] for m, at in crops]))
    kept = torch.tensor(~np.concatenate([m.masked[at] for m, at in crops]))
    # Unlabelled proteins may be remote relatives, so they must not push features apart.
    fixed = torch.zeros_like(outputs, dtype=torch.bool)
    fixed[starts[labelled] :, : FEATURE_COUNT + 2] = True
    reading = Reading.of(torch.where(fixed, outputs.detach(), outputs))
    rows = torch.column_stack([reading.features * kept[:, None], reading.level, reading.opening])
    strength, extension, threshold = trainee.logs.exp()

    plain = rows.detach().numpy()
    features = (plain[:, :-2] * FEATURE_SCALE).round().clip(-127, 127).astype(np.int8)
    chains = Track(features, plain[:, -2].copy(), plain[:, -1].copy())
    rules = Rules(strength.item() / FEATURE_SCALE**2, extension.item())
    scores = torch.tensor(all_scores(chains, starts, rules), requires_grad=True)

    def path(a: int, b: int) -> Ints:
        first, second = (chains.cut(starts[k], starts[k + 1]) for k in (a, b))
        return best_path(first, second, rules)[1] + starts[[a, b]]

    fold, superfamily, _ = np.array([each.lineage for each in members]).T
    known = (fold[:, None] >= 0) & (fold >= 0)
    same = known & (superfamily[:, None] == superfamily)
    alike, strangers = known & (fold[:, None] == fold) & ~same, known & (fold[:, None] != fold)
    related = lessons.related[np.ix_(proteins, proteins)]
    mostly = (lengths / full > 0.7)[labelled:]
    same[labelled:, labelled:] = related & mostly & mostly[:, None]
    np.fill_diagonal(same, False)
    odd = np.zeros(starts[-1], bool)
    odd[starts[labelled] :] = np.concatenate(
        [lessons.lopsided[row][at] for row, (_, at) in zip(proteins, crops[labelled:], strict=True)]
    )
    high = scores.detach().numpy()[labelled:, labelled:] > threshold.item() - 4
    for a, b in np.argwhere(np.triu(~related & high)) + labelled:
        strangers[a, b] = strangers[b, a] = odd[path(a, b)].mean() > 0.3
    shares = [each / each.sum(axis=1, keepdims=True).clip(1) for each in (same, alike)]
    margins = scores - threshold - torch.tensor(np.log(np.outer(lengths, lengths) / 2e4) / 2)
    pair_loss(margins, shares[0] + SAME_FOLD * shares[1], strangers).backward(retain_graph=True)

    # Only a sample of the pairs is traced, each as often as it matters.
    assert scores.grad is not None
    slopes = np.triu((scores.grad + scores.grad.T).numpy(), 1)
    chances = np.minimum(np.abs(slopes) * count * 8, 1)
    chosen = np.nonzero(random.random(slopes.shape) < chances)
    paths = [path(a, b) for a, b in zip(*chosen, strict=True)]
    pulls = np.repeat(slopes[chosen] / chances[chosen], [len(each) for each in paths])
    skipped = [np.diff(each, axis=0, append=each[-1:] + 1).sum(axis=1) - 2 for each in paths]
    gaps = torch.tensor(np.concatenate(skipped))
    left, right = (rows.index_select(0, torch.tensor(side)) for side in np.concatenate(paths).T)
    gains = strength * (left[:, :-2] * right[:, :-2]).sum(dim=1) + left[:, -2] + right[:, -2]
    costs = (gaps > 0) * (left[:, -1] + right[:, -1] + extension * (gaps - 1))
    truth = functional.one_hot(kinds[kinds >= 0], len(NUISANCES) + 1)[:, 1:].float()
    odds = outputs[kinds >= 0, -len(NUISANCES) :]
    misread = functional.binary_cross_entropy_with_logits(odds, truth, pos_weight=torch.tensor(3))
    ((torch.tensor(pulls) * (gains - costs)).sum() + 30 * misread).backward()


def fit_head(
    lessons: Lessons, start: Tensor, steps: int, seed: int
) -> tuple[Tensor, Tensor, Tensor]:
    random = np.random.default_rng(seed)
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)
    trainee = Trainee(start)
    groups = [
        {"params": [trainee.weight], "lr": 0.3 / steps},
        {"params": [trainee.bias, trainee.logs], "lr": 0.01},
    ]
    optimiser = torch.optim.Adam(groups, betas=(0.9, 0.99))
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 20, 1) * (1 - step / steps)
    )
    for _ in range(steps):
        backpropagate(trainee, lessons, random)
        nn.utils.clip_grad_norm_(trainee.parameters(), 1.0, error_if_nonfinite=True)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    return trainee.fitted()
