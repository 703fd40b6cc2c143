"""The numbers behind logos and projections. Columns and positions count from 1."""

import numpy as np
import pandas as pd

from pha_core.family.labels import Agreement
from pha_core.family.logo import ColumnNumbering, Logo
from pha_core.family.projection import Projection
from pha_core.family.specificity import Specificity
from pha_core.figures.logo import LogoStack
from pha_core.grouping import Grouping
from pha_core.runtime.arrays import Floats, Ints
from pha_core.types.sequences import AMINO_ACIDS


def positions_table(found: Specificity, stack: LogoStack, count: int | None = None) -> pd.DataFrame:
    """The best `count` columns, or all, with the commonest residue of each group in the stack."""
    best, logos = found.ranking[:count], stack.group_logos
    return pd.DataFrame(
        {
            "Position": [stack.numbering.names[column] for column in best],
            "Score": found.scores[best].round(4),
            "Residues": [" ".join(each.profile.consensus[k] for each in logos) for k in best],
            **{f"In {each.name}": [each.profile.commonest[k] for k in best] for each in logos},
            "Same within": found.within[best].round(4),
            "Same between": found.between[best].round(4),
            "Occupancy": found.occupancy[best].round(4),
            "Column": best + 1,
        }
    )


def pssm_table(
    logo: Logo,
    numbering: ColumnNumbering,
    values: Floats | None = None,
    columns: Ints | None = None,
) -> pd.DataFrame:
    """`values` are columns by `AMINO_ACIDS`; the default is the logo's log-odds."""
    values = logo.profile.pssm() if values is None else values
    table = pd.DataFrame(
        {
            "Position": numbering.names,
            "Column": np.arange(len(values)) + 1,
            "Consensus": list(logo.profile.consensus),
            "Occupancy": logo.profile.occupancy.round(4),
            **dict(zip(AMINO_ACIDS, values.T.round(4), strict=True)),
        }
    )
    return table if columns is None else table.iloc[columns]


def heights_table(stack: LogoStack, columns: Ints) -> pd.DataFrame:
    """The height of every letter drawn."""
    tables = [
        pssm_table(logo, stack.numbering, heights, columns).assign(Group=logo.name)
        for logo, heights in zip(stack.logos, stack.heights, strict=True)
    ]
    return pd.concat(tables).set_index("Group").reset_index()


def coordinates_table(projection: Projection, grouping: Grouping) -> pd.DataFrame:
    groups = [grouping.name_of(label) for label in grouping.labels.tolist()]
    axes = dict(zip(projection.axis_names, projection.coordinates.T, strict=True))
    return pd.DataFrame({"id": projection.ids, "group": groups, **axes})


def trust_table(projection: Projection) -> pd.DataFrame:
    measures = {"stress": projection.stress, "trustworthiness": projection.trustworthiness}
    return pd.DataFrame([{"method": projection.method, "input": projection.source, **measures}])


def loadings_table(loadings: Floats, cells: Ints, numbering: ColumnNumbering) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Position": [numbering.names[column] for column in cells[:, 0]],
            "Column": cells[:, 0] + 1,
            "Residue": [AMINO_ACIDS[code] for code in cells[:, 1]],
            **{f"PC{axis}": each.round(5) for axis, each in enumerate(loadings.T, 1)},
        }
    )


def agreement_table(found: Agreement, groups: Grouping, clusters: Grouping) -> pd.DataFrame:
    """A row for each pair of a label and a cluster that share sequences, largest first."""
    labels, places = np.nonzero(found.counts)
    table = pd.DataFrame(
        {
            "Label": np.array(groups.names)[labels],
            "Cluster": np.array([*clusters.names, clusters.rest_name])[places],
            "Sequences": found.counts[labels, places],
        }
    )
    return table.sort_values("Sequences", ascending=False, kind="stable")
