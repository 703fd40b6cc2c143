import pytest

from pha_core import build_index, format_sequences, make_sequences, open_example

FAMILIES = {"globins": 12, "fn3": 8, "cytochromes": 4, "trypsins": 3, "kinases": 3}


@pytest.fixture(scope="session")
def database():
    """Some of five unrelated families, with ids such as `fn3_2`."""
    records = {}
    for name, count in FAMILIES.items():
        family = open_example(name).sequences
        for number, each in enumerate(family[:: len(family) // count][:count]):
            records[f"{name}_{number} {each.id}"] = each.residues
    return make_sequences(records)


@pytest.fixture(scope="session")
def fasta(database, tmp_path_factory):
    path = tmp_path_factory.mktemp("search") / "database.fa"
    path.write_text(format_sequences(database))
    return path


@pytest.fixture(scope="session")
def index(fasta):
    return build_index(fasta, fasta.with_suffix(".phx"), model="8M")
