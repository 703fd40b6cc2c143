"""Sequences in the compact form in which they are searched: about 75 bytes a residue."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import Tensor

from pha_core.embedding import cache
from pha_core.embedding.embedder import Embedder, Listener
from pha_core.embedding.search_head import SKETCH_SIZE, Reading, SearchHead, search_head_for
from pha_core.errors import ModelError
from pha_core.pairs.local import Rules, Track
from pha_core.pairs.masking import uninformative
from pha_core.pairs.significance import Curve, curve_for
from pha_core.progress import report
from pha_core.runtime.arrays import Floats, Ints, offsets_of, read_only
from pha_core.runtime.matrix_products import one_core
from pha_core.tasks import digest

if TYPE_CHECKING:
    from pha_core.settings import Settings

FEATURE_SCALE, SKETCH_SCALE = 180, 300
_TRAIT_SCALES = np.array([256, 32, 127], np.float32)
_WINDOWS = ((64, 32), (128, 32), (256, 64))  # sizes and strides
_LONGEST_WHOLE = 384
_ARRAYS = ("features", "traits", "sketches")


@dataclass(frozen=True, eq=False, repr=False)
class Encoded:
    """All int8. `features` and `traits` have a row for each residue, and `sketches` a unit vector
    for each of the `windows`. The traits are the level, opening and weight of a `Reading`."""

    residues: str
    features: Ints
    traits: Ints
    sketches: Ints

    def __len__(self) -> int:
        return len(self.residues)

    @classmethod
    def joined(cls, chains: Sequence["Encoded"]) -> "Encoded":
        """End to end, to be scanned at once."""
        parts = ([getattr(each, part) for each in chains] for part in _ARRAYS)
        return cls("".join(each.residues for each in chains), *map(np.concatenate, parts))

    def cut(self, start: int, stop: int) -> "Encoded":
        """A stretch as it was read in its chain. It has no sketches."""
        span = slice(start, stop)
        return Encoded(
            self.residues[span], self.features[span], self.traits[span], self.sketches[:0]
        )

    @cached_property
    def track(self) -> Track:
        return track_of(self.features, self.traits)

    @property
    def letters(self) -> Ints:
        return np.frombuffer(self.residues.encode(), np.uint8)

    @cached_property
    def weights(self) -> Floats:
        """How much each residue counts, from 0 in a tag to 1."""
        return self.traits[:, 2] / _TRAIT_SCALES[2]


def track_of(features: Ints, traits: Ints) -> Track:
    level, opening = (traits[:, k] / _TRAIT_SCALES[k] for k in (0, 1))
    return Track(features, level, opening)


@lru_cache(4096)
def windows(length: int) -> Ints:
    """The start and stop of overlapping windows of several sizes, so that one fits any domain."""
    spans = [(0, length)] if length <= _LONGEST_WHOLE else []
    for size, stride in _WINDOWS:
        if size < length:
            starts = np.linspace(0, length - size, -(-(length - size) // stride) + 1).round()
            spans += [(start, start + size) for start in starts.astype(int).tolist()]
    return read_only(np.array(spans))


def as_bytes(values: Floats) -> Ints:
    return read_only(values.round().clip(-127, 127).astype(np.int8))


def from_outputs(residues: str, outputs: Tensor) -> Encoded:
    """From what a search head makes of each residue."""
    reading = Reading.of(outputs[:, :-SKETCH_SIZE])
    features, level, opening, weight = (each.numpy() for each in reading)
    kept = ~uninformative(residues)
    weight = weight * kept
    traits = np.stack([np.where(kept, level, -0.02), opening, weight], axis=1)
    weighted = outputs[:, -SKETCH_SIZE:].numpy() * (weight[:, None] ** 2 + 0.01)
    sums = np.vstack([np.zeros(SKETCH_SIZE), weighted.cumsum(axis=0, dtype=float)])
    starts, stops = windows(len(residues)).T
    sketches = sums[stops] - sums[starts]
    sketches *= SKETCH_SCALE / np.linalg.norm(sketches, axis=1, keepdims=True)
    scaled = features * kept[:, None] * FEATURE_SCALE, traits * _TRAIT_SCALES, sketches
    return Encoded(residues, *map(as_bytes, scaled))


@dataclass(frozen=True)
class Scorer:
    """How the encodings of one model are scored, and what a score means."""

    rules: Rules
    curve: Curve


def rules_of(head: SearchHead) -> Rules:
    strength, extension = head.constants.tolist()
    return Rules(strength / FEATURE_SCALE**2, extension)


@dataclass(frozen=True)
class Encoder:
    """A model with its search head. The weights load only when something must be embedded."""

    embedder: Embedder
    head: SearchHead
    scorer: Scorer

    @classmethod
    def of(cls, settings: "Settings") -> "Encoder":
        embedder = Embedder.of(settings)
        head = search_head_for(embedder.checkpoint)
        return cls(embedder, head, Scorer(rules_of(head), curve_for(embedder.checkpoint)))

    @classmethod
    def if_fitted(cls, settings: "Settings") -> "Encoder | None":
        """None for a model that has no search head."""
        checkpoint = Embedder.of(settings).checkpoint
        try:
            search_head_for(checkpoint)
        except ModelError:
            return None
        return cls.of(settings)

    @property
    def sharing(self) -> Embedder:
        """The embedder, made to put in the cache the encoding of whatever it embeds."""

        def take(residues: str, states: dict[int, Tensor]) -> None:
            self._remember(self._from_states(residues, states))

        return replace(self.embedder, listener=Listener(self.head.layers, take))

    def encode(self, sequences: Iterable[str]) -> list[Encoded]:
        """In the order given, through the disk cache."""
        wanted = list(sequences)
        found = self.cached(wanted)
        missing = [residues for residues in dict.fromkeys(wanted) if residues not in found]
        done = offsets_of([len(residues) for residues in missing])
        for number, encoded in enumerate(self.afresh(missing), 1):
            self._remember(encoded)
            found[encoded.residues] = encoded
            report("Embedding residues", int(done[number]), int(done[-1]))
        if missing:
            cache.prune()
        return [found[residues] for residues in wanted]

    def cached(self, sequences: Iterable[str]) -> dict[str, Encoded]:
        """Of those that the disk cache holds."""
        return {
            residues: Encoded(residues, **{k: read_only(v.numpy()) for k, v in tensors.items()})
            for residues in set(sequences)
            if (tensors := cache.recall(self._key(residues)))
        }

    def afresh(self, sequences: Sequence[str]) -> Iterator[Encoded]:
        """In the order given, without the cache."""
        for residues, states in self.embedder.hidden_states([*sequences], {*self.head.layers}):
            yield self._from_states(residues, states)

    def _from_states(self, residues: str, states: dict[int, Tensor]) -> Encoded:
        with one_core():  # the others are running the model
            outputs = self.head({layer: state[1:-1] for layer, state in states.items()})
            return from_outputs(residues, outputs)

    def _key(self, residues: str) -> str:
        return digest([*self.embedder.arithmetic, self.head.name, residues])

    def _remember(self, encoded: Encoded) -> None:
        tensors = {part: torch.tensor(getattr(encoded, part)) for part in _ARRAYS}
        cache.remember(self._key(encoded.residues), tensors)
