"""From the bytes of a project file to a workspace, with its results put back in the store."""

import hashlib
import json
import zipfile
import zlib
from dataclasses import asdict, replace
from os import PathLike
from tokenize import TokenError

from pha_core.errors import InputError
from pha_core.examples import EXAMPLES
from pha_core.formats.text import read_bytes
from pha_core.project.archive import Unpacker, is_project
from pha_core.project.checking import check_workspace
from pha_core.project.codec import UnknownFieldError, decode, decode_alignment, decode_fields
from pha_core.project.migrations import FORMAT, VERSION, Manifest, upgraded
from pha_core.project.provenance import RESTORED, Provenance, restore_provenance
from pha_core.project.results import Saved, checksum_of, read_results
from pha_core.settings import Settings
from pha_core.tasks import Store
from pha_core.types.sequences import Sequences
from pha_core.version import __version__
from pha_core.wording import shorten
from pha_core.workspace import Workspace

_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    AttributeError,
    EOFError,
    KeyError,
    MemoryError,
    OverflowError,
    RuntimeError,
    SyntaxError,
    TokenError,
    TypeError,
    ValueError,
)
_NOT_CHOICES = ("format", "version", "written_by", "sequences", "uploaded_alignment", "results")


def open_project(source: bytes | str | PathLike[str], store: Store | None = None) -> Workspace:
    """The saved workspace. `workspace.analysis(store)` then has the saved results, with no model.

    A report's zip gives the project inside it. A file that is damaged anywhere changes nothing.
    """
    data = source if isinstance(source, bytes) else read_bytes(source)
    if not is_project(data):
        raise InputError("This is not a PHA project file. Choose one that PHA saved.")
    try:
        unpacker = Unpacker(data)
        manifest = json.loads(unpacker.manifest())
        version, writer = manifest["version"], shorten(manifest["written_by"])
        if manifest["format"] != FORMAT:
            raise ValueError("its format has another name")
        if version <= VERSION:
            origin = f"{writer}, checksum {hashlib.sha256(data).hexdigest()[:16]}"
            return _restore(upgraded(manifest), unpacker, origin, store or Store())
        newer = f"format {version}"
    except UnknownFieldError as error:
        newer = f"with {shorten(str(error))}"
    except _DAMAGE as error:
        raise InputError(
            f"This project file is damaged ({_cause(error)}). Download or copy it again."
        ) from error
    raise InputError(
        f"This project was saved by a newer release ({writer}, {newer}) than PHA {__version__}: "
        "update PHA."
    )


def _cause(error: Exception) -> str:
    if isinstance(error, zipfile.BadZipFile | zlib.error | EOFError):
        return "it is cut short or altered"
    words = shorten(str(error).rstrip("."), 120)
    return f"it lacks {words}" if isinstance(error, KeyError) else words


def _restore(manifest: Manifest, unpacker: Unpacker, origin: str, store: Store) -> Workspace:
    saved_results = manifest.get("results", [])
    if saved_results:
        notices = manifest["sequences"].get("notices", [])
        manifest["sequences"]["notices"] = [*notices, f"{RESTORED} ({origin})."]
    workspace = _workspace(manifest, unpacker)
    run, found = workspace.analysis(store), []
    for saved in saved_results:
        own = run.replace(**asdict(_settings(saved["settings"], unpacker)))
        if saved["checksum"] not in (None, checksum_of(own, saved["settings"])):
            raise ValueError("its sequences or settings were edited after its results were made")
        provenance = decode(Provenance, saved["provenance"], unpacker)
        found.append((own, provenance, read_results(saved, run.sequences, unpacker)))
    # Where a pin shares a result with the current settings, the current one is put last.
    for own, provenance, values in reversed(found):
        restore_provenance(own, provenance)
        for stage, value in values.items():
            store.put(stage.task(own).key, value)
    return workspace


def _settings(saved: Saved, unpacker: Unpacker) -> Settings:
    return _for_this_machine(decode(Settings, saved, unpacker))


def _for_this_machine(settings: Settings) -> Settings:
    return settings.replace(device=Settings.device)


def _workspace(manifest: Manifest, unpacker: Unpacker) -> Workspace:
    source = sequences = decode(Sequences, manifest["sequences"], unpacker)
    if uploaded := manifest.get("uploaded_alignment"):
        source = decode_alignment(uploaded, sequences, unpacker)
    choices = {name: value for name, value in manifest.items() if name not in _NOT_CHOICES}
    saved = Workspace(source=source, **decode_fields(Workspace, choices, unpacker))
    check_workspace(saved)
    return replace(
        saved,
        example=saved.example if saved.example in EXAMPLES else None,
        settings=_for_this_machine(saved.settings),
        pinned=tuple(map(_for_this_machine, saved.pinned)),
        selected_ids=tuple(name for name in saved.selected_ids if name not in saved.excluded),
    )
