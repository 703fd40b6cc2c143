"""Other aligners, run beside PHA when they are installed."""

import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from pha_core import Alignment, Sequences, read_alignment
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
    """The peer's alignment, and the seconds that it took."""
    return _run(COMMANDS[name], {"in.fa": format_sequences(sequences)})


def add_by_mafft(alignment: Alignment, new: Sequences) -> Alignment:
    files = {"old.afa": format_alignment(alignment, "afa"), "new.fa": format_sequences(new)}
    return _run("mafft --add new.fa --anysymbol --thread {cores} old.afa", files)[0]


def _run(command: str, files: dict[str, str]) -> tuple[Alignment, float]:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text)
        result, words = Path(folder, "out.afa"), command.format(cores=thread_count()).split()
        started = time.perf_counter()
        with result.open("wb") as out:
            subprocess.run(
                words, cwd=folder, stdout=out, stderr=subprocess.DEVNULL, check=True, timeout=3600
            )
        seconds = time.perf_counter() - started
        return read_alignment(result, protein=True), seconds
