"""What the 3-D view draws: a chain coloured by residue, with rods between predicted pairs."""

from collections.abc import Mapping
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
from pha_core.formats.structures import Chain, format_pdb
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
    tints = sample_colorscale([[0, SHADES[0]], [1, SHADES[1]]], shades.clip(0, 1).tolist())
    looks = zip(tints, target.labels(), strict=True)
    painted = dict(zip(target.positions.tolist(), looks, strict=True))
    rods = [
        rod(chain, first, second, theme.GOOD if touching else theme.BAD, 0.13)
        for first, second, touching in drawn_pairs(contacts, chain_map, separation, top)
    ]
    selected = [
        k for k in chain_map.residues[target.positions[list(pair or ())]].tolist() if k >= 0
    ]
    if len(selected) == 2:
        rods.append(rod(chain, selected[0], selected[1], theme.HIGHLIGHT, 0.35))
    return chain_scene(chain_map, painted, rods, selected)


def rod(chain: Chain, first: int, second: int, colour: str, radius: float) -> dict[str, Any]:
    """Between two of the chain's residues."""
    start, end = chain.coordinates[chain.alpha[[first, second]]].astype(float).round(2).tolist()
    return {"start": start, "end": end, "colour": colour, "radius": radius}


def chain_scene(
    chain_map: ChainMap,
    painted: Mapping[int, tuple[str, str]],
    rods: list[dict[str, Any]],
    selected: list[int],
) -> dict[str, Any]:
    """`painted` has a colour and a label by position in the reference; `selected` are residues of
    the chain."""
    chain = chain_map.chain
    colours = [UNMAPPED] * len(chain)
    labels = [f"{chain.label(k)}, not in the map" for k in range(len(chain))]
    for position, (tint, label) in painted.items():
        if (residue := chain_map.residues[position]) >= 0:
            colours[residue] = tint.replace(" ", "")
            theirs = chain.label(residue)
            labels[residue] = (
                label if label.split(":")[0] == theirs else f"{label} ({theirs} in the file)"
            )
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
