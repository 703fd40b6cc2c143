"""The commands' input and output: files, or the standard streams."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from pha_core.cli.common import notify
from pha_core.errors import InputError, OutputError
from pha_core.formats.choices import HeaderlessError, PartError, Reading
from pha_core.formats.disk import check_writable, is_stream, write_together
from pha_core.formats.tables import format_id_map

if TYPE_CHECKING:
    from pha_core.types.sequences import Sequences

Loaded = TypeVar("Loaded")


def check_outputs(
    output: Path | None, *extras: Path | None, inputs: Iterable[str | Path | None] = ()
) -> None:
    """Refuse, before any work, a path that cannot be written or would overwrite another file."""
    if any(path and is_standard_output(path) for path in extras):
        raise OutputError("Only the main result can go to standard output. Name each other file.")
    taken = {Path(each).resolve() for each in inputs if each and str(each) != "-"}
    for path in (output, *extras):
        if path and not is_standard_output(path):
            check_writable(path)
            if path.resolve() in taken:
                raise OutputError(f"{path} is already an input or another output. Use a new name.")
            taken.add(path.resolve())


def family_name(source: str) -> str:
    return "sequences" if source == "-" else Path(source).name.split(".")[0]


def is_standard_output(path: Path | None) -> bool:
    return path is None or str(path) in ("-", "/dev/stdout")


def emit(text: str, output: Path | None, extras: dict[Path, str | bytes] | None = None) -> None:
    """Write the result, to standard output if there is no path, and its side files, or none."""
    if output and not is_standard_output(output):
        write_together({**(extras or {}), output: text})
        return
    write_together(extras or {})
    try:
        sys.stdout.buffer.write(text.encode())
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"Cannot write to standard output: {error.strerror}.") from error


def in_options(message: str) -> str:
    """Messages serve the app too, so the commands' options are put in here."""
    message = re.sub(r"(Skipped \S+ records? of DNA or RNA)", r"\1 (--protein keeps them)", message)
    return message.replace("set protein=True", "add --protein").replace(
        "set one_family=True", "add --one-family"
    )


@contextmanager
def naming_the_option() -> Iterator[None]:
    """Where the app asks how to read a file, a command names its option."""
    try:
        yield
    except HeaderlessError as error:
        raise InputError(f"{error} Use --headerless lines or --headerless wrapped.") from error
    except PartError as error:
        raise InputError(f"{error} Name it with --part.") from error
    except InputError as error:
        if (message := in_options(str(error))) == str(error):
            raise  # a command may have more to say about its kind
        raise InputError(message) from error


def load(source: str, parse: Callable[..., Loaded], reading: Reading) -> Loaded:
    from pha_core.formats.text import read_bytes

    if source == "-" and sys.stdin.isatty():
        notify("Paste the sequences, then press Ctrl+D.")
    with naming_the_option():
        return parse(read_bytes(source), **reading)


def load_sequences(source: str, reading: Reading) -> "Sequences":
    from pha_core.formats import parse_sequences

    return load(source, parse_sequences, reading)


def id_map_file(
    sequences: "Sequences", output: Path | None, asked: Path | None
) -> dict[Path, str | bytes]:
    """The map where it was asked for or, if some id needs explaining, beside the result."""
    from pha_core.formats.ids import renamed
    from pha_core.formats.writing import id_map_path

    if not asked and renamed(sequences):
        if output and not is_standard_output(output) and not is_stream(output):
            asked = id_map_path(output)
            notify(f"Some ids differ from their headers: {asked} has the map.")
        else:
            notify("Some ids differ from their headers: --id-map FILE writes the map.")
    return {asked: format_id_map(sequences)} if asked else {}
