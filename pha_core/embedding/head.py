"""Turns hidden states into the short residue features that hits and labels are made from."""

from dataclasses import dataclass
from functools import cache

from torch import Tensor
from torch.nn import functional

from pha_core.embedding.loading import Checkpoint


@dataclass(frozen=True)
class FeatureHead:
    name: str
    layers: tuple[int, ...]

    def __call__(self, states: dict[int, Tensor]) -> Tensor:
        state = states[self.layers[0]].float()
        return functional.layer_norm(state, state.shape[1:])


@cache
def head_for(checkpoint: Checkpoint) -> FeatureHead:
    return FeatureHead("plain", (checkpoint.layer_count,))
