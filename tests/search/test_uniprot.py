import gzip
import json

import pytest
from Bio import SeqIO

from pha_core import download_uniprot, fetch_uniprot
from pha_core.errors import CancelledError, FetchError, InputError, LimitError, PhaNotice
from pha_core.progress import listening
from pha_core.search import uniprot
from pha_core.server.databases import Shelf
from tests.uniprot_stand_in import DELETED, ENTRIES, MERGED, UNKNOWN, stand_in


@pytest.fixture(autouse=True)
def service(monkeypatch):
    with stand_in() as server:
        monkeypatch.setenv(uniprot.ADDRESS_VARIABLE, server.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(uniprot, "_FIRST_WAIT_SECONDS", 0.001)
        yield server


def test_accessions_come_in_order_and_the_lost_and_the_merged_are_named():
    with pytest.warns(PhaNotice):
        found = fetch_uniprot(f"p00003, {MERGED};{DELETED}\n{UNKNOWN} P00001 P00003")
    assert [name.split("|")[1] for name in found.ids] == ["P00003", "P00007", "P00001"]
    assert found.residues[0] == ENTRIES["P00003"].split()[-1]
    assert found.notices == (
        f"UniProt has no sequence for {DELETED}, {UNKNOWN}.",
        f"UniProt gave newer entries for {MERGED}.",
    )


@pytest.mark.parametrize("text", ["MKVLAGWHEAT", "P00001 ../search", "", "P00001?x=1"])
def test_only_accessions_are_ever_sent(service, text, tmp_path):
    with pytest.raises(InputError):
        fetch_uniprot(text)
    with pytest.raises(InputError):
        download_uniprot(text, tmp_path / "x.fa")
    assert service.requests == []


def test_every_page_arrives_once_in_spite_of_passing_failures(service, tmp_path):
    service.faults = {
        2: {"status": 503},
        3: {"status": 429, "headers": {"Retry-After": 0}},
        5: {"headers": {"Content-Length": 10**6}},
    }
    done = download_uniprot("Swiss-Prot", tmp_path / "all.fa.gz")
    assert (done.count, done.release, len(service.requests)) == (len(ENTRIES), "2025_01", 6)
    with gzip.open(done.path, "rt") as file:
        assert [each.id.split("|")[1] for each in SeqIO.parse(file, "fasta")] == [*ENTRIES]
    assert all("size=500" in each for each in service.requests)


@pytest.mark.parametrize(
    ("faults", "words", "requests"),
    [
        ({number: {"status": 500} for number in range(2, 9)}, "status 500", 7),
        ({2: {"status": 429, "headers": {"Retry-After": 9999}}}, "later", 2),
        ({2: {"status": 400, "body": json.dumps({"messages": ["Bad cursor"]})}}, "Bad cursor", 2),
        ({2: {"body": "<html>Sign in</html>"}}, "not FASTA", 2),
        ({2: {"headers": {"Link": None}}}, "1,000 of 1,203", 2),
        ({3: {"headers": {"X-UniProt-Release": "2025_02"}}}, "release", 3),
        ({1: {"headers": {"X-Total-Results": 10**8}}}, "more sequences", 1),
    ],
)
def test_a_failed_download_says_why_and_keeps_the_old_file(
    service, tmp_path, faults, words, requests
):
    service.faults, path = faults, tmp_path / "all.fa"
    path.write_text("old")
    with pytest.raises((FetchError, LimitError), match=words):
        download_uniprot("swissprot", path)
    assert len(service.requests) == requests
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_no_other_server_is_asked(service, tmp_path):
    with stand_in() as other:
        service.faults = {1: {"headers": {"Link": f'<{other.url}/uniprotkb/P00001>; rel="next"'}}}
        with pytest.raises(FetchError, match="another server"):
            download_uniprot("swissprot", tmp_path / "all.fa")
        assert other.requests == []


def test_a_long_wait_can_be_cancelled(service):
    def cancel(progress):
        if progress.step.startswith("Waiting"):
            raise CancelledError

    service.faults = {1: {"status": 429, "headers": {"Retry-After": 100}}}
    with listening(cancel), pytest.raises(CancelledError):
        fetch_uniprot(["P00001"])


def test_the_shelf_names_a_download_by_its_release_and_keeps_no_failed_one(monkeypatch, tmp_path):
    monkeypatch.setenv("PHA_CACHE_DIR", str(tmp_path))
    shelf = Shelf()
    with pytest.raises(InputError, match="no sequences for UP000000002"):
        shelf.add_download("UP000000002", 0)
    shelf.add_download("UP000000001", 0)
    assert [each.name for each in shelf.entries()] == ["UP000000001-2025_01.fasta.gz"]
    assert len([*shelf.folder.iterdir()]) == 1
