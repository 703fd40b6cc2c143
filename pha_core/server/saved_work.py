"""Work kept on a person's own disk, so that it outlives a stopped or killed server."""

import atexit
import json
import logging
import os
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_state_path

from pha_core.errors import PhaError
from pha_core.examples import open_example
from pha_core.formats.disk import write_together
from pha_core.project import SUFFIX, open_project, save_project
from pha_core.project.provenance import RESTORED
from pha_core.tasks import Store, digest
from pha_core.workspace import Workspace

FOLDER_VARIABLE = "PHA_STATE_DIR"
MOST_BYTES = 500 * 10**6
MOST_PIECES = 30
_PAUSE_SECONDS = 0.25  # lets the page answer first, and gathers quick changes into one writing
_IDLE_SHARE = 5  # a large project is written less often, so that writing takes a sixth of the time


@dataclass(frozen=True)
class SavedPiece:
    """`place` names the tab that last had it open, if one still did. `own` is no example."""

    key: str
    name: str
    count: int
    own: bool
    place: str
    saved_at: float


def is_worth_keeping(workspace: Workspace) -> bool:
    """An example that nobody has changed is one click away."""
    if workspace.example is None:
        return workspace.source is not None
    return digest(workspace) != digest(open_example(workspace.example))


class SavedWork:
    """A project file for each piece of work, written behind the page. Examples give way first,
    then the oldest."""

    def __init__(self, store: Store, folder: Path | None = None) -> None:
        self.folder = (
            folder or Path(os.environ.get(FOLDER_VARIABLE) or user_state_path("pha"))
        ) / "work"
        self.failure = ""  # why the latest change could not be written
        self._store = store
        self._waiting: dict[str, tuple[Workspace, str]] = {}
        self._writing, self._wanted = threading.Lock(), threading.Event()
        threading.Thread(target=self._write_behind, daemon=True).start()
        atexit.register(self.flush)

    def keep(self, key: str, workspace: Workspace, place: str = "") -> None:
        """Returns at once."""
        self._waiting[key] = workspace, place
        self._wanted.set()

    def leave(self, key: str) -> None:
        """Its tab has moved on to other work, so a reload there must not bring this back."""
        with self._writing, suppress(OSError, ValueError):
            if key in self._waiting:
                self._waiting[key] = self._waiting[key][0], ""
            about = self.folder / f"{key}.json"
            about.write_text(json.dumps(json.loads(about.read_bytes()) | {"place": ""}))

    def flush(self) -> None:
        with self._writing:
            while self._waiting:
                key, (workspace, place) = self._waiting.popitem()
                try:
                    self._write(key, workspace, place)
                    self.failure = ""
                except (OSError, PhaError) as error:
                    self.failure = str(error)
                    logging.getLogger(__name__).warning("Work was not saved: %s", error)

    def pieces(self) -> list[SavedPiece]:
        """The latest first."""
        found = []
        for path in self.folder.glob("*.json"):
            with suppress(OSError, ValueError, TypeError):  # another server may be removing it
                found.append(SavedPiece(path.stem, **json.loads(path.read_bytes())))
        return sorted(found, key=lambda each: -each.saved_at)

    def open(self, key: str) -> Workspace:
        return open_project(self.folder / f"{key}{SUFFIX}", self._store)

    def forget(self) -> None:
        with self._writing:
            self._waiting.clear()
            for key in {path.stem for path in self.folder.glob(f"*{SUFFIX}")}:
                self._remove(key)

    def _write_behind(self) -> None:
        while self._wanted.wait():
            time.sleep(_PAUSE_SECONDS)
            self._wanted.clear()
            started = time.monotonic()
            self.flush()
            time.sleep(_IDLE_SHARE * (time.monotonic() - started))

    def _write(self, key: str, workspace: Workspace, place: str) -> None:
        if not is_worth_keeping(workspace):
            self._remove(key)
            return
        # Results can be computed again, unless they came in a project from elsewhere.
        restored = any(each.startswith(RESTORED) for each in workspace.sequences.notices)
        data = save_project(workspace, self._store if restored else None)
        about = {"name": workspace.name, "count": len(workspace.included), "place": place}
        about["own"] = workspace.holds_own_input
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        self.folder.chmod(0o700)
        files: dict[Path, str | bytes] = {
            self.folder / f"{key}{SUFFIX}": data,
            self.folder / f"{key}.json": json.dumps(about | {"saved_at": time.time()}),
        }
        write_together(files)
        for path in files:
            path.chmod(0o600)
        self._drop_oldest()

    def _drop_oldest(self) -> None:
        total = 0
        for number, piece in enumerate(sorted(self.pieces(), key=lambda each: not each.own)):
            with suppress(FileNotFoundError):
                total += (self.folder / f"{piece.key}{SUFFIX}").stat().st_size
            if number >= MOST_PIECES or total > MOST_BYTES:
                self._remove(piece.key)

    def _remove(self, key: str) -> None:
        for suffix in ".json", SUFFIX:
            (self.folder / f"{key}{suffix}").unlink(missing_ok=True)
