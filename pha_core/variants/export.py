"""Scores as files: the table, and a structure that carries them."""

from collections.abc import Iterable

import numpy as np

from pha_core.coevolution.mapping import ChainMap
from pha_core.errors import UnavailableError
from pha_core.formats.structures import format_pdb
from pha_core.formats.tables import format_frame
from pha_core.runtime.arrays import Floats
from pha_core.variants.choices import Painted
from pha_core.variants.result import VariantMap

_MEANINGS: dict[Painted, tuple[str, str]] = {
    "score": ("the mean score of its substitutions; higher is tolerant", "red_white_blue"),
    "conservation": ("its column's conservation, from 0 to 1", "white_purple"),
}


def format_variants(found: VariantMap, variants: Iterable[str] | None = None) -> str:
    return format_frame(found.to_frame(variants).reset_index())


def residue_values(found: VariantMap, painted: Painted) -> Floats:
    """One for each residue of the reference, or NaN."""
    values = found.means if painted == "score" else found.landscape.conservation
    if np.isnan(values).all():
        raise UnavailableError("Conservation needs relatives of the reference.")
    return values


def format_painted(found: VariantMap, chain_map: ChainMap, painted: Painted = "score") -> str:
    """The chain as PDB, under its own numbers, with the values in the B-factor column."""
    values, mapped = np.full(len(chain_map.chain), np.nan), chain_map.residues >= 0
    values[chain_map.residues[mapped]] = residue_values(found, painted)[mapped]
    meaning, colours = _MEANINGS[painted]
    remarks = (
        "Written by PHA. Residues without a value have an occupancy of 0.",
        "The B-factor of a residue is",
        f"{meaning}.",
        f"PyMOL: color grey; spectrum b, {colours}, q > 0.5",
        f"ChimeraX: color bfactor @@occupancy>0.5 palette {colours.replace('_', ':')}",
    )
    header = "".join(f"REMARK  99 {line}\n" for line in remarks)
    return f"{header}{format_pdb(chain_map.chain, values=values)}END   \n"
