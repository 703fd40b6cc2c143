"""What a structure says about each residue: its secondary structure, and how buried it is."""

import io
from dataclasses import dataclass

import numpy as np

from pha_core.coevolution.mapping import map_chain
from pha_core.errors import InputError, LimitError
from pha_core.formats.structures import Chain, format_pdb, parse_structure
from pha_core.limits import check_memory
from pha_core.runtime.arrays import Floats, read_only
from pha_core.types.sequences import Record

_BACKBONE = ("N", "CA", "C", "O")
_BYTES_PER_PAIR = 150
_FEWEST_BONDED = 6  # residues


@dataclass(frozen=True, eq=False)
class Shape:
    """For each residue of the sequence `id`: H, E, C or a dot in `states`, and in `burial` a value
    from 0, in the open, to 1. A dot and NaN are unknown."""

    id: str
    chain: str
    states: str
    burial: Floats


def shape_of(data: bytes, chain: str | None, record: Record) -> Shape | None:
    """None if the structure cannot be read, is too large, or is of nothing like this sequence."""
    try:
        mapped = map_chain(parse_structure(data), record.residues, chain)
        states = np.array([*secondary_structure(mapped.chain), "."])[mapped.residues]
    except (InputError, LimitError):
        return None
    buried = np.append(burial(mapped.chain), np.nan)[mapped.residues]
    return Shape(record.id, mapped.chain.name, "".join(states), read_only(buried))


def secondary_structure(chain: Chain) -> str:
    """By the hydrogen bonds of the backbone, as DSSP does. A residue that lacks any is a dot."""
    atoms = np.full((len(chain), len(_BACKBONE)), -1)
    for k, name in enumerate(_BACKBONE):
        named = np.flatnonzero(np.array(chain.atom_names) == name)
        atoms[chain.atom_residues[named], k] = named
    whole, states = np.flatnonzero((atoms >= 0).all(axis=1)), np.full(len(chain), ".")
    if len(whole) >= _FEWEST_BONDED:
        from pydssp.pydssp_numpy import assign

        check_memory(_BYTES_PER_PAIR * len(whole) ** 2, "Finding the secondary structure")
        donors = np.array(list(chain.sequence))[whole] != "P"
        with np.errstate(all="ignore"):
            _, helix, strand = assign(chain.coordinates[atoms[whole]], donors).T
        beside = np.append(strand[1:], False) | np.append(False, strand[:-1])
        states[whole] = np.select([helix, strand & beside], ["H", "E"], "C")
    return "".join(states)


def burial(chain: Chain) -> Floats:
    """The share of each residue's largest possible surface that water cannot reach, in the chain
    alone. It is unknown in a model without side chains."""
    from Bio.Data.PDBData import residue_sasa_scales
    from Bio.PDB import PDBParser
    from Bio.PDB.SASA import ShrakeRupley

    if set(chain.atom_names) <= {*_BACKBONE, "CB", "OXT"}:
        return np.full(len(chain), np.nan)
    parser, surface = PDBParser(QUIET=True), ShrakeRupley()
    model = parser.get_structure("", io.StringIO(format_pdb(chain, renumber=True)))[0]
    surface.compute(model, level="R")
    largest = residue_sasa_scales["Wilke"]
    shares = [each.sasa / largest.get(each.get_resname(), np.nan) for each in model.get_residues()]
    return np.clip(1 - np.array(shares), 0, 1)
