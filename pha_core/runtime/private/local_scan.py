"""`runtime.local_scan`, with a lane of a vector register for each chain."""

from pha_core.runtime.arrays import Floats, Ints
from pha_core.runtime.compute import kernel
from pha_core.runtime.local_scan import LANES, Costs
from pha_core.runtime.private.vector_registers import WIDTH, fill, load, load_whole, store

_PARTS = LANES // WIDTH


@kernel
def in_registers(products: Ints, costs: Costs, state: Floats) -> None:
    query_level, query_opening, level, opening, unit, extension = costs
    width, zero, scale, longer = len(level) // LANES, fill(0.0), fill(unit), fill(extension)
    for part in range(_PARTS):
        best = load(state, 2 * width * _PARTS + part)
        for i in range(len(query_level)):
            own_level, own_opening = fill(query_level[i]), fill(query_opening[i])
            diagonal = across = zero
            for j in range(width):
                at, kept = j * _PARTS + part, 2 * j * _PARTS + part
                pair = load_whole(products, i * width * _PARTS + at) * scale + own_level
                paired = diagonal + (pair + load(level, at))
                diagonal, down = load(state, kept), load(state, kept + _PARTS)
                best = max(best, paired)
                store(state, kept, max(max(paired, zero), max(down, across)))
                opened = paired - (own_opening + load(opening, at))
                store(state, kept + _PARTS, max(down - longer, opened))
                across = max(across - longer, opened)
        store(state, 2 * width * _PARTS + part, best)
