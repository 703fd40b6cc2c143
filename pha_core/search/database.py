"""A database of sequences, read a record at a time so that its size does not matter."""

import gzip
import hashlib
import re
import shutil
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from os import PathLike
from pathlib import Path
from typing import IO

from pha_core import limits
from pha_core.errors import InputError
from pha_core.formats import read_sequences
from pha_core.formats.ids import first_word, unique_ids
from pha_core.formats.nucleotides import nucleotide_rows
from pha_core.progress import report
from pha_core.types.sequences import Record, Sequences
from pha_core.wording import counted, listing, shorten

DatabaseSource = str | PathLike[str] | Sequences

_BLOCK = 2**20
_LONGEST_RECORD, _LONGEST_HEADER = 2 * _BLOCK, 10_000
_FASTA = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s|[;#][^\n]*)*+(?=>(?!P1;))")
_COMMENT = re.compile(rb"(?m)^[;#].*")
_NOT_A_RESIDUE = re.compile(rb"[^A-Z*]")


@dataclass
class Tally:
    """What was skipped or changed: for each sentence, how many records and the first names."""

    counts: dict[str, int] = field(default_factory=dict)
    names: dict[str, list[str]] = field(default_factory=dict)

    def add(self, sentence: str, name: str) -> None:
        self.counts[sentence] = self.counts.get(sentence, 0) + 1
        if self.counts[sentence] <= (20 if sentence.startswith("Skipped") else 3):
            self.names.setdefault(sentence, []).append(name)

    def notices(self) -> Iterator[str]:
        for sentence, names in self.names.items():
            count = self.counts[sentence]
            more = f" and {count - len(names):,} more" * (count > len(names))
            yield f"{sentence.format(counted(count, 'record'))}: {listing(names, 20)}{more}."


@dataclass(frozen=True)
class Database:
    """`records` reads it afresh. `content` is a hash of the records."""

    name: str
    records: Callable[[], Iterable[Record]]
    count: int
    residue_count: int
    content: str
    notices: tuple[str, ...]


@contextmanager
def open_database(source: DatabaseSource, *, protein: bool = False) -> Iterator[Database]:
    """Read it through once, to count it and to refuse it if it is past the limits.

    FASTA, gzipped or not, is streamed. Other formats go through the usual reader.
    """
    if isinstance(source, Sequences):
        yield _survey("the given sequences", lambda _: source, ())
        return
    path = Path(source).expanduser()
    name = "standard input" if source == "-" else path.name
    with tempfile.TemporaryDirectory(prefix="pha-") as folder:
        with _reading(str(source)):
            if source == "-" or not path.is_file():  # a pipe can be read only once
                copy = Path(folder, "database")
                with copy.open("wb") as file:
                    shutil.copyfileobj(sys.stdin.buffer if source == "-" else path.open("rb"), file)
                path = copy
            with _opened(path) as opened:
                is_fasta = _FASTA.match(opened.read(_BLOCK))
        if is_fasta:
            yield _survey(name, partial(_records, path, protein), ())
        else:
            sequences = read_sequences(path, protein=protein)
            yield _survey(name, lambda _: sequences, sequences.notices)


def _survey(
    name: str, read: Callable[[Tally], Iterable[Record]], notices: tuple[str, ...]
) -> Database:
    tally, content, count, residues = Tally(), hashlib.sha256(), 0, 0
    for record in read(tally):
        count, residues = count + 1, residues + len(record)
        content.update(f"{record.id} {record.header}\n{record.residues}\n".encode())
        limits.check_database(count, residues)
    notices = (*notices, *tally.notices())
    if not count:
        raise InputError(" ".join([f"There is no usable sequence in {shorten(name)}.", *notices]))
    return Database(name, lambda: read(Tally()), count, residues, content.hexdigest(), notices)


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError("The gzip file is damaged or cut short. Fetch it again.") from error
    except OSError as error:
        raise InputError(f"Cannot read {shorten(name, 200)}: {error.strerror}.") from error


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes] | gzip.GzipFile]:
    with path.open("rb") as file:
        yield gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file


def _entries(path: Path) -> Iterator[bytes]:
    """The text of each record after its `>`. An endless one is cut, and still too long."""
    with _reading(str(path)), _opened(path) as file:
        block, rest, size = file.read(_BLOCK), b"", 0
        start = _FASTA.match(block)
        block = block[start.end() + 1 if start else 0 :]
        while block:
            limits.check_database_bytes(size := size + len(block))
            *whole, rest = (rest + block.replace(b"\r", b"\n")).split(b"\n>")
            yield from whole
            if len(rest) > _LONGEST_RECORD:
                rest = rest[:_LONGEST_RECORD] + rest[-1:]
            block = file.read(_BLOCK)
        yield rest


def _records(path: Path, protein: bool, tally: Tally) -> Iterator[Record]:
    taken = Ids()
    for number, entry in enumerate(_entries(path), 1):
        if not number % 5_000:
            report("Reading the database")
            limits.check_database(number, 0)
        title, _, body = entry.partition(b"\n")
        header = title[:_LONGEST_HEADER].decode(errors="replace").strip()
        name = first_word(header) or f"seq{number}"
        if b";" in body or b"#" in body:
            body = _COMMENT.sub(b"", body)
        written = body.translate(None, b" \t\n")
        gapless = written.translate(None, b"-.")
        residues = gapless.upper().rstrip(b"*")
        if problem := _problem(residues, protein):
            tally.add(f"Skipped {{}} {problem}", name)
            continue
        own = taken.claim(name)
        changes = {
            "Removed the gaps from {}": len(gapless) < len(written),
            "Changed lower case to upper case in {}": not gapless.isupper(),
            "Dropped the final * (stop) from {}": len(residues) < len(gapless),
            f"Cut the header at {_LONGEST_HEADER:,} bytes in {{}}": len(title) > _LONGEST_HEADER,
            "Gave {} a new id, for one that is repeated, missing or reserved": own
            != first_word(header),
        }
        for sentence in filter(changes.get, changes):
            tally.add(sentence, own)
        yield Record(own, header, residues.decode())


def _problem(residues: bytes, protein: bool) -> str | None:
    if not residues:
        return "without residues"
    if len(residues) > limits.MAX_DATABASE_LENGTH:
        return f"of over {limits.MAX_DATABASE_LENGTH:,} residues"
    if not residues.isalpha() and _NOT_A_RESIDUE.search(residues):
        return "with characters that are not residues"
    if not protein and len(residues) >= 20 and nucleotide_rows([residues.decode()]):
        return "of DNA or RNA"
    return None


class Ids:
    """Gives out ids one at a time. A repeated one gets _2, _3 and so on."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._uses = dict.fromkeys(taken, 1)

    def claim(self, word: str) -> str:
        name = word = unique_ids([word])[0]
        while name in self._uses:
            self._uses[word] += 1
            name = f"{word}_{self._uses[word]}"
        self._uses[name] = 1
        return name


def in_groups(records: Iterable[Record], residues: int) -> Iterator[list[Record]]:
    """In order, each but the last with just over this many residues."""
    group, size = [], 0
    for record in records:
        group.append(record)
        if (size := size + len(record)) >= residues:
            yield group
            group, size = [], 0
    if group:
        yield group
