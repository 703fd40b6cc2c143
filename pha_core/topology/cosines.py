"""Many matrix products against the same labels, which is most of the labelled distance's time."""

from collections.abc import Callable
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from pha_core.arrays import Floats

_WORTH_PACKING = 8  # products; oneDNN first compiles code for each new shape


@cache
def _openmp() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="openmp")


def multiplier(theirs: Floats, chunk: int, rows: int) -> Callable[[Floats], Floats]:
    """`own @ theirs.T` on the calling thread, for `rows` rows in all that come `chunk` at a time.

    oneDNN is up to twice as fast as NumPy, because it lays `theirs` out only once.
    """
    import torch

    if rows < _WORTH_PACKING * chunk or not torch.backends.mkldnn.is_available():
        return lambda own: own @ theirs.T
    torch.get_num_threads()  # a thread's first torch call sets its thread count, undoing a limit
    with _openmp().limit(limits=1):
        packed = torch.ops.mkldnn._reorder_linear_weight(torch.from_numpy(theirs), chunk)

    def multiply(own: Floats) -> Floats:
        if len(own) < chunk:
            return own @ theirs.T
        with _openmp().limit(limits=1):
            product = torch.ops.mkldnn._linear_pointwise(
                torch.from_numpy(own), packed, None, "none", [], ""
            )
        return np.asarray(product)

    return multiply
