"""The scores on offer, light enough for `pha --help`."""

from typing import Literal

Evidence = Literal["combined", "model", "profile", "potts"]
Painted = Literal["score", "conservation"]

EVIDENCE_NAMES: dict[Evidence, str] = {
    "combined": "Combined",
    "model": "Language model",
    "profile": "Family profile",
    "potts": "Potts model",
}
NOT_CLINICAL = (
    "These scores rank substitutions by how well they fit the protein's family. They are no "
    "clinical prediction, and do not tell a loss of function from a gain."
)
