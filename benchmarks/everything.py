"""First-use time and peak memory of every feature, through the API, command line and browser.

    python -m benchmarks.everything DATA [--fronts api] [--cases 15x100]

A case is sequences by residues, cut from the deep families in DATA/contacts, on which nothing in
the aligner was tuned. Each front starts a case with an empty embedding cache and takes the
features in order, so a figure is what that feature adds. A dash is a refusal.
"""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from subprocess import DEVNULL, run
from threading import Event, Thread

import pandas as pd
import psutil
import typer

import pha_core
from benchmarks.browser import SETTLING_SECONDS, App, chromium
from benchmarks.visitor import PHA, running_server
from pha_core import Analysis, PhaError, make_sequences, read_sequences
from pha_core.formats import format_sequences

CASES = ("15x100", "200x100", "2000x100", "15x50", "15x200", "15x2000")
TENFOLD = {"sequences x10": ("200x100", "2000x100"), "length x10": ("15x200", "15x2000")}
Steps = Iterator[tuple[str, Callable[[], object]]]


def make_case(data: Path, case: str) -> str:
    """Rows of the deepest family, with a domain of one family after another until long enough."""
    count, length = map(int, case.split("x"))
    paths = sorted((data / "contacts").glob("*.afa"), key=lambda path: -path.stat().st_size)
    rows = [""] * count
    for turn, path in enumerate(cycle(paths)):
        if min(map(len, rows)) >= length:
            break
        pool = dict.fromkeys(read_sequences(path).residues)
        rows = [
            row + more for row, more in zip(rows, islice(cycle(pool), turn, None), strict=False)
        ]
    return format_sequences(make_sequences([row[:length] for row in rows]))


def first_ten(path: Path) -> str:
    return format_sequences(read_sequences(path)[:10])


def through_api(path: Path) -> Steps:
    from pha_core.family.conservation import profile
    from pha_core.family.phylogeny import phylogeny
    from pha_core.family.projection import project
    from pha_core.family.space import distance_space

    analysis = Analysis(read_sequences(path))
    yield "embed", lambda: analysis.embeddings
    yield "cluster", lambda: analysis.outliers
    yield "align", lambda: analysis.alignment
    yield "projections", lambda: project(distance_space("labelled", analysis.distances))
    yield "tree", lambda: phylogeny(analysis.alignment)
    yield "logos", lambda: profile(analysis.alignment.codes).pssm()
    yield "contacts", lambda: pha_core.predict_contacts(analysis)
    yield "variants", lambda: pha_core.predict_variants(analysis)
    yield "figure", lambda: pha_core.draw_alignment(analysis).save(path.with_suffix(".pdf"))
    yield "search", lambda: pha_core.find_homologs(analysis.sequences[0], path)
    yield "domains", lambda: pha_core.find_domains(analysis)
    yield "clean up", lambda: pha_core.clean_up(analysis)
    yield "classify", lambda: pha_core.classify(analysis.sequences[:10], analysis)


def through_commands(path: Path) -> Steps:
    def pha(command: str, source: Path, output: str, *options: str) -> None:
        arguments = [*PHA, command, str(source), "-o", str(path.with_name(output)), *options]
        if run(arguments, stderr=DEVNULL).returncode:
            raise PhaError(command)

    aligned = path.with_name("out.afa")
    yield "cluster", lambda: pha("cluster", path, "clusters.tsv")
    yield "align", lambda: pha("align", path, aligned.name)
    yield "contacts", lambda: pha("contacts", aligned, "pairs.tsv")
    yield "variants", lambda: pha("variants", aligned, "variants.tsv")
    few = path.with_name("few.fa")
    few.write_text(first_ten(path))
    yield "search", lambda: pha("search", few, "hits.tsv", str(path))
    yield "domains", lambda: pha("domains", path, "domains.tsv")
    yield "classify", lambda: pha("classify", few, "classes.tsv", "--family", str(path))
    yield "report", lambda: pha("report", aligned, "report.zip", "--keep-alignment")


def through_browser(path: Path) -> Steps:
    with running_server() as server, chromium() as browser:
        app = App(browser, server.url).open(model="35M")
        time.sleep(8)  # as while a user finds the file: the model loads behind the page
        app.page.locator("input[type=file]").first.set_input_files(path)
        app.page.get_by_role("button", name="Load other sequences").wait_for()
        app.idle()
        pages = {"Epsilon": "cluster", "Diagrams": "diagrams", "Alignment": "align"}
        for title in (*pages, "Projections", "Tree", "Logos", "Contacts", "Variants", "Figure"):
            yield pages.get(title, title.lower()), lambda title=title: app.go(title)  # type: ignore[misc]

        app.go("Search").main.locator("input[type=file]").set_input_files(path)
        app.main.get_by_role("button", name="Remove").wait_for()
        app.idle()
        yield "search", lambda: app.click("Find relatives")
        app.go("Sequences")
        yield "domains", lambda: app.use_tool("Find domains")
        yield "clean up", lambda: app.use_tool("Clean up")
        app.use_tool("Classify new sequences")
        app.page.get_by_label("Paste new sequences").fill(first_ten(path))
        yield "classify", lambda: app.click("Classify these")


FRONTS = {"api": through_api, "cli": through_commands, "browser": through_browser}


@contextmanager
def peak_gigabytes(in_process: bool) -> Iterator[list[float]]:
    """Of this process, or else of the largest one that it started."""
    peak, done, own = [0.0], Event(), psutil.Process()

    def watch() -> None:
        while not done.wait(0.2):
            for process in [own] if in_process else own.children():
                peak[0] = max(peak[0], (process.as_dict(["memory_info"])["memory_info"].rss) / 1e9)

    Thread(target=watch, daemon=True).start()
    try:
        yield peak
    finally:
        done.set()


def time_case(front: str, text: str) -> dict[str, float]:
    seconds = {}
    with tempfile.TemporaryDirectory() as folder, peak_gigabytes(front == "api") as peak:
        os.environ["PHA_CACHE_DIR"] = os.environ["PHA_STATE_DIR"] = folder
        Path(folder, "family.fa").write_text(text)
        for feature, step in FRONTS[front](Path(folder, "family.fa")):
            started = time.perf_counter() + SETTLING_SECONDS * (front == "browser")
            try:
                step()
                seconds[feature] = time.perf_counter() - started
            except PhaError:
                seconds[feature] = float("nan")
    return seconds | {"peak GB": peak[0]}


def main(data: Path, fronts: list[str] | None = None, cases: list[str] | None = None) -> None:
    texts = {case: make_case(data, case) for case in cases or CASES}
    time_case("api", make_case(data, "8x40"))  # loads the model and the compiled code
    for front in fronts or FRONTS:
        # Smallest first, since a process seldom gives memory back.
        order = sorted(texts, key=lambda case: len(texts[case]))
        table = pd.DataFrame({case: time_case(front, texts[case]) for case in order})[list(texts)]
        for name, (small, large) in TENFOLD.items():
            if {small, large} <= texts.keys():
                table[name] = table[large] / table[small]
        print(f"\n{front}, seconds\n{table.round(2).to_string(na_rep='-')}", flush=True)


if __name__ == "__main__":
    typer.run(main)
