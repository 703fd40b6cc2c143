"""The stated limits, and rough costs of the work below them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import psutil

from pha_core.embedding.catalogue import MODELS
from pha_core.errors import LimitError
from pha_core.runtime.machine import free_memory
from pha_core.wording import describe_bytes, describe_seconds

if TYPE_CHECKING:
    from pha_core.types.sequences import Sequences

MAX_ALIGNED = 20_000
MAX_ALL_PAIRS = 5_000
MAX_RESIDUES = 40_000
MAX_ROWS = 200_000
MAX_LEAVES = 50_000
MAX_FEATURES, MAX_FEATURE_KINDS = 100_000, 200
MAX_BYTES = 200 * 10**6
MAX_CELLS = 10**7  # lines and cells of one file, each of which takes far more memory than its text
MAX_DATABASE_SEQUENCES = 2_000_000
MAX_DATABASE_RESIDUES = 10**9
MAX_DATABASE_BYTES = 2 * 10**9
MAX_DATABASE_LENGTH = 50_000
MOST_EMBEDDED_FOR_SEARCH = 3_000_000  # past this many residues, HMMER gathers candidates
INDEX_BYTES_PER_RESIDUE = 77
MOST_ALIGNED_BY_CLUSTER = 400  # past this, aligning does not compare every pair
MOST_CHECKED_BY_MATCHES = 400  # distinct sequences
FEWEST_WITH_CENTRES = 100  # distinct sequences; of so many, the aligner embeds only some

Job = Literal["embeddings", "distances", "alignment"]

# Rough figures for two cores, for estimates only.
_DISTANCE_CELLS_PER_SECOND = 2e9
_ALIGNMENT_CELLS_PER_SECOND = 1e8
_CLOUD_PAIRS_PER_SECOND = 5e7  # matters for chains of thousands of residues
_PARTNERS, _LETTER_PARTNERS = 20, 3
_BYTES_PER_RESIDUE = {"embeddings": 1_500, "distances": 2_000, "alignment": 3_000}
_BYTES_PER_FOLLOWING_RESIDUE = 300
_LIBRARY_BYTES = 6 * 10**8


def check_alignable(count: int) -> None:
    if count > MAX_ALIGNED:
        raise LimitError(
            f"There are {count:,} sequences, and the limit for aligning is {MAX_ALIGNED:,}. "
            "Remove near-duplicates or split the set."
        )


def check_all_pairs(count: int) -> None:
    if count > MAX_ALL_PAIRS:
        raise LimitError(
            f"There are {count:,} sequences, and the limit for comparing every pair is "
            f"{MAX_ALL_PAIRS:,}. Use fewer, or only align them (up to {MAX_ALIGNED:,})."
        )


def check_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise LimitError(
            f"There are more than {MAX_ROWS:,} sequences, which is the limit for an alignment "
            f"file. The limit for aligning is {MAX_ALIGNED:,}. Use fewer."
        )


def check_leaves(count: int) -> None:
    if count > MAX_LEAVES:
        raise LimitError(f"The tree is past the limit of {MAX_LEAVES:,} leaves. Prune it first.")


def check_features(count: int, kinds: int = 0) -> None:
    if count > MAX_FEATURES:
        raise LimitError(f"There can be up to {MAX_FEATURES:,} features and marks. Give fewer.")
    if kinds > MAX_FEATURE_KINDS:
        raise LimitError(
            f"The features are of {kinds:,} types, and each makes a track. Use up to "
            f"{MAX_FEATURE_KINDS}, and put what differs in the label."
        )


def check_length(name: str, length: int) -> None:
    if length > MAX_RESIDUES:
        raise LimitError(
            f"Sequence {name} has {length:,} residues, and the limit is {MAX_RESIDUES:,}. "
            "Remove it or split it into domains."
        )


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise LimitError(
            f"The input is larger than the limit of {describe_bytes(MAX_BYTES)} after "
            "decompression. Use fewer sequences."
        )


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise LimitError(
            f"The input has more than {MAX_CELLS:,} lines and cells, which is the limit. Leave "
            "out empty rows and the columns that are not needed."
        )


def check_database(count: int, residues: int) -> None:
    if count > MAX_DATABASE_SEQUENCES or residues > MAX_DATABASE_RESIDUES:
        raise LimitError(
            f"The database is past the limit of {MAX_DATABASE_SEQUENCES:,} sequences and "
            f"{MAX_DATABASE_RESIDUES:,} residues. Split it, or remove near-duplicates."
        )


def check_database_bytes(size: int) -> None:
    if size > MAX_DATABASE_BYTES:
        raise LimitError(
            f"The database is larger than the limit of {describe_bytes(MAX_DATABASE_BYTES)} after "
            "decompression. Split it, or remove near-duplicates."
        )


def embedding_seconds(model: str, residues: int) -> float:
    """On two cores. A model outside the catalogue counts as 150M."""
    return MODELS.get(model, MODELS["150M"]).embedding_seconds(residues)


def check_memory(needed: float, work: str, advice: str = "Use fewer or shorter sequences.") -> None:
    """Refuse `work`, named as the subject of a sentence, if `needed` bytes are not free."""
    free = free_memory()
    if needed > free:
        raise LimitError(
            f"{work} needs about {describe_bytes(needed)} of memory, and "
            f"{describe_bytes(free)} is free. {advice}"
        )


@dataclass(frozen=True)
class Estimate:
    """Time on two cores with nothing cached, and peak memory in bytes."""

    seconds: float
    memory: float

    def __str__(self) -> str:
        return f"{describe_seconds(self.seconds)} and {describe_bytes(self.memory)} of memory"


def estimate(sequences: "Sequences", model: str, job: Job = "alignment") -> Estimate:
    """The cost of `job`, embedding included. A model outside the catalogue counts as 150M."""
    card = MODELS.get(model, MODELS["150M"])
    count, residues = len(sequences), int(sequences.offsets[-1])
    distinct = set(sequences.residues)
    share = _usual_share_of_centres(len(distinct)) if job == "alignment" else 1
    seconds = share * card.embedding_seconds(sum(map(len, distinct)))
    seconds += share * float((sequences.lengths**2).sum()) / _CLOUD_PAIRS_PER_SECOND
    per_residue = share * _BYTES_PER_RESIDUE[job] + (1 - share) * _BYTES_PER_FOLLOWING_RESIDUE
    memory = _LIBRARY_BYTES + 1.5e6 * card.download_megabytes + per_residue * residues
    cells = (residues / count) ** 2
    if job != "embeddings":
        compared = count if job == "distances" else min(count, MOST_ALIGNED_BY_CLUSTER)
        seconds += compared**2 / 2 * cells / _DISTANCE_CELLS_PER_SECOND
        memory += 32 * compared**2
    if job == "alignment":
        partners = min((count - 1) / 2, share * _PARTNERS + (1 - share) * _LETTER_PARTNERS)
        seconds += count * partners * cells / _ALIGNMENT_CELLS_PER_SECOND
    return Estimate(seconds, memory)


def _usual_share_of_centres(count: int) -> float:
    """Of Pfam families. A set of remote relatives has more."""
    return 1 if count < FEWEST_WITH_CENTRES else 0.7 * (FEWEST_WITH_CENTRES / count) ** 0.4


def check_job(sequences: "Sequences", model: str, job: Job) -> Estimate:
    """The estimate, or a refusal if the job is past a limit or cannot fit in memory."""
    (check_all_pairs if job == "distances" else check_alignable)(len(sequences))
    longest = int(sequences.lengths.argmax())
    check_length(sequences.ids[longest], int(sequences.lengths[longest]))
    cost = estimate(sequences, model, job)
    # What this process holds, such as the model after an earlier job, is not needed again.
    held = psutil.Process().memory_info().rss
    check_memory(cost.memory - held, "This job", "Use fewer sequences or a smaller model.")
    return cost
