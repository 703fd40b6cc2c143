import gzip
from pathlib import Path

import pytest

from pha_core import build_index, find_homologs, format_sequences, open_example
from pha_core.errors import InputError, LimitError
from pha_core.search.choices import SearchOptions
from pha_core.server import databases
from pha_core.server.access import OFFER_VARIABLE
from pha_core.server.databases import Shelf, contents_of, private_upload, run_search
from pha_core.settings import Settings
from pha_core.tasks import digest

GLOBINS, SMALL = open_example("globins").sequences, Settings(model="8M")
FASTA = format_sequences(GLOBINS[1:6]).encode()


@pytest.fixture(autouse=True)
def cache(monkeypatch, tmp_path):
    monkeypatch.setenv("PHA_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_a_visitors_index_is_in_no_shared_folder_and_goes_with_its_entry(cache):
    entry = private_upload(gzip.compress(FASTA + b">empty\n"), "mine.fa.gz")
    result = run_search(GLOBINS[:1], None, entry, SearchOptions(), SMALL).result
    folder = Path(entry.path).parent
    assert len([*folder.glob("*.phx")]) == 1
    assert [each.suffix for each in cache.rglob("*.*")] == [".safetensors"]  # the query's
    assert result.database == "mine.fa.gz" and "empty" in result.notices[0]
    assert result.queries == find_homologs(GLOBINS[:1], GLOBINS[1:6], model="8M").queries
    assert digest(entry) != digest(private_upload(FASTA, "mine.fa.gz"))
    del entry
    assert not folder.exists()


def test_a_visitor_can_upload_neither_much_nor_an_index(tmp_path):
    index = build_index(GLOBINS[:1], tmp_path / "one.phx", model="8M").path.read_bytes()
    for data in index, gzip.compress(index), gzip.compress(gzip.compress(FASTA)), b">only\n":
        with pytest.raises(InputError) as refusal:
            private_upload(data, "mine.fa")
        assert "pha-visit" not in str(refusal.value)
    for data in FASTA * 300, gzip.compress(b">a\n" + b"M" * 10**7):
        with pytest.raises(LimitError):
            private_upload(data, "mine.fa")


def test_a_hosts_index_is_searched_with_its_own_model_and_its_place_is_not_told(
    tmp_path, monkeypatch
):
    path = build_index(GLOBINS[:3], tmp_path / "class.phx", model="8M").path
    monkeypatch.setenv(OFFER_VARIABLE, str(path))
    entry = databases.offered()[1]
    assert run_search(GLOBINS[:1], None, entry, SearchOptions(), Settings()).result.model == "8M"
    path.write_bytes(path.read_bytes()[:-99])
    assert databases.offered()[1] != entry
    with pytest.raises(InputError, match=r"^Index class\.phx is damaged"):
        contents_of(entry)


def test_the_shelf_outlives_a_server_and_never_deletes_a_persons_file(tmp_path):
    (own := tmp_path / "my proteins.fa").write_bytes(FASTA)
    keys = {Shelf().add_path(f' "{own}" '), Shelf().add_upload(FASTA, "../.path")}
    assert {each.key for each in Shelf().entries()} == keys
    assert [contents_of(each).count for each in Shelf().entries()] == [5, 5]
    with pytest.raises(InputError, match="no file"):
        Shelf().add_path(str(tmp_path))
    Shelf().forget()
    assert not Shelf().entries() and own.read_bytes() == FASTA
