"""Editing an alignment by hand. An edit only gives residues other columns."""

from pha_core.alignment.editing.editor import MOVED_CONFIDENCE, Editor, edit
from pha_core.alignment.editing.history import Edits

__all__ = ["MOVED_CONFIDENCE", "Editor", "Edits", "edit"]
