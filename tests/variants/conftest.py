import pytest

from pha_core import open_example, predict_variants


@pytest.fixture(scope="package")
def family():
    """The P-loop and switch I of Ras, deep enough for a Potts model."""
    ras = open_example("ras").analysis().alignment
    return ras[:400, ras.filled[0].nonzero()[0][:40]]


@pytest.fixture(scope="package")
def found(family):
    return predict_variants(family, first_residue=5, model="8M")
