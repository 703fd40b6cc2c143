"""The choices that reading and writing offer, and the errors that ask for one."""

from pathlib import PurePath
from typing import Literal

from pha_core.errors import InputError, SettingsError

Headerless = Literal["lines", "wrapped"]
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


class UnalignedError(InputError):
    """An alignment was wanted, but the rows differ in length. They can be read as sequences."""

    def __init__(self, problem: str) -> None:
        super().__init__(problem)
        self.problem = problem

    def __str__(self) -> str:
        return f"{self.problem} Correct the file, or realign the sequences."


def format_of(path: PurePath) -> Format:
    """The alignment format that a file name asks for."""
    for format, extensions in _EXTENSIONS.items():
        if path.suffix.lower() in extensions:
            return format
    known = ", ".join(f".{format} ({name})" for format, name in FORMAT_NAMES.items())
    raise SettingsError(f"The name {path.name} does not say which format to write. Use {known}.")
