"""`pha search`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from pha_core.cli import common, files
from pha_core.cli.index import ENCODING, encoding_options
from pha_core.errors import InputError, SettingsError
from pha_core.formats.choices import Reading
from pha_core.search.choices import Route, SearchOptions


@common.with_settings(ENCODING)
def search(
    queries: Annotated[
        str,
        typer.Argument(metavar="QUERIES", help="One or more sequences, or - for standard input."),
    ],
    database: Annotated[
        str, typer.Argument(metavar="DATABASE", help="An index, or a sequence file.")
    ],
    changes: dict[str, Any],
    reading: Reading,
    output: common.Output = None,
    max_evalue: Annotated[
        float, typer.Option(help="Report matches that chance gives no more often than this.")
    ] = SearchOptions.max_evalue,
    max_hits: Annotated[
        int, typer.Option(help="The most targets to report for each query.")
    ] = SearchOptions.max_hits,
    rounds: Annotated[
        int, typer.Option(help="Each round after the first uses a profile of the significant hits.")
    ] = SearchOptions.rounds,
    profile: Annotated[
        bool, typer.Option("--profile", help="Search once, with all the queries as one family.")
    ] = False,
    reference: Annotated[
        str | None, typer.Option(help="With --profile, the id that names and numbers the family.")
    ] = None,
    sequences: Annotated[
        Path | None, typer.Option(help="Write the sequences of the hits to this FASTA file.")
    ] = None,
    cut: Annotated[
        bool, typer.Option("--cut", help="With --sequences, write only the matching regions.")
    ] = False,
    route: Annotated[
        Route,
        typer.Option(
            help="index embeds the whole file; hmmer only the candidates that HMMER gathers. "
            "auto is index up to 3 million residues."
        ),
    ] = SearchOptions.route,
) -> None:
    """Find homologs, as BLAST's twelve columns. A name ending in .m8 leaves out the header."""
    SearchOptions(max_evalue=max_evalue, max_hits=max_hits, rounds=rounds)
    if cut and not sequences:
        raise SettingsError("--cut applies to --sequences.")
    if queries == database == "-":
        raise InputError("Only one of the queries and the database can be standard input.")
    files.check_outputs(output, sequences, inputs=[queries, database])
    from pha_core.formats import format_sequences, parse_input, parse_sequences
    from pha_core.types.alignment import sequences_of

    given = files.load(queries, parse_input if profile else parse_sequences, reading)
    common.notify(*sequences_of(given).notices)
    from pha_core.shortcuts.searches import find_homologs

    with common.showing_progress(), files.naming_the_option():
        result = find_homologs(
            given,
            database,
            max_evalue=max_evalue,
            max_hits=max_hits,
            rounds=rounds,
            profile=profile,
            reference=reference,
            route=route,
            protein=reading["protein"],
            announce=common.notify,
            **encoding_options(changes),
        )
    notices, extras = [*result.notices, result.describe()], dict[Path, str | bytes]()
    if sequences and any(map(len, result)):
        found = result.sequences(cut=cut)
        extras[sequences], notices = format_sequences(found), [*notices, *found.notices]
    elif sequences:
        extras[sequences] = ""
    header = not (output and output.suffix.lower() == ".m8")
    files.emit(result.to_table(header=header), output, extras)
    common.notify(*map(files.in_options, notices))
