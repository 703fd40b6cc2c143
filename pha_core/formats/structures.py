"""Protein chains from PDB and mmCIF files."""

import io
import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from pha_core.errors import InputError
from pha_core.runtime.arrays import Floats, Ints, read_only

_LONGEST_STEP = 4.3  # angstroms between the C-alpha atoms of bonded residues
# Simulation packages name residues by their protonation or bonding state.
_VARIANTS = {"CYX": "C", "CYM": "C", "ASH": "D", "GLH": "E", "LYN": "K"}
_VARIANTS |= dict.fromkeys(("HID", "HIE", "HIP", "HSD", "HSE", "HSP"), "H")


@dataclass(frozen=True, eq=False, repr=False)
class Chain:
    """The resolved amino acids of one chain, with their heavy atoms.

    `id` is empty where the file leaves it blank. `numbers` and `insertion_codes` are the authors'.
    `alpha` and `beta` index the atoms; `beta` is the C-alpha where there is no C-beta.
    """

    id: str
    sequence: str
    numbers: Ints
    insertion_codes: str
    atom_names: tuple[str, ...]
    atom_elements: tuple[str, ...]
    atom_residues: Ints
    coordinates: Floats
    alpha: Ints
    beta: Ints

    def __len__(self) -> int:
        return len(self.sequence)

    def __repr__(self) -> str:
        return f"<Chain {self.name}: {len(self)} residues>"

    @property
    def name(self) -> str:
        return self.id or "(blank)"

    @cached_property
    def missing_before(self) -> Ints:
        """How many residues seem to be unresolved before each one. Numbers alone can mislead."""
        steps = np.linalg.norm(np.diff(self.coordinates[self.alpha], axis=0), axis=1)
        skipped = np.maximum(np.diff(self.numbers) - 1, 1)
        return read_only(np.concatenate(([0], np.where(steps > _LONGEST_STEP, skipped, 0))))

    def label(self, residue: int) -> str:
        """Such as G24A."""
        code = self.insertion_codes[residue].strip()
        return f"{self.sequence[residue]}{self.numbers[residue]}{code}"


@dataclass(frozen=True)
class Structure:
    """The protein chains of a file's first model. `notices` say what was interpreted."""

    chains: tuple[Chain, ...]
    notices: tuple[str, ...] = ()

    def chain(self, name: str) -> Chain:
        for chain in self.chains:
            if name.strip() in (chain.id, chain.name):
                return chain
        names = ", ".join(chain.name for chain in self.chains)
        raise InputError(f"The structure has no protein chain {name}. Choose from {names}.")


def parse_structure(data: bytes | str) -> Structure:
    """PDB or mmCIF, gzipped or not, recognised by content."""
    from Bio.Data.PDBData import protein_letters_3to1 as standard

    from pha_core.formats.text import to_text

    models = _models(to_text(data))
    notices, chains, modified, alternates = [], [], set(), 0
    for source in models[0]:
        if residues := _amino_acids(source):
            chains.append(_chain(source.id.strip(), residues))
            modified |= {each.get_resname() for each in residues} - standard.keys()
            alternates += sum(bool(each.is_disordered()) for each in residues)
    if not chains:
        raise InputError("The structure has no protein chain with C-alpha atoms.")
    if len(models) > 1:
        notices.append(f"The structure has {len(models)} models; the first is used.")
    if modified:
        parents = ", ".join(f"{name} as {_letter(name)}" for name in sorted(modified))
        notices.append(f"Modified residues are read as their parents: {parents}.")
    if alternates:
        notices.append(
            f"Residues with alternate locations: {alternates}. The most occupied location is used."
        )
    return Structure(tuple(chains), tuple(notices))


