"""The sequences that a report is about."""

import pandas as pd

from pha_core.formats import format_sequences
from pha_core.report.views import Text, View
from pha_core.views.work import Work
from pha_core.workspace import Workspace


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


def views(work: Work) -> list[View]:
    workspace = work.workspace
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
