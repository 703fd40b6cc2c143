"""The diagrams, matchings and matrices that the options ask for."""

from typing import cast

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from pha_core.analysis import Analysis
from pha_core.analysis.second_opinion import distance_name
from pha_core.analysis.single_proteins import alone, cloud_of, diagram_of, match
from pha_core.embedding.diagrams import estimate_seconds
from pha_core.errors import UnavailableError
from pha_core.figures import theme
from pha_core.figures.diagram import matching_figure, mean_figure
from pha_core.figures.heatmap import matrix_figure
from pha_core.runtime.arrays import Floats
from pha_core.settings import Dimension, Settings
from pha_core.topology.protein import ResidueCloud
from pha_core.topology.wasserstein import Matching
from pha_core.views.work import Work
from pha_core.wording import describe_seconds
from pha_core.workspace import Members
from pha_core.workspace.held_groups import as_named_now, grouping_of, groups_of
from pha_core.workspace.pages.diagrams import FEATURES


def chosen_rows(work: Work) -> tuple[int, int]:
    """The protein that is shown, and the one that it is compared with."""
    options, reference = work.options.diagrams, work.workspace.reference_row
    following = (reference + 1) % len(work.run.sequences)
    return work.row_of(options.protein, reference), work.row_of(options.other, following)


def chosen_dimension(work: Work) -> Dimension:
    chosen = work.options.diagrams.dimension
    return work.run.settings.dimension if chosen is None else cast(Dimension, chosen)


def cloud(work: Work, row: int, label: str = "Reading the protein with ESM-2") -> ResidueCloud:
    naming = work.run.task(cloud_of, alone(work.run, row), work.workspace.numberings)
    return work.need(naming, label)


def protein_diagrams(work: Work) -> dict[int, Floats]:
    """By dimension. In the app, those that are not ready are missing."""
    row, found = chosen_rows(work)[0], {}
    if not len(cloud(work, row).h0):
        raise UnavailableError("A single residue is a single point, so its diagram is empty.")
    for dimension in sorted(set(work.options.diagrams.features)) or [0]:
        protein, label = alone(work.run, row, dimension), f"Finding {FEATURES[dimension]}"
        bars = work.maybe(work.run.task(diagram_of, protein), label, note=_cost(protein))
        if bars is not None:
            found[dimension] = bars
    return found


def chosen_matching(work: Work) -> tuple[Matching, go.Figure]:
    run, rows, dimension = work.run, chosen_rows(work), chosen_dimension(work)
    if len(run.sequences) < 2:
        raise UnavailableError("Comparing diagrams needs two sequences, and there is one.")
    first, second = (alone(run, row, dimension) for row in rows)
    task = run.task(match, first, second, run.settings.order, run.settings.norm)
    matching = work.need(task, "Matching the diagrams", note=_cost(first))
    bar_names = [
        cloud(work, row, f"Naming the bars of protein {side}").bar_names if dimension == 0 else []
        for side, row in enumerate(rows, 1)
    ]
    return matching, matching_figure(matching, [run.sequences.ids[row] for row in rows], bar_names)


def plain_wasserstein(work: Work) -> Analysis:
    return work.run.replace(distance="wasserstein", dimension=chosen_dimension(work), epsilon=None)


def matrix_name(settings: Settings) -> str:
    """For its downloads, with whatever else sets it apart from others of its distance."""
    words = ["matrix", distance_name(settings)]
    for name in "order", "norm":
        if name in settings.distance_kind.settings and getattr(settings, name) != getattr(
            Settings, name
        ):
            words.append(f"{name} {getattr(settings, name):g}")
    return "-".join(" ".join(words).split())


def matrix_of(work: Work, shown: Analysis) -> go.Figure:
    grouping = work.grouping()
    sweep = work.need(Analysis.sweep.task(shown), "Comparing every pair", note=_cost(shown))
    title = f"Distance ({distance_name(shown.settings)})"
    return matrix_figure(shown.distances, sweep.hierarchy.leaf_order, title, grouping)


def averaged_group(work: Work) -> Members:
    grouping, held = work.grouping(), work.options.diagrams.group
    groups = as_named_now([held] if held else [], grouping) or groups_of(grouping)
    if not groups:
        raise UnavailableError("There is no cluster to average. Choose a larger epsilon.")
    return max(groups, key=lambda each: len(each.ids))


def chosen_mean(work: Work) -> tuple[go.Figure, pd.DataFrame]:
    """The group's mean diagram, and its members from the farthest."""
    group, shown = grouping_of([averaged_group(work)], work.grouping()), plain_wasserstein(work)
    rows = group.members(0)
    diagrams = work.need(Analysis.diagrams.task(shown), "Making diagrams", note=_cost(shown))
    mean = work.need(work.run.task(Analysis.mean_diagram, shown, rows), "Averaging the diagrams")
    ranked = np.argsort(-mean.distances, kind="stable")
    members = {group.ids[row]: diagrams[row] for row in rows[ranked]}
    table = pd.DataFrame({"Member": list(members), "From the mean": mean.distances[ranked]})
    return mean_figure(mean.diagram, members, theme.group_colour(group.slots[0])), table


def _cost(run: Analysis) -> str:
    seconds = estimate_seconds(run.sequences, run.settings.dimension)
    return f"the diagrams take {describe_seconds(seconds)}" if run.settings.dimension else ""
