"""Persistent Homology Alignment: cluster and align proteins by their ESM-2 embeddings.

>>> from pha_core import Analysis, make_sequences
>>> sequences = make_sequences({"a": "MKTAYIAKQRQISFVKSHFSRQ", "b": "MKTAYIAKQRQISFVKSHF"})
>>> Analysis(sequences, model="8M").alignment.rows
('MKTAYIAKQRQISFVKSHFSRQ', 'MKTAYIAKQRQISFVKSHF---')
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pha_core.version import __version__

if TYPE_CHECKING:
    from pha_core.alignment.compare import compare
    from pha_core.alignment.editing import edit
    from pha_core.alignment.trim import trim
    from pha_core.analysis import Analysis
    from pha_core.analysis.contacts import predict_contacts
    from pha_core.batch import align_folder
    from pha_core.errors import (
        CancelledError,
        FetchError,
        InputError,
        LimitError,
        ModelError,
        OutputError,
        PhaError,
        PhaNotice,
        SettingsError,
        UnavailableError,
        UnknownIdError,
    )
    from pha_core.examples import EXAMPLES, open_example
    from pha_core.formats import (
        format_alignment,
        format_sequences,
        make_sequences,
        parse_alignment,
        parse_sequences,
        read_alignment,
        read_sequences,
        write_alignment,
    )
    from pha_core.formats.hmm import format_hmm, write_hmm
    from pha_core.formats.labels import read_labels
    from pha_core.formats.newick import format_newick
    from pha_core.limits import estimate
    from pha_core.methods import methods_of
    from pha_core.progress import listening
    from pha_core.project import open_project, save_project
    from pha_core.report import write_report
    from pha_core.search.hits import SearchResult
    from pha_core.search.index import open_index
    from pha_core.search.uniprot import download_uniprot, fetch_uniprot
    from pha_core.settings import Settings
    from pha_core.shortcuts.adding import add_to_alignment
    from pha_core.shortcuts.classes import classify
    from pha_core.shortcuts.cleaning import clean_up
    from pha_core.shortcuts.clusters import (
        cluster_cards,
        draw_network,
        label_agreement,
        network_graphml,
    )
    from pha_core.shortcuts.diagrams import draw_contacts, draw_diagram
    from pha_core.shortcuts.domains import find_domains
    from pha_core.shortcuts.figure import draw_alignment
    from pha_core.shortcuts.logos import draw_logo
    from pha_core.shortcuts.projections import draw_projection, project_sequences
    from pha_core.shortcuts.searches import build_index, dot_plot, find_homologs
    from pha_core.shortcuts.tracks import add_features, add_marks, tracks_of
    from pha_core.shortcuts.trees import build_tree, draw_tree, read_tree, write_tree
    from pha_core.shortcuts.variants import compare_variants, draw_variants, predict_variants
    from pha_core.tasks import Store
    from pha_core.types.alignment import Alignment
    from pha_core.types.distance_matrix import DistanceMatrix
    from pha_core.types.sequences import Sequences
    from pha_core.types.tree import Tree
    from pha_core.workspace import Workspace

# Resolved on first use, so that `import pha_core` and `pha --help` load nothing heavy.
_HOMES = {
    "alignment.compare": ["compare"],
    "alignment.editing": ["edit"],
    "alignment.trim": ["trim"],
    "analysis": ["Analysis"],
    "analysis.contacts": ["predict_contacts"],
    "batch": ["align_folder"],
    "errors": [
        "CancelledError",
        "FetchError",
        "InputError",
        "LimitError",
        "ModelError",
        "OutputError",
        "PhaError",
        "PhaNotice",
        "SettingsError",
        "UnavailableError",
        "UnknownIdError",
    ],
    "examples": ["EXAMPLES", "open_example"],
    "formats": [
        "format_alignment",
        "format_sequences",
        "make_sequences",
        "parse_alignment",
        "parse_sequences",
        "read_alignment",
        "read_sequences",
        "write_alignment",
    ],
    "formats.hmm": ["format_hmm", "write_hmm"],
    "shortcuts.figure": ["draw_alignment"],
    "formats.labels": ["read_labels"],
    "formats.newick": ["format_newick"],
    "limits": ["estimate"],
    "methods": ["methods_of"],
    "progress": ["listening"],
    "project": ["open_project", "save_project"],
    "report": ["write_report"],
    "search.hits": ["SearchResult"],
    "search.index": ["open_index"],
    "search.uniprot": ["download_uniprot", "fetch_uniprot"],
    "settings": ["Settings"],
    "shortcuts.clusters": ["cluster_cards", "draw_network", "label_agreement", "network_graphml"],
    "shortcuts.domains": ["find_domains"],
    "shortcuts.adding": ["add_to_alignment"],
    "shortcuts.classes": ["classify"],
    "shortcuts.cleaning": ["clean_up"],
    "shortcuts.diagrams": ["draw_contacts", "draw_diagram"],
    "shortcuts.logos": ["draw_logo"],
    "shortcuts.projections": ["draw_projection", "project_sequences"],
    "shortcuts.searches": ["build_index", "dot_plot", "find_homologs"],
    "shortcuts.tracks": ["add_features", "add_marks", "tracks_of"],
    "shortcuts.trees": ["read_tree", "build_tree", "draw_tree", "write_tree"],
    "shortcuts.variants": ["compare_variants", "draw_variants", "predict_variants"],
    "tasks": ["Store"],
    "types.alignment": ["Alignment"],
    "types.distance_matrix": ["DistanceMatrix"],
    "types.sequences": ["Sequences"],
    "types.tree": ["Tree"],
    "workspace": ["Workspace"],
}
__all__ = [
    "EXAMPLES",
    "Alignment",
    "Analysis",
    "CancelledError",
    "DistanceMatrix",
    "FetchError",
    "InputError",
    "LimitError",
    "ModelError",
    "OutputError",
    "PhaError",
    "PhaNotice",
    "SearchResult",
    "Sequences",
    "Settings",
    "SettingsError",
    "Store",
    "Tree",
    "UnavailableError",
    "UnknownIdError",
    "Workspace",
    "__version__",
    "add_features",
    "add_marks",
    "add_to_alignment",
    "align_folder",
    "build_index",
    "build_tree",
    "classify",
    "clean_up",
    "cluster_cards",
    "compare",
    "compare_variants",
    "dot_plot",
    "download_uniprot",
    "draw_alignment",
    "draw_contacts",
    "draw_diagram",
    "draw_logo",
    "draw_network",
    "draw_projection",
    "draw_tree",
    "draw_variants",
    "edit",
    "estimate",
    "fetch_uniprot",
    "find_domains",
    "find_homologs",
    "format_alignment",
    "format_hmm",
    "format_newick",
    "format_sequences",
    "label_agreement",
    "listening",
    "make_sequences",
    "methods_of",
    "network_graphml",
    "open_example",
    "open_index",
    "open_project",
    "parse_alignment",
    "parse_sequences",
    "predict_contacts",
    "predict_variants",
    "project_sequences",
    "read_alignment",
    "read_labels",
    "read_sequences",
    "read_tree",
    "save_project",
    "tracks_of",
    "trim",
    "write_alignment",
    "write_hmm",
    "write_report",
    "write_tree",
]


def __dir__() -> list[str]:
    return list(__all__)


if not TYPE_CHECKING:  # or a misspelt import would pass a type check

    def __getattr__(name: str) -> Any:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{home}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
