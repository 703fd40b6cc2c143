"""`pha align`."""

from typing import Annotated

import typer

from pha_core.cli import common, files
from pha_core.errors import SettingsError
from pha_core.formats.choices import Format, Reading, format_of
from pha_core.settings import Settings


@common.with_settings(common.MODEL, common.CLUSTERING, common.ALIGNING)
def align(
    source: common.Input,
    settings: Settings,
    reading: Reading,
    output: common.Output = None,
    format: Annotated[
        Format | None,
        typer.Option(help="The default is the output's extension, or afa on standard output."),
    ] = None,
    id_map: common.IdMap = None,
    reference: Annotated[
        str | None,
        typer.Option(help="For A3M, the id that comes first and sets the match columns."),
    ] = None,
    min_confidence: Annotated[
        float, typer.Option(min=0, max=1, help="Trim columns whose mean confidence is below this.")
    ] = 0.0,
    max_gaps: Annotated[
        float, typer.Option(min=0, max=1, help="Trim columns with more than this share of gaps.")
    ] = 1.0,
) -> None:
    """Align sequences, or realign an alignment: .afa, .a3m, .sto, .aln or .phy."""
    files.check_outputs(output, id_map, inputs=[source])
    if format is None:
        format = format_of(output) if output and not files.is_standard_output(output) else "afa"
    if reference is not None and format != "a3m":
        raise SettingsError("--reference applies to A3M. Other formats keep the input's order.")
    sequences = files.load_sequences(source, reading)
    from pha_core.formats.ids import row_named

    row = 0 if reference is None else row_named(reference, sequences)
    common.announce(sequences, settings, "alignment")
    from pha_core.alignment.strangers import describe_strangers
    from pha_core.alignment.trim import trim
    from pha_core.analysis import Analysis
    from pha_core.formats.writing import format_alignment, needs_id_map, writing_notices
    from pha_core.methods import describe_alignment

    run = Analysis(sequences, settings)
    with common.showing_progress():
        alignment = run.alignment
    notices = [describe_alignment(run), *describe_strangers(alignment)]
    if (min_confidence, max_gaps) != (0, 1):
        trimming = trim(alignment, min_confidence, max_gaps)
        alignment = trimming.for_format(format)
        notices.append(trimming.notice(format, row))
    notices += writing_notices(alignment.sequences, format)
    wants_map = id_map or needs_id_map(alignment.sequences, format)
    extras = files.id_map_file(alignment.sequences, output, id_map) if wants_map else {}
    files.emit(format_alignment(alignment, format, reference=reference), output, extras)
    common.notify(*notices)
