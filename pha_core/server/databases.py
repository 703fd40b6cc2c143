"""The databases that the app can search: its own, a host's, a person's and a visitor's."""

import gzip
import hashlib
import io
import os
import secrets
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from pha_core import limits
from pha_core.embedding.cache import cache_folder
from pha_core.errors import InputError, LimitError, PhaError
from pha_core.examples import DATABASE, DATABASE_NAME
from pha_core.formats.disk import write_together, writing_to
from pha_core.formats.tables import safe_name
from pha_core.search.choices import SearchOptions
from pha_core.search.database import open_database
from pha_core.search.index import is_index, open_index
from pha_core.search.uniprot import download_uniprot
from pha_core.server.access import OFFER_VARIABLE, existing_file
from pha_core.server.visit_folders import new_folder
from pha_core.settings import Settings
from pha_core.shortcuts.searches import build_index, find_homologs
from pha_core.tasks import digest
from pha_core.types.alignment import Alignment
from pha_core.types.sequences import Sequences
from pha_core.wording import describe_bytes, shorten
from pha_core.workspace.search import Search

MOST_VISITOR_RESIDUES, MOST_VISITOR_BYTES = 200_000, 2 * 10**6
_MOST_SHELVED = 20
_POINTER = ".path"


@dataclass(frozen=True)
class Entry:
    """`key` chooses it, and tells nothing of where it is. A visitor's upload lies in its `private`
    folder with its indexes, and that folder is deleted once nothing refers to it."""

    key: str
    name: str
    path: str
    stamp: str
    private: "tempfile.TemporaryDirectory[str] | None" = field(default=None, compare=False)

    @classmethod
    def of(cls, key: str, path: Path, name: str = "") -> "Entry":
        """The stamp changes with the file, so that no result outlives it."""
        stamp = ""
        with suppress(OSError):
            stamp = f"{path.stat().st_size} {path.stat().st_mtime_ns}"
        return cls(key, name or path.name, str(path), stamp)


@dataclass(frozen=True)
class Contents:
    """`model` is an index's own."""

    count: int
    residue_count: int
    model: str | None = None
    notices: tuple[str, ...] = ()


def offered() -> list[Entry]:
    """The bundled database, and those that the host named."""
    entries = {"example": Entry.of("example", DATABASE, DATABASE_NAME)}
    for path in map(Path, filter(None, os.environ.get(OFFER_VARIABLE, "").split(os.pathsep))):
        key = path.name
        while key in entries:
            key += "+"
        entries[key] = Entry.of(key, path)
    return list(entries.values())


def private_upload(data: bytes, name: str) -> Entry:
    """For a visitor to a shared server. An index is refused, since it names a model to load."""
    limit = (
        f"On this server, a database of your own can have {MOST_VISITOR_RESIDUES:,} residues and "
        f"{describe_bytes(MOST_VISITOR_BYTES)}. For more, run PHA yourself or ask the host."
    )
    with suppress(OSError, EOFError, zlib.error):  # not gzip, or the reader will say what is wrong
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MOST_VISITOR_BYTES + 1)
    if len(data) > MOST_VISITOR_BYTES:
        raise LimitError(limit)
    if data.startswith(b"\x1f\x8b"):
        raise InputError("The gzip file is damaged, or packed twice. Upload it unpacked.")
    folder = new_folder()
    path = Path(folder.name, "upload")
    entry = Entry("upload", shorten(name, 100), str(path), secrets.token_hex(8), folder)
    try:
        write_together({path: data})
        if is_index(path):
            raise InputError("On this server, upload the sequences and not their index.")
        if contents_of(entry).residue_count > MOST_VISITOR_RESIDUES:
            raise LimitError(limit)
    except PhaError:
        folder.cleanup()
        raise
    return entry


