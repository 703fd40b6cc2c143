import numpy as np
import pandas as pd
import pytest

from pha_core import write_alignment
from pha_core.cli.main import main
from pha_core.examples import FOLDER

STRUCTURE = str(FOLDER / "cytochromes.pdb.gz")


@pytest.fixture
def pha(planted, tmp_path, monkeypatch, capfd):
    """Runs `pha contacts` beside planted.afa; returns the exit status and both streams."""
    monkeypatch.chdir(tmp_path)
    write_alignment(planted[0], "planted.afa")

    def run(*arguments):
        with pytest.raises(SystemExit) as ending:
            main(["contacts", "--model", "8M", *arguments])
        return ending.value.code, *capfd.readouterr()

    return run


def test_pairs_matrix_and_script_agree(pha, planted, tmp_path):
    files = "-o pairs.tsv --matrix map.tsv --pymol view.pml"
    status, out, err = pha("planted.afa", "--method", "gremlin", *files.split())
    assert (status, out) == (0, "") and "Effective depth per column: 13.33" in err
    pairs = pd.read_csv("pairs.tsv", sep="\t")
    assert list(pairs) == ["i", "j", "score", "number_i", "number_j"]
    assert pairs.score.is_monotonic_decreasing
    assert len(pairs) == 24 * 25 // 2 and (pairs.j - pairs.i).min() == 6
    assert {(i - 1, j - 1) for i, j in pairs[["i", "j"]].values[:3]} == planted[1]
    matrix = pd.read_csv("map.tsv", sep="\t", index_col="id").to_numpy()
    np.testing.assert_allclose(matrix[pairs.i - 1, pairs.j - 1], pairs.score, rtol=1e-5)
    assert f"resi {pairs.i[0]}, polymer and name CA and resi {pairs.j[0]}\n" in (
        (tmp_path / "view.pml").read_text()
    )


def test_a_column_range_keeps_the_numbering(pha):
    _, out, _ = pha("planted.afa", "--method", "mi", "--columns", "10-25", "--top", "1")
    assert out.splitlines()[1].split("\t")[:2] == ["12", "23"]


def test_one_sequence_with_a_structure_reports_precision(pha, tmp_path):
    first = ">" + (FOLDER / "cytochromes.fa").read_text().split(">")[1]
    (tmp_path / "one.fa").write_text(first)
    status, out, err = pha("one.fa", "--structure", STRUCTURE)
    rows = [line.split("\t") for line in out.splitlines()]
    assert status == 0 and rows[0] == ["i", "j", "score", "distance", "number_i", "number_j"]
    right = sum(float(row[3]) < 8 for row in rows[1:104])
    assert f"({right} of 103)" in err and "C-beta" in err and "jackhmmer" in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["planted.afa", "--chain", "A"], "needs --structure"),
        (["planted.afa", "--structure", STRUCTURE], "does not resemble"),
        (["planted.afa", "--structure", "planted.afa"], "not a PDB or mmCIF"),
        (["planted.afa", "--columns", "5"], "such as 20-180"),
        (["planted.afa", "--columns", "20-99"], "within 1-30"),
        (["planted.afa", "--columns", "1-4"], "Lower --separation"),
        (["planted.afa", "--reference", "nobody"], "No sequence is called nobody"),
        ([str(FOLDER / "globins.fa")], "--align"),
    ],
)
def test_refusals_name_the_cause_and_write_nothing(pha, tmp_path, arguments, cause):
    status, out, err = pha(*arguments, "-o", "pairs.tsv")
    assert (status, out) == (1, "") and cause in err
    assert not (tmp_path / "pairs.tsv").exists()
