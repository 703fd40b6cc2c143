"""Per-residue embeddings of any number of sequences of any length."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from threading import Condition
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np
import torch
from cachetools import LRUCache, cached
from torch import Tensor

from pha_core.embedding import cache
from pha_core.embedding.catalogue import WINDOW
from pha_core.embedding.devices import CPU, Hardware, choose_hardware, give_up_gpu, on_gpu
from pha_core.embedding.forward import PackedEncoder
from pha_core.embedding.head import TRAIT_COUNT, FeatureHead, head_for
from pha_core.embedding.loading import Checkpoint, locate
from pha_core.embedding.weights import opened_weights
from pha_core.errors import DeviceError, SettingsError
from pha_core.progress import report
from pha_core.runtime.arrays import Floats, read_only
from pha_core.runtime.compute import thread_stream
from pha_core.runtime.machine import thread_count
from pha_core.runtime.matrix_products import one_core
from pha_core.tasks import digest

if TYPE_CHECKING:
    from pha_core.settings import Settings

Batch = list[list[int]]
Item = TypeVar("Item")
Result = TypeVar("Result")

_ARITHMETIC = 3  # raise it when rounding changes, so that cached and fresh runs still agree
_CPU_BATCH_TOKENS = 750  # small enough for the activations to stay in the processor's cache
_GPU_BATCH_TOKENS = 16_000


@dataclass(frozen=True)
class Embedding:
    """One sequence. `states` has a row per residue, plus the end tokens where they are kept;
    `features` and `traits` are the head's output for each residue."""

    states: Floats
    features: Floats
    traits: Floats


