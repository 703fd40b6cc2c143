"""Where the model runs and in what number format, and what happens when a GPU fails."""

import logging
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import cache
from typing import NamedTuple, TypeVar

import torch

from pha_core.embedding.catalogue import DEVICE_VARIABLE
from pha_core.errors import DeviceError, LimitError, PhaError, SettingsError
from pha_core.runtime.eight_bits import multiplies_bytes
from pha_core.wording import shorten

Result = TypeVar("Result")

CPU = torch.device("cpu")
_log = logging.getLogger(__name__)
_gpu_thread = ThreadPoolExecutor(1, "gpu")
_given_up: set[str] = set()  # the models for which `auto` has left the GPU


class Hardware(NamedTuple):
    device: torch.device
    dtype: torch.dtype


def choose_hardware(device: str, precision: str, model: str) -> tuple[Hardware, Hardware | None]:
    """What to run `model` on and, if that is a GPU that `auto` chose, what to use when it fails."""
    if device == "auto":
        device = os.environ.get(DEVICE_VARIABLE) or device
    if device != "auto":
        return _hardware(device, precision), None
    processor = _hardware("cpu", precision)
    gpu = None if precision == "int8" else _working_gpu(precision)
    return (processor, None) if gpu is None or model in _given_up else (gpu, processor)


def give_up_gpu(model: str, error: Exception) -> None:
    _given_up.add(model)
    _log.warning("%s The model runs on the processor from now on.", str(error).split("Use ")[0])


def on_gpu(device: torch.device | str, work: Callable[[], Result]) -> Result:
    """All use of a GPU goes through here, on one thread: two can abort the process on a Mac.

    So `work` must return nothing that is still on the device, but for the model itself.
    """
    try:
        return _gpu_thread.submit(copy_context().run, work).result()
    except PhaError:
        raise
    except Exception as error:  # each backend has its own ways to fail
        cause = shorten(str(error).partition("\n")[0], 120)
        # Apple's backend has no class of its own for this.
        full = isinstance(error, torch.OutOfMemoryError) or "out of memory" in str(error).lower()
    if full:
        raise _OutOfMemoryError(
            f"Device {device} ran out of memory. Use a smaller model, or device cpu."
        )
    raise DeviceError(f"Device {device} failed ({cause}). Use device cpu.")


class _OutOfMemoryError(DeviceError, LimitError):
    pass


@cache
def _working_gpu(precision: str) -> Hardware | None:
    found = torch.accelerator.current_accelerator(check_available=True)
    try:
        return None if found is None else _hardware(str(found), precision)
    except SettingsError:
        _log.warning("Device %s does not work. The model runs on the processor.", found)
        return None


@cache
def _hardware(device: str, precision: str) -> Hardware:
    """The narrow formats only where they are native: emulated, they are slower."""
    if device == "cpu" and precision in ("auto", "int8") and multiplies_bytes():
        return Hardware(CPU, torch.int8)
    if precision == "int8":
        raise SettingsError("Precision int8 needs an x86 processor with AVX2. Use auto.")

    def probe() -> Hardware:
        ones = torch.ones(2, 2, device=device)
        (ones @ ones).cpu()  # a card that is too old for this torch can hold numbers, but not add
        if precision != "auto":
            return Hardware(ones.device, getattr(torch, precision))
        native = ones.is_cuda and torch.cuda.is_bf16_supported(including_emulation=False)
        return Hardware(ones.device, torch.bfloat16 if native else torch.float32)

    try:
        return probe() if device == "cpu" else on_gpu(device, probe)
    except DeviceError as error:
        raise SettingsError(f"Device {device} is not available here. Use auto or cpu.") from error
