"""Sensitivity and E-values of the search, cross-validated by SCOP fold.

    python -m benchmarks.search DATA/search WORK [--model 35M] [--every 1] [--rounds 2]
                                                 [--sample] [--fused] [--burdened]

WORK is that of `benchmarks.fit_search`: each query meets the head that has not seen its fold.
`--sample` searches the sample that the large models were fitted to, `--fused` chains of three
domains beside jackhmmer, and `--burdened` domains that carry tags, coiled coils and the like.
"""

import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import typer

from benchmarks import search_sets as sets
from benchmarks.search_sets import Chain
from benchmarks.search_states import Embedded, held_out, library_of
from pha_core.embedding.loading import locate
from pha_core.pairs.encoding import Scorer, rules_of
from pha_core.pairs.significance import curve_for, evalue
from pha_core.runtime.arrays import Bools, Floats, Ints
from pha_core.search.choices import SearchOptions
from pha_core.search.rounds import Rounds

THRESHOLDS = (0.01, 0.1, 1)


class Truth:
    """What SCOP says of some targets, each of which may hold several domains."""

    def __init__(self, targets: list[Chain]) -> None:
        labels = [(each.labels * 3)[:3] for each in targets]
        self._levels = [
            np.array([[sets.prefix(label, depth) for label in row] for row in labels])
            for depth in (1, 2, 3, 4)
        ]

    def share(self, query: Chain, depth: int) -> Bools:
        return np.asarray((self._levels[depth - 1] == sets.prefix(query.labels[0], depth)).any(1))

    def remote(self, query: Chain) -> Bools:
        """Targets with a domain of the query's superfamily, but none of its family."""
        return self.share(query, 3) & ~self.share(query, 4)

    def sensitivity(self, query: Chain, ranked: Ints) -> float:
        """The share of remote relatives that rank above the first target of another fold."""
        clean = np.logical_and.accumulate(self.share(query, 2)[ranked])
        remote = self.remote(query)
        return remote[ranked[clean]].sum() / remote.sum() if remote.any() else np.nan


def rankings(
    data: Path, work: Path, model: str, queries: Embedded, targets: Embedded, rounds: int
) -> Iterator[tuple[int, Chain, Ints, Floats]]:
    """For each query, its part, and the rows and E-values of its candidates, best first."""
    for part, (head, unseen) in enumerate(held_out(data, work, model, queries.chains)):
        library, encodings = library_of(targets.encode(head)), queries.select(unseen).encode(head)
        scorer = Scorer(rules_of(head), curve_for(locate(model)))
        for row, query in zip(unseen, encodings, strict=True):
            space = len(query) * library.residue_count
            ranking = Rounds(query, (), library, scorer, space).run(rounds)
            yield part, queries.chains[row], ranking.rows, evalue(ranking.bits, space)


def jackhmmer(queries: list[Chain], targets: list[Chain], *options: str) -> list[Ints]:
    """Each query's hits after three rounds, best first."""
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("queries", "targets", "hits")]
        for path, chains in zip(files, (queries, targets), strict=False):
            path.write_text("".join(f">{k}\n{each.residues}\n" for k, each in enumerate(chains)))
        quiet = ["--cpu", "0", "--noali", "-o", "/dev/null", "--tblout", files[2]]
        subprocess.run(["jackhmmer", "-N", "3", *options, *quiet, *files[:2]], check=True)  # type: ignore[list-item]
        hits = pd.read_csv(files[2], sep=r"\s+", comment="#", header=None, usecols=[0, 2])
    return [hits[0][hits[2] == row].to_numpy() for row in range(len(queries))]


def main(
    data: Path,
    work: Path,
    model: str = "35M",
    every: int = 1,
    rounds: int = SearchOptions.rounds,
    sample: bool = False,
    fused: bool = False,
    burdened: bool = False,
) -> None:
    embedded = Embedded.sets(data, work, model)
    queries = targets = embedded["burdened" if burdened else "domains"]
    if sample:
        chosen = set(sets.sample_domains(sets.read_domains(data)))
        queries = targets = targets.select([k for k, c in enumerate(targets.chains) if c in chosen])
    elif not burdened:
        named = set(pd.read_csv(data / "peers.tsv", sep="\t")["query"])
        queries = queries.select([k for k, c in enumerate(queries.chains) if c.name in named])
    queries = queries.select(range(0, len(queries.chains), every))
    targets = embedded["fused"] if fused else targets
    truth, rows = Truth(targets.chains), []
    for part, query, ranked, evalues in rankings(data, work, model, queries, targets, rounds):
        row = {"sensitivity": truth.sensitivity(query, ranked)}
        for name, depth in ("class", 1), ("fold", 2):
            false = evalues[~truth.share(query, depth)[ranked]]
            row |= {f"other {name} / E {e}": (false <= e).sum() / e for e in THRESHOLDS}
        remote = truth.remote(query)
        found = remote[ranked[evalues <= THRESHOLDS[0]]].sum()
        row["found at E 0.01"] = found / remote.sum() if remote.any() else np.nan
        rows.append(row | {"part": part, "length": len(query.residues), "kind": query.burden[0]})
    frame = pd.DataFrame(rows)
    figures = frame.drop(columns=["part", "length", "kind"])
    print(f"{len(frame):,} queries, {len(targets.chains):,} targets, model {model}")
    lengths = pd.cut(frame["length"], [0, 80, 140, 250, 2_000])
    groups = [figures.groupby(by).mean() for by in (frame["kind" if burdened else "part"], lengths)]
    print(pd.concat([figures.mean().to_frame("all").T, *groups]).T.round(3).to_string())
    if fused:
        hits = jackhmmer(queries.chains, targets.chains, "-E", "100", "--max")
        theirs = np.nanmean([*map(truth.sensitivity, queries.chains, hits)])
        print(f"jackhmmer {theirs:.3f}; PHA {frame['sensitivity'].mean() / theirs:.2f} times that")


if __name__ == "__main__":
    typer.run(main)
