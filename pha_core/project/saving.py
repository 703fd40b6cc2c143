"""From a workspace, and the results that exist for it, to the bytes of a project file."""

import json
from dataclasses import asdict

from pha_core.project.archive import Packer
from pha_core.project.codec import encode, encode_alignment, encode_fields
from pha_core.project.migrations import FORMAT, VERSION
from pha_core.project.provenance import RESTORED
from pha_core.project.results import save_results
from pha_core.tasks import Store
from pha_core.types.alignment import Alignment
from pha_core.version import __version__
from pha_core.workspace import Workspace


def save_project(workspace: Workspace, store: Store | None = None) -> bytes:
    """The workspace with every result that `store` holds for its current and pinned settings.

    Nothing is computed.
    """
    packer, source, run = Packer(), workspace.source, workspace.analysis(store)
    sequences = encode(workspace.sequences, packer)
    sequences["notices"] = [each for each in sequences["notices"] if not each.startswith(RESTORED)]
    every = dict.fromkeys([workspace.settings, *workspace.pinned]) if store else ()
    results = (save_results(run.replace(**asdict(settings)), packer) for settings in every)
    uploaded = encode_alignment(source, packer) if isinstance(source, Alignment) else None
    manifest = {
        "format": FORMAT,
        "version": VERSION,
        "written_by": f"PHA {__version__}",
        "sequences": sequences,
        "uploaded_alignment": uploaded,
        **encode_fields(workspace, packer, "source"),
        "results": list(filter(None, results)),
    }
    return packer.finish(json.dumps(manifest, indent=1))
