"""Reading at the limit of 200,000 rows, beside Biopython, and how soon oversized input is refused.

python -m benchmarks.reading DATA_FOLDER [ROWS]
"""

import gzip
import io
import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

from Bio import AlignIO

from pha_core import limits
from pha_core.errors import LimitError
from pha_core.formats import format_alignment, parse_alignment, parse_sequences, read_alignment
from pha_core.formats.choices import FORMAT_NAMES

BIOPYTHON = {"afa": "fasta", "sto": "stockholm", "aln": "clustal", "phy": "phylip-relaxed"}


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def peak_bytes(work: Callable[[], object]) -> int:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def refuse(data: bytes) -> None:
    try:
        parse_sequences(data)
    except LimitError:
        return
    raise AssertionError("The input was not refused.")


def main(folder: Path, count: int) -> None:
    rows = read_alignment(max(folder.glob("contacts/*.afa"), key=lambda p: p.stat().st_size)).rows
    deep = parse_alignment("".join(f">s{k}\n{rows[k % len(rows)]}\n" for k in range(count)))
    print(f"{count:,} rows of {deep.width} columns\nformat  MB  CPU s  Biopython's time / ours")
    for format in FORMAT_NAMES:
        text = format_alignment(deep, format)
        work = partial(parse_alignment, text.encode())
        ours, ratio = seconds(work), ""
        if format in BIOPYTHON:
            theirs = seconds(partial(AlignIO.read, io.StringIO(text), BIOPYTHON[format]))
            ratio = f"{theirs / ours:.1f}"
        print(f"{format:5} {len(text) / 1e6:4.0f} {ours:6.2f}  {ratio}")
        if format == "afa":
            print(f"      peak memory: {peak_bytes(work) / len(text):.1f} times the file")
    oversized = {
        "gzip of 1 GB": gzip.compress(b">a\n") + gzip.compress(b"A" * 10**8, 1) * 10,
        "10 million records": b">a\nMKV\n" * 10**7,
        "10 million bare lines": b"MKVLA\n" * 10**7,
        "a sequence of 100 MB": b">a\n" + (b"MKVLAAGHHT " * 6 + b"\n") * (limits.MAX_BYTES // 134),
    }
    for name, data in oversized.items():
        print(f"refused {name} in {seconds(partial(refuse, data)):.2f} CPU s")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else limits.MAX_ROWS)
