"""A folder of families, aligned one after another here or side by side on a Dask cluster."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Literal

from pha_core import limits
from pha_core.batch.journal import Journal
from pha_core.errors import InputError, LimitError, OutputError, PhaError, UnavailableError
from pha_core.formats import format_alignment, parse_sequences, read_alignment
from pha_core.formats.choices import Format, Headerless, Part
from pha_core.formats.disk import writing_to
from pha_core.formats.reading import parse_to_realign
from pha_core.formats.text import read_bytes
from pha_core.formats.writing import as_written, write_formatted, writing_notices
from pha_core.progress import report
from pha_core.settings import Settings
from pha_core.types.alignment import Alignment, sequences_of
from pha_core.types.sequences import Sequences
from pha_core.wording import counted

_SEQUENCE_FILES = ".fa .fasta .faa .fas .fsa .fst .pep .pro .pir"
_ALIGNMENT_FILES = ".afa .mfa .a2m .a3m .sto .sth .stk .aln .clw .phy .phylip .msf .nex .nexus .meg"


Family = Sequences | Alignment  # an alignment only for the sake of its annotation


@dataclass(frozen=True)
class Outcome:
    """`messages` are the notices of an aligned family, or the reason for a failure."""

    path: Path
    status: Literal["aligned", "skipped", "failed"]
    messages: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Aligned:
    text: str
    width: int
    notices: tuple[str, ...]


def _plain_name(path: Path) -> Path:
    return Path(path.stem if path.suffix.lower() == ".gz" else path.name)


def _files(folder: Path) -> list[Path]:
    try:
        return sorted(p for p in folder.iterdir() if not (p.name.startswith(".") or p.is_dir()))
    except OSError as error:
        raise InputError(f"Cannot read the folder {folder}: {error.strerror}.") from error


def family_files(folder: Path) -> list[Path]:
    """The sequence files or, in a folder that has none, the alignment files."""
    files = _files(folder)
    for extensions in (_SEQUENCE_FILES, _ALIGNMENT_FILES):
        if found := [p for p in files if _plain_name(p).suffix.lower() in extensions.split()]:
            return found
    raise InputError(f"The folder {folder} has no sequence files, such as NAME.fa.")


def passed_over(folder: Path) -> list[Path]:
    """The files that are not aligned, apart from those that share a family's name."""
    names = {_plain_name(path).stem for path in family_files(folder)}
    return [path for path in _files(folder) if _plain_name(path).stem not in names]


def _is_finished(target: Path, family: Family, format: Format, journal: Journal) -> bool:
    """A result counts only if it is a whole alignment of exactly these sequences."""
    try:
        found, content = read_alignment(target, protein=True).sequences, target.read_bytes()
    except (PhaError, OSError):
        return False
    sequences, names = sequences_of(family), "headers" if format in ("afa", "a3m") else "ids"
    same_names = getattr(found, names) == getattr(sequences, names)
    same_residues = found.residues == as_written(sequences, format).residues
    return same_names and same_residues and journal.agrees_with(content, family)


def _align(family: Family, settings: Settings, format: Format) -> _Aligned | Exception:
    """A fault of this family is returned. One that every family would meet is raised."""
    from pha_core.alignment.unrelated import describe_unrelated
    from pha_core.analysis import Analysis
    from pha_core.curation.annotated import with_annotation_of

    sequences = sequences_of(family)
    try:
        limits.check_job(sequences, settings.model, "alignment")
        alignment = with_annotation_of(family, Analysis(sequences, settings).alignment)
        notices = tuple(describe_unrelated(alignment))
        return _Aligned(format_alignment(alignment, format), alignment.width, notices)
    except (InputError, LimitError, UnavailableError) as error:
        return error
    except PhaError:
        raise
    except Exception as error:  # an unattended run must outlive even an unforeseen fault
        return PhaError(f"{type(error).__name__}: {error}")


def align_folder(
    folder: str | PathLike[str],
    output: str | PathLike[str],
    settings: Settings | None = None,
    *,
    format: Format = "afa",
    scheduler: str | None = None,
    headerless: Headerless | None = None,
    protein: bool = False,
    part: Part = None,
) -> Iterator[Outcome]:
    """Align `folder/NAME.fa` to `output/NAME.afa`, yielding each outcome as it is known.

    Files are read and written here, so the workers of a cluster need no shared disk.
    """
    output, settings = Path(output), settings or Settings()
    paths = family_files(Path(folder))
    targets = {path: output / f"{_plain_name(path).stem}.{format}" for path in paths}
    claims = Counter(target.name.casefold() for target in targets.values())
    with writing_to(output):
        output.mkdir(parents=True, exist_ok=True)
    journal = Journal(output, settings)
    parse = parse_to_realign if format == "sto" else parse_sequences
    settled: list[Outcome] = []

    def unfinished() -> Iterator[tuple[Path, Family]]:
        for path, target in targets.items():
            try:
                if claims[target.name.casefold()] > 1 or target.resolve() == path.resolve():
                    raise OutputError(f"{target.name} would overwrite an input or another result.")
                family = parse(read_bytes(path), headerless=headerless, protein=protein, part=part)
            except PhaError as error:
                settled.append(Outcome(path, "failed", (str(error),)))
                continue
            if _is_finished(target, family, format, journal):
                settled.append(Outcome(path, "skipped", (f"{target.name} is finished.",)))
            else:
                yield path, family

    def save(path: Path, family: Family, result: _Aligned | Exception) -> Outcome:
        if isinstance(result, Exception):
            return Outcome(path, "failed", (str(result),))
        sequences = sequences_of(family)
        try:
            journal.record(result.text.encode(), family)
            id_map = write_formatted(result.text, sequences, targets[path], format)
        except OutputError as error:
            return Outcome(path, "failed", (str(error),))
        size = f"{counted(len(sequences), 'sequence')}, {counted(result.width, 'column')}."
        mapped = [f"{id_map.name} maps ids to headers."] if id_map else []
        changes = writing_notices(sequences, format)
        return Outcome(
            path, "aligned", (size, *sequences.notices, *result.notices, *changes, *mapped)
        )

    work = partial(_align, settings=settings, format=format)
    results: Iterable[tuple[Path, Family, _Aligned | Exception]]
    if scheduler:
        from pha_core.runtime.distributing import on_cluster

        results = on_cluster(
            work, unfinished(), scheduler, lambda: report("Aligning on the cluster")
        )
    else:
        results = ((path, family, work(family)) for path, family in unfinished())
    for result in results:
        outcome = save(*result)
        yield from settled
        settled.clear()
        yield outcome
    yield from settled
