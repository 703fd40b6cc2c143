"""The cost of an index, and of searching it beside jackhmmer, in processor time on one thread.

    python -m benchmarks.search_speed DATA/search WORK [--every 20] [--no-build] [--large]

WORK is that of `benchmarks.fit_search`, whose states spare this the embedding of SCOP40.
`--large` also times the HMMER route on the 9 million residues of mmseqs2-examples.
"""

import os
import tempfile
import tracemalloc
from collections.abc import Callable
from pathlib import Path

import pandas as pd
import typer

from benchmarks import search_sets as sets
from benchmarks.search import jackhmmer
from benchmarks.search_states import Embedded, library_of
from pha_core import Settings, build_index, find_homologs, make_sequences, open_index
from pha_core.pairs.encoding import Encoder
from pha_core.runtime.machine import use_threads
from pha_core.search.choices import SearchOptions
from pha_core.search.index import Maker
from pha_core.search.query import Query
from pha_core.types.sequences import Record


def seconds(work: Callable[[], object]) -> float:
    """Of the processor, in this process and those that it starts."""
    before = sum(os.times()[:4])
    work()
    return sum(os.times()[:4]) - before


def time_building(domains: list[sets.Chain], encoder: Encoder, folder: Path) -> None:
    """In turns, so that a change in the machine's load falls on both."""
    embedding = building = 0.0
    encoder.embedder.load()
    for turn in range(3):
        some = make_sequences({each.name: each.residues for each in domains[turn::40]})
        states = encoder.embedder.hidden_states([*some.residues], {*encoder.head.layers})
        embedding += seconds(lambda: sum(1 for _ in states))  # noqa: B023
        building += seconds(lambda: build_index(some, folder / f"{turn}.phx"))  # noqa: B023
    print(f"Building costs {building / embedding:.2f} times the model's forward pass alone")


def main(data: Path, work: Path, every: int = 20, build: bool = True, large: bool = False) -> None:
    use_threads(1)
    folder = tempfile.TemporaryDirectory()
    os.environ["PHA_CACHE_DIR"] = folder.name
    domains, encoder = Embedded.sets(data, work, "35M")["domains"], Encoder.of(Settings())
    encodings, named = domains.encode(encoder.head), pd.read_csv(data / "peers.tsv", sep="\t")
    chosen = set(named["query"][::every])
    rows = [row for row, each in enumerate(domains.chains) if each.name in chosen]
    queries = [Query(Record("q", "q", encodings[row].residues), encodings[row]) for row in rows]
    shards = b"".join(each.to_bytes() for each in library_of(encodings).shards)
    maker = Maker.of("35M", encoder)

    def time_search(copies: int, queries: list[Query]) -> None:
        path = Path(folder.name, f"times_{copies}.phx")
        path.write_bytes(
            maker.heading(len(maker.heading(0)) + copies * len(shards)) + shards * copies
        )
        library = open_index(path).library

        def search(some: list[Query]) -> None:
            for query in some:
                query.hits_in(library, encoder.scorer, SearchOptions(), library.residue_count)

        tracemalloc.start()
        search(queries[:5])
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        each = seconds(lambda: search(queries)) / len(queries)
        size = path.stat().st_size / library.residue_count
        print(
            f"{copies} x SCOP40: {each:.4f} s a query, {peak / 1e6:.0f} MB, {size:.1f} B a residue"
        )

    chains = [domains.chains[row] for row in rows]
    queries[0].hits_in(library_of(encodings[:99]), encoder.scorer, SearchOptions(), 10**6)
    time_search(1, queries)
    theirs = seconds(lambda: jackhmmer(chains, domains.chains)) / len(chains)
    print(f"jackhmmer -N 3: {theirs:.4f} s a query")
    for copies in 1, 10:
        time_search(copies, queries[::3])
    if build:
        time_building(domains.chains, encoder, Path(folder.name))
    if large:
        query = make_sequences([chains[0].residues])
        print(f"HMMER route: {seconds(lambda: print(find_homologs(query, sets.PROTEINS))):.0f} s")


if __name__ == "__main__":
    typer.run(main)
