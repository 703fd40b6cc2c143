"""Links that carry an example and its settings. They never carry anyone's own sequences."""

from collections.abc import Callable, Mapping
from typing import Any

from pha_core.embedding.catalogue import MODELS
from pha_core.errors import SettingsError
from pha_core.examples import open_example
from pha_core.workspace import Workspace


def _listed_model(name: str) -> str:
    """Following a link must not download a stranger's model or read a folder."""
    if name not in MODELS:
        raise ValueError(name)
    return name


def _flag(value: str) -> bool:
    return bool(("false", "true").index(value.lower()))


_READERS: dict[str, Callable[[str], Any]] = {
    "model": _listed_model,
    "precision": str,
    "layer": int,
    "keep_end_tokens": _flag,
    "distance": str,
    "dimension": int,
    "order": float,
    "norm": float,
    "epsilon": float,
    "min_samples": int,
    "clusterer": str,
    "cluster_count": int,
    "hits": str,
    "cosine_threshold": float,
}
PARAMETERS = ("example", *_READERS, "colour_by")
_AUTOMATIC = "auto"  # stands for None, which only a preset can make worth writing down


def link_parameters(workspace: Workspace) -> dict[str, str]:
    """What differs from a freshly opened example, or from an empty workspace."""
    fresh = open_example(workspace.example) if workspace.example else Workspace()
    parameters = {"example": workspace.example} if workspace.example else {}
    for name in _READERS:
        value = getattr(workspace.settings, name)
        if value != getattr(fresh.settings, name) and (name != "model" or value in MODELS):
            parameters[name] = _AUTOMATIC if value is None else str(value)
    if fresh.labels and workspace.labels is fresh.labels and workspace.colour_by != "clusters":
        parameters["colour_by"] = workspace.colour_by
    return parameters


def follow_link(parameters: Mapping[str, str]) -> Workspace:
    workspace = open_example(parameters["example"]) if "example" in parameters else Workspace()
    changes: dict[str, Any] = {}
    for name in _READERS.keys() & parameters.keys():
        value = parameters[name]
        try:
            changes[name] = (
                None if (name, value) == ("layer", _AUTOMATIC) else _READERS[name](value)
            )
        except ValueError:
            raise SettingsError(f"A link cannot set {name} to {value!r}.") from None
    colour_by = parameters.get("colour_by", workspace.colour_by)
    return workspace.replace(settings=workspace.settings.replace(**changes), colour_by=colour_by)
