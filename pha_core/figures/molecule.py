"""What the 3-D view draws: a chain coloured by residue, with rods between predicted pairs."""

from typing import Any

import numpy as np
from plotly.colors import sample_colorscale

from pha_core.coevolution.contact_map import ContactMap
from pha_core.coevolution.export import drawn_pairs
from pha_core.coevolution.mapping import ChainMap
from pha_core.coevolution.target import Target
from pha_core.family.conservation import profile
from pha_core.family.specificity import specificity
from pha_core.family.weights import sequence_weights
from pha_core.figures import theme
from pha_core.formats.structures import format_pdb
from pha_core.runtime.arrays import Floats, Ints

# Neither end is the blue or the orange of the rods.
SHADES = ("#D5D9DE", "#6A1B9A")
UNMAPPED = "#D0C880"


def conservation_shades(target: Target) -> Floats:
    return profile(target.codes, target.weights).conservation


def specific_shades(target: Target, labels: Ints) -> Floats:
    """1 in the columns that the Alignment and Logos pages mark."""
    codes = target.alignment.codes
    marked = specificity(codes, labels, sequence_weights(codes)).top()
    return np.isin(target.columns, marked).astype(float)


def molecule_scene(
    contacts: ContactMap,
    chain_map: ChainMap,
    shades: Floats,
    separation: int,
    top: int,
    pair: tuple[int, int] | None,
) -> dict[str, Any]:
    """`shades` holds a value from 0 to 1 for each column of the target; `pair` indexes them too."""
    chain, target = chain_map.chain, contacts.target
    residues = chain_map.residues[target.positions].tolist()
    colours = [UNMAPPED] * len(chain)
    labels = [f"{chain.label(k)}, not in the map" for k in range(len(chain))]
    tints = sample_colorscale([[0, SHADES[0]], [1, SHADES[1]]], shades.clip(0, 1).tolist())
    for residue, tint, label in zip(residues, tints, target.labels(), strict=True):
        if residue >= 0:
            colours[residue] = tint.replace(" ", "")
            theirs = chain.label(residue)
            labels[residue] = label if label == theirs else f"{label} ({theirs} in the file)"
    points = chain.coordinates[chain.alpha].astype(np.float64).round(2).tolist()

    def rod(first: int, second: int, colour: str, radius: float) -> dict[str, Any]:
        return {"start": points[first], "end": points[second], "colour": colour, "radius": radius}

    rods = [
        rod(first, second, theme.GOOD if touching else theme.BAD, 0.13)
        for first, second, touching in drawn_pairs(contacts, chain_map, separation, top)
    ]
    selected = [residues[k] for k in pair or () if residues[k] >= 0]
    if len(selected) == 2:
        rods.append(rod(selected[0], selected[1], theme.HIGHLIGHT, 0.35))
    return {
        "pdb": format_pdb(chain, renumber=True),
        "atomResidues": chain.atom_residues.tolist(),
        "traceOnly": "O" not in chain.atom_names,
        "colours": colours,
        "labels": labels,
        "rods": rods,
        "selected": selected,
        "highlight": theme.HIGHLIGHT,
    }
