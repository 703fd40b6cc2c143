"""Building an index. Resuming and extending are the same thing: embed what it lacks."""

import hashlib
import os
import shutil
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock, Timeout

from pha_core import limits
from pha_core.embedding import cache
from pha_core.errors import InputError, LimitError
from pha_core.formats.disk import check_writable, write_together, writing_to
from pha_core.pairs.encoding import Encoded, Encoder
from pha_core.progress import report
from pha_core.runtime.distributing import on_cluster
from pha_core.search.database import Database, Ids, in_groups
from pha_core.search.index import Index, IndexFile, Maker, open_index
from pha_core.search.shard import Shard
from pha_core.settings import Settings
from pha_core.tasks import digest
from pha_core.types.sequences import Record
from pha_core.wording import counted, describe_bytes, describe_seconds, listing

Announce = Callable[[str], None]
SHARD_RESIDUES = 50_000  # a kill loses at most this much work


def index_database(
    database: Database,
    path: Path,
    settings: Settings,
    announce: Announce,
    *,
    scheduler: str | None = None,
    start_again: bool = False,
) -> Index:
    """Add to the index at `path` the records that it lacks. `announce` hears the cost first."""
    check_writable(path)
    maker = Maker.of(settings.model, Encoder.of(settings))
    with _alone_with(path):
        if start_again or not path.exists() or not path.stat().st_size:
            write_together({path: maker.heading(0)})
        plan = _Plan(IndexFile.read(path), maker, database)
        notices = plan.notices()
        if plan.residue_count:
            size = limits.INDEX_BYTES_PER_RESIDUE * plan.residue_count
            seconds = limits.embedding_seconds(settings.model, plan.residue_count)
            _check_room(path, size)
            announce(
                f"Indexing {counted(plan.count, 'sequence')} of {plan.residue_count:,} residues "
                f"with model {settings.model}: expect {describe_seconds(seconds)} on two cores, "
                f"and {describe_bytes(size)} on disk."
            )
        with writing_to(path), path.open("r+b") as file:
            file.truncate(plan.kept_bytes)
            file.seek(plan.kept_bytes)
            for shard in _shards(plan, settings, scheduler):
                _write(file, shard)
            finished = file.tell()
            file.seek(0)
            _write(file, plan.maker.heading(finished))
        return replace(open_index(path), notices=(*database.notices, *notices))


def cached_index(database: Database, settings: Settings, announce: Announce) -> Index:
    """The database's index in the cache, which is built or rebuilt if need be."""
    encoder = Encoder.of(settings)
    key = digest([*encoder.embedder.arithmetic, encoder.head.name, database.content])
    path = cache.cache_folder() / f"{key}.phx"
    with suppress(InputError):
        index = open_index(path)
        with suppress(OSError):
            os.utime(path)
        return index
    with writing_to(path):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        index = index_database(database, path, settings, announce)
    except InputError:
        index = index_database(database, path, settings, announce, start_again=True)
    cache.prune()
    return index


