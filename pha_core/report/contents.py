"""The sections of a report. Each area of the app lists its own views."""

from collections.abc import Callable
from functools import partial

import pandas as pd

from pha_core.alignment.alignment import Alignment
from pha_core.analysis import Analysis
from pha_core.figures import alignment_report, clustering_report, contacts_report, family_report
from pha_core.figures.views import Text, View
from pha_core.formats import format_alignment, format_sequences
from pha_core.formats.choices import FORMAT_NAMES
from pha_core.formats.tables import format_matrix
from pha_core.workspace import Workspace

Lister = Callable[[Workspace, Analysis], list[View]]


def _sequence_table(workspace: Workspace) -> pd.DataFrame:
    sequences = workspace.sequences
    table = pd.DataFrame(
        {"id": sequences.ids, "length": sequences.lengths, "header": sequences.headers}
    )
    if workspace.excluded:
        table["included"] = ["no" if name in workspace.excluded else "yes" for name in table["id"]]
    if workspace.groups:
        owners = {name: group for group, ids in workspace.groups.items() for name in ids}
        table["group"] = [owners.get(name) for name in sequences.ids]
    if labels := workspace.labels:
        for column in labels.columns:
            table[f"label: {column}"] = labels.join(sequences, column).values
    return table


def _input(workspace: Workspace, run: Analysis) -> list[View]:
    return [
        View(
            "sequences",
            "Sequences",
            "Each id that the tables and figures use, with the full header that it stands for.",
            lambda: (
                _sequence_table(workspace),
                Text(".fa", format_sequences(workspace.sequences)),
            ),
        )
    ]


def _clusters(workspace: Workspace, run: Analysis) -> list[View]:
    return [
        View(
            "clusters",
            "Cluster of each sequence",
            "Clusters count from 0 in order of first appearance, and -1 is noise.",
            lambda: pd.DataFrame({"id": run.clusters.ids, "cluster": run.clusters.labels}),
        ),
        View(
            "matrix",
            "Distance matrix",
            f"The {run.settings.distance} distance between every pair of sequences.",
            lambda: Text(".tsv", format_matrix(run.distances.ids, run.distances.values)),
        ),
    ]


def _alignment_files(run: Analysis) -> tuple[Alignment | Text, ...]:
    files = (Text(f".{each}", format_alignment(run.alignment, each)) for each in FORMAT_NAMES)
    return run.alignment, *files


def _alignment(workspace: Workspace, run: Analysis) -> list[View]:
    caption = f"In input order. The files are {', '.join(FORMAT_NAMES.values())}."
    return [View("alignment", "The alignment", caption, partial(_alignment_files, run))]


SECTIONS: dict[str, tuple[Lister, ...]] = {
    "Input": (_input,),
    "Clusters": (clustering_report.views, _clusters),
    "Alignment": (_alignment, alignment_report.views),
    "Family": (family_report.views,),
    "Contacts": (contacts_report.views,),
}
