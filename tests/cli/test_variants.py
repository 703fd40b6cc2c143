import gzip
import io
from pathlib import Path

import pandas as pd
import pytest
from Bio.PDB import PDBParser

from pha_core import open_example, parse_alignment, predict_variants

ALIGNED = ">other\nKLVVVGDGGVGKSALT-QFIQ\n>RAS/5-25\nKLVVVGAGGVGKSALTIQLIQ\n"
START = "variants", "-", "--model", "8M"


def table_of(done):
    assert done.code == 0, done.err
    return pd.read_csv(io.StringIO(done.out), sep="\t", index_col="variant")


def test_the_command_writes_what_python_gives(pha):
    done = pha(*START, "--reference", "RAS/5-25", stdin=ALIGNED)
    wanted = predict_variants(parse_alignment(ALIGNED), reference=1, model="8M").to_frame()
    pd.testing.assert_frame_equal(table_of(done), wanted)
    assert "G12V" in wanted.index and "no clinical prediction" in done.err


def test_a_list_and_measurements(pha):
    start = *START, "--first-residue", 5
    listed = table_of(pha(*start, "--only", "p.Gly12Val,G12V:K16A", stdin=ALIGNED))
    assert list(listed.index) == ["G12V", "G12V:K16A"]
    wrong = pha(*start, "--only", "A12V", stdin=ALIGNED)
    assert (wrong.code, wrong.out) == (1, "") and "is G12, not A12" in wrong.err

    Path("scan.csv").write_text("variant;y\nG12V;0,5\nG12V:K16A;0,1\nV8I;1\n")
    done = pha(*start, "--measured", "scan.csv", stdin=ALIGNED)
    assert table_of(done).loc["G12V"].tolist()[:2] == [0.5, listed["score"].iloc[0]]
    assert "Spearman correlation with y, over 3 variants" in done.err


def test_the_structure_carries_each_residues_mean_score(pha):
    example = open_example("cytochromes")
    Path("in.pdb").write_bytes(gzip.decompress(example.structure.data))
    part = f">part\n{example.sequences[example.reference_id].residues[10:60]}\n"
    table = table_of(pha(*START, "--structure", "in.pdb", "--pdb", "out.pdb", stdin=part))
    means = table["score"].groupby(table.index.str[1:-1].astype(int)).mean()
    residues = list(PDBParser().get_structure("", "out.pdb").get_residues())
    painted = {each.id[1]: each["CA"].bfactor for each in residues if each["CA"].occupancy}
    assert painted == pytest.approx(means.to_dict(), abs=0.006) and len(residues) > len(painted)
