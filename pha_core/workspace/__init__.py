"""Everything one person has loaded and chosen."""

from pha_core.workspace.files import StructureFile, UploadedFile
from pha_core.workspace.options import Members
from pha_core.workspace.pages import OPTIONS, Options
from pha_core.workspace.workspace import LABEL_PREFIX, Workspace

__all__ = [
    "LABEL_PREFIX",
    "OPTIONS",
    "Members",
    "Options",
    "StructureFile",
    "UploadedFile",
    "Workspace",
]
