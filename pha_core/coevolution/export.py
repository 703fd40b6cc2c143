"""Contact maps as files: ranked pairs, the matrix, and a PyMOL script."""

import re

import numpy as np

from pha_core.coevolution.choices import CONTACT_ANGSTROMS, SEPARATION
from pha_core.coevolution.contact_map import ContactMap
from pha_core.coevolution.mapping import ChainMap
from pha_core.formats.structures import format_pdb


def format_pairs(
    contacts: ContactMap,
    separation: int = SEPARATION,
    top: int | None = None,
    chain_map: ChainMap | None = None,
) -> str:
    """`i`, `j` and `score`; with a structure `distance`, empty where it is unknown; and the
    protein's own `number_i` and `number_j`."""
    pairs, positions = contacts.ranked(separation)[:top], contacts.target.positions
    scored = zip((positions[pairs] + 1).tolist(), contacts.scores[*pairs.T].tolist(), strict=True)
    lines = ["i\tj\tscore", *(f"{i}\t{j}\t{score:.6g}" for (i, j), score in scored)]
    if chain_map:
        apart = chain_map.distances(positions)[*pairs.T].tolist()
        cells = ["distance", *("" if np.isnan(each) else f"{each:.2f}" for each in apart)]
        lines = [f"{line}\t{cell}" for line, cell in zip(lines, cells, strict=True)]
    own = [("number_i", "number_j"), *contacts.target.numbers[pairs].tolist()]
    return "".join(f"{line}\t{i}\t{j}\n" for line, (i, j) in zip(lines, own, strict=True))


def format_map(contacts: ContactMap, layer: str = "scores") -> str:
    """One of the matrices, with the reference's own numbers as its ids."""
    from pha_core.formats.tables import format_matrix

    return format_matrix(contacts.target.numbers.tolist(), getattr(contacts, layer))


def drawn_pairs(
    contacts: ContactMap, chain_map: ChainMap, separation: int, top: int
) -> list[tuple[int, int, bool]]:
    """The chain's two residues for each top pair that is resolved, and whether they touch."""
    pairs, positions = contacts.ranked(separation)[:top], contacts.target.positions
    apart = chain_map.distances(positions)[*pairs.T]
    residues = chain_map.residues[positions[pairs]].tolist()
    return [
        (first, second, bool(distance < CONTACT_ANGSTROMS))
        for (first, second), distance in zip(residues, apart, strict=True)
        if np.isfinite(distance)
    ]


def format_pymol(
    contacts: ContactMap,
    chain_map: ChainMap | None = None,
    separation: int = SEPARATION,
    top: int | None = None,
) -> str:
    """The top pairs (by default one per column) as dashes. It holds none of the user's text.

    With a structure the script carries the chain, so it needs no other file. Without one it is
    for a model of the reference, in its own numbers, that is already open.
    """
    top = top or contacts.target.width
    lines = [
        f"# The top {top} pairs by PHA's {contacts.method} method. In PyMOL: File, Run Script."
    ]
    if chain_map is None:
        first = contacts.target.numbering.texts[0]
        lines.append(f"# First open a model of the reference sequence, numbered from {first}.")
        for pair in contacts.target.numbers[contacts.ranked(separation)[:top]].tolist():
            escaped = (str(number).replace("-", "\\-") for number in pair)  # or it reads a range
            ends = (f"polymer and name CA and resi {number}" for number in escaped)
            lines.append(f"distance predicted, {', '.join(ends)}")
    else:
        chain = chain_map.chain
        atoms = re.sub(r"[^\w .\n-]", " ", format_pdb(chain))
        lines += ["python", f'cmd.read_pdbstr("""{atoms}""", "protein")', "python end"]
        lines += ["dss protein", "as cartoon, protein", "color grey80, protein"]
        pairs = drawn_pairs(contacts, chain_map, separation, top)
        for name, colour, wanted in (("touching", "marine", True), ("apart", "orange", False)):
            group = [chain.alpha[[i, j]] + 1 for i, j, touch in pairs if touch == wanted]
            lines += [f"distance {name}, protein and id {i}, protein and id {j}" for i, j in group]
            lines += [f"color {colour}, {name}"] if group else []
    lines += ["hide labels", "set dash_gap, 0", "set dash_radius, 0.12", "orient"]
    return "\n".join(lines) + "\n"
