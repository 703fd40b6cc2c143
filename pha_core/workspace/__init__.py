"""Everything one person has loaded and chosen."""

from pha_core.workspace.workspace import LABEL_PREFIX, StructureFile, Workspace

__all__ = ["LABEL_PREFIX", "StructureFile", "Workspace"]
