"""`pha classify`."""

from pathlib import Path
from typing import Annotated

import typer

from pha_core.cli import common, files
from pha_core.curation.classes.result import MIN_CONFIDENCE, check_confidence
from pha_core.errors import InputError, SettingsError
from pha_core.formats.choices import Reading
from pha_core.settings import Settings


@common.with_settings(common.MODEL, common.CLUSTERING)
def classify(
    source: Annotated[
        str, typer.Argument(metavar="NEW", help="The new sequences, or - for standard input.")
    ],
    family: Annotated[str, typer.Option(metavar="SEQS", help="The sequences of the family.")],
    settings: Settings,
    reading: Reading,
    output: common.Output = None,
    labels: Annotated[
        Path | None,
        typer.Option(help="A table of the family's classes. The default is its clusters."),
    ] = None,
    column: Annotated[
        str | None, typer.Option(help="The column of --labels to use. The default is the first.")
    ] = None,
    min_confidence: Annotated[
        float, typer.Option(help="Give no class that is less likely than this to be right.")
    ] = MIN_CONFIDENCE,
    id_map: common.IdMap = None,
) -> None:
    """Assign new sequences to a family's clusters or labels, or to none."""
    check_confidence(min_confidence)
    if column and not labels:
        raise SettingsError("--column applies to --labels.")
    if source == family == "-":
        raise InputError("Only one of the new sequences and the family can be standard input.")
    files.check_outputs(output, id_map, inputs=[source, family, labels])
    new, members = (files.load_sequences(each, reading) for each in (source, family))
    from pha_core.formats.labels import parse_labels
    from pha_core.formats.text import read_bytes

    classes = None
    if labels:
        table = parse_labels(read_bytes(labels), members)
        classes = table.join(members, column)
        common.notify(*table.notices, *classes.notices)
        if not column and len(table.columns) > 1:
            common.notify(f"The classes are the column {table.columns[0]}. --column picks another.")
    common.announce(new, settings, "embeddings")
    common.announce(members, settings, "embeddings" if labels else "distances")
    from pha_core.analysis import Analysis
    from pha_core.methods import describe_clusters
    from pha_core.shortcuts.classes import classify as classes_of

    run = Analysis(members, settings)
    with common.showing_progress():
        found = classes_of(new, run, classes, min_confidence=min_confidence)
    files.emit(found.to_table(), output, files.id_map_file(new, output, id_map))
    if not labels:
        clusters = describe_clusters(run.clusters, settings)
        common.notify(f"The classes are numbered as by pha cluster: {clusters}")
    common.notify(found.describe(), *found.notices)
