"""What `project.json` holds. It names no class or cache key, so that later releases can read it.

A field that names a member of the zip is a `Member`. A change to the meaning of anything here
needs a new `VERSION`, and a way to read the old one.
"""

from typing import Literal

from pydantic import BaseModel, Field

VERSION = 1
Member = str
# JSON has no infinity, so the maximum norm is the text "inf".
SavedSettings = dict[str, bool | int | float | str | None]


class SavedSequences(BaseModel):
    ids: tuple[str, ...]
    headers: tuple[str, ...]
    residues: tuple[str, ...]
    notices: tuple[str, ...] = ()


class SavedAlignment(BaseModel):
    """`columns` and `confidence` have a value per residue; the column of an insertion is -1."""

    width: int = Field(ge=0)
    columns: Member
    confidence: Member | None = None
    guideposts: Member | None = None


class SavedLabels(BaseModel):
    ids: tuple[str, ...]
    columns: tuple[str, ...] = Field(min_length=1)
    rows: tuple[tuple[str, ...], ...]
    notices: tuple[str, ...] = ()


class SavedStructure(BaseModel):
    name: str
    file: Member


class SavedDiagrams(BaseModel):
    """The (birth, death) rows of all sequences, and how many belong to each."""

    points: Member
    sizes: Member


class SavedClusters(BaseModel):
    epsilon: float = Field(gt=0, allow_inf_nan=False)
    labels: Member
    silhouettes: Member
    colours: Member


class SavedOutliers(BaseModel):
    mask: Member
    distances: Member
    centres: Member


class Provenance(BaseModel):
    """What computed a result. The revision is missing where no model was needed."""

    versions: dict[str, str]
    model: str
    model_revision: str | None = None


class SavedResults(BaseModel):
    """What had been computed for the included sequences under `settings`."""

    settings: SavedSettings
    provenance: Provenance
    diagrams: SavedDiagrams | None = None
    distances: Member | None = None
    clusters: SavedClusters | None = None
    outliers: SavedOutliers | None = None
    alignment: SavedAlignment | None = None


class Stamp(BaseModel):
    """The part that every version has."""

    format: Literal["pha-project"]
    version: int = Field(ge=1)
    written_by: str


class SavedProject(Stamp):
    name: str
    example: str | None = None
    sequences: SavedSequences
    uploaded_alignment: SavedAlignment | None = None
    realign: bool = False
    settings: SavedSettings
    pinned: tuple[SavedSettings, ...] = ()
    excluded: tuple[str, ...] = ()
    groups: dict[str, tuple[str, ...]] = {}
    labels: SavedLabels | None = None
    structure: SavedStructure | None = None
    chain: str | None = None
    selected_ids: tuple[str, ...] = ()
    selected_residues: tuple[tuple[str, int], ...] = ()
    reference: str | None = None
    colour_by: str = "clusters"
    results: tuple[SavedResults, ...] = ()
