"""From a workspace, and the results that exist for it, to the bytes of a project file."""

import math
from dataclasses import asdict
from typing import TypeVar

import numpy as np

from pha_core.analysis import Analysis
from pha_core.analysis.stages import Stage
from pha_core.project import schema
from pha_core.project.archive import Packer
from pha_core.project.provenance import RESTORED, provenance_of
from pha_core.settings import Settings
from pha_core.tasks import Store
from pha_core.types.alignment import Alignment
from pha_core.version import __version__
from pha_core.workspace import Workspace

Value = TypeVar("Value")


def save_project(workspace: Workspace, store: Store | None = None) -> bytes:
    """The workspace with every result that `store` holds for its current and pinned settings.

    Nothing is computed.
    """
    packer, sequences, run = Packer(), workspace.sequences, workspace.analysis(store)
    source, labels, structure = workspace.source, workspace.labels, workspace.structure
    row = workspace.reference_row
    results = [
        _results(run.replace(**asdict(settings)), packer)
        for settings in dict.fromkeys([workspace.settings, *workspace.pinned])
    ]
    project = schema.SavedProject(
        format="pha-project",
        version=schema.VERSION,
        written_by=f"PHA {__version__}",
        name=workspace.name,
        example=workspace.example,
        sequences=schema.SavedSequences(
            ids=sequences.ids,
            headers=sequences.headers,
            residues=sequences.residues,
            notices=tuple(each for each in sequences.notices if not each.startswith(RESTORED)),
        ),
        uploaded_alignment=_alignment(source, packer) if isinstance(source, Alignment) else None,
        realign=workspace.realign,
        settings=_settings(workspace.settings),
        pinned=tuple(map(_settings, workspace.pinned)),
        excluded=tuple(sorted(workspace.excluded)),
        groups=dict(workspace.groups),
        chain=workspace.chain,
        selected_ids=workspace.selected_ids,
        selected_residues=workspace.column_anchors,
        reference=workspace.reference or (run.sequences.ids[row] if row else None),
        colour_by=workspace.colour_by,
        results=tuple(filter(None, results)),
    )
    if labels:
        project.labels = schema.SavedLabels(
            ids=labels.ids, columns=labels.columns, rows=labels.rows, notices=labels.notices
        )
    if structure:
        file = packer.file("structure", "", structure.data)
        project.structure = schema.SavedStructure(name=structure.name, file=file)
    return packer.finish(project.model_dump_json(indent=1))


def _settings(settings: Settings) -> schema.SavedSettings:
    return {name: "inf" if value == math.inf else value for name, value in asdict(settings).items()}


def _alignment(alignment: Alignment, packer: Packer) -> schema.SavedAlignment:
    confidence, guideposts = alignment.confidence, alignment.guideposts
    return schema.SavedAlignment(
        width=alignment.width,
        columns=packer.array("columns", alignment.residue_columns),
        confidence=None if confidence is None else packer.array("confidence", confidence),
        guideposts=None if guideposts is None else packer.array("guideposts", guideposts),
    )


def _results(run: Analysis, packer: Packer) -> schema.SavedResults | None:
    def ready(stage: Stage[Value]) -> Value | None:
        task = stage.task(run)
        return task.result() if task.ready else None

    saved = schema.SavedResults(settings=_settings(run.settings), provenance=provenance_of(run))
    empty = saved.model_copy()
    if diagrams := ready(Analysis.diagrams):
        saved.diagrams = schema.SavedDiagrams(
            points=packer.array("diagram-points", np.concatenate(diagrams)),
            sizes=packer.array("diagram-sizes", np.array([len(each) for each in diagrams])),
        )
    if distances := ready(Analysis.distances):
        saved.distances = packer.array("distances", distances.condensed)
    if clusters := ready(Analysis.clusters):
        saved.clusters = schema.SavedClusters(
            epsilon=clusters.epsilon,
            labels=packer.array("cluster-labels", clusters.labels),
            silhouettes=packer.array("silhouettes", clusters.silhouettes),
            colours=packer.array("cluster-colours", clusters.slots),
        )
    if outliers := ready(Analysis.outliers):
        saved.outliers = schema.SavedOutliers(
            mask=packer.array("outliers", outliers.mask),
            distances=packer.array("centre-distances", outliers.distances),
            centres=packer.array("centres", outliers.centres),
        )
    if not run.kept_alignment and (alignment := ready(Analysis.alignment)):
        saved.alignment = _alignment(alignment, packer)
    return None if saved == empty else saved
