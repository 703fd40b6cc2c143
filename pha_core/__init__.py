"""Persistent Homology Alignment: cluster and align proteins by their ESM-2 embeddings."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pha_core.version import __version__

if TYPE_CHECKING:
    from pha_core.analysis import Analysis
    from pha_core.analysis.contacts import predict_contacts
    from pha_core.errors import PhaError
    from pha_core.formats import make_sequences, read_alignment, read_sequences, write_alignment
    from pha_core.settings import Settings
    from pha_core.types.alignment import Alignment
    from pha_core.types.sequences import Sequences

__all__ = [
    "Alignment",
    "Analysis",
    "PhaError",
    "Sequences",
    "Settings",
    "__version__",
    "make_sequences",
    "predict_contacts",
    "read_alignment",
    "read_sequences",
    "write_alignment",
]

# Resolved on first use, so that `import pha_core` and `pha --help` load nothing heavy.
_HOMES = {
    "Alignment": "types.alignment",
    "Analysis": "analysis",
    "PhaError": "errors",
    "Sequences": "types.sequences",
    "Settings": "settings",
    "make_sequences": "formats",
    "predict_contacts": "analysis.contacts",
    "read_alignment": "formats",
    "read_sequences": "formats",
    "write_alignment": "formats",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
