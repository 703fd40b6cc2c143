"""The choices that reading and writing offer, and the errors that ask for one."""

from collections.abc import Mapping
from pathlib import PurePath
from typing import Literal, TypedDict

from pha_core.errors import InputError, SettingsError
from pha_core.wording import listing, shorten

Headerless = Literal["lines", "wrapped"]
Part = str | int | None
ALL = "all"
Format = Literal["afa", "a3m", "sto", "aln", "phy"]

FORMAT_NAMES: dict[Format, str] = {
    "afa": "Aligned FASTA",
    "a3m": "A3M",
    "sto": "Stockholm",
    "aln": "Clustal",
    "phy": "PHYLIP",
}
_EXTENSIONS: dict[Format, tuple[str, ...]] = {
    "afa": (".afa", ".fa", ".fasta", ".faa", ".fas", ".mfa"),
    "a3m": (".a3m",),
    "sto": (".sto", ".sth", ".stk", ".stockholm"),
    "aln": (".aln", ".clw", ".clustal"),
    "phy": (".phy", ".phylip"),
}


class Reading(TypedDict, total=False):
    """The answers that a reader may ask for."""

    headerless: Headerless | None
    protein: bool
    part: Part


class HeaderlessError(InputError):
    """Bare lines that can be read in two ways. Read again with `headerless` set."""

    def __init__(self, line_count: int, wrapped_count: int) -> None:
        super().__init__(line_count, wrapped_count)
        self.line_count, self.wrapped_count = line_count, wrapped_count

    def __str__(self) -> str:
        wrapped = "one sequence" if self.wrapped_count == 1 else f"{self.wrapped_count} sequences"
        return (
            f"The text has no headers, and could be {self.line_count:,} sequences, one on each "
            f"line, or {wrapped} wrapped over several lines. Say which, or add a header such as "
            ">name above each sequence."
        )


class NucleotideError(InputError):
    """DNA or RNA that codes for no protein. If it is a protein, read again with `protein` set."""

    def __init__(self, problem: str) -> None:
        super().__init__(problem)
        self.problem = problem

    def __str__(self) -> str:
        return f"{self.problem} Give its coding region alone or, for a protein, set protein=True."


class PartError(InputError):
    """The file has several parts. Read again with `part` set to one of the keys of `parts`."""

    def __init__(self, problem: str, parts: Mapping[str, str]) -> None:
        super().__init__(problem, parts)
        self.problem, self.parts = problem, parts

    def __str__(self) -> str:
        described = (f"{name} ({text})" if text else name for name, text in self.parts.items())
        return f"{self.problem} Choose a part: {listing(described, 8)}."

    def within(self, name: str) -> "PartError":
        return PartError(self.problem, {f"{name}/{key}": text for key, text in self.parts.items()})


def choose(part: Part, noun: str, parts: Mapping[str, str], together: str = "") -> str:
    """The name of the part that is asked for by name or number, or of the only one.

    `parts` has a few words on each. With `together`, which says how, `ALL` can be chosen too.
    """
    names, asked = list(parts), str(part).strip()
    if part is None and len(names) == 1:
        return names[0]
    if part is not None and (asked in names or (together and asked == ALL)):
        return asked
    if numbered := dict(zip(map(str, range(1, len(names) + 1)), names, strict=True)).get(asked):
        return numbered
    problem = f"This file has no {noun} {shorten(asked)}."
    if part is None:
        problem = f"This file has {len(names):,} {noun}s to read."
    raise PartError(problem, {**parts, ALL: together} if together else parts)


class UnalignedError(InputError):
    """An alignment was wanted, but the rows differ in length. They can be read as sequences."""

    def __init__(self, problem: str) -> None:
        super().__init__(problem)
        self.problem = problem

    def __str__(self) -> str:
        return f"{self.problem} Correct the file, or realign the sequences."


def format_of(path: PurePath, default: Format | None = None) -> Format:
    """The alignment format that a file name asks for."""
    for format, extensions in _EXTENSIONS.items():
        if path.suffix.lower() in extensions:
            return format
    if default:
        return default
    known = ", ".join(f".{format} ({name})" for format, name in FORMAT_NAMES.items())
    raise SettingsError(f"The name {path.name} does not say which format to write. Use {known}.")
