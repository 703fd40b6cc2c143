"""The hidden states of the search benchmarks' sets, embedded once and kept in a work folder."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from benchmarks import search_sets as sets
from benchmarks.search_sets import Chain
from pha_core.embedding.embedder import Embedder
from pha_core.embedding.head import side_by_side
from pha_core.embedding.search_head import SearchHead
from pha_core.pairs.encoding import Encoded, from_outputs
from pha_core.runtime.arrays import Ints, offsets_of
from pha_core.search.building import SHARD_RESIDUES
from pha_core.search.database import in_groups
from pha_core.search.library import Library
from pha_core.search.shard import Shard
from pha_core.settings import Settings
from pha_core.types.sequences import Record

# How many fused chains, burdened domains and whole proteins each model sees.
_COUNTS = {
    "8M": (600, 400, 1000),
    "35M": (2000, 400, 1000),
    "150M": (0, 120, 36),
    "650M": (0, 56, 16),
}


def head_path(work: Path, model: str, part: int) -> Path:
    return work / f"{model}_without_{part}.safetensors"


@dataclass(frozen=True)
class Embedded:
    """`states` are what a head reads, for all chains end to end."""

    chains: list[Chain]
    states: Tensor

    @property
    def lengths(self) -> list[int]:
        return [len(each.residues) for each in self.chains]

    @classmethod
    def of(cls, chains: list[Chain], model: str, path: Path) -> "Embedded":
        if not path.exists():
            embedder = Embedder.of(Settings(model=model))
            layers, residues = embedder.head.layers, [each.residues for each in chains]
            starts, partial = offsets_of([*map(len, residues)]), path.with_suffix(".partial")
            shape = int(starts[-1]), len(layers) * embedder.checkpoint.hidden_size
            rows = np.lib.format.open_memmap(partial, "w+", np.int16, shape)
            for row, (_, states) in enumerate(embedder.hidden_states(residues, {*layers})):
                inputs = side_by_side([states[layer][1:-1].float() for layer in layers])
                rows[starts[row] : starts[row + 1]] = inputs.bfloat16().view(torch.int16).cpu()
            partial.rename(path)
        return cls(chains, torch.from_numpy(np.load(path, "c")).view(torch.bfloat16))

    @classmethod
    def sets(cls, data: Path, work: Path, model: str) -> dict[str, "Embedded"]:
        """The two large models see only a sample of the domains."""
        domains, (fused, burdened, proteins) = sets.read_domains(data), _COUNTS[model]
        chosen = {
            "domains": domains if fused else sets.sample_domains(domains),
            "fused": sets.fused(domains)[:fused],
            "burdened": sets.burdened(domains, burdened),
            "proteins": sets.sample_proteins(proteins),
        }
        work.mkdir(parents=True, exist_ok=True)
        return {
            name: cls.of(chains, model, work / f"{model}_{name}.npy")
            for name, chains in chosen.items()
            if chains
        }

    def select(self, rows: Iterable[int]) -> "Embedded":
        chosen, parts = list(rows), self.states.split(self.lengths)
        return Embedded([self.chains[k] for k in chosen], torch.cat([parts[k] for k in chosen]))

    def encode(self, head: SearchHead) -> list[Encoded]:
        weight, bias = torch.tensor(head.weight).bfloat16().T, torch.tensor(head.bias)
        outputs = torch.cat([(block @ weight) + bias for block in self.states.split(8192)])
        pairs = zip(self.chains, outputs.split(self.lengths), strict=True)
        return [from_outputs(chain.residues, own) for chain, own in pairs]


def held_out(
    data: Path, work: Path, model: str, domains: list[Chain]
) -> Iterator[tuple[SearchHead, Ints]]:
    """Each part's head, with the rows of the domains whose folds it has not seen."""
    parts = sets.parts_of_folds(sets.read_domains(data))
    own = np.array([parts[sets.prefix(each.labels[0], 2)] for each in domains])
    for part in range(sets.PARTS):
        yield SearchHead.load(head_path(work, model, part)), np.flatnonzero(own == part)


def library_of(encodings: list[Encoded]) -> Library:
    """In shards like those of an index. Each record is named by its row."""
    records = [Record(str(row), str(row), each.residues) for row, each in enumerate(encodings)]
    groups = in_groups(records, SHARD_RESIDUES)
    return Library(tuple(Shard.of(g, [encodings[int(each.id)] for each in g]) for g in groups))
