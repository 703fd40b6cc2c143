"""A family as points on a plane."""

from typing import Literal

import plotly.graph_objects as go

from pha_core.analysis import Analysis
from pha_core.family.projection import NEIGHBOURS, Method, Projection, project
from pha_core.family.space import alignment_space, distance_space
from pha_core.figures.projection import projection_figure
from pha_core.shortcuts.arguments import Aligned, Groups, as_alignment, as_grouping, check_choice
from pha_core.types.distance_matrix import DistanceMatrix

Dimensions = Literal[2, 3]


def project_sequences(
    source: Aligned | DistanceMatrix,
    method: Method = "PCA",
    *,
    dimensions: Dimensions = 2,
    neighbours: int = NEIGHBOURS,
    seed: int = 0,
) -> Projection:
    """Place sequences by an analysis's distances, by any other distances, or by aligned letters.

    `neighbours` and `seed` matter to t-SNE and UMAP only.

    >>> from pha_core import open_example
    >>> points = project_sequences(open_example("ras").included[:30], "MDS").to_frame()
    >>> points.shape, list(points)
    ((30, 2), ['x', 'y'])
    """
    check_choice("method", method, Method)
    check_choice("dimensions", dimensions, Dimensions)
    if isinstance(source, Analysis):
        space = distance_space(source.settings.distance, source.distances)
    elif isinstance(source, DistanceMatrix):
        space = distance_space("given", source)
    else:
        space = alignment_space(as_alignment(source))
    return project(space, method, dimensions, neighbours, seed)


def draw_projection(projection: Projection, groups: Groups | None = None) -> go.Figure:
    """A Plotly figure of the points, coloured by `groups`.

    >>> from pha_core import open_example
    >>> figure = draw_projection(project_sequences(open_example("ras").included[:30]))
    >>> figure.layout.title.text
    'PCA of the one-hot alignment'
    """
    return projection_figure(projection, as_grouping(groups, projection.ids))