class _Plan:
    """What stays of a file, and what must be added to it."""

    def __init__(self, file: IndexFile, maker: Maker, database: Database) -> None:
        file.maker.check(maker, file.path)
        self.maker, self._database = file.maker, database
        self._held, self._ids = Counter[bytes](), list[str]()
        self._held_residues = self._resumed = self.count = self.residue_count = 0
        for shard in file.finished_shards():
            self._hold(shard)
        self._finished = len(self._ids)
        self.kept_bytes = file.finished or file.start
        wanted = Counter(map(_mark, database.records()))
        for shard, end in file.unfinished_shards():
            if not all(_mark(shard.record(row)) in wanted for row in range(len(shard))):
                break
            self._hold(shard)
            self._resumed, self.kept_bytes = self._resumed + len(shard), end
        self._others, self._renamed = (self._held - wanted).total(), list[str]()
        for record, name in self._missing():
            self.count, self.residue_count = self.count + 1, self.residue_count + len(record)
            self._renamed += [name] * (name != record.id)
        limits.check_database(len(self._ids) + self.count, self._held_residues + self.residue_count)

    def records(self) -> Iterator[Record]:
        return (replace(record, id=name) for record, name in self._missing())

    def notices(self) -> list[str]:
        sentences = {
            f"Resumed after {counted(self._resumed, 'sequence')}.": self._resumed,
            f"Added {counted(self.count + self._resumed, 'sequence')} to the "
            f"{self._finished:,} that the index had.": self._finished,
            f"It keeps {counted(self._others, 'sequence')} from other input: --replace starts "
            "again without them.": self._others,
            f"Gave {counted(len(self._renamed), 'sequence')} a new id, because the index has "
            f"another under the same one: {listing(self._renamed)}.": len(self._renamed),
        }
        return [sentence for sentence, count in sentences.items() if count]

    def _hold(self, shard: Shard) -> None:
        records = [shard.record(row) for row in range(len(shard))]
        self._held.update(map(_mark, records))
        self._ids += [record.id for record in records]
        self._held_residues += len(shard.letters)

    def _missing(self) -> Iterator[tuple[Record, str]]:
        held, ids = self._held.copy(), Ids(self._ids)
        for record in self._database.records():
            if held[mark := _mark(record)]:
                held[mark] -= 1
            else:
                yield record, ids.claim(record.id)


def _mark(record: Record) -> bytes:
    return hashlib.blake2b(f"{record.header}\n{record.residues}".encode(), digest_size=12).digest()


def _shards(plan: _Plan, settings: Settings, scheduler: str | None) -> Iterator[bytes]:
    """In the database's order, wherever they are made."""
    groups, done = in_groups(plan.records(), SHARD_RESIDUES), 0

    def advance(residues: int) -> None:
        nonlocal done
        report("Indexing residues", done := done + residues, plan.residue_count)

    if not scheduler:
        yield from (_shard(settings, plan.maker, group, advance) for group in groups)
        return
    early, turn = dict[int, bytes](), 0
    work = partial(_shard, settings, plan.maker)
    for number, group, shard in on_cluster(work, enumerate(groups), scheduler, partial(advance, 0)):
        if isinstance(shard, Exception):
            raise shard
        advance(sum(map(len, group)))
        early[number] = shard
        while turn in early:
            yield early.pop(turn)
            turn += 1


def _shard(
    settings: Settings,
    maker: Maker,
    records: list[Record],
    advance: Callable[[int], None] = lambda _: None,
) -> bytes:
    encoder, encodings = Encoder.of(settings), []
    if replace(Maker.of(settings.model, encoder), model=maker.model) != maker:
        raise InputError(f"A worker has another model {settings.model}, or another version of PHA.")
    for encoded in _encodings(encoder, [record.residues for record in records]):
        encodings.append(encoded)
        advance(len(encoded))
    return Shard.of(records, encodings).to_bytes()


def _encodings(encoder: Encoder, sequences: list[str]) -> Iterator[Encoded]:
    """A family that was embedded before has its encodings in the cache. No others are put there,
    or a database would crowd out everything else."""
    kept = encoder.cached(sequences)
    fresh = encoder.afresh([each for each in sequences if each not in kept])
    return (kept[each] if each in kept else next(fresh) for each in sequences)


def _write(file: BinaryIO, data: bytes) -> None:
    file.write(data)
    file.flush()
    os.fsync(file.fileno())


def _check_room(path: Path, size: int) -> None:
    if size > (free := shutil.disk_usage(path.resolve().parent).free):
        raise LimitError(
            f"The index needs about {describe_bytes(size)}, and its disk has "
            f"{describe_bytes(free)} free."
        )


@contextmanager
def _alone_with(path: Path) -> Iterator[None]:
    """The system frees the lock of a process that is killed."""
    lock = FileLock(path.resolve().with_name(f".{path.name}.lock"))
    with writing_to(path):
        while not lock.is_locked:
            try:
                lock.acquire(timeout=0.5)
            except Timeout:
                report("Waiting for another build of this index")
    try:
        yield
    finally:
        with suppress(OSError):
            Path(lock.lock_file).unlink()
        lock.release()
