"""The project file: a zip of JSON and NumPy arrays that holds a workspace and its results."""

from pha_core.project.archive import SUFFIX, is_project
from pha_core.project.opening import open_project
from pha_core.project.saving import save_project

__all__ = ["SUFFIX", "is_project", "open_project", "save_project"]
