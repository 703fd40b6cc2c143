"""A workspace's labels and named groups, as the views use them."""

import numpy as np

from pha_core.family.labels import as_numbers
from pha_core.grouping import Grouping
from pha_core.runtime.arrays import Floats
from pha_core.workspace.workspace import Workspace


def own_groups(workspace: Workspace) -> Grouping | None:
    """What to set against the clusters: the labels or named groups in use, or else the first."""
    own = [each for each in workspace.colourings if each not in ("clusters", "none")]
    if not own or "clusters" not in workspace.colourings:
        return None
    in_use = workspace.colouring in own
    return (workspace if in_use else workspace.replace(colour_by=own[0])).chosen_groups


def measurements(workspace: Workspace, column: str) -> Floats | None:
    """A numeric column of the labels, for the included sequences."""
    every = workspace.sequences
    numbers = as_numbers(workspace.labels.join(every, column).values) if workspace.labels else None
    return None if numbers is None else numbers[np.isin(every.ids, workspace.included.ids)]
