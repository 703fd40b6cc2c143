"""The ESM-2 models on offer, and what each costs."""

from dataclasses import dataclass

WINDOW = 1022  # the most residues that ESM-2 saw at once in training
DEVICE_VARIABLE = "PHA_DEVICE"  # what device auto means, if set


@dataclass(frozen=True)
class ModelCard:
    """`residues_per_second` is a rough figure for two recent cores, for estimates only.
    `twilight_sp` is the measured accuracy on remote homologs (docs/benchmarks.md).
    `revision` is the hub's commit, so that new weights under an old name change no result."""

    hub_name: str
    download_megabytes: int
    residues_per_second: int
    twilight_sp: float
    revision: str

    def embedding_seconds(self, residue_count: int) -> float:
        return residue_count / self.residues_per_second


MODELS = {
    "8M": ModelCard(
        "facebook/esm2_t6_8M_UR50D", 31, 20_000, 0.573, "c731040fcd8d73dceaa04b0a8e6329b345b0f5df"
    ),
    "35M": ModelCard(
        "facebook/esm2_t12_35M_UR50D",
        136,
        10_000,
        0.711,
        "6fbf070e65b0b7291e7bbcd451118c216cff79d8",
    ),
    "150M": ModelCard(
        "facebook/esm2_t30_150M_UR50D",
        595,
        2_000,
        0.743,
        "a695f6045e2e32885fa60af20c13cb35398ce30c",
    ),
    "650M": ModelCard(
        "facebook/esm2_t33_650M_UR50D",
        2_609,
        600,
        0.846,
        "08e4846e537177426273712802403f7ba8261b6c",
    ),
}
