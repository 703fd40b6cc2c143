"""Alignments with a structure each: DATA/contacts/NAME.afa and NAME.pdb, row 1 being chain A."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pha_core import Alignment, read_alignment
from pha_core.coevolution.mapping import map_chain
from pha_core.coevolution.target import Target, choose_target
from pha_core.formats.structures import parse_structure
from pha_core.runtime.arrays import Floats

DEEP_ROWS = 1_200  # weights are fitted on the deeper cases and scored on the others


@dataclass(frozen=True)
class Case:
    path: Path
    alignment: Alignment
    distances: Floats

    @property
    def is_deep(self) -> bool:
        return len(self.alignment) >= DEEP_ROWS

    def target(self, rows: int | None = None) -> Target:
        """The reference and a seeded sample of the other rows."""
        if rows is None or rows >= len(self.alignment):
            return choose_target(self.alignment)
        others = 1 + np.random.default_rng(0).permutation(len(self.alignment) - 1)
        return choose_target(self.alignment.select_rows([0, *others[: rows - 1]]))


def read_cases(data: Path) -> list[Case]:
    cases = []
    for path in sorted((data / "contacts").glob("*.afa")):
        alignment = read_alignment(path)
        structure = parse_structure(path.with_suffix(".pdb").read_bytes())
        chain_map = map_chain(structure, alignment.sequences.residues[0], "A")
        positions = alignment.index[0, alignment.filled[0]]
        cases.append(Case(path, alignment, chain_map.distances(positions)))
    return cases
