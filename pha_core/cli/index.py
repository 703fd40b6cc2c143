"""`pha index`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from pha_core.cli import common, files
from pha_core.errors import OutputError
from pha_core.settings import PRESETS
from pha_core.wording import counted, describe_bytes

ENCODING = ("model", "device", "precision")


def encoding_options(changes: dict[str, Any]) -> dict[str, Any]:
    """Only what was given or preset, so that an index can supply its own model."""
    preset = PRESETS.get(changes.get("preset", ""), {})
    return {name: value for name, value in (preset | changes).items() if name in ENCODING}


@common.with_settings(ENCODING)
def index(
    database: Annotated[
        str,
        typer.Argument(metavar="DATABASE", help="A sequence file, or - for standard input."),
    ],
    changes: dict[str, Any],
    output: Annotated[
        Path,
        typer.Option("--output", "-o", help="The index to build, resume or extend: NAME.phx."),
    ],
    replace: Annotated[
        bool, typer.Option("--replace", help="Start again, instead of adding to an earlier index.")
    ] = False,
    scheduler: Annotated[
        str | None, typer.Option(help="The address of a Dask scheduler whose workers embed.")
    ] = None,
    protein: Annotated[
        bool, typer.Option("--protein", help="Read what looks like DNA as protein; do not skip it.")
    ] = False,
) -> None:
    """Embed a database once, for any number of searches."""
    if files.is_standard_output(output):
        raise OutputError("An index cannot go to standard output. Name a file.")
    files.check_outputs(output, inputs=[database])
    from pha_core.shortcuts.searches import build_index

    with common.showing_progress(), files.naming_the_option():
        built = build_index(
            database,
            output,
            protein=protein,
            scheduler=scheduler,
            replace=replace,
            announce=common.notify,
            **encoding_options(changes),
        )
    common.notify(
        *map(files.in_options, built.notices),
        f"{output} holds {counted(len(built), 'sequence')} of {built.residue_count:,} residues in "
        f"{describe_bytes(output.stat().st_size)}, for model {built.model}.",
    )
