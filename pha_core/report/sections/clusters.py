"""The figures and tables of the Diagrams and Epsilon pages, for a report."""

from typing import Any

import pandas as pd

from pha_core.analysis import Analysis
from pha_core.analysis.second_opinion import second_opinions
from pha_core.clustering.sweep import describe_levels
from pha_core.errors import UnavailableError
from pha_core.figures import cluster_tables as tables
from pha_core.figures.diagram import barcode_figure, diagram_figure
from pha_core.figures.heatmap import residue_map_figure
from pha_core.figures.sweep import sweep_figure
from pha_core.formats.tables import format_matrix
from pha_core.report.views import Text, View
from pha_core.runtime.arrays import Floats
from pha_core.topology.protein import ResidueCloud
from pha_core.views import clusters as described
from pha_core.views import diagrams as chosen
from pha_core.views.work import Work
from pha_core.workspace.pages.diagrams import DiagramOptions


def views(work: Work) -> list[View]:
    """Diagrams need the language model, so they are left out where the clusters did not use it."""
    run, options, (row, other) = work.run, work.options.diagrams, chosen.chosen_rows(work)
    protein = run.sequences.ids[row]

    def need_model() -> None:
        asked = options != DiagramOptions(tab=options.tab)
        if run.kept_alignment and not run.settings.distance_kind.needs_model and not asked:
            raise UnavailableError(
                f"The {run.settings.distance} distance does not use the language model."
            )

    def cloud() -> ResidueCloud:
        need_model()
        return chosen.cloud(work, row)

    def bars() -> tuple[dict[int, Floats], list[str]]:
        names = cloud().bar_names
        return chosen.protein_diagrams(work), names

    def epsilon() -> Any:
        labels = described.label_curve(work)
        figure = sweep_figure(run.sweep, work.clusters(), labels).update_layout(height=620)
        unclear = run.settings.epsilon is None and not run.sweep.clear
        return (
            figure,
            tables.sweep_table(run.sweep, labels),
            run.sweep.advice * unclear,
            describe_levels(run.sweep),
        )

    def files() -> Any:
        texts = described.cluster_files(work) | {"representatives": described.representatives(work)}
        return {name: Text(".fa", text) for name, text in texts.items()}

    def network() -> Any:
        laid_out = described.laying_out(work).result()
        figure = described.network_of(work, laid_out).update_layout(height=560, dragmode="zoom")
        x, y = laid_out.points[laid_out.nodes].T
        places = pd.DataFrame({"id": laid_out.ids, "node": laid_out.nodes + 1, "x": x, "y": y})
        return figure, places, Text(".graphml", described.graphml(work))

    def matrix_of(shown: Analysis) -> Any:
        figure = chosen.matrix_of(work, shown)
        return figure, Text(".tsv", format_matrix(shown.distances.ids, shown.distances.values))

    def matrix() -> Any:
        if options.matrix == "clustered":
            return matrix_of(run)
        return *matrix_of(run), {"wasserstein": matrix_of(chosen.plain_wasserstein(work))}

    def opinions() -> Any:
        need_model()
        found = run.task(second_opinions, run.replace(epsilon=None)).result()
        return tables.opinion_table(found, run.clusters)

    def matching() -> Any:
        need_model()
        found, figure = chosen.chosen_matching(work)
        return figure, f"The Wasserstein distance is {found.distance:.4g}."

    def mean() -> Any:
        need_model()
        figure, members = chosen.chosen_mean(work)
        return f"The group is {chosen.averaged_group(work).name}.", figure, {"members": members}

    return [
        View(
            "epsilon",
            "Choosing epsilon",
            "The H0 diagram of the distance matrix with its best gaps, the dendrogram, each "
            "sequence's silhouette, and the mean silhouette and cluster count at every epsilon. "
            "Grey marks distances no better than chance. Agreement with any labels is the "
            "adjusted Rand index.",
            epsilon,
        ),
        View(
            "cluster-summary",
            "Clusters",
            "Numbered from the largest, with the most typical members first.",
            lambda: tables.cluster_table(work.clusters(), run.outliers),
        ),
        View(
            "cluster-cards",
            "Cluster cards",
            "What each cluster is, the range of epsilon over which it lives, the share of "
            "resamples in which it returns, and its shortest link to another.",
            lambda: (described.all_cards(work), files()),
        ),
        View(
            "similarity-network",
            "Similarity network",
            "Lines join sequences within epsilon. Cytoscape imports the GraphML file.",
            network,
        ),
        View(
            "cluster-members",
            "Members and outliers",
            "How well each sequence fits its cluster. The column cluster is as in clusters.tsv.",
            lambda: tables.member_table(work.clusters(), run.outliers),
        ),
        View(
            "clusters",
            "Cluster of each sequence",
            "For programs: labels count from 0 in order of first appearance, a sequence that is "
            "alone has its own, and -1 is noise. The table of clusters gives each one's name.",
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
        View(
            "diagram",
            "Persistence diagram",
            f"Of {protein}'s residue cloud.",
            lambda: (diagram_figure(*bars()), tables.bar_table(*bars())),
        ),
        View("barcode", "Barcode", f"The bars of {protein}.", lambda: barcode_figure(*bars())),
        View(
            "residue-distances",
            "Distances between residues",
            f"Between the embeddings of {protein}'s residues.",
            lambda: residue_map_figure(cloud()),
        ),
        View(
            "matching",
            "Matching two diagrams",
            f"The cheapest matching of {protein}'s bars with those of {run.sequences.ids[other]}.",
            matching,
        ),
        View("mean-diagram", "Mean diagram", "The Fréchet mean of one group's diagrams.", mean),
    ]
