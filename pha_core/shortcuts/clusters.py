"""What the Epsilon page says about clusters, in one call each."""

from typing import TYPE_CHECKING

from pha_core.analysis import Analysis
from pha_core.errors import UnavailableError
from pha_core.figures.cluster_tables import sweep_table
from pha_core.views import clusters as chosen
from pha_core.views.work import Work
from pha_core.workspace import Workspace

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go


def _work(source: Analysis | Workspace) -> Work:
    if isinstance(source, Workspace):
        return Work(source, source.analysis())
    held = source.kept_alignment or source.sequences
    return Work(Workspace(source=held, settings=source.settings), source)


def cluster_cards(source: Analysis | Workspace) -> "pd.DataFrame":
    """A row for each cluster of two or more, largest first. A workspace adds names and labels."""
    return chosen.all_cards(_work(source)).set_index("cluster")


def label_agreement(workspace: Workspace) -> "pd.Series":
    """The adjusted Rand index of the labels and the clusters, from each epsilon up to the next."""
    work = _work(workspace)
    if (curve := chosen.label_curve(work)) is None:
        raise UnavailableError("Agreement needs labels or named groups that make two groups.")
    return sweep_table(work.sweep(), curve).set_index("epsilon")["agreement"]


def draw_network(source: Analysis | Workspace) -> "go.Figure":
    """The similarity network, with the edges that are within epsilon."""
    work = _work(source)
    return chosen.network_of(work, chosen.laying_out(work).result())


def network_graphml(source: Analysis | Workspace) -> str:
    """The similarity network as GraphML, which Cytoscape imports."""
    return chosen.graphml(_work(source))
