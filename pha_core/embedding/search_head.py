"""The fitted linear map from hidden states to what a search compares.

`benchmarks/fit_search.py` makes the files in `search_heads/`, one for each size of ESM-2.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors.numpy import load_file, save_file
from torch import Tensor
from torch.nn import functional

from pha_core.embedding.catalogue import MODELS
from pha_core.embedding.head import head_file, side_by_side
from pha_core.embedding.loading import Checkpoint
from pha_core.errors import ModelError
from pha_core.runtime.arrays import Floats
from pha_core.tasks import digest

SEARCH_HEADS = Path(__file__).with_name("search_heads")
FEATURE_COUNT, SKETCH_SIZE = 64, 128
NUISANCES = ("low complexity", "coiled coil", "membrane helices")
_LEAST_WEIGHT = 0.4


class Reading(NamedTuple):
    """A row for each residue. `weight` is 1, and less in a stretch of a kind that strangers
    share; it is also the length of `features`. `pairs.local` explains `level` and `opening`."""

    features: Tensor
    level: Tensor
    opening: Tensor
    weight: Tensor

    @classmethod
    def of(cls, outputs: Tensor) -> "Reading":
        """From the features, level, log of the opening, and log-odds of each nuisance."""
        features, level, opening, odds = outputs.split([FEATURE_COUNT, 1, 1, len(NUISANCES)], 1)
        weight = 1 - (1 - _LEAST_WEIGHT) * odds.amax(dim=1).sigmoid()
        features = functional.normalize(features) * weight[:, None]
        return cls(features, level[:, 0] * weight**2, opening[:, 0].exp(), weight)


@dataclass(frozen=True, eq=False)
class SearchHead:
    """The last `SKETCH_SIZE` outputs are averaged over windows, to pick candidates. `constants`
    are the score of a cosine of 1 and the cost of extending a gap."""

    layers: tuple[int, ...]
    weight: Floats
    bias: Floats
    constants: Floats

    @cached_property
    def name(self) -> str:
        return digest([self.layers, self.weight, self.bias])[:16]

    def __call__(self, states: dict[int, Tensor]) -> Tensor:
        inputs = side_by_side([states[layer].float() for layer in self.layers])
        weight, bias = (torch.as_tensor(a, device=inputs.device) for a in (self.weight, self.bias))
        return functional.linear(inputs, weight, bias).cpu()

    def save(self, path: Path) -> None:
        arrays = {"layers": np.array(self.layers), "weight": np.asarray(self.weight, np.float16)}
        save_file(arrays | {"bias": self.bias, "constants": self.constants}, path)

    @classmethod
    def load(cls, path: Path) -> "SearchHead":
        arrays = load_file(path)
        layers, weight = tuple(arrays["layers"].tolist()), arrays["weight"].astype(np.float32)
        return cls(layers, weight, arrays["bias"], arrays["constants"])


@cache
def search_head_for(checkpoint: Checkpoint) -> SearchHead:
    path = SEARCH_HEADS / head_file(checkpoint)
    if not path.exists():
        raise ModelError(
            f"Searching needs a model of the shape of {', '.join(MODELS)}: E-values were fitted "
            "for no other."
        )
    return SearchHead.load(path)
