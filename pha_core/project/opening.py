"""From the bytes of a project file to a workspace, with its results put back in the store."""

import hashlib
import math
import zipfile
import zlib
from dataclasses import asdict
from os import PathLike
from tokenize import TokenError
from typing import Any

import numpy as np
from pydantic import ValidationError

from pha_core import limits
from pha_core.analysis import Analysis
from pha_core.analysis.stages import Stage
from pha_core.clustering.clusters import Clusters
from pha_core.clustering.outliers import Outliers
from pha_core.errors import InputError
from pha_core.examples import EXAMPLES
from pha_core.formats.ids import unique_ids
from pha_core.formats.labels import LabelTable
from pha_core.formats.text import read_bytes
from pha_core.project import schema
from pha_core.project.archive import MANIFEST, Unpacker, is_project
from pha_core.project.provenance import RESTORED, restore_provenance
from pha_core.runtime.arrays import offsets_of
from pha_core.settings import Settings
from pha_core.tasks import Store
from pha_core.types.alignment import Alignment
from pha_core.types.distance_matrix import DistanceMatrix
from pha_core.types.sequences import Sequences
from pha_core.version import __version__
from pha_core.wording import shorten
from pha_core.workspace import StructureFile, Workspace

_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    MemoryError,
    OverflowError,
    RuntimeError,
    SyntaxError,
    TokenError,
    ValueError,
)


def open_project(source: bytes | str | PathLike[str], store: Store) -> Workspace:
    """The saved workspace. `workspace.analysis(store)` then has the saved results, with no model.

    A file that is damaged anywhere changes nothing.
    """
    data = source if isinstance(source, bytes) else read_bytes(source)
    if not is_project(data):
        raise InputError("This is not a PHA project file. Choose one that PHA saved.")
    try:
        unpacker = Unpacker(data)
        manifest = unpacker.file(MANIFEST)
        stamp = schema.Stamp.model_validate_json(manifest)
        if stamp.version <= schema.VERSION:
            project = schema.SavedProject.model_validate_json(manifest)
            if project.results:
                origin = (
                    f"{shorten(stamp.written_by)}, checksum {hashlib.sha256(data).hexdigest()[:16]}"
                )
                project.sequences.notices += (f"{RESTORED} ({origin}).",)
            return _restore(project, unpacker, store)
    except _DAMAGE as error:
        raise InputError(
            f"This project file is damaged ({_cause(error)}). Download or copy it again."
        ) from error
    raise InputError(
        f"This project was saved by a newer release ({shorten(stamp.written_by)}, format "
        f"{stamp.version}). PHA {__version__} reads formats up to {schema.VERSION}: update PHA."
    )


def _cause(error: Exception) -> str:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return shorten(f"{'.'.join(map(str, first['loc'])) or MANIFEST}: {first['msg']}", 120)
    if isinstance(error, zipfile.BadZipFile | zlib.error | EOFError):
        return "it is cut short or altered"
    return shorten(str(error).rstrip("."), 120)


def _restore(project: schema.SavedProject, unpacker: Unpacker, store: Store) -> Workspace:
    workspace = _workspace(project, unpacker)
    if workspace.reference is None and workspace.reference_row:
        # In a file, no reference means the first row, even if that is a fragment.
        workspace = workspace.replace(reference=workspace.included.ids[0])
    run = workspace.analysis(store)
    runs = [run.replace(**asdict(_settings(saved.settings))) for saved in project.results]
    results = [_results(saved, run.sequences, unpacker) for saved in project.results]
    for each, saved, values in zip(runs, project.results, results, strict=True):
        restore_provenance(each, saved.provenance)
        for stage, value in values.items():
            store.put(stage.task(each).key, value)
    return workspace


def _settings(saved: schema.SavedSettings) -> Settings:
    """The device belongs to the machine, not to the project."""
    values: dict[str, Any] = saved | {"device": Settings.device}
    if values.get("norm") == "inf":
        values["norm"] = math.inf
    return Settings().replace(**values)


def _sequences(project: schema.SavedProject) -> Sequences:
    saved = project.sequences
    limits.check_rows(len(saved.ids))
    for name, residues in zip(saved.ids, saved.residues, strict=True):
        limits.check_length(shorten(name), len(residues))
    if unique_ids(saved.ids) != saved.ids or any({"\n", "\r"} & set(h) for h in saved.headers):
        raise ValueError("an id or a header is not valid")
    return Sequences(saved.ids, saved.headers, saved.residues, saved.notices)


