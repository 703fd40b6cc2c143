"""`pha align`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from pha_core.cli import common, files
from pha_core.errors import InputError, SettingsError
from pha_core.formats.choices import Format, Reading, format_of
from pha_core.settings import Settings

if TYPE_CHECKING:
    from pha_core.types.alignment import Alignment
    from pha_core.types.sequences import Sequences


@common.with_settings(common.EVERY_SETTING)
def align(
    source: common.Input,
    settings: Settings,
    reading: Reading,
    output: common.Output = None,
    format: Annotated[
        Literal[Format, "hmm"] | None,
        typer.Option(help="The default is the output's extension, or afa on standard output."),
    ] = None,
    id_map: common.IdMap = None,
    reference: Annotated[
        str | None,
        typer.Option(
            help="For A3M, the id that comes first and sets the match columns. The default is the "
            "first that is no fragment."
        ),
    ] = None,
    min_confidence: Annotated[
        float, typer.Option(min=0, max=1, help="Trim columns whose mean confidence is below this.")
    ] = 0.0,
    max_gaps: Annotated[
        float, typer.Option(min=0, max=1, help="Trim columns with more than this share of gaps.")
    ] = 1.0,
    add_to: Annotated[
        Path | None,
        typer.Option(
            metavar="ALIGNMENT", help="Add SEQS to this alignment, which keeps its pairing."
        ),
    ] = None,
    keep_length: Annotated[
        bool,
        typer.Option("--keep-length", help="With --add-to, leave insertions out of the new rows."),
    ] = False,
) -> None:
    """Align sequences, or realign an alignment: .afa, .a3m, .sto, .aln, .phy or a profile, .hmm."""
    files.check_outputs(output, id_map, inputs=[source, add_to])
    if format is None and output and output.suffix.lower() == ".hmm":
        format = "hmm"
    elif format is None:
        format = format_of(output) if output and not files.is_standard_output(output) else "afa"
    if reference is not None and format != "a3m":
        raise SettingsError("--reference applies to A3M. Other formats keep the input's order.")
    if keep_length and add_to is None:
        raise SettingsError("--keep-length needs --add-to, the alignment whose length is kept.")
    if add_to and min_confidence:
        raise SettingsError("An alignment that is added to has no confidence. Use --max-gaps.")
    if source == str(add_to) == "-":
        raise SettingsError("Only one of SEQS and --add-to can come from standard input.")
    from pha_core.formats.ids import row_named
    from pha_core.formats.reading import parse_sequences, parse_to_realign
    from pha_core.types.alignment import sequences_of

    annotates = format == "sto" and not add_to
    loaded = files.load(source, parse_to_realign if annotates else parse_sequences, reading)
    sequences = sequences_of(loaded)
    if add_to:
        alignment, notices = _added(sequences, add_to, settings, reading, keep_length)
    else:
        if reference is not None:
            row_named(reference, sequences)  # refused before any work
        alignment, notices = _aligned(sequences, settings)
        if annotates:
            from pha_core.curation.annotated import with_annotation_of

            alignment = with_annotation_of(loaded, alignment)

    from pha_core.alignment.trim import trim
    from pha_core.formats.hmm import format_hmm
    from pha_core.formats.writing import format_alignment, needs_id_map, writing_notices
    from pha_core.types.reference import usual_reference

    row = usual_reference(alignment if add_to else sequences)
    row = row if reference is None else row_named(reference, alignment.sequences)
    trims = (min_confidence, max_gaps) != (0, 1)
    trimming = trim(alignment, min_confidence, max_gaps) if trims else None
    if format == "hmm":
        profile = format_hmm(
            trimming.whole if trimming else alignment, files.family_name(str(add_to or source))
        )
        files.emit(profile, output, files.id_map_file(sequences, output, id_map) if id_map else {})
        common.notify(*notices)
        return
    if trimming:
        alignment = trimming.for_format(format)
        notices.append(trimming.notice(format, row))
    notices += writing_notices(alignment.sequences, format)
    wants_map = id_map or needs_id_map(alignment.sequences, format)
    extras = files.id_map_file(alignment.sequences, output, id_map) if wants_map else {}
    files.emit(format_alignment(alignment, format, reference=alignment.ids[row]), output, extras)
    common.notify(*notices)


def _aligned(sequences: "Sequences", settings: Settings) -> tuple["Alignment", list[str]]:
    common.announce(sequences, settings, "alignment")
    from pha_core.alignment.unrelated import describe_unrelated
    from pha_core.analysis import Analysis
    from pha_core.methods import describe_alignment

    run = Analysis(sequences, settings)
    with common.showing_progress():
        alignment = run.alignment
    return alignment, [
        describe_alignment(run),
        *map(files.in_options, describe_unrelated(alignment)),
    ]


def _added(
    new: "Sequences", path: Path, settings: Settings, reading: Reading, keep_length: bool
) -> tuple["Alignment", list[str]]:
    from pha_core.alignment.addition import add_sequences
    from pha_core.formats import read_alignment

    try:
        with files.naming_the_option():
            old = read_alignment(str(path), protein=reading.get("protein", False))
    except InputError as error:
        raise InputError(f"In the alignment of --add-to: {error}") from error
    common.notify(*old.sequences.notices, *new.notices)
    with common.showing_progress():
        addition = add_sequences(old, new, settings, keep_length)
    return addition.alignment, [addition.summary, *addition.warnings]
