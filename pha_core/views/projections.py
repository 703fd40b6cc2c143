"""The projections that the options ask for."""

from typing import Literal

from pha_core.family.labels import numeric_columns
from pha_core.family.projection import NEIGHBOURS, Method, Projection, project
from pha_core.family.space import Space, alignment_space, distance_space, feature_space
from pha_core.figures.points import Shading
from pha_core.grouping import Grouping
from pha_core.tasks import Task
from pha_core.views.work import Work
from pha_core.workspace import LABEL_PREFIX, Workspace
from pha_core.workspace.labels import measurements


def chosen_space(work: Work) -> Space:
    run, source = work.run, work.options.projections.source
    if source == "alignment":
        task = run.task(alignment_space, work.alignment())
    elif source == "embeddings":
        name = f"mean ESM-2 {run.settings.model} embeddings"
        task = run.task(feature_space, name, run.sequences.ids, work.embeddings().means)
    else:
        work.sweep()
        task = run.task(distance_space, run.settings.distance, run.distances)
    return work.need(task, "Measuring distances")


def projecting(work: Work, space: Space, method: Method) -> Task[Projection]:
    options = work.options.projections
    dimensions: Literal[2, 3] = 3 if options.solid else 2
    tuning = (options.neighbours, options.seed) if method in ("t-SNE", "UMAP") else (NEIGHBOURS, 0)
    return work.run.task(project, space, method, dimensions, *tuning)


def point_colours(workspace: Workspace) -> dict[str, str]:
    """The values of the colour option that make sense now, with their words."""
    numeric = numeric_columns(workspace.labels) if workspace.labels else []
    always = {"group": "Group", "length": "Length", "silhouette": "Silhouette"}
    return always | {LABEL_PREFIX + each: each for each in numeric}


def chosen_colouring(work: Work) -> Shading | Grouping:
    colour, offered = work.options.projections.colour, point_colours(work.workspace)
    if colour == "length":
        return Shading("Residues", work.run.sequences.lengths.astype(float))
    if colour == "silhouette":
        return Shading("Silhouette", work.clusters().silhouettes)
    if colour == "group" and work.workspace.chosen_groups.is_scale:
        colour = work.workspace.colouring  # points can show the numbers themselves
    if colour != "group" and colour in offered:
        numbers = measurements(work.workspace, offered[colour])
        if numbers is not None:
            return Shading(offered[colour], numbers)
    return work.grouping()
