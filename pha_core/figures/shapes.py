"""Many short lines as one trace, which draws far faster than a trace for each."""

import numpy as np

from pha_core.runtime.arrays import Floats


def polylines(*corners: Floats) -> Floats:
    """One coordinate of every line's first, second... corner, with a break after each line."""
    breaks = np.full(len(corners[0]), np.nan)
    return np.column_stack([*corners, breaks]).ravel().astype(np.float32)
