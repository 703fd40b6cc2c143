"""The figures and tables of the Diagrams and Epsilon pages, for a report."""

from typing import Any

import pandas as pd

from pha_core.analysis import Analysis
from pha_core.analysis.second_opinion import distance_name, second_opinions
from pha_core.analysis.single_proteins import alone, cloud_of
from pha_core.errors import UnavailableError
from pha_core.figures import cluster_tables as tables
from pha_core.figures import theme
from pha_core.figures.diagram import barcode_figure, diagram_figure, mean_figure
from pha_core.figures.heatmap import matrix_figure, residue_map_figure
from pha_core.figures.sweep import sweep_figure
from pha_core.formats.tables import format_matrix
from pha_core.report.views import Text, View
from pha_core.topology.protein import ResidueCloud
from pha_core.workspace import Workspace


def views(workspace: Workspace, run: Analysis) -> list[View]:
    """Diagrams need the language model, so they are left out where the clusters did not use it."""
    reference = run.sequences.ids[workspace.reference_row]

    def need_model() -> None:
        if run.kept_alignment and not run.settings.distance_kind.needs_model:
            raise UnavailableError(
                f"The {run.settings.distance} distance does not use the language model."
            )

    def cloud() -> ResidueCloud:
        need_model()
        return run.task(cloud_of, alone(run, workspace.reference_row)).result()

    def diagram() -> Any:
        bars, names = {0: cloud().h0}, cloud().bar_names
        return diagram_figure(bars, names), tables.bar_table(bars, names)

    def epsilon() -> Any:
        figure = sweep_figure(run.sweep, run.clusters).update_layout(height=620)
        unclear = run.settings.epsilon is None and not run.sweep.clear
        return figure, tables.sweep_table(run.sweep), run.sweep.advice if unclear else ""

    def matrix() -> Any:
        title = f"Distance ({distance_name(run.settings)})"
        order = run.sweep.hierarchy.leaf_order
        figure = matrix_figure(run.distances, order, title, workspace.grouping(run))
        return figure, Text(".tsv", format_matrix(run.distances.ids, run.distances.values))

    def opinions() -> Any:
        need_model()
        found = run.task(second_opinions, run.replace(epsilon=None)).result()
        return tables.opinion_table(found, run.clusters)

    def mean() -> Any:
        need_model()
        if not run.clusters.count:
            raise UnavailableError("There is no cluster to average.")
        largest = run.clusters.sizes.argmax()
        rows, diagrams = (run.clusters.labels == largest).nonzero()[0], run.diagrams
        members = {run.sequences.ids[row]: diagrams[row] for row in rows}
        colour = theme.group_colour(run.clusters.slots[largest])
        return mean_figure(run.mean_diagram(rows).diagram, members, colour)

    return [
        View(
            "epsilon",
            "Choosing epsilon",
            "The H0 diagram of the distance matrix with its best gaps, the dendrogram, each "
            "sequence's silhouette, and the mean silhouette and cluster count at every epsilon.",
            epsilon,
        ),
        View(
            "cluster-summary",
            "Clusters",
            "Largest first, with the most typical members first.",
            lambda: tables.cluster_table(run.clusters, run.outliers),
        ),
        View(
            "cluster-members",
            "Members and outliers",
            "How well each sequence fits its cluster. Noise is cluster -1.",
            lambda: tables.member_table(run.clusters, run.outliers),
        ),
        View(
            "clusters",
            "Cluster of each sequence",
            "Clusters count from 0 in order of first appearance, and -1 is noise.",
            lambda: pd.DataFrame({"id": run.clusters.ids, "cluster": run.clusters.labels}),
        ),
        View("matrix", "Distances", "Every pair, drawn in dendrogram order.", matrix),
        View(
            "second-opinion",
            "Second opinion",
            "Each distance's suggested clusters, their adjusted Rand index against the chosen "
            "ones, and the distance's rank correlation with the difference in length.",
            opinions,
        ),
        View("diagram", "Persistence diagram", f"H0 of {reference}'s residue cloud.", diagram),
        View(
            "barcode",
            "Barcode",
            f"The H0 bars of {reference}.",
            lambda: barcode_figure({0: cloud().h0}, cloud().bar_names),
        ),
        View(
            "residue-distances",
            "Distances between residues",
            f"Between the embeddings of {reference}'s residues.",
            lambda: residue_map_figure(cloud()),
        ),
        View("mean-diagram", "Mean diagram", "The Fréchet mean of the largest cluster.", mean),
    ]