class Shelf:
    """On a person's own machine: what they have uploaded, downloaded or named before. Each has a
    folder, with the file or a pointer to it. Past twenty, the oldest gives way."""

    def __init__(self) -> None:
        self.folder = cache_folder().with_name("databases")

    def entries(self) -> list[Entry]:
        """The latest first."""
        found = []
        for path in self.folder.glob("*/*"):
            with suppress(OSError):  # another server may be removing it
                if path.name == _POINTER or not path.name.startswith("."):
                    file = Path(path.read_text("utf-8")) if path.name == _POINTER else path
                    found.append((path.parent.stat().st_mtime, Entry.of(path.parent.name, file)))
        return [entry for _, entry in sorted(found, key=lambda each: -each[0])]

    def add_upload(self, data: bytes, name: str) -> str:
        """Like the other ways to add one, this returns its key."""
        folder = self._room_for([name, hashlib.sha256(data).hexdigest()])
        write_together({folder / (safe_name(name).lstrip(".") or "upload"): data})
        return folder.name

    def add_path(self, text: str) -> str:
        path = str(existing_file(text))
        folder = self._room_for([path])
        write_together({folder / _POINTER: path})
        return folder.name

    def add_download(self, collection: str, when: float) -> str:
        """Its name has UniProt's release, so that a report states it."""
        folder = self._room_for([collection, when])
        try:
            done = download_uniprot(collection, folder / ".download.gz")
            name = safe_name("-".join(filter(None, [collection, done.release])))
            done.path.replace(folder / f"{name}.fasta.gz")
        except PhaError:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        return folder.name

    def remove(self, key: str) -> None:
        """A file that was named by its path stays where it is."""
        if key in {each.key for each in self.entries()}:
            shutil.rmtree(self.folder / key, ignore_errors=True)

    def forget(self) -> None:
        for each in self.entries():
            self.remove(each.key)

    def _room_for(self, parts: list[object]) -> Path:
        folder = self.folder / digest(parts)[:16]
        for each in self.entries()[_MOST_SHELVED:]:
            self.remove(each.key)
        with writing_to(folder):
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            folder.mkdir(0o700, exist_ok=True)
        return folder


def add_download(collection: str, when: float) -> str:
    """As a task. `when` makes each request a new one."""
    return Shelf().add_download(collection, when)


def contents_of(entry: Entry) -> Contents:
    with _by_name(entry):
        if is_index(Path(entry.path)):
            index = open_index(entry.path)
            return Contents(len(index), index.residue_count, index.model)
        with open_database(entry.path) as found:
            return Contents(found.count, found.residue_count, None, found.notices)


def goes_through_hmmer(contents: Contents, route: str) -> bool:
    large = contents.residue_count > limits.MOST_EMBEDDED_FOR_SEARCH
    return not contents.model and (route == "hmmer" or (route == "auto" and large))


def run_search(
    asked: Sequences | Alignment,
    reference: str | None,
    entry: Entry,
    options: SearchOptions,
    machine: Settings,
) -> Search:
    """With a `reference`, the queries are one profile. An index is searched with its own model."""
    path, notices = Path(entry.path), tuple[str, ...]()
    model, device, precision = machine.model, machine.device, machine.precision
    with _by_name(entry):
        if entry.private:
            notices = contents_of(entry).notices
            path = path.with_name(f"{digest(machine)}.phx")
            build_index(entry.path, path, model=model, device=device, precision=precision)
        indexed = is_index(path)
        result = find_homologs(
            asked,
            path,
            max_evalue=options.max_evalue,
            max_hits=options.max_hits,
            rounds=options.rounds,
            profile=reference is not None,
            reference=reference,
            route="auto" if indexed else options.route,
            model=None if indexed else model,
            device=device,
            precision=precision,
        )
    result = replace(result, database=entry.name, notices=(*notices, *result.notices))
    return Search.of(result, asked)


@contextmanager
def _by_name(entry: Entry) -> Iterator[None]:
    """Messages give a database's name, and not its place on the server."""
    try:
        yield
    except PhaError as error:
        words = str(error).replace(entry.path, entry.name)
        error.args = (words.replace(f"in {Path(entry.path).name}.", f"in {entry.name}."),)
        raise
