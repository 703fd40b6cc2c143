"""The results in a project, which spare its reader the model."""

import hashlib
import json
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from pha_core import limits
from pha_core.analysis import Analysis
from pha_core.analysis.stages import Stage
from pha_core.clustering.clusters import Clusters
from pha_core.clustering.outliers import Outliers
from pha_core.project.archive import Packer, Unpacker
from pha_core.project.codec import decode_alignment, encode, encode_alignment
from pha_core.project.provenance import provenance_of
from pha_core.runtime.arrays import offsets_of
from pha_core.types.distance_matrix import DistanceMatrix
from pha_core.types.sequences import Sequences

Saved = dict[str, Any]
_WRITERS: dict[str, Callable[[Any, Packer], Any]] = {
    "diagrams": lambda diagrams, packer: {
        "points": packer.array("diagram-points", np.concatenate(diagrams)),
        "sizes": packer.array("diagram-sizes", np.array([len(each) for each in diagrams])),
    },
    "distances": lambda distances, packer: packer.array("distances", distances.condensed),
    "clusters": lambda clusters, packer: {
        "epsilon": clusters.epsilon,
        "labels": packer.array("cluster-labels", clusters.labels),
        "silhouettes": packer.array("silhouettes", clusters.silhouettes),
        "colours": packer.array("cluster-colours", clusters.slots),
    },
    "outliers": lambda outliers, packer: {
        "mask": packer.array("outliers", outliers.mask),
        "distances": packer.array("centre-distances", outliers.distances),
        "centres": packer.array("centres", outliers.centres),
    },
    "alignment": encode_alignment,
}


def checksum_of(run: Analysis, settings: Saved) -> str:
    """Ties results to the residues, any kept alignment and the saved settings that gave them."""
    hashed = hashlib.sha256(json.dumps(settings, sort_keys=True).encode())
    hashed.update("\n".join(run.sequences.residues).encode())
    if run.kept_alignment is not None:
        hashed.update(run.kept_alignment.residue_columns.astype("<i4").tobytes())
    return hashed.hexdigest()


def save_results(run: Analysis, packer: Packer) -> Saved | None:
    """Those that exist already, if there are any."""
    tasks = {name: getattr(Analysis, name).task(run) for name in _WRITERS}
    if run.kept_alignment is not None or (run.edited and not run.awaits_places):
        del tasks["alignment"]
    found = {k: _WRITERS[k](task.result(), packer) for k, task in tasks.items() if task.ready}
    if not found:
        return None
    settings = encode(run.settings, packer)
    about = {"settings": settings, "checksum": checksum_of(run, settings)}
    return (
        about | {"provenance": encode(provenance_of(run), packer)} | dict.fromkeys(_WRITERS) | found
    )


def read_results(saved: Saved, sequences: Sequences, unpacker: Unpacker) -> dict[Stage[Any], Any]:
    ids, count = sequences.ids, len(sequences)
    results: dict[Stage[Any], Any] = {}
    if diagrams := saved.get("diagrams"):
        offsets = offsets_of(unpacker.array(diagrams["sizes"], "i", count, span=(0, 10**9)))
        points = unpacker.array(diagrams["points"], "f", offsets[-1], 2, span=(0, math.inf))
        results[Analysis.diagrams] = tuple(np.split(points, offsets[1:-1]))
    if distances := saved.get("distances"):
        limits.check_all_pairs(count)
        upper = np.zeros((count, count))
        upper[~np.tri(count, dtype=bool)] = unpacker.array(distances, "f", math.comb(count, 2))
        results[Analysis.distances] = DistanceMatrix(ids, upper + upper.T)
    if saved.get("clusters"):
        clusters = results[Analysis.clusters] = _clusters(saved["clusters"], ids, unpacker)
        if outliers := saved.get("outliers"):
            results[Analysis.outliers] = Outliers(
                ids,
                unpacker.array(outliers["mask"], "b", count),
                unpacker.array(outliers["distances"], "f", count),
                unpacker.array(outliers["centres"], "i", clusters.count, span=(0, count - 1)),
            )
    if alignment := saved.get("alignment"):
        results[Analysis.alignment] = decode_alignment(alignment, sequences, unpacker)
    return results


def _clusters(saved: Saved, ids: tuple[str, ...], unpacker: Unpacker) -> Clusters:
    labels = unpacker.array(saved["labels"], "i", len(ids), span=(-1, len(ids) - 1))
    found, epsilon = int(labels.max()) + 1, float(saved["epsilon"])
    if len(set(labels.tolist()) - {-1}) != found or not 0 < epsilon < math.inf:
        raise ValueError("the clusters are not valid")
    silhouettes = unpacker.array(saved["silhouettes"], "f", len(ids))
    slots = unpacker.array(saved["colours"], "i", found, span=(-1, len(ids)))
    return Clusters(ids, labels, epsilon, silhouettes, slots)
