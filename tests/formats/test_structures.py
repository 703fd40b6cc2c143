import gzip
import io
from contextlib import suppress

import numpy as np
import pytest
from Bio.PDB import MMCIFIO, PDBParser
from Bio.SeqUtils import seq3
from hypothesis import given
from hypothesis import strategies as st

from pha_core.coevolution.contact_map import ContactMap
from pha_core.coevolution.export import format_pairs, format_pymol
from pha_core.coevolution.mapping import map_chain
from pha_core.coevolution.precision import precisions
from pha_core.coevolution.target import choose_target
from pha_core.errors import InputError
from pha_core.examples import open_example
from pha_core.formats import parse_alignment
from pha_core.formats.structures import format_pdb, parse_structure

SEQUENCE = "MKWVTFGGGGLLFSSAYHRC"


def atom(name, residue, number, x, y=0.0, chain="A", record="ATOM", alternate=" ", share=1.0):
    number, code = (number, " ") if isinstance(number, int) else number
    return (
        f"{record:6}    1  {name:3}{alternate}{residue:>3} {chain}{number:4}{code}   "
        f"{x:8.3f}{y:8.3f}{0:8.3f}{share:6.2f} 10.00           {name[0]}\n"
    )


def strand(sequence=SEQUENCE, skip=(), chain="A", first=1, y=0.0):
    return "".join(
        atom("CA", seq3(letter).upper(), first + k, 3.8 * k, y, chain)
        for k, letter in enumerate(sequence)
        if k not in skip
    )


def as_mmcif(pdb):
    writer, text = MMCIFIO(), io.StringIO()
    writer.set_structure(PDBParser(QUIET=True).get_structure("toy", io.StringIO(pdb)))
    writer.save(text)
    return text.getvalue()


AWKWARD = (
    atom("CA", "ALA", -1, 0.0)
    + atom("CA", "MSE", 0, 3.8, record="HETATM")
    + atom("CA", "GLY", (0, "A"), 7.6)
    + atom("CA", "SER", 1, 11.4)
    + atom("CB", "SER", 1, 11.4, 1.5, alternate="A", share=0.3)
    + atom("CB", "SER", 1, 11.4, -1.5, alternate="B", share=0.7)
    + atom("CA", "LEU", 2, 15.2, alternate="A", share=0.6)
    + atom("CA", "VAL", 2, 15.2, alternate="B", share=0.4)
    + atom("CA", "HIE", 3, 19.0)
    + atom("CA", "CA", 200, 21.0, record="HETATM")
    + atom("CA", "TRP", 201, 40.0, record="HETATM")
    + atom("O", "HOH", 202, 9.0, record="HETATM")
)


@pytest.mark.parametrize(
    "dress",
    [
        str,
        as_mmcif,
        lambda pdb: gzip.compress(pdb.encode()),
        lambda pdb: ("HEADER ?\nCRYST1 junk\n" + pdb).replace("\n", "\r\n").encode("utf-16"),
        lambda pdb: "\n".join(line[:60] for line in pdb.splitlines()),
    ],
)
def test_modified_residues_alternates_insertions_and_ligands(dress):
    structure = parse_structure(dress(AWKWARD))
    (chain,) = structure.chains
    assert [chain.label(k) for k in range(len(chain))] == ["A-1", "M0", "G0A", "S1", "L2", "H3"]
    assert chain.coordinates[chain.beta[3], 1] == -1.5
    assert "MSE as M" in structure.notices[0]


def test_the_first_of_several_models_is_used():
    models = "".join(f"MODEL {k + 1:8}\n{strand(y=k)}ENDMDL\n" for k in range(3))
    for text in (models, as_mmcif(models)):
        structure = parse_structure(text)
        assert not structure.chains[0].coordinates[:, 1].any()
        assert "3 models" in structure.notices[0]


def test_chains_are_chosen_by_name_or_by_likeness():
    structure = parse_structure(strand("DEDEPNDEDQPNDED", chain="B") + strand(chain=" "))
    assert map_chain(structure, SEQUENCE).chain.name == "(blank)"
    assert structure.chain("") is structure.chain(" ") is structure.chain("(blank)")
    with pytest.raises(InputError, match="Chain B of the structure does not resemble"):
        map_chain(structure, SEQUENCE, "B")
    with pytest.raises(InputError, match=r"Choose from B, \(blank\)"):
        structure.chain("Z")


def test_mapping_ignores_numbers_and_puts_gaps_on_the_break():
    structure = parse_structure(strand("HHHHHH" + SEQUENCE, skip=(13, 14), first=301))
    mapped = map_chain(structure, SEQUENCE + "KK")
    assert mapped.residues.tolist() == [*range(6, 13), -1, -1, *range(13, 24), -1, -1]
    distances = mapped.distances(np.arange(22))
    assert distances[6, 9] == pytest.approx(11.4, abs=1e-4) and np.isnan(distances[7]).all()


def test_unresolved_pairs_are_unknown_not_wrong():
    mapped = map_chain(parse_structure(strand(skip=(0,))), SEQUENCE)
    target = choose_target(parse_alignment(f">a\n{SEQUENCE}"))
    scores = np.zeros((20, 20))
    scores[[0, 3, 4, 5], [2, 5, 6, 15]] = 0.9, 0.8, 0.7, 0.6
    contacts = ContactMap("esm", target, scores + scores.T)
    scored = precisions(contacts, mapped.distances(target.positions), separation=2)
    assert (scored["L/5"].correct, scored["L/5"].judged) == (2, 3)
    assert format_pairs(contacts, 2, 2, mapped) == (
        "i\tj\tscore\tdistance\tnumber_i\tnumber_j\n1\t3\t0.9\t\t1\t3\n4\t6\t0.8\t7.60\t4\t6\n"
    )
    script = format_pymol(contacts, mapped, 2, 4)
    assert "distance touching, protein and id 3, protein and id 5\n" in script
    assert (script.count("distance touching"), script.count("distance apart")) == (2, 1)


def test_a_real_structure_agrees_with_biopython_and_survives_writing():
    data = open_example("trypsins").structure.data
    chain = parse_structure(data).chains[0]
    model = PDBParser(QUIET=True).get_structure("", io.StringIO(gzip.decompress(data).decode()))[0]
    betas = [r["CB" if "CB" in r else "CA"].coord for r in model.get_residues() if r.id[0] == " "]
    np.testing.assert_array_equal(chain.coordinates[chain.beta], betas)
    again = parse_structure(format_pdb(chain)).chains[0]
    assert (again.sequence, again.insertion_codes) == (chain.sequence, chain.insertion_codes)
    np.testing.assert_array_equal(again.coordinates, chain.coordinates)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (">a\nMKV", "no atom records"),
        (atom("O", "HOH", 1, 0, record="HETATM"), "no protein chain"),
        (strand()[:-50], "damaged"),
        ("data_x\nloop_\n_atom_site.id\n1\n", "damaged"),
    ],
)
def test_unusable_files_name_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_structure(text)


@given(st.booleans(), st.floats(0, 1), st.integers(0, 9), st.text(max_size=6))
def test_a_damaged_file_gives_chains_or_a_clear_error(mmcif, place, cut, junk):
    text = as_mmcif(AWKWARD) if mmcif else AWKWARD
    at = int(place * len(text))
    with suppress(InputError):
        for chain in parse_structure(text[:at] + junk + text[at + cut :]).chains:
            assert format_pdb(chain).count("\n") == len(chain.atom_names) >= len(chain)
