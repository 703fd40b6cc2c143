"""Bundled families that open with one click. README.md in this folder gives their sources."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pha_core.errors import InputError
from pha_core.formats import read_alignment, read_sequences
from pha_core.formats.labels import read_labels
from pha_core.settings import Preset, Settings
from pha_core.workspace import StructureFile, Workspace

FOLDER = Path(__file__).parent
DATABASE, DATABASE_NAME = FOLDER / "database.fa", "the example database"
DATABASE_CREDIT = "Globins among strangers, from UniProt (CC BY 4.0)."
REMOTE_RELATIVE = "LGBA_SOYBN"  # of myoglobin, which BLOSUM62 cannot tell from the strangers
_HMMER = "through the HMMER tutorial (S. R. Eddy)"
_THESEUS = "Protein Data Bank, through the THESEUS examples (D. L. Theobald)"
_ARTICLE = "From the article that introduced the method"


@dataclass(frozen=True)
class Example:
    title: str
    summary: str
    credit: str
    file: str
    preset: Preset | None = None
    aligned: bool = False
    labels: str | None = None
    structure: str | None = None


EXAMPLES = {
    "globins": Example(
        "Globins",
        "45 oxygen carriers in three subfamilies. Start here.",
        f"UniProt (CC BY 4.0), {_HMMER}",
        "globins.fa",
        labels="globins.tsv",
    ),
    "kinases": Example(
        "Protein kinases",
        "38 divergent catalytic domains.",
        f"Pfam PF00069 (CC0), {_HMMER}",
        "kinases.fa",
    ),
    "fn3": Example(
        "Fibronectin III",
        "98 short domains with few letters in common.",
        f"Pfam PF00041 (CC0), {_HMMER}",
        "fn3.fa",
    ),
    "trypsins": Example(
        "Trypsin family",
        "69 serine proteases, with a structure.",
        _THESEUS,
        "trypsins.fa",
        structure="trypsins.pdb.gz",
    ),
    "cytochromes": Example(
        "Cytochromes c",
        "10 close homologs, with a structure.",
        _THESEUS,
        "cytochromes.fa",
        structure="cytochromes.pdb.gz",
    ),
    "ras": Example(
        "Ras alignment",
        "999 aligned rows, deep enough for coevolution.",
        "Pfam PF00071 (CC0), through FreeContact (L. Kajan)",
        "ras.afa.gz",
        aligned=True,
    ),
    "fifteen": Example(
        "The article's fifteen",
        "Five small families, by the method as first published.",
        _ARTICLE,
        "fifteen.fa",
        preset="original",
    ),
    "myoglobin": Example(
        "Myoglobin",
        "One protein. Search for its family, as the tutorial does.",
        _ARTICLE,
        "myoglobin.fa",
    ),
}


@cache
def open_example(name: str) -> Workspace:
    if name not in EXAMPLES:
        raise InputError(f"There is no example {name!r}. Choose from {', '.join(EXAMPLES)}.")
    example = EXAMPLES[name]
    read = read_alignment if example.aligned else read_sequences
    settings = Settings().replace(preset=example.preset)
    workspace = Workspace.of(read(FOLDER / example.file), name, settings).replace(example=name)
    if example.labels:
        workspace = workspace.replace(
            labels=read_labels(FOLDER / example.labels, workspace.sequences)
        )
    if example.structure:
        data = (FOLDER / example.structure).read_bytes()
        workspace = workspace.replace(structure=StructureFile(example.structure, data))
    return workspace
