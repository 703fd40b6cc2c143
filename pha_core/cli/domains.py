"""`pha domains`."""

from pathlib import Path
from typing import Annotated

import typer

from pha_core.cli import common, files
from pha_core.cli.index import ENCODING
from pha_core.errors import SettingsError
from pha_core.formats.choices import Reading
from pha_core.search.choices import SearchOptions
from pha_core.settings import Settings


@common.with_settings(ENCODING)
def domains(
    source: common.Input,
    settings: Settings,
    reading: Reading,
    output: common.Output = None,
    max_evalue: Annotated[
        float, typer.Option(help="Count matches that chance gives no more often than this.")
    ] = SearchOptions.max_evalue,
    sequences: Annotated[
        Path | None, typer.Option(help="Write every copy of one domain to this FASTA file.")
    ] = None,
    domain: Annotated[
        int | None, typer.Option(min=1, help="The domain for --sequences.  [default: 1]")
    ] = None,
    id_map: common.IdMap = None,
) -> None:
    """Find the regions that sequences share or repeat, and write where each copy lies."""
    if domain and not sequences:
        raise SettingsError("--domain applies to --sequences.")
    files.check_outputs(output, sequences, id_map, inputs=[source])
    given = files.load_sequences(source, reading)
    common.announce(given, settings, "embeddings")
    from pha_core.curation.domains.finding import domains_of
    from pha_core.formats import format_sequences

    with common.showing_progress():
        found = domains_of(given, settings, max_evalue)
    notices = [found.describe(), *(f"Domain {k}: {found.summary(k)}." for k in found.numbers)]
    extras = files.id_map_file(given, output, id_map)
    if sequences:
        cut = found.cut(domain or 1)
        extras[sequences] = format_sequences(cut)
        notices += cut.notices[len(given.notices) :]
    files.emit(found.to_table(), output, extras)
    common.notify(*notices)
