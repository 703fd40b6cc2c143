"""`pha cluster`."""

from pathlib import Path
from typing import Annotated

import typer

from pha_core.cli import common, files
from pha_core.formats.choices import Reading
from pha_core.formats.tables import format_matrix, format_table
from pha_core.settings import Settings


@common.with_settings(common.MODEL, common.CLUSTERING)
def cluster(
    source: common.Input,
    settings: Settings,
    reading: Reading,
    output: common.Output = None,
    matrix: Annotated[Path | None, typer.Option(help="Also write the distances here.")] = None,
    id_map: common.IdMap = None,
    keep_alignment: Annotated[
        bool,
        typer.Option(
            "--keep-alignment", help="Measure identity in this alignment, as the app does."
        ),
    ] = False,
) -> None:
    """Cluster sequences, and write each one's id and cluster."""
    files.check_outputs(output, matrix, id_map, inputs=[source])
    from pha_core.formats import read_alignment

    with files.naming_the_option():
        kept = read_alignment(source, **reading) if keep_alignment else None
    sequences = kept.sequences if kept else files.load_sequences(source, reading)
    common.announce(sequences, settings, "distances")
    from pha_core.analysis import Analysis
    from pha_core.methods import describe_clusters

    run = Analysis(kept or sequences, settings)
    with common.showing_progress():
        clusters = run.clusters
    table = format_table(["id", "cluster"], zip(clusters.ids, clusters.labels, strict=True))
    extras = files.id_map_file(sequences, output, id_map)
    if matrix:
        extras[matrix] = format_matrix(run.distances.ids, run.distances.values)
    files.emit(table, output, extras)
    common.notify(describe_clusters(clusters, settings))
    if settings.epsilon is None and not run.sweep.clear:
        common.notify(run.sweep.advice)
