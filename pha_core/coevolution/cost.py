"""The time and memory of a contact map, known before the work starts."""

from bisect import bisect_left

from pha_core.coevolution.choices import METHOD_NAMES, MODEL_ROWS, Method
from pha_core.coevolution.combined import trust
from pha_core.coevolution.minimise import HISTORY
from pha_core.coevolution.target import STATES, Target
from pha_core.embedding.catalogue import MODELS
from pha_core.limits import Estimate, check_memory
from pha_core.runtime.machine import free_memory

_TABLE_BYTES = 4 * STATES**2 / 2  # per cell of the map
_POTTS_VECTORS = 8 + 2 * HISTORY
_POTTS_STEPS = 25
_LARGE_DOMAIN = 400


def estimate_contacts(
    target: Target,
    method: Method,
    model: str,
    model_rows: int = MODEL_ROWS,
    width: int | None = None,
) -> Estimate:
    """Rough figures for two cores. `width` asks about fewer columns than the target has."""
    rows, width = len(target.weights), width or target.width
    cells = width**2
    seconds, memory = 1e-6 * cells, 300.0 * cells + 4 * rows * width
    if method in ("mi", "dca"):
        seconds += 3e-10 * rows * cells
        memory += _TABLE_BYTES * cells
    if method == "dca":
        size = min(rows, STATES) * width
        seconds += size**3 / 1e11
        memory += 4 * size**2
    if method == "gremlin" or (method == "combined" and trust(target.depth / width)):
        seconds += _POTTS_STEPS * cells * (1e-9 * rows + 2e-6)
        memory += _POTTS_VECTORS * _TABLE_BYTES * cells + 24 * rows * width
    if method in ("esm", "combined"):
        card = MODELS.get(model, MODELS["150M"])
        seconds += card.embedding_seconds(min(rows, model_rows) * width) * (1 + width / 400)
        memory += 1.5e6 * card.download_megabytes
    return Estimate(seconds, memory)


def fitting_span(target: Target, method: Method, model: str) -> range:
    """The leading columns that fit in the free memory with room to spare: one domain at most."""
    room = 0.7 * free_memory()
    widths = range(2, min(target.width, _LARGE_DOMAIN) + 1)
    count = bisect_left(
        widths, True, key=lambda n: estimate_contacts(target, method, model, width=n).memory > room
    )
    return range(target.columns[0], target.columns[max(count, 1)] + 1)


def check_fits(target: Target, method: Method, model: str) -> None:
    span = fitting_span(target, method, model)
    residues = target.residues_in(span)
    check_memory(
        estimate_contacts(target, method, model).memory,
        f"The {METHOD_NAMES[method]} map of {target.width:,} columns",
        f"Choose a column range, such as {span.start + 1}-{span.stop}, which holds "
        f"{len(residues):,} residues of the reference. One whole domain is best.",
    )
