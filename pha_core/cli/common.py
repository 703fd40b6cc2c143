"""What the commands share: options for every setting, progress and notices."""

import functools
import inspect
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pha_core import progress
from pha_core.formats.choices import Headerless
from pha_core.runtime.machine import use_threads
from pha_core.settings import ALIGNING, CLUSTERING, EMBEDDING, HELP, Preset, Settings

if TYPE_CHECKING:
    from pha_core.limits import Job
    from pha_core.types.sequences import Sequences

Command = Callable[..., None]

MODEL = EMBEDDING
EVERY_SETTING = MODEL + CLUSTERING + ALIGNING
_PRESET_HELP = "original is the method as first published. Other options override it."
LONG_SECONDS = 10

Input = Annotated[
    str,
    typer.Argument(metavar="SEQS", help="A sequence or alignment file, or - for standard input."),
]
Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", help="The file to write. The default is standard output."),
]
FirstResidue = Annotated[
    int | None,
    typer.Option(
        metavar="NUMBER",
        help="The protein's own number for the reference's first residue. The default follows a "
        "name such as NAME/5-165, or a structure of the same protein, or is 1.",
    ),
]
IdMap = Annotated[Path | None, typer.Option(help="Write each id and its full header to this file.")]
_READING = {
    "headerless": (
        Headerless | None,
        typer.Option(help="How to read text without headers: a sequence on each line, or wrapped."),
        None,
    ),
    "protein": (
        bool,
        typer.Option("--protein", help="Read what looks like DNA as protein; do not translate it."),
        False,
    ),
    "part": (
        str | None,
        typer.Option(help="The name or number of one of several alignments, chains or sheets."),
        None,
    ),
}

Threads = Annotated[
    int | None, typer.Option(min=1, help="Threads to use. The default is one for each core.")
]
_THREADS = inspect.Parameter(
    "threads", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Threads
)


def with_settings(*groups: tuple[str, ...]) -> Callable[[Command], Command]:
    """Turn a command's `settings` parameter into `--preset` and an option for each setting.

    A command with a `changes` parameter instead receives just the options that were given.
    A `reading` parameter becomes `--headerless`, `--protein` and `--part`.
    """
    names = [name for group in groups for name in group]

    def decorate(command: Command) -> Command:
        own = inspect.signature(command).parameters

        @functools.wraps(command)
        def wrapper(**values: Any) -> None:
            use_threads(values.pop("threads"))
            given = {name: values.pop(name) for name in ("preset", *names)}
            changes = {name: value for name, value in given.items() if value is not None}
            settings = Settings().replace(**changes)
            values |= {"changes": changes} if "changes" in own else {"settings": settings}
            if "reading" in own:
                values["reading"] = {name: values.pop(name) for name in _READING}
            command(**values)

        kept = [
            each.replace(kind=each.KEYWORD_ONLY)
            for each in own.values()
            if each.name not in ("settings", "changes", "reading")
        ]
        kept += [
            inspect.Parameter(
                name,
                inspect.Parameter.KEYWORD_ONLY,
                default=default,
                annotation=Annotated[kind, option],
            )
            for name, (kind, option, default) in _READING.items()
            if "reading" in own
        ]
        preset = _option("preset", Preset, _PRESET_HELP)
        parameters = [*kept, preset, *map(_setting_option, names), _THREADS]
        wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        wrapper.__annotations__ = {each.name: each.annotation for each in parameters}
        return wrapper

    return decorate


def _setting_option(name: str) -> inspect.Parameter:
    field = next(each for each in fields(Settings) if each.name == name)
    default = "" if field.default is None else f"  [default: {field.default}]"
    return _option(name, field.type, HELP[name] + default)


def _option(name: str, kind: Any, text: str) -> inspect.Parameter:
    """It defaults to `None`, so that only what the user typed overrides a preset."""
    annotation = Annotated[kind | None, typer.Option(help=text, show_default=False)]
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
        if first_download or time.monotonic() - self._last > LONG_SECONDS:
            self._last = time.monotonic()
            notify(report.step + (f": {report.done / report.total:.0%}" if report.total else ""))


def announce(sequences: "Sequences", settings: Settings, job: "Job") -> None:
    """Refuse a job that is past a limit; otherwise give the notices and, if long, the cost."""
    from pha_core.embedding.diagrams import check_lengths, estimate_seconds
    from pha_core.limits import check_job

    cost = check_job(sequences, settings.model, job)
    check_lengths(sequences, settings.dimension)
    cost = replace(cost, seconds=cost.seconds + estimate_seconds(sequences, settings.dimension))
    notify(*sequences.notices)
    if cost.seconds > LONG_SECONDS:
        notify(f"For the {job} of {len(sequences):,} sequences, expect {cost} on two cores.")
