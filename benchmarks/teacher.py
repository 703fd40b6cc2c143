"""Model-labelled lessons for a small model's head: what 650M makes of related SCOP domains."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional

from benchmarks import search_sets as sets
from benchmarks.references import Family
from benchmarks.search_states import Embedded
from pha_core.embedding.embedder import Embedder
from pha_core.embedding.head import TRAIT_COUNT, head_for
from pha_core.embedding.loading import locate
from pha_core.pairs.posterior import Chain, chain_posterior
from pha_core.runtime.arrays import Ints
from pha_core.settings import Settings

TEACHER = "650M"
_DOMAINS, _LONGEST = 2000, 300  # half as many taught as much
_TURN_OF_LONERS = 6


@dataclass(frozen=True, eq=False)
class Lesson:
    """One domain: the pupil's states, and the `teacher`'s features and traits."""

    inputs: Tensor
    teacher: Tensor
    letters: Ints
    label: str

    @property
    def features(self) -> Tensor:
        return functional.normalize(self.teacher[:, :-TRAIT_COUNT].float())

    @property
    def chain(self) -> Chain:
        traits = self.teacher[:, -TRAIT_COUNT:].float().contiguous()
        return Chain(self.features.numpy(), traits.numpy(), self.letters)


@cache
def taught_columns(one: Lesson, other: Lesson) -> tuple[Ints, Ints]:
    """The pairs that the teacher thinks likelier than not, as each residue's column or -1."""
    posterior = chain_posterior(one.chain, other.chain, head_for(locate(TEACHER)).scoring)
    first, second = (np.full(length, -1) for length in posterior.shape)
    rows, columns = np.nonzero(posterior > 0.5)
    first[rows] = second[columns] = np.arange(len(rows))
    return first, second


def chosen_rows(domains: list[sets.Chain]) -> list[int]:
    """A pair from each superfamily, then one more from each in turn, new families first."""
    superfamilies, seen = defaultdict[str, list[tuple[int, int]]](list), Counter[str]()
    for row in np.random.default_rng(0).permutation(len(domains)).tolist():
        if len(domains[row].residues) <= _LONGEST:
            label = domains[row].labels[0]
            superfamilies[sets.prefix(label, 3)].append((seen[label], row))
            seen[label] += 1
    turns = {
        row: (max(turn, 1) if len(members) > 1 else _TURN_OF_LONERS, name)
        for name, members in superfamilies.items()
        for turn, (_, row) in enumerate(sorted(members, key=lambda each: each[0]))
    }
    return sorted(turns, key=turns.__getitem__)[:_DOMAINS]


def read_courses(data: Path, work: Path, model: str) -> list[list[Lesson]]:
    """Whole domains, which suit remote families best, and the same with pieces, for fragments."""
    domains, path = sets.read_domains(data), work / f"{TEACHER}_lessons.safetensors"
    rows = chosen_rows(domains)
    embedded = Embedded.of(domains, model, work / f"{model}_domains.npy")
    if not path.exists():
        teacher = Embedder.of(Settings(model=TEACHER))
        found = teacher.hidden_states([domains[k].residues for k in rows], {*teacher.head.layers})
        outputs = (teacher.head(states)[1:-1].to(torch.float16) for _, states in found)
        save_file(dict(zip(map(str, rows), outputs, strict=True)), path)
    said, inputs = load_file(path), embedded.states.split(embedded.lengths)
    letters = [np.frombuffer(each.residues.encode(), np.uint8) for each in domains]
    whole = [Lesson(inputs[k], said[str(k)], letters[k], domains[k].labels[0]) for k in rows]
    return [whole, whole + pieces_of(whole[::2], model, work / f"{model}_pieces.npy")]


def pieces_of(lessons: list[Lesson], model: str, path: Path) -> list[Lesson]:
    """The pupil embeds a piece alone, and learns what the teacher saw there in the whole."""
    random, lengths = np.random.default_rng(0), np.array([len(each.letters) for each in lessons])
    sizes = (lengths * random.uniform(0.25, 0.6, len(lengths))).astype(int)
    starts = random.integers(lengths - sizes + 1)
    cuts = list(zip(lessons, map(slice, starts, starts + sizes), strict=True))
    chains = [sets.Chain("", each.letters[span].tobytes().decode()) for each, span in cuts]
    inputs = Embedded.of(chains, model, path).states.split(sizes.tolist())
    return [
        Lesson(own, each.teacher[span], each.letters[span], each.label)
        for own, (each, span) in zip(inputs, cuts, strict=True)
    ]


def superfamilies(lessons: list[Lesson], without: Collection[str] = ()) -> list[list[Lesson]]:
    """The lessons by superfamily, less those of some SCOP folds."""
    groups = defaultdict[str, list[Lesson]](list)
    for lesson in lessons:
        if sets.prefix(lesson.label, 2) not in without:
            groups[sets.prefix(lesson.label, 3)].append(lesson)
    return list(groups.values())


def scop_folds(families: list[Family], data: Path, work: Path) -> list[list[str]]:
    """For each family, the folds of the domains in which phmmer finds one of its first rows."""
    path = work / "scop_folds.json"
    if not path.exists():
        domains = sets.read_domains(data)
        targets, found = sets.digitised(each.residues for each in domains), []
        for family in families:
            rows = family.reference.sequences.residues[
                : 8 if family.collection == "twilight" else 2
            ]
            hits = sets.phmmer(sets.digitised(rows), targets, 1e-4)
            found.append(
                sorted({sets.prefix(domains[k].labels[0], 2) for own in hits for k in own})
            )
        path.write_text(json.dumps(found))
    return list(json.loads(path.read_bytes()))
