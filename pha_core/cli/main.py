"""The entry point: the commands, and one plain message for any refusal."""

import atexit
import gc
import sys
from typing import Annotated

import typer

from pha_core.cli import (
    align,
    batch,
    classify,
    cluster,
    contacts,
    domains,
    index,
    report,
    search,
    serve,
    variants,
)
from pha_core.cli.common import notify
from pha_core.errors import PhaError
from pha_core.version import __version__

cli = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in (
    serve.app,
    search.search,
    index.index,
    cluster.cluster,
    align.align,
    domains.domains,
    classify.classify,
    contacts.contacts,
    variants.variants,
    report.report,
    batch.batch,
    serve.prepare,
):
    cli.command()(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"pha {__version__}")
        raise typer.Exit


@cli.callback()
def _common(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    """Cluster and align remote protein homologs by their ESM-2 embeddings."""


def main(arguments: list[str] | None = None) -> None:
    # Searching the libraries' million objects for cycles, while they load and again at exit,
    # would take a fifth of a short command's time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        cli(arguments, prog_name="pha")
    except PhaError as error:
        notify(f"Error: {error}")
        sys.exit(1)
    except MemoryError:
        notify("Error: Memory ran out. Use fewer or shorter sequences, or a smaller model.")
        sys.exit(1)
