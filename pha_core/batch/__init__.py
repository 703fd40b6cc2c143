"""Aligning a folder of families, in this process or on a Dask cluster."""

from pha_core.batch.folder import Outcome, align_folder, passed_over

__all__ = ["Outcome", "align_folder", "passed_over"]