def _workspace(project: schema.SavedProject, unpacker: Unpacker) -> Workspace:
    sequences = _sequences(project)
    lengths = dict(zip(sequences.ids, sequences.lengths.tolist(), strict=True))
    named = [*project.excluded, *project.selected_ids, *filter(None, [project.reference])]
    named += [name for members in project.groups.values() for name in members]
    if any(name not in lengths for name in named) or any(
        not 0 <= position < lengths.get(name, 0) for name, position in project.selected_residues
    ):
        raise ValueError("it refers to a sequence or a residue that it does not hold")
    labels, structure, uploaded = project.labels, project.structure, project.uploaded_alignment
    if labels and [len(row) for row in labels.rows] != [len(labels.columns)] * len(labels.ids):
        raise ValueError("the label table is ragged")
    return Workspace(
        source=_alignment(uploaded, sequences, unpacker) if uploaded else sequences,
        realign=project.realign,
        name=project.name,
        example=project.example if project.example in EXAMPLES else None,
        settings=_settings(project.settings),
        excluded=frozenset(project.excluded),
        groups=project.groups,
        labels=LabelTable(labels.ids, labels.columns, labels.rows, labels.notices)
        if labels
        else None,
        structure=StructureFile(structure.name, unpacker.file(structure.file))
        if structure
        else None,
        chain=project.chain,
        pinned=tuple(map(_settings, project.pinned)),
        selected_ids=project.selected_ids,
        column_anchors=project.selected_residues,
        reference=project.reference,
        colour_by=project.colour_by,
    )


def _alignment(saved: schema.SavedAlignment, sequences: Sequences, unpacker: Unpacker) -> Alignment:
    total, width = int(sequences.offsets[-1]), saved.width
    if width > limits.MAX_BYTES or width * len(sequences) > 10 * limits.MAX_BYTES:
        raise ValueError("the alignment is impossibly wide")
    limits.check_memory(32 * len(sequences) * width, "Opening this project")
    columns = unpacker.array(saved.columns, "i", total, span=(-1, width - 1))
    rows = np.repeat(np.arange(len(sequences)), sequences.lengths)
    placed = np.flatnonzero(columns >= 0)
    index = np.full((len(sequences), width), -1, np.int32)
    index[rows[placed], columns[placed]] = placed - sequences.offsets[rows[placed]]
    if (index >= 0).sum() != len(placed):
        raise ValueError("two residues share a cell of the alignment")
    return Alignment(
        sequences,
        index,
        unpacker.array(saved.confidence, "f", total, span=(0, 1.001)) if saved.confidence else None,
        unpacker.array(saved.guideposts, "b", width) if saved.guideposts else None,
    )


def _results(
    saved: schema.SavedResults, sequences: Sequences, unpacker: Unpacker
) -> dict[Stage[Any], Any]:
    ids, count = sequences.ids, len(sequences)
    results: dict[Stage[Any], Any] = {}
    if diagrams := saved.diagrams:
        offsets = offsets_of(unpacker.array(diagrams.sizes, "i", count, span=(0, 10**9)))
        points = unpacker.array(diagrams.points, "f", offsets[-1], 2, span=(0, math.inf))
        results[Analysis.diagrams] = tuple(np.split(points, offsets[1:-1]))
    if saved.distances:
        limits.check_all_pairs(count)
        upper = np.zeros((count, count))
        upper[~np.tri(count, dtype=bool)] = unpacker.array(
            saved.distances, "f", math.comb(count, 2)
        )
        results[Analysis.distances] = DistanceMatrix(ids, upper + upper.T)
    if clusters := saved.clusters:
        labels = unpacker.array(clusters.labels, "i", count, span=(-1, count - 1))
        found = int(labels.max()) + 1
        if len(set(labels.tolist()) - {-1}) != found:
            raise ValueError("a cluster is empty")
        silhouettes = unpacker.array(clusters.silhouettes, "f", count)
        slots = unpacker.array(clusters.colours, "i", found, span=(-1, count))
        results[Analysis.clusters] = Clusters(ids, labels, clusters.epsilon, silhouettes, slots)
        if outliers := saved.outliers:
            results[Analysis.outliers] = Outliers(
                ids,
                unpacker.array(outliers.mask, "b", count),
                unpacker.array(outliers.distances, "f", count),
                unpacker.array(outliers.centres, "i", found, span=(0, count - 1)),
            )
    if saved.alignment:
        results[Analysis.alignment] = _alignment(saved.alignment, sequences, unpacker)
    return results
