"""The diagrams of single proteins as tasks, so that looking at one embeds only that one."""

from typing import cast

import numpy as np

from pha_core.analysis.run import Analysis
from pha_core.runtime.arrays import Floats
from pha_core.settings import EMBEDDING, Dimension, Settings
from pha_core.topology.protein import ResidueCloud, residue_cloud
from pha_core.topology.wasserstein import Matching, optimal_matching
from pha_core.types.numbering import BY_NAME, Numberings


def alone(run: Analysis, row: int, dimension: int = 0) -> Analysis:
    """One sequence, with none of the settings that only concern comparing and clustering."""
    settings = Settings().replace(
        dimension=cast(Dimension, dimension),
        **{name: getattr(run.settings, name) for name in EMBEDDING},
    )
    return Analysis(run.sequences.select([row]), settings, store=run.store)


def cloud_of(protein: Analysis, numbers: Numberings = BY_NAME) -> ResidueCloud:
    own = numbers(protein.sequences[0])
    names = [own.label(position) for position in range(len(own))]
    return residue_cloud(names, own.along(np.arange(len(own))), protein.states(0))


def diagram_of(protein: Analysis) -> Floats:
    return protein.diagrams[0]


def match(first: Analysis, second: Analysis, order: float, norm: float) -> Matching:
    return optimal_matching(diagram_of(first), diagram_of(second), order, norm)
