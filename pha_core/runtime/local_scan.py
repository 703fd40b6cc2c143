"""The inner loop of `pairs.local`: rows of Smith-Waterman against `LANES` interleaved chains."""

import numpy as np

from pha_core.runtime.arrays import Floats, Ints
from pha_core.runtime.compute import kernel
from pha_core.runtime.fallback import falls_back_to

LANES = 32
Costs = tuple[Floats, Floats, Floats, Floats, np.float32, np.float32]


def new_state(width: int) -> Floats:
    """What is carried between rows: for each of `width` positions the best score and that of an
    open gap, then the best of all. It starts on a cache line."""
    room = np.zeros((2 * width + 1) * LANES + 16, np.float32)
    return room[-room.ctypes.data % 64 // 4 :][: (2 * width + 1) * LANES].reshape(-1, LANES)


@kernel
def _in_memory(products: Ints, costs: Costs, state: Floats) -> None:
    query_level, query_opening, level, opening, unit, extension = costs
    for i in range(len(query_level)):
        diagonal, across = np.zeros(LANES, np.float32), np.zeros(LANES, np.float32)
        for j in range(len(level) // LANES):
            for k in range(LANES):
                at, down = j * LANES + k, state[2 * j + 1, k]
                pair = np.float32(products[i, at]) * unit + query_level[i] + level[at]
                paired, diagonal[k] = diagonal[k] + pair, state[2 * j, k]
                state[-1, k] = max(state[-1, k], paired)
                state[2 * j, k] = max(paired, np.float32(0), down, across[k])
                opened = paired - (query_opening[i] + opening[at])
                state[2 * j + 1, k] = max(down - extension, opened)
                across[k] = max(across[k] - extension, opened)


@falls_back_to(_in_memory)
def scan(products: Ints, costs: Costs, state: Floats) -> None:
    """`costs` are the level and opening of the rows, then of the chains, the unit and the
    extension."""
    from pha_core.runtime.private.local_scan import in_registers

    in_registers(products, costs, state)
