import pytest

from pha_core import Analysis, make_sequences


@pytest.mark.parametrize(
    "rows",
    [
        ("MKWLHDG", "MK-LHEG"),
        ("TSKGM", "TS-GM"),
        ("ALVFH", "A-VFH"),
        ("KVWPAAHTA", "KVWPAAH-A"),
        ("MWMNQTSYRWFM", "MWMNQTSYRW-M"),
        ("SIINFEKL", "SIIGFEKL"),
    ],
)
def test_identical_residues_of_tiny_peptides_pair(rows):
    sequences = make_sequences([row.replace("-", "") for row in rows])
    assert Analysis(sequences, model="8M").alignment.rows == rows
