"""`pha batch`."""

import logging
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from pha_core.cli import common, files
from pha_core.formats.choices import Format, Reading
from pha_core.settings import Settings
from pha_core.wording import listing


@common.with_settings(common.EVERY_SETTING)
def batch(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder with a file per family.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The folder to write NAME.afa files to.")
    ],
    settings: Settings,
    reading: Reading,
    scheduler: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Run on this Dask cluster, not in this process."),
    ] = None,
    format: Annotated[Format, typer.Option(help="The format of the alignments.")] = "afa",
) -> None:
    """Align every family in a folder, loading the model once and skipping finished ones."""
    from pha_core.batch import align_folder, passed_over

    if scheduler:  # Dask would log a traceback beside our message
        logging.disable(logging.ERROR)
    if others := passed_over(folder):
        common.notify(f"Not taken as families: {listing(path.name for path in others)}.")
    counts: Counter[str] = Counter()
    failed = []
    with common.showing_progress():
        for outcome in align_folder(
            folder, output, settings, format=format, scheduler=scheduler, **reading
        ):
            counts[outcome.status] += 1
            messages = files.in_options(" ".join(outcome.messages))
            common.notify(f"{outcome.path.name}: {outcome.status}. {messages}")
            if outcome.status == "failed":
                failed.append(outcome.path.name)
    common.notify(
        f"{counts['aligned']} aligned, {counts['skipped']} skipped as finished, "
        f"{len(failed)} failed{': ' if failed else ''}{listing(failed, 20)}."
    )
    if failed:
        raise typer.Exit(1)