def format_pdb(chain: Chain, renumber: bool = False, values: Floats | None = None) -> str:
    """The chain alone; atom `k` has serial `k + 1`. Renumbering keeps only the breaks.

    `values`, one for each residue, fill the B-factor column. NaN gives an occupancy of 0.
    """
    from Bio.SeqUtils import seq3

    numbers, codes = chain.numbers, chain.insertion_codes
    if renumber or not -999 <= numbers.min() <= numbers.max() <= 9999:
        numbers, codes = np.cumsum(1 + (chain.missing_before > 0)), " " * len(chain)
    names = [seq3(letter, {"X": "UNK"}).upper() for letter in chain.sequence]
    chain_id = chain.id if re.fullmatch("[A-Za-z0-9]", chain.id) else "A"
    values = np.zeros(len(chain)) if values is None else values.clip(-99.99, 999.99)
    columns = ["  0.00  0.00" if np.isnan(each) else f"  1.00{each:6.2f}" for each in values]
    atoms = zip(
        chain.atom_names, chain.atom_elements, chain.atom_residues, chain.coordinates, strict=True
    )
    return "".join(
        f"ATOM  {serial:5} {atom if len(element) > 1 else ' ' + atom:4.4} {names[k]} {chain_id}"
        f"{numbers[k]:4}{codes[k]}   {x:8.3f}{y:8.3f}{z:8.3f}{columns[k]}          {element:>2}\n"
        for serial, (atom, element, k, (x, y, z)) in enumerate(atoms, 1)
    )


def _models(text: str) -> list[Any]:
    from Bio.PDB import MMCIFParser, PDBParser
    from Bio.PDB.PDBExceptions import PDBConstructionException

    parser: Any
    if re.search(r"^[ \t]*_atom_site\.", text, re.MULTILINE):
        kind, parser, text = "mmCIF", MMCIFParser(QUIET=True), text[max(text.find("data_"), 0) :]
    elif records := re.findall(r"^(?:ATOM  |HETATM|ENDMDL).*", text, re.MULTILINE):
        # Headers are of no use here, and hand-edited ones often break the parser.
        kind, parser = "PDB", PDBParser(QUIET=True)
        text = "\n".join(line.ljust(80) for line in records)
    else:
        raise InputError("This is not a PDB or mmCIF structure: it has no atom records.")
    try:
        models = list(parser.get_structure("", io.StringIO(text)))
    except (PDBConstructionException, ValueError, LookupError, TypeError) as error:
        cause = str(error).partition(" at line")[0]
        raise InputError(f"The {kind} file is damaged or incomplete ({cause}).") from error
    if not models:
        raise InputError(f"The {kind} file holds no atoms.")
    return models


def _letter(name: str) -> str:
    from Bio.Data.PDBData import protein_letters_3to1_extended

    return str(_VARIANTS.get(name) or protein_letters_3to1_extended.get(name, "X"))


def _amino_acids(chain: Any) -> list[Any]:
    """Without water, ions and ligands; a HETATM amino acid bonded to nothing is a ligand."""
    candidates = [
        residue
        for residue in map(_most_occupied, chain)
        if "CA" in residue
        and (_letter(residue.get_resname()) != "X" or ("N" in residue and "C" in residue))
    ]
    bonded = [False, *(a["CA"] - b["CA"] <= _LONGEST_STEP for a, b in pairwise(candidates)), False]
    return [
        residue
        for k, residue in enumerate(candidates)
        if residue.id[0] == " " or bonded[k] or bonded[k + 1]
    ]


def _most_occupied(residue: Any) -> Any:
    """Of different amino acids modelled at one place."""
    if residue.is_disordered() != 2:
        return residue
    return max(
        residue.disordered_get_list(),
        key=lambda each: ("CA" in each and each["CA"].get_occupancy()) or 0,
    )


def _chain(name: str, residues: list[Any]) -> Chain:
    atoms = [
        (number, atom)
        for number, residue in enumerate(residues)
        for atom in residue
        if atom.element not in ("H", "D")
    ]
    places = {(number, atom.id): place for place, (number, atom) in enumerate(atoms)}
    coordinates = np.array([atom.coord for _, atom in atoms], np.float32)
    alpha = [places.get((number, "CA"), -1) for number in range(len(residues))]
    if not np.isfinite(coordinates).all() or -1 in alpha:
        raise InputError(f"Chain {name} of the structure has damaged atom records.")
    return Chain(
        name,
        "".join(_letter(residue.get_resname()) for residue in residues),
        read_only(np.array([residue.id[1] for residue in residues])),
        "".join(code if (code := each.id[2][:1]).isalpha() else " " for each in residues),
        tuple(re.sub(r"[^A-Za-z0-9]", "", atom.id) for _, atom in atoms),
        tuple(atom.element for _, atom in atoms),
        read_only(np.array([number for number, _ in atoms])),
        read_only(coordinates),
        read_only(np.array(alpha)),
        read_only(np.array([places.get((k, "CB"), place) for k, place in enumerate(alpha)])),
    )
