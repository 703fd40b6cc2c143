"""Fit the feature head of one model to reference alignments.

    python -m benchmarks.fit_head DATA/alignments WORK --model 35M --teach DATA/search

Writes the head that ships with PHA (or `--output`) and, into WORK, one fitted without each fold.
`--teach` averages a fit with each course of model-labelled lessons in `benchmarks.teacher`, as for
the 35M head that ships. A fold's head gets no lesson from a SCOP fold in which its own families
have a relative.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import numpy as np
import torch
import typer
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional

from benchmarks.head_gradient import pair_gradient
from benchmarks.held_out import fold_head_path
from benchmarks.mutants import mutant_family
from benchmarks.references import FOLDS, Family, assign_folds, read_families
from benchmarks.teacher import Lesson, read_courses, scop_folds, superfamilies, taught_columns
from pha_core.embedding.embedder import Embedder
from pha_core.embedding.head import HEADS, TRAIT_COUNT, FeatureHead, head_file, side_by_side
from pha_core.embedding.loading import locate
from pha_core.pairs.letter_posterior import blosum_by_letter
from pha_core.pairs.posterior import Chain
from pha_core.runtime.arrays import Ints
from pha_core.settings import Settings
from pha_core.types.embeddings import Scoring

LAYERS = {
    "8M": (2, 4, 5, 6),
    "35M": (4, 8, 10, 11, 12),
    "150M": (20, 24, 28, 29, 30),
    "650M": (24, 28, 31, 32, 33),
}
FEATURE_COUNT, EPOCHS = 128, 6
INPUT_NOISE, INPUT_DROPOUT, CROPPED_SHARE = 1.0, 0.1, 0.15
# Lessons hold a head back from learning its families by heart, so it needs less noise.
TAUGHT_STEPS, TAUGHT_EPOCHS, TAUGHT_NOISE, IMITATION = 3000, 3, 0.5, 10
# The head is surer of its training families than of new ones, and softer scores leave the other
# sequences more to vote on. Cosines are overrated most; without lessons, letters make up for it.
SOFTENING, COSINE_SOFTENING, LETTER_BONUS, LEVEL_SHIFT = 0.7, 0.72, 0.15, -0.1
_TRAIT_SCALE, _COSINE_SCALE = 0.25, 4.0


@dataclass(frozen=True)
class Member:
    """One training sequence: model states, ASCII letters, and scored columns or -1."""

    inputs: Tensor
    letters: Ints
    columns: Ints
    simulated: bool


def members_of(family: Family, model: str, work: Path) -> list[Member]:
    """The two large models see three rows of each shorter family, but all twilight rows."""
    reference = family.reference
    if model in ("150M", "650M") and family.collection not in ("twilight", "mutants"):
        if reference.sequences.lengths.mean() > 300 or family.collection.endswith("_full"):
            return []
        reference = reference.select_rows(np.linspace(0, len(reference) - 1, 3).round().astype(int))
    sequences, layers = reference.sequences, LAYERS[model]
    path = work / model / family.collection / family.name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        embedder = Embedder.of(Settings(model=model))
        found = [states for _, states in embedder.hidden_states([*sequences.residues], {*layers})]
        save_file({str(k): torch.cat([each[k][1:-1] for each in found]) for k in layers}, path)
    states = load_file(path)
    inputs = side_by_side([states[str(layer)] for layer in layers]).bfloat16()
    columns = np.where(family.scored[reference.residue_columns], reference.residue_columns, -1)
    spans = map(slice, sequences.offsets[:-1], sequences.offsets[1:])
    simulated = family.collection == "mutants"
    return [Member(inputs[at], sequences.letters[at], columns[at], simulated) for at in spans]


class Trainee(nn.Module):
    """Starts as the principal components of the standardised states, half whitened."""

    def __init__(self, sample: Tensor, noise: float) -> None:
        super().__init__()
        self.mean, self.spread = sample.mean(0), sample.std(0)
        variances, axes = torch.linalg.eigh(torch.corrcoef(sample.T))
        damping = variances[-FEATURE_COUNT:] ** -0.25
        components = (axes[:, -FEATURE_COUNT:] * damping / damping.mean() / 2).T
        self.weight = nn.Parameter(functional.pad(components, (0, 0, 0, TRAIT_COUNT)).contiguous())
        self.bias = nn.Parameter(torch.zeros(len(self.weight)))
        self.response = nn.Parameter(functional.pad(torch.tensor([[1.2, 0, -0.7, -2]]).T, (0, 2)))
        self.word_response = nn.Parameter(torch.zeros(4, 1))
        self.tails = nn.Parameter(torch.tensor([0.5, 3.0, -3.0]))
        self.end_decay = nn.Parameter(torch.tensor([0.5]))
        self.to_teacher = nn.Parameter(torch.randn(FEATURE_COUNT, FEATURE_COUNT) * 0.005)
        self.substitution = blosum_by_letter() / 4
        self.noise = (torch.randn(4096, len(self.mean)) * noise).bfloat16()
        self.output_scale = torch.tensor([1.0] * FEATURE_COUNT + [_TRAIT_SCALE] * TRAIT_COUNT)

    def forward(self, inputs: Tensor) -> Tensor:
        count = len(inputs)
        inputs = functional.pad(inputs, (0, 0, 0, -count % 64))  # each new shape is compiled
        kept = ((torch.rand(len(self.mean)) > INPUT_DROPOUT) / (1 - INPUT_DROPOUT)).bfloat16()
        noise = self.noise[torch.randint(len(self.noise), (len(inputs),))]
        standard = (inputs - self.mean.bfloat16()) / self.spread.bfloat16()
        outputs = (standard * kept + noise) @ self.weight.bfloat16().T
        return (outputs[:count].float() + self.bias) * self.output_scale

    def constants(self) -> list[Tensor]:
        response = torch.hstack([self.response, self.word_response])
        response = response * torch.tensor([[_COSINE_SCALE], [1], [1], [1]])
        return [response.double(), self.tails.sigmoid().double(), self.end_decay.double()]

    def scoring(self) -> Scoring:
        response, tails, end_decay = (each.detach().numpy() for each in self.constants())
        return Scoring(response, tails, end_decay, self.substitution)

    @torch.no_grad()
    def head(self, layers: tuple[int, ...]) -> FeatureHead:
        weight = (self.weight * self.output_scale[:, None] / self.spread).half().float()
        bias = self.bias * self.output_scale - weight @ self.mean
        return FeatureHead(layers, weight.numpy(), bias.numpy(), self.scoring())


def draw_batch(family: list[Member], random: np.random.Generator) -> list[Member]:
    """A few members, some cut down to fragments so that loose ends are learnt too."""
    length = np.mean([len(member.letters) for member in family])
    batch = []
    for row in random.permutation(len(family))[: 4 if length < 250 else 3 if length < 400 else 2]:
        member, span = family[row], slice(None)
        if random.random() < CROPPED_SHARE:
            size = int(len(member.letters) * random.uniform(0.4, 0.9))
            start = random.integers(len(member.letters) - size + 1)
            span = slice(start, start + size)
        parts = member.inputs[span], member.letters[span], member.columns[span]
        batch.append(Member(*parts, member.simulated))
    return batch


def backpropagate(
    trainee: Trainee,
    batch: Sequence[Member | Lesson],
    truths: Mapping[tuple[int, int], tuple[Ints, Ints]],
    learners: list[Tensor],
    imitated: Tensor | None = None,
) -> None:
    """`truths` are the columns of pairs in the batch. A linear map of the features should also
    give the `imitated` ones."""
    outputs = trainee(torch.cat([member.inputs for member in batch]))
    units = functional.normalize(outputs[:, :FEATURE_COUNT])
    lengths = [len(member.letters) for member in batch]
    traits = outputs[:, FEATURE_COUNT:].contiguous()
    parts = list(zip(units.split(lengths), traits.split(lengths), strict=True))
    chains = [
        Chain(features.detach().numpy(), traits.detach().numpy(), member.letters)
        for (features, traits), member in zip(parts, batch, strict=True)
    ]
    tensors, gradients, scoring, constants = [], [], trainee.scoring(), trainee.constants()
    for (a, b), columns in truths.items():
        if found := pair_gradient(chains[a], chains[b], columns, scoring):
            tensors += [*parts[a], *parts[b], *constants]
            gradients += [torch.from_numpy(each / len(truths)) for each in found]
    if imitated is not None:
        tensors.append(functional.cosine_similarity(units @ trainee.to_teacher, imitated).mean())
        gradients.append(torch.tensor(-float(IMITATION)))
    if tensors:
        torch.autograd.backward(tensors, gradients, inputs=learners)


def learn_family(trainee: Trainee, family: list[Member], random: np.random.Generator) -> None:
    """Simulated copies only set the response to shared words, so remote pairs lose nothing."""
    batch = draw_batch(family, random)
    pairs = combinations(range(len(batch)), 2)
    truths = {(a, b): (batch[a].columns, batch[b].columns) for a, b in pairs}
    learners = [trainee.word_response] if batch[0].simulated else [*trainee.parameters()]
    backpropagate(trainee, batch, truths, [*learners])


def learn_lessons(
    trainee: Trainee, groups: list[list[Lesson]], random: np.random.Generator
) -> None:
    chances = np.array([*map(len, groups)]) ** 0.75
    batch, truths = list[Lesson](), dict[tuple[int, int], tuple[Ints, Ints]]()
    while len(batch) < 4:
        group, first = groups[random.choice(len(groups), p=chances / chances.sum())], len(batch)
        batch += [group[row] for row in sorted(random.permutation(len(group))[:4])]
        pairs = combinations(range(first, len(batch)), 2)
        truths |= {(a, b): taught_columns(batch[a], batch[b]) for a, b in pairs}
    learners = [each for each in trainee.parameters() if each is not trainee.word_response]
    backpropagate(trainee, batch, truths, [*learners], torch.cat([each.features for each in batch]))


def fit(
    families: list[list[Member]], layers: tuple[int, ...], lessons: list[list[Lesson]]
) -> FeatureHead:
    random = np.random.default_rng(0)
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    members = [family[row] for family in families for row in random.integers(len(family), size=3)]
    sample = [each.inputs[random.integers(len(each.inputs), size=25)] for each in members]
    trainee = Trainee(torch.cat(sample).float(), TAUGHT_NOISE if lessons else INPUT_NOISE)
    constants = [trainee.response, trainee.word_response, trainee.tails, trainee.end_decay]
    groups = [
        {"params": [trainee.weight, trainee.bias], "lr": 1 / len(trainee.mean)},
        {"params": constants, "lr": 0.02},
        {"params": [trainee.to_teacher], "lr": 0.003},
    ]
    optimiser = torch.optim.Adam(groups, betas=(0.9, 0.99), fused=True)
    epochs = range(TAUGHT_EPOCHS if lessons else EPOCHS)
    order = np.concatenate([random.permutation(len(families)) for _ in epochs])
    order = np.insert(order, random.integers(len(order), size=TAUGHT_STEPS * bool(lessons)), -1)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 30, 1) * (1 - step / len(order))
    )
    for number in order:
        if number < 0:
            learn_lessons(trainee, lessons, random)
        else:
            learn_family(trainee, families[number], random)
        nn.utils.clip_grad_norm_(trainee.parameters(), 1.0, error_if_nonfinite=True)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    return softened(trainee.head(layers), taught=bool(lessons))


def softened(head: FeatureHead, taught: bool) -> FeatureHead:
    assert head.weight is not None and head.bias is not None
    scale, old = np.array([1] * FEATURE_COUNT + [SOFTENING] * TRAIT_COUNT, np.float32), head.scoring
    response = old.response * SOFTENING
    response[0, 0] *= COSINE_SOFTENING
    if not taught:
        response[1:3, 0] += LETTER_BONUS, LEVEL_SHIFT
    scoring = Scoring(response, old.tails**SOFTENING, old.end_decay * SOFTENING, old.substitution)
    return FeatureHead(head.layers, head.weight * scale[:, None], head.bias * scale, scoring)


def mean_head(heads: list[FeatureHead]) -> FeatureHead:
    """Heads that began alike can be averaged."""
    parts = ([each.weight, each.bias, *vars(each.scoring).values()] for each in heads)
    weight, bias, *scoring = (np.mean(each, axis=0) for each in zip(*parts, strict=True))
    return FeatureHead(heads[0].layers, weight, bias, Scoring(*scoring))


def training_families(
    alignments: Path, work: Path, model: str
) -> tuple[list[list[Member]], list[int]]:
    """With the fold of each. Simulated near-copies of some come last."""
    families = read_families(alignments)
    folds = assign_folds(families)
    random = np.random.default_rng(0)
    for family, fold in list(zip(families, folds, strict=True))[::3]:
        if 60 < family.reference.sequences.lengths[0] < 180:
            families.append(mutant_family(family, random))
            folds.append(fold)
    return [members_of(family, model, work) for family in families], folds


def main(
    alignments: Path,
    work: Path,
    model: str = "35M",
    fold_heads: bool = True,
    teach: Path | None = None,
    output: Path | None = None,
) -> None:
    embedded, folds = training_families(alignments, work, model)
    courses = read_courses(teach, work, model) if teach else [[]]
    relatives = scop_folds(read_families(alignments), teach, work) if teach else []
    paths = {fold: fold_head_path(work, model, fold) for fold in range(FOLDS * fold_heads)}
    for left_out, path in (paths | {FOLDS: output or HEADS / head_file(locate(model))}).items():
        chosen = [each for each, fold in zip(embedded, folds, strict=True) if fold != left_out]
        scored = {
            k for own, fold in zip(relatives, folds, strict=False) if fold == left_out for k in own
        }
        chosen = [each for each in chosen if each]
        head = mean_head([fit(chosen, LAYERS[model], superfamilies(c, scored)) for c in courses])
        head.save(path)
        print(path, head.scoring.response.round(2).tolist(), head.scoring.tails, flush=True)


if __name__ == "__main__":
    typer.run(main)
