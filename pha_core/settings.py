"""Every setting with its default, choices and help text, defined once for all fronts."""

import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from numbers import Integral, Real
from os import PathLike
from typing import Any, Literal, TypedDict, TypeVar, Unpack, get_args, get_origin

from pha_core.distances.registry import KINDS, Distance, DistanceKind
from pha_core.errors import SettingsError

Precision = Literal["auto", "float32", "bfloat16", "int8"]
Dimension = Literal[0, 1, 2]
Clusterer = Literal["dbscan", "kmeans", "agglomerative"]
HitKind = Literal["posterior", "cosine"]
Preset = Literal["original"]


Function = TypeVar("Function", bound=Callable[..., Any])


class SettingChanges(TypedDict, total=False):
    """The fields of `Settings` as keywords, for editors and type checkers."""

    model: str | PathLike[str]
    device: str
    precision: Precision
    layer: int | None
    keep_end_tokens: bool
    distance: Distance
    dimension: Dimension
    order: float
    norm: float
    epsilon: float | None
    min_samples: int
    clusterer: Clusterer
    cluster_count: int | None
    hits: HitKind
    cosine_threshold: float
    one_family: bool


class _Unchanged:
    def __repr__(self) -> str:
        return "..."


def takes_settings(function: Function) -> Function:
    """List the settings in place of `**changes`, for `help` and a notebook's completion."""
    signature = inspect.signature(function)
    *own, _ = signature.parameters.values()
    keywords = [
        inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=_Unchanged(), annotation=kind
        )
        for name, kind in SettingChanges.__annotations__.items()
    ]
    vars(function)["__signature__"] = signature.replace(parameters=[*own, *keywords])
    return function


