"""Other aligners, run beside PHA when they are installed."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from pha_core import Alignment, Sequences, read_alignment, read_sequences
from pha_core.formats import format_alignment, format_sequences
from pha_core.runtime.machine import thread_count

COMMANDS = {
    "muscle": "muscle -align in.fa -output /dev/stdout -threads {cores}",
    "super5": "muscle -super5 in.fa -output /dev/stdout -threads {cores}",
    "linsi": "mafft --localpair --maxiterate 1000 --anysymbol --thread {cores} in.fa",
}


def installed(names: list[str]) -> list[str]:
    return [name for name in names if shutil.which(COMMANDS[name].split()[0])]


def run_peer(name: str, sequences: Sequences) -> tuple[Alignment, float]:
    """The peer's alignment, and the processor seconds that it took."""
    return _run(COMMANDS[name], {"in.fa": format_sequences(sequences)})


def recall_or_run_peer(name: str, path: Path, kept: Path) -> tuple[Alignment, float]:
    """Like `run_peer`, but only if the folder `kept` has no result for this file yet."""
    result, seconds = (kept / f"{path.stem}.{name}.{suffix}" for suffix in ("afa", "seconds"))
    if not seconds.exists():
        alignment, took = run_peer(name, read_sequences(path))
        kept.mkdir(parents=True, exist_ok=True)
        result.write_text(format_alignment(alignment, "afa"))
        seconds.write_text(f"{took}\n")
    return read_alignment(result, protein=True), float(seconds.read_text())


def add_by_mafft(alignment: Alignment, new: Sequences) -> Alignment:
    files = {"old.afa": format_alignment(alignment, "afa"), "new.fa": format_sequences(new)}
    return _run("mafft --add new.fa --anysymbol --thread {cores} old.afa", files)[0]


def _run(command: str, files: dict[str, str]) -> tuple[Alignment, float]:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text)
        result, words = Path(folder, "out.afa"), command.format(cores=thread_count()).split()
        started = sum(os.times()[2:4])
        with result.open("wb") as out:
            subprocess.run(
                words, cwd=folder, stdout=out, stderr=subprocess.DEVNULL, check=True, timeout=3600
            )
        seconds = sum(os.times()[2:4]) - started
        return read_alignment(result, protein=True), seconds
