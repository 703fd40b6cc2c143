"""The sequences that search heads are fitted to and checked on."""

import gzip
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyhmmer
from Bio.SeqIO.FastaIO import SimpleFastaParser

from pha_core.embedding.search_head import NUISANCES

PROTEINS = Path("/usr/share/doc/mmseqs2/example-data/DB.fasta.gz")
PARTS = 3
TAGS = (
    "MGSSHHHHHHSSGLVPRGSHM",
    "MHHHHHHSSGVDLGTENLYFQSM",
    "LEHHHHHH",
    "MDYKDHDGDYKDHDIDYKDDDDK",
    "SAWSHPQFEKGGGSGGGSGGSAWSHPQFEK",
    "EQKLISEEDLNSAVDHHHHHH",
    "YPYDVPDYAGYPYDVPDYA",
    "GKPIPNPLLGLDSTRTGHHHHHH",
)
BURDENS = ("tag", *NUISANCES)


@dataclass(frozen=True)
class Chain:
    """Residues, and the SCOP label (class.fold.superfamily.family) of each domain in them."""

    name: str
    residues: str
    labels: tuple[str, ...] = ()
    burden: tuple[str, int, int] = ("", 0, 0)  # a kind of nuisance, with its start and stop


def read_domains(data: Path) -> list[Chain]:
    with (data / "scop40.fa").open() as file:
        records = [(*title.split(), residues) for title, residues in SimpleFastaParser(file)]
    return [Chain(name, residues.upper(), (label,)) for name, label, residues in records]


def prefix(label: str, depth: int) -> str:
    return ".".join(label.split(".")[:depth])


def digitised(sequences: Iterable[str]) -> Any:
    alphabet = pyhmmer.easel.Alphabet.amino()
    texts = (pyhmmer.easel.TextSequence(name=str(k), sequence=s) for k, s in enumerate(sequences))
    return pyhmmer.easel.TextSequenceBlock(texts).digitize(alphabet)


def phmmer(queries: Any, targets: Any, evalue: float) -> list[list[int]]:
    """The rows of each query's hits, both being `digitised`."""
    found = pyhmmer.phmmer(queries, targets, cpus=1, E=evalue)
    return [[int(hit.name) for hit in hits] for hits in found]


def sample_domains(domains: list[Chain]) -> list[Chain]:
    """For the large models: short domains, one of each family, up to eight of a superfamily."""
    order = np.random.default_rng(0).permutation(len(domains))
    families, sizes, chosen = set(), Counter[str](), []
    for domain in (domains[row] for row in order):
        label = domain.labels[0]
        if len(domain.residues) <= 250 and label not in families and sizes[prefix(label, 3)] < 8:
            families.add(label)
            sizes[prefix(label, 3)] += 1
            chosen.append(domain)
    return chosen


def fused(domains: list[Chain], seed: int = 0) -> list[Chain]:
    """Every domain once, in random chains of three."""
    order = np.random.default_rng(seed).permutation(len(domains))
    parts = [[domains[row] for row in order[at : at + 3]] for at in range(0, len(order), 3)]
    return [
        Chain(
            "+".join(each.name for each in part),
            "".join(each.residues for each in part),
            tuple(each.labels[0] for each in part),
        )
        for part in parts
    ]


def nuisance(kind: str, random: np.random.Generator) -> str:
    """An invented stretch of a kind that unrelated proteins share."""

    def draw(letters: str, count: int | np.integer) -> str:
        return "".join(random.choice(list(letters), count))

    if kind == "tag":
        return str(random.choice(TAGS))
    if kind == "low complexity":
        letters = str(
            random.choice(["Q", "QQQP", "SSTP", "EEDK", "GGS", "PPA", "RS", "NNK", "GGRY", "AAPK"])
        )
        length = random.integers(20, 70)
        unit = draw(letters + draw("ADEGKNPQST", 1), random.choice([length, random.integers(2, 9)]))
        return (unit * length)[:length]
    if kind == "coiled coil":
        heptad = ("LLIIVVMNA", "EEKAQRDS", "EEKKAQRD", "LLLLLAM", "EEEKQR", "KKEAQRSD", "KKKERQ")
        return "".join(draw(each, 1) for each in heptad * random.integers(4, 13))
    return "".join(
        draw("KRDESGPNT", random.integers(3, 9))
        + draw("LLLLIIIVVVAAFFGGMWSTY", random.integers(19, 25))
        for _ in range(random.integers(1, 5))
    ) + draw("KRRS", 3)


def burdened(domains: list[Chain], count: int, seed: int = 0) -> list[Chain]:
    """Short domains, each with one nuisance at an end. The kinds take turns."""
    random = np.random.default_rng(seed)
    short = [each for each in domains if 50 <= len(each.residues) <= 150]
    chains = []
    for turn, row in enumerate(random.permutation(len(short))[:count]):
        domain, kind = short[row], BURDENS[turn % len(BURDENS)]
        extra = nuisance(kind, random)
        start = random.choice([len(domain.residues), 0])
        residues = domain.residues[:start] + extra + domain.residues[start:]
        burden = kind, start, start + len(extra)
        chains.append(Chain(f"{domain.name}_{turn}", residues, domain.labels, burden))
    return chains


def read_proteins(path: Path = PROTEINS) -> list[Chain]:
    with gzip.open(path, "rt") as file:
        return [Chain(title.split()[0], residues) for title, residues in SimpleFastaParser(file)]


def sample_proteins(count: int) -> list[Chain]:
    """Whole proteins of 60 to 700 residues. Every other one is from the third that is most
    lopsided in composition, where the membrane, coiled and disordered ones are."""
    proteins = [each for each in read_proteins() if 60 <= len(each.residues) <= 700]
    letters = "ACDEFGHIKLMNPQRSTVWY"
    counts = np.array([[each.residues.count(a) for a in letters] for each in proteins]) + 5.0
    shares = counts / counts.sum(axis=1, keepdims=True)
    lopsided = np.argsort(-(shares * np.log(shares / shares.mean(axis=0))).sum(axis=1))
    random = np.random.default_rng(0)
    pools = random.permutation(lopsided[: len(proteins) // 3]), random.permutation(len(proteins))
    rows = dict.fromkeys(np.stack([pool[:2000] for pool in pools], axis=1).ravel())
    return [proteins[row] for row in rows][:count]


def parts_of_folds(domains: list[Chain]) -> dict[str, int]:
    """Folds dealt back and forth, largest first, so that the parts are of about one size."""
    sizes = Counter(prefix(each.labels[0], 2) for each in domains)
    turns = [*range(PARTS), *reversed(range(PARTS))]
    return {fold: turns[rank % len(turns)] for rank, (fold, _) in enumerate(sizes.most_common())}
