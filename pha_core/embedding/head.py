"""The fitted linear map from hidden states to residue features, with the scores that go with it.

`benchmarks/fit_head.py` makes the files in `heads/`, one for each size of ESM-2.
"""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import load_file, save_file
from torch import Tensor
from torch.nn import functional

from pha_core.embedding.loading import Checkpoint
from pha_core.runtime.arrays import Floats
from pha_core.tasks import digest
from pha_core.types.embeddings import Scoring

HEADS = Path(__file__).with_name("heads")
TRAIT_COUNT = 3


@dataclass(frozen=True, eq=False)
class FeatureHead:
    """Maps the normalised `layers`, side by side, to features followed by three traits: how
    readily a residue pairs at all, follows a gap and precedes a gap. Without a `weight`, the
    states themselves are the features and the traits are zero."""

    layers: tuple[int, ...]
    weight: Floats | None
    bias: Floats | None
    scoring: Scoring

    @cached_property
    def name(self) -> str:
        return digest([self.layers, self.weight, self.bias])

    def __call__(self, states: dict[int, Tensor]) -> Tensor:
        inputs = side_by_side([states[layer].float() for layer in self.layers])
        if self.weight is None:
            return functional.pad(inputs, (0, TRAIT_COUNT))
        weight, bias = map(torch.as_tensor, (self.weight, self.bias))
        return functional.linear(inputs, weight, bias)

    def save(self, path: Path) -> None:
        arrays = {"layers": np.array(self.layers), "weight": np.asarray(self.weight, np.float16)}
        save_file(arrays | {"bias": np.asarray(self.bias)} | vars(self.scoring), path)

    @classmethod
    def load(cls, path: Path) -> "FeatureHead":
        arrays = load_file(path)
        layers, weight, bias = (arrays.pop(name) for name in ("layers", "weight", "bias"))
        return cls(tuple(layers.tolist()), weight.astype(np.float32), bias, Scoring(**arrays))


def side_by_side(states: list[Tensor]) -> Tensor:
    return torch.cat([functional.layer_norm(state, state.shape[1:]) for state in states], dim=1)


def head_file(checkpoint: Checkpoint) -> str:
    return f"{checkpoint.layer_count}x{checkpoint.hidden_size}.safetensors"


@cache
def head_for(checkpoint: Checkpoint) -> FeatureHead:
    """The head fitted for models of this shape, if there is one."""
    path = HEADS / head_file(checkpoint)
    return FeatureHead.load(path) if path.exists() else plain_head(checkpoint)


def plain_head(checkpoint: Checkpoint) -> FeatureHead:
    """The last states as they are, with 35M's scores."""
    nearest = FeatureHead.load(HEADS / "12x480.safetensors")
    return replace(nearest, layers=(checkpoint.layer_count,), weight=None, bias=None)
