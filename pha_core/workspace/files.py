"""Files that a workspace holds as they came, and reads when a view needs them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class UploadedFile:
    name: str
    data: bytes


class StructureFile(UploadedFile):
    """A PDB or mmCIF file."""
