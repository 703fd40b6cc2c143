"""The tables of the Epsilon and Diagrams pages."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from pha_core.analysis.second_opinion import Opinion
from pha_core.clustering.agreement import adjusted_rand
from pha_core.clustering.clusters import Clusters, members_of
from pha_core.clustering.hierarchy import NOISE
from pha_core.clustering.outliers import Outliers
from pha_core.clustering.sweep import Sweep
from pha_core.figures.sweep import LabelCurve
from pha_core.runtime.arrays import Floats, Ints
from pha_core.types.distance_matrix import DistanceMatrix

LABEL = "In clusters.tsv"


def cluster_table(clusters: Clusters, outliers: Outliers) -> pd.DataFrame:
    """One row per cluster, largest first, with its most typical members first.

    Those that are alone follow one by one. `LABEL` relates the names to `clusters.tsv`.
    """

    def names(rows: Ints) -> str:
        return ", ".join(clusters.ids[row] for row in rows.tolist())

    members = members_of(clusters.labels)
    kept = clusters.labels != NOISE
    totals = np.bincount(clusters.labels[kept], clusters.silhouettes[kept])
    table = pd.DataFrame(
        {
            "Cluster": clusters.names[:-1],
            "Size": clusters.sizes,
            "Silhouette": totals / clusters.sizes,
            "Members": [names(rows[outliers.distances[rows].argsort()]) for rows in members],
            "Outliers": [names(rows[outliers.mask[rows]]) for rows in members],
            LABEL: np.arange(clusters.count),
        }
    )
    return table.iloc[clusters.ranking]


def member_table(clusters: Clusters, outliers: Outliers) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "id": clusters.ids,
            "shown as": np.array(clusters.names)[clusters.labels],
            "cluster": clusters.labels,
            "silhouette": clusters.silhouettes,
            "distance from centre": outliers.distances,
            "outlier": outliers.mask,
            "most typical": np.isin(np.arange(len(clusters.ids)), outliers.centres),
        }
    )


def sweep_table(sweep: Sweep, labels: LabelCurve | None = None) -> pd.DataFrame:
    """Each row holds from its epsilon up to the next row's."""
    table = sweep.to_frame().reset_index().rename(columns={"gap_rank": "gap rank"})
    level_of = {gap.low: gap.name for gap in sweep.levels}
    if labels:
        table["agreement"] = labels.values
    return table.assign(
        **{"of two or more": sweep.shared_counts, "alone": sweep.alone_counts},
        level=[level_of.get(low) for low in sweep.epsilons.tolist()],
    )


def opinion_table(opinions: Sequence[Opinion], clusters: Clusters) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Distance": [each.distance for each in opinions],
            "Clusters": [(each.sizes > 1).sum() for each in opinions],
            "Alone": [(each.sizes == 1).sum() for each in opinions],
            "Agreement": [adjusted_rand(each.labels, clusters.labels) for each in opinions],
            "Follows length": np.array([each.length_correlation for each in opinions], float),
        }
    ).map(lambda value: round(value, 2) + 0.0 if isinstance(value, float) else value)


def bar_table(diagrams: Mapping[int, Floats], bar_names: Sequence[str]) -> pd.DataFrame:
    parts = [
        pd.DataFrame(
            {
                "dimension": dimension,
                "birth": bars[:, 0],
                "death": bars[:, 1],
                "residues": bar_names if dimension == 0 else "",
            }
        )
        for dimension, bars in diagrams.items()
    ]
    return pd.concat(parts, ignore_index=True)


def matrix_table(distances: DistanceMatrix) -> pd.DataFrame:
    table = pd.DataFrame(distances.values, columns=distances.ids)
    table.insert(0, "id", distances.ids, allow_duplicates=True)
    return table