def window_starts(length: int) -> list[int]:
    """Evenly spread windows that cover the sequence and overlap by at least a quarter."""
    count = 1 + max(0, -(-(length - WINDOW) // (WINDOW * 3 // 4)))
    return [round(start) for start in np.linspace(0, max(length - WINDOW, 0), count)]


class Listener(NamedTuple):
    """Takes some `layers` of each sequence that is embedded afresh, to spare a second pass.

    It is called from several threads.
    """

    layers: tuple[int, ...]
    take: Callable[[str, dict[int, Tensor]], object]


@cached(LRUCache(2), condition=Condition())  # threads that ask together load it once
def _encoder(checkpoint: Checkpoint, device: torch.device, dtype: torch.dtype) -> PackedEncoder:
    # Once it has freed a block this large, glibc stops handing back memory after every layer.
    np.empty(30_000_000, np.uint8)
    eight_bits = dtype == torch.int8
    with opened_weights(checkpoint, device, torch.float32 if eight_bits else dtype) as weights:
        return PackedEncoder(weights, eight_bits)


@dataclass(frozen=True)
class Embedder:
    """A model and how it is run. Its weights load only when a sequence is not in the cache.

    `spare` is the processor, if it is to take over from a GPU that fails.
    """

    checkpoint: Checkpoint
    device: torch.device
    dtype: torch.dtype
    layer: int
    keep_end_tokens: bool
    head: FeatureHead
    spare: Hardware | None = None
    listener: Listener | None = None

    @classmethod
    def of(cls, settings: "Settings") -> "Embedder":
        checkpoint = locate(settings.model)
        hardware, spare = choose_hardware(settings.device, settings.precision, checkpoint.folder)
        layer = checkpoint.layer_count - 1 if settings.layer is None else settings.layer
        if layer > checkpoint.layer_count:
            raise SettingsError(
                f"layer must be from 0 to {checkpoint.layer_count} for model {settings.model}, "
                f"not {layer}."
            )
        head = head_for(checkpoint)
        return cls(checkpoint, *hardware, layer, settings.keep_end_tokens, head, spare)

    @property
    def encoder(self) -> PackedEncoder:
        load = partial(_encoder, self.checkpoint, self.device, self.dtype)
        return load() if self.device == CPU else on_gpu(self.device, load)

    def load(self) -> None:
        """Have the model ready, wherever it turns out to run."""
        list(self._with_spare(lambda embedder, _: iter([embedder.encoder]), [None]))

    @property
    def arithmetic(self) -> list[int | str]:
        """All that the hidden states depend on, for the keys of the cache."""
        return [_ARITHMETIC, self.checkpoint.revision, self.device.type, str(self.dtype)]

    def states(self, residues: str) -> Floats:
        return next(self.embed([residues]))[1].states

    def embed(self, sequences: Iterable[str]) -> Iterator[tuple[str, Embedding]]:
        """Each distinct sequence with its embedding: cached ones first, then by length."""
        distinct = sorted(set(sequences), key=lambda residues: (len(residues), residues))
        done, total = 0, sum(map(len, distinct))
        with one_core():  # the others are running the model
            for residues, tensors in self._tensors(distinct):
                done += len(residues)
                report("Embedding residues", done, total)
                states, features = (
                    tensors[part].float().numpy() for part in ("states", "features")
                )
                states = states if self.keep_end_tokens else states[1:-1]
                parts = states, features[:, :-TRAIT_COUNT], features[:, -TRAIT_COUNT:]
                yield residues, Embedding(*map(read_only, parts))

    def _tensors(self, sequences: list[str]) -> Iterator[tuple[str, dict[str, Tensor]]]:
        missing = []
        for residues in sequences:
            if tensors := cache.recall(self._key(residues)):
                yield residues, tensors
            else:
                missing.append(residues)
        yield from self._with_spare(Embedder._fresh_tensors, missing)
        if missing:
            cache.prune()

    def _fresh_tensors(self, sequences: list[str]) -> Iterator[tuple[str, dict[str, Tensor]]]:
        layers = {self.layer, *self.head.layers, *(self.listener.layers if self.listener else ())}

        def finish(found: tuple[str, dict[int, Tensor]]) -> tuple[str, dict[str, Tensor]]:
            residues, states = found
            with one_core():
                if self.listener:
                    self.listener.take(residues, states)
                features = self.head({layer: state[1:-1] for layer, state in states.items()})
                tensors = {"states": states[self.layer], "features": features.half()}
                cache.remember(self._key(residues), tensors)
            return residues, tensors

        # This is up to a third of the work, so one thread could not keep up with many.
        threads = -(-thread_count() // 3)
        return thread_stream(finish, self.hidden_states(sequences, layers), threads)

    def _key(self, residues: str) -> str:
        return digest([*self.arithmetic, self.layer, self.head.name, residues])

    def _with_spare(
        self, stream: Callable[["Embedder", list[Item]], Iterator[Result]], items: list[Item]
    ) -> Iterator[Result]:
        """One result for each item. Those that a GPU leaves undone are done on the spare."""
        done = 0
        try:
            for result in stream(replace(self, spare=None), items):
                yield result
                done += 1
            return
        except DeviceError as error:
            if self.spare is None:
                raise
            give_up_gpu(self.checkpoint.folder, error)
        device, dtype = self.spare
        yield from stream(replace(self, device=device, dtype=dtype, spare=None), items[done:])

    def hidden_states(
        self, sequences: list[str], layers: set[int]
    ) -> Iterator[tuple[str, dict[int, Tensor]]]:
        """Uncached hidden states with both end tokens, in the order given."""
        windows = self._window_states(
            [
                self.checkpoint.tokens(residues[start : start + WINDOW])
                for residues in sequences
                for start in window_starts(len(residues))
            ],
            layers,
        )
        for residues in sequences:
            starts = window_starts(len(residues))
            parts = [next(windows) for _ in starts]
            yield residues, {k: _blend([part[k] for part in parts], starts) for k in layers}

    def _window_states(self, windows: Batch, layers: set[int]) -> Iterator[dict[int, Tensor]]:
        def encode(encoder: PackedEncoder, batch: Batch) -> list[dict[int, Tensor]]:
            states = encoder(batch, layers)
            lengths = [len(tokens) for tokens in batch]
            parts = [state.cpu().split(lengths) for state in states.values()]
            return [dict(zip(states, row, strict=True)) for row in zip(*parts, strict=True)]

        for done, states in enumerate(self.in_batches(encode, windows)):
            if len(windows[done]) == WINDOW + 2:
                report("Embedding long sequences", done + 1, len(windows))
            yield states

    def in_batches(
        self, work: Callable[[PackedEncoder, Batch], list[Result]], windows: Batch
    ) -> Iterator[Result]:
        """One result for each window. `work` must bring its results back from the device."""
        return self._with_spare(lambda embedder, some: embedder._run(work, some), windows)

    def _run(
        self, work: Callable[[PackedEncoder, Batch], list[Result]], windows: Batch
    ) -> Iterator[Result]:
        """On a processor, each core takes whole batches: products of this size are too small to
        share."""
        if not windows:
            return
        encoder, on_cpu = self.encoder, self.device == CPU
        threads, budget = (thread_count(), _CPU_BATCH_TOKENS) if on_cpu else (1, _GPU_BATCH_TOKENS)

        def run(batch: Batch) -> list[Result]:
            if not on_cpu:
                return on_gpu(self.device, partial(work, encoder, batch))
            with one_core():
                return work(encoder, batch)

        for results in thread_stream(run, _batches(windows, budget, threads), threads):
            yield from results


def _batches(windows: Batch, budget: int, threads: int) -> Iterator[Batch]:
    """Of about `budget` tokens or fewer, and of a number that the threads can share evenly."""
    ends = np.cumsum([len(tokens) for tokens in windows])
    count = -(-ends[-1] // (budget * threads)) * threads
    cuts = np.unique([0, *np.searchsorted(ends, np.arange(1, count + 1) * ends[-1] / count) + 1])
    return (windows[start:stop] for start, stop in pairwise(cuts))


def _blend(windows: list[Tensor], starts: list[int]) -> Tensor:
    """Join overlapping windows, trusting each residue most where it is far from a cut."""
    if len(windows) == 1:
        return windows[0]
    ramp = torch.arange(1.0, WINDOW + 1)
    weight = torch.minimum(ramp, ramp.flip(0)).square()[:, None]
    total = weight.new_zeros(starts[-1] + WINDOW, windows[0].shape[1])
    weights = weight.new_zeros(len(total), 1)
    for start, window in zip(starts, windows, strict=True):
        total[start : start + WINDOW] += weight * window[1:-1]
        weights[start : start + WINDOW] += weight
    return torch.cat([windows[0][:1], (total / weights).to(windows[0].dtype), windows[-1][-1:]])
