import pyhmmer
import pytest

from pha_core import find_homologs, open_example
from pha_core.examples import DATABASE, REMOTE_RELATIVE
from pha_core.lessons import chance


def test_no_identity_parts_the_globins_from_the_strangers():
    found = chance.by_letters()
    assert (len(found.ids), found.related.sum()) == (150, 25)
    assert all(found.passing(least)[1] > 0 for least in range(15, 81, 5))
    assert found.related[found.evalues < 0.01].all()


def test_the_evalue_is_about_the_count_of_strangers_and_grows_with_the_database():
    found, size = chance.strangers(), chance.SIZES[-1]
    for score in 30, 34, 38:
        assert found.evalue(score, size) == pytest.approx(found.reaching(score, size), rel=0.3)
    assert found.evalue(44, 3_000) == pytest.approx(10 * found.evalue(44, 300))


def test_the_example_database_holds_a_relative_that_letters_miss_and_the_search_finds():
    query, amino = open_example("myoglobin").sequences[0], pyhmmer.easel.Alphabet.amino()
    digital = pyhmmer.easel.TextSequence(name="q", sequence=query.residues).digitize(amino)
    with pyhmmer.easel.SequenceFile(DATABASE, digital=True, alphabet=amino) as file:
        (hits,) = pyhmmer.phmmer([digital], file.read_block(), cpus=1, F1=1, F2=1, F3=1)
    by_hmmer = {hit.name for hit in hits if hit.evalue < 1}
    assert "HBB_HUMAN" in by_hmmer and REMOTE_RELATIVE not in by_hmmer
    assert REMOTE_RELATIVE in [hit.id for hit in find_homologs(query, DATABASE, model="8M")[0]]
    letters, model = chance.comparisons("8M")["Soybean"].evalues
    assert model < 0.1 and letters > 1