def _setting(default: Any, text: str) -> Any:
    return field(default=default, metadata={"help": text})


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Validated when built. `HELP` explains each field.

    >>> Settings(model="150M").replace(epsilon=0.4).epsilon
    0.4
    >>> Settings(min_samples=0)
    Traceback (most recent call last):
    pha_core.errors.SettingsError: min_samples must be a whole number of at least 1, not 0.
    """

    model: str = _setting(
        "35M", "ESM-2 size (8M, 35M, 150M or 650M), another ESM-2 hub name, or a local folder."
    )
    device: str = _setting("auto", "Where the model runs: auto, cpu, cuda, cuda:N or mps.")
    precision: Precision = _setting(
        "auto", "Number format of the model. auto is the fastest that the hardware has."
    )
    layer: int | None = _setting(
        None, "Hidden state that diagrams are drawn from. The default is the last but one."
    )
    keep_end_tokens: bool = _setting(
        False, "Count the model's start and end tokens as points of each diagram."
    )
    distance: Distance = _setting(
        "labelled",
        "How proteins are compared. "
        + "; ".join(f"{name} {kind.hint}" for name, kind in KINDS.items())
        + ".",
    )
    dimension: Dimension = _setting(
        0, "Features to compare: 0 components, 1 loops, 2 voids. 1 and 2 imply wasserstein."
    )
    order: float = _setting(1.0, "Wasserstein order. Higher values stress the largest mismatch.")
    norm: float = _setting(math.inf, "Norm that measures the distance between diagram points.")
    epsilon: float | None = _setting(
        None, "Sequences this close or closer are neighbours. The default is the suggested gap."
    )
    min_samples: int = _setting(
        1, "Neighbours, itself included, that a sequence needs to be the core of a cluster."
    )
    clusterer: Clusterer = _setting(
        "dbscan", "Clustering method. kmeans and agglomerative are there for comparison."
    )
    cluster_count: int | None = _setting(
        None, "Clusters for kmeans and agglomerative. The default is as many as DBSCAN finds."
    )
    hits: HitKind = _setting(
        "posterior",
        "How residues are paired. posterior respects chain order; cosine takes raw best hits "
        "and is there for comparison.",
    )
    cosine_threshold: float = _setting(0.4, "Lowest cosine similarity that counts as a raw hit.")
    one_family: bool = _setting(
        False,
        "Overlay all sequences. Otherwise, groups that match no better than chance get columns "
        "of their own.",
    )

    def __post_init__(self) -> None:
        object.__setattr__(self, "model", str(self.model))
        for name, choices in CHOICES.items():
            if getattr(self, name) not in choices:
                self._refuse(name, "one of " + ", ".join(map(str, choices)))
        self._check_number("layer", Integral, 0)
        self._check_number("min_samples", Integral, 1)
        self._check_number("cluster_count", Integral, 1)
        self._check_number("order", Real, 1, 20)
        self._check_number("norm", Real, 1)
        self._check_number("cosine_threshold", Real, -1, 1)
        self._check_number("epsilon", Real, 0)
        if self.epsilon in (0, math.inf):
            self._refuse("epsilon", "a finite number above 0")
        if self.dimension > 0 and self.distance == "labelled":
            object.__setattr__(self, "distance", "wasserstein")
        if self.dimension > 0 and self.distance != "wasserstein":
            self._refuse("dimension", f"0 with the {self.distance} distance, which has no diagrams")

    @takes_settings
    def replace(
        self, *, preset: Preset | None = None, **changes: Unpack[SettingChanges]
    ) -> "Settings":
        """A copy with the preset applied first, then the changes."""
        if preset is not None and preset not in PRESETS:
            raise SettingsError(f"preset must be one of {', '.join(PRESETS)}, not {preset!r}.")
        if unknown := sorted(changes.keys() - HELP.keys()):
            raise SettingsError(f"{unknown[0]!r} is not a setting. Choose from {', '.join(HELP)}.")
        return replace(self, **(PRESETS[preset] if preset else {}) | dict[str, Any](changes))

    @property
    def changed(self) -> dict[str, Any]:
        """The fields that are not at their defaults."""
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        return {name: value for name, value in values.items() if value != getattr(Settings, name)}

    @property
    def sets_clusters(self) -> bool:
        """Whether any choice about the clusters is not the default."""
        return any(name in self.changed for name in CLUSTERING)

    @property
    def distance_kind(self) -> DistanceKind:
        return KINDS[self.distance]

    @property
    def encoding(self) -> "Settings":
        """Only what local matches depend on, so that other changes do not redo them."""
        return Settings(model=self.model, device=self.device, precision=self.precision)

    def measures_like(self, other: "Settings") -> bool:
        """Whether both give the same distances, so that an epsilon carries over."""
        kind = self.distance_kind
        cloud = ("model", "layer", "keep_end_tokens") if kind.needs_model else ()
        names = ("distance", *cloud, *kind.settings)
        return all(getattr(self, name) == getattr(other, name) for name in names)

    def _check_number(self, name: str, kind: type, low: float, high: float = math.inf) -> None:
        value: Any = getattr(self, name)
        if value is None and getattr(Settings, name) is None:
            return
        if not (isinstance(value, kind) and low <= getattr(self, name) <= high):
            noun = "a whole number" if kind is Integral else "a number"
            span = f"of at least {low}" if high == math.inf else f"from {low} to {high}"
            self._refuse(name, f"{noun} {span}")
        # One spelling per value, so that 1, 1.0 and a NumPy scalar share cached results.
        object.__setattr__(self, name, int(value) if kind is Integral else float(value))

    def _refuse(self, name: str, wanted: str) -> None:
        raise SettingsError(f"{name} must be {wanted}, not {getattr(self, name)!r}.")


HELP: dict[str, str] = {each.name: each.metadata["help"] for each in fields(Settings)}
# The settings that decide a sequence's embedding.
EMBEDDING = ("model", "device", "precision", "layer", "keep_end_tokens")
ALIGNING = ("hits", "cosine_threshold", "one_family")
CLUSTERING = tuple(name for name in HELP if name not in EMBEDDING + ALIGNING)
CHOICES: dict[str, tuple[Any, ...]] = {
    each.name: get_args(each.type) for each in fields(Settings) if get_origin(each.type) is Literal
}
PRESETS: dict[str, dict[str, Any]] = {
    "original": {
        "model": "8M",
        "precision": "float32",
        "layer": 5,
        "keep_end_tokens": True,
        "distance": "wasserstein",
        "dimension": 0,
        "order": 1.0,
        "norm": math.inf,
        "min_samples": 1,
        "clusterer": "dbscan",
        "cluster_count": None,
    }
}
