"""What the commands share: options for every setting, progress, notices and output."""

import functools
import inspect
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pha_core import progress
from pha_core.formats.choices import Headerless
from pha_core.formats.tables import OutputError, check_writable, write_together
from pha_core.settings import HELP, Preset, Settings

if TYPE_CHECKING:
    from pha_core.limits import Job
    from pha_core.sequences import Sequences

Command = Callable[..., None]

MODEL = ("model", "device", "precision", "layer", "keep_end_tokens")
ALIGNING = ("hits", "cosine_threshold")
CLUSTERING = tuple(name for name in HELP if name not in MODEL + ALIGNING)
_PANELS = {"Model": MODEL, "Clustering": CLUSTERING, "Aligning": ALIGNING}
_PRESET_HELP = "original is the method as first published. Other options override it."
_LOG_SECONDS = 10

Input = Annotated[
    str,
    typer.Argument(metavar="SEQS", help="A sequence or alignment file, or - for standard input."),
]
Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", help="The file to write. The default is standard output."),
]
HeaderlessOption = Annotated[
    Headerless | None,
    typer.Option(help="How to read text without headers: a sequence on each line, or wrapped."),
]


def with_settings(*groups: tuple[str, ...]) -> Callable[[Command], Command]:
    """Turn a command's `settings` parameter into `--preset` and an option for each setting.

    A command with a `changes` parameter instead receives just the options that were given.
    """
    names = [name for group in groups for name in group]

    def decorate(command: Command) -> Command:
        own = inspect.signature(command).parameters

        @functools.wraps(command)
        def wrapper(**values: Any) -> None:
            given = {name: values.pop(name) for name in ("preset", *names)}
            changes = {name: value for name, value in given.items() if value is not None}
            settings = Settings().replace(**changes)
            command(
                **values, **{"changes": changes} if "changes" in own else {"settings": settings}
            )

        kept = [
            each.replace(kind=each.KEYWORD_ONLY)
            for each in own.values()
            if each.name not in ("settings", "changes")
        ]
        preset = _option("preset", Preset, _PRESET_HELP, "Model", None)
        parameters = [*kept, preset, *map(_setting_option, names)]
        wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        wrapper.__annotations__ = {each.name: each.annotation for each in parameters}
        return wrapper

    return decorate


def _setting_option(name: str) -> inspect.Parameter:
    field = next(each for each in fields(Settings) if each.name == name)
    panel = next(title for title, names in _PANELS.items() if name in names)
    return _option(name, field.type, HELP[name], panel, field.default)


def _option(name: str, kind: Any, text: str, panel: str, default: Any) -> inspect.Parameter:
    """It defaults to `None`, so that only what the user typed overrides a preset."""
    shown = False if default is None else str(default)
    option = typer.Option(help=text, rich_help_panel=panel, show_default=shown)
    annotation = Annotated[kind | None, option]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )


def notify(*notices: str) -> None:
    """Plain lines on standard error. Control characters from users' files never reach it."""
    for notice in notices:
        print("".join(each if each.isprintable() else " " for each in notice), file=sys.stderr)


@contextmanager
def showing_progress() -> Iterator[None]:
    """A bar on a terminal; in a log, a line now and then."""
    if not sys.stderr.isatty():
        with progress.listening(_Log()):
            yield
        return
    from rich import progress as bars
    from rich.console import Console

    columns = (
        bars.SpinnerColumn(),
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeRemainingColumn(),
    )
    display = bars.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    )

    def show(report: progress.Progress) -> None:
        if display.tasks[0].description != report.step:
            display.remove_task(display.task_ids[0])
            display.add_task(report.step, total=None)
        display.update(display.task_ids[0], completed=report.done, total=report.total or None)

    display.add_task("Starting", total=None)
    with display, progress.listening(show):
        yield


class _Log:
    def __init__(self) -> None:
        self._last = time.monotonic()

    def __call__(self, report: progress.Progress) -> None:
        first_download = report.step.startswith("Downloading") and not report.done
        if first_download or time.monotonic() - self._last > _LOG_SECONDS:
            self._last = time.monotonic()
            notify(report.step + (f": {report.done / report.total:.0%}" if report.total else ""))


def check_outputs(*paths: Path | None, inputs: Iterable[str | Path | None] = ()) -> None:
    """Refuse, before any work, a path that cannot be written or would overwrite another file."""
    taken = {Path(each).resolve() for each in inputs if each and str(each) != "-"}
    for path in paths:
        if path and not is_standard_output(path):
            check_writable(path)
            if path.resolve() in taken:
                raise OutputError(f"{path} is already an input or another output. Use a new name.")
            taken.add(path.resolve())


def is_standard_output(path: Path | None) -> bool:
    return path is None or str(path) == "-"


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


def announce(sequences: "Sequences", settings: Settings, job: "Job") -> None:
    """Refuse a job that is past a limit; otherwise give the notices and, if long, the cost."""
    from pha_core.limits import check_job

    cost = check_job(sequences, settings.model, job)
    notify(*sequences.notices)
    if cost.seconds > _LOG_SECONDS:
        notify(f"{len(sequences):,} sequences: expect {cost} on two cores.")
