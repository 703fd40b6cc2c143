"""What the Epsilon page shows of the clusters: their cards, files, network and agreement."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from pha_core.analysis.cards import cards_of
from pha_core.clustering.agreement import agreement_curve
from pha_core.clustering.cards import Card, by_typicality
from pha_core.clustering.clusters import Clusters, members_of
from pha_core.errors import UnavailableError
from pha_core.family.similarity import SimilarityNetwork, format_graphml, similarity_network
from pha_core.figures.cards import card_table
from pha_core.figures.network import network_figure
from pha_core.figures.sweep import LabelCurve
from pha_core.formats.tables import safe_name
from pha_core.formats.writing import format_sequences
from pha_core.grouping import Grouping
from pha_core.project.archive import zip_of
from pha_core.runtime.arrays import Ints
from pha_core.tasks import Task
from pha_core.views.work import Work
from pha_core.workspace import LABEL_PREFIX, Workspace
from pha_core.workspace.labels import own_groups


def label_curve(work: Work) -> LabelCurve | None:
    """Of the labels or named groups, if they make two groups or more. Measurements make none."""
    groups = own_groups(work.workspace)
    if groups is None or groups.is_scale or len(groups.names) < 2 or not groups.shared_count:
        return None
    sweep = work.sweep()
    task = work.run.task(agreement_curve, sweep.hierarchy, sweep.epsilons, groups.labels)
    return LabelCurve(groups.title, task.result())


def label_groupings(workspace: Workspace) -> list[Grouping]:
    columns = [each for each in workspace.colourings if each.startswith(LABEL_PREFIX)]
    return [workspace.replace(colour_by=each).chosen_groups for each in columns]


def shared_labels(clusters: Clusters) -> tuple[int, ...]:
    """Of the clusters of two or more, largest first."""
    if not clusters.shared_count:
        raise UnavailableError("There is no cluster to describe. Choose a larger epsilon.")
    return tuple(clusters.ranking[: clusters.shared_count].tolist())


def chosen_label(work: Work) -> int:
    """The cluster that has most of the chosen card's members, or else the largest."""
    clusters, held, rows = work.clusters(), work.options.epsilon.card, work.workspace.rows
    found = clusters.labels[[rows[each] for each in (held.ids if held else ()) if each in rows]]
    counts = np.bincount(found + 1, minlength=clusters.count + 1)[1:]
    return max(shared_labels(clusters), key=lambda label: counts[label])


def describing(work: Work, *labels: int) -> Task[tuple[Card, ...]]:
    return work.run.task(cards_of, work.run, labels)


def all_cards(work: Work) -> pd.DataFrame:
    clusters = work.clusters()
    cards = describing(work, *shared_labels(clusters)).result()
    return card_table(cards, clusters, label_groupings(work.workspace))


def fasta_of(work: Work, rows: Ints) -> str:
    return format_sequences(work.run.sequences.select(rows.tolist()))


def representatives(work: Work) -> str:
    """One sequence of each cluster, largest first, and each that is alone, as FASTA."""
    clusters, run = work.clusters(), work.run
    if not clusters.count:
        raise UnavailableError("Every sequence is noise. Choose a larger epsilon.")
    members = members_of(clusters.labels)
    rows = [by_typicality(run.sequences, run.distances, members[k])[0] for k in clusters.ranking]
    return fasta_of(work, np.array(rows))


def cluster_files(work: Work) -> dict[str, str]:
    """FASTA by file name, without its ending: each cluster, then whatever is in none."""
    clusters = work.clusters()
    shared, members = shared_labels(clusters), members_of(clusters.labels)
    files = {
        f"{number}-{safe_name(clusters.names[label])}": fasta_of(work, members[label])
        for number, label in enumerate(shared, 1)
    }
    rest = np.flatnonzero(~np.isin(clusters.labels, shared))
    return files | ({"unclustered": fasta_of(work, rest)} if len(rest) else {})


def cluster_archive(work: Work) -> bytes:
    texts = cluster_files(work) | {"representatives": representatives(work)}
    return zip_of({f"{name}.fa": text.encode() for name, text in texts.items()})


def laying_out(work: Work) -> Task[SimilarityNetwork]:
    work.sweep()
    return work.run.task(similarity_network, work.run.distances)


def network_of(work: Work, network: SimilarityNetwork) -> go.Figure:
    selected = work.workspace.selected_ids
    return network_figure(network, work.clusters().epsilon, work.grouping(), selected)


def graphml(work: Work) -> str:
    clusters, sequences = work.clusters(), work.run.sequences
    columns: dict[str, list[str | int | float | None]] = {
        "header": [*sequences.headers],
        "length": sequences.lengths.tolist(),
        "cluster": [clusters.names[label] for label in clusters.labels.tolist()],
    }
    workspace = work.workspace
    if workspace.groups:
        group_of = {each: name for name, ids in workspace.groups.items() for each in ids}
        columns["group"] = [group_of.get(each) for each in sequences.ids]
    if labels := workspace.labels:
        for column in labels.columns:
            values = labels.join(workspace.sequences, column).values
            value_of = dict(zip(workspace.sequences.ids, values, strict=True))
            columns[f"label: {column}"] = [value_of[each] or None for each in sequences.ids]
    return format_graphml(laying_out(work).result(), work.run.distances, clusters.epsilon, columns)
