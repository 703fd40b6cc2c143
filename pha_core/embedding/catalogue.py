"""The ESM-2 models on offer, and what each costs."""

from dataclasses import dataclass

WINDOW = 1022  # the most residues that ESM-2 saw at once in training


@dataclass(frozen=True)
class ModelCard:
    """`residues_per_second` is a rough figure for two cores with bfloat16, for estimates only.
    `twilight_sp` is the measured accuracy on remote homologs (docs/benchmarks.md)."""

    hub_name: str
    download_megabytes: int
    residues_per_second: int
    twilight_sp: float

    def embedding_seconds(self, residue_count: int) -> float:
        return residue_count / self.residues_per_second


MODELS = {
    "8M": ModelCard("facebook/esm2_t6_8M_UR50D", 31, 20_000, 0.573),
    "35M": ModelCard("facebook/esm2_t12_35M_UR50D", 136, 8_000, 0.69),
    "150M": ModelCard("facebook/esm2_t30_150M_UR50D", 595, 2_000, 0.743),
    "650M": ModelCard("facebook/esm2_t33_650M_UR50D", 2_609, 600, 0.846),
}
