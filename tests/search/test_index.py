"""Reading a database, and building, resuming, extending and damaging its index."""

import gzip
from pathlib import Path

import pytest
from Bio import SeqIO

from pha_core import (
    Analysis,
    CancelledError,
    InputError,
    LimitError,
    build_index,
    find_homologs,
    limits,
    listening,
    make_sequences,
    open_example,
    open_index,
)
from pha_core.analysis import run
from pha_core.embedding.embedder import Embedder
from pha_core.search import building
from pha_core.search import database as reading
from pha_core.search.database import open_database
from pha_core.search.index import IndexFile

DATA = Path(__file__).parents[1] / "data"


@pytest.fixture
def small_shards(monkeypatch):
    monkeypatch.setattr(building, "SHARD_RESIDUES", 200)


def stopping_at(share):
    def listen(progress):
        if progress.step == "Indexing residues" and progress.done > share * progress.total:
            raise CancelledError

    return listening(listen)


@pytest.mark.parametrize("block", [7, 2**20])
@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda data: data.replace(b"\n", b"\r\n")])
def test_streamed_records_are_biopythons(fasta, tmp_path, monkeypatch, pack, block):
    monkeypatch.setattr(reading, "_BLOCK", block)
    (tmp_path / "db").write_bytes(pack(fasta.read_bytes()))
    with open_database(tmp_path / "db") as opened:
        found = [(each.id, each.header, each.residues) for each in opened.records()]
    assert found == [(r.id, r.description, str(r.seq)) for r in SeqIO.parse(fasta, "fasta")]
    assert opened.notices == ()


def test_an_index_reuses_an_embedded_family_and_leaves_nothing_in_the_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PHA_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(run, "MOST_CHECKED_BY_MATCHES", 2)
    globins = open_example("globins").sequences[:6]
    build_index(globins, tmp_path / "cold.phx", model="8M")
    assert not [*(tmp_path / "cache").rglob("*.safetensors")]
    assert Analysis(globins[1:5], model="8M").embeddings
    asked, states = [], Embedder.hidden_states
    monkeypatch.setattr(
        Embedder, "hidden_states", lambda self, *args: asked.extend(args[0]) or states(self, *args)
    )
    build_index(globins, tmp_path / "warm.phx", model="8M")
    assert asked == [globins.residues[0], globins.residues[5]]
    assert (tmp_path / "warm.phx").read_bytes() == (tmp_path / "cold.phx").read_bytes()


def test_bad_records_are_named_and_skipped_and_changes_are_said(tmp_path):
    bad = {"empty": "", "digits": "MK1V", "long": "MKV" * 20_000, "dna": "GATTACAGGC" * 3}
    text = "".join(f">{name}\n{residues}\n" for name, residues in bad.items())
    (tmp_path / "db").write_text(f"\ufeff\n>a\nmk-v*\n;note\nLA\n{text}>a 2\nMKV*\n", "utf-8")
    with open_database(tmp_path / "db") as opened:
        assert [(r.id, r.residues) for r in opened.records()] == [("a", "MKV*LA"), ("a_2", "MKV")]
    assert [each.split()[-1][:-1] for each in opened.notices if "Skipped" in each] == [*bad]
    for change in "gaps", "lower case", "stop", "new id":
        assert any(change in each for each in opened.notices)
    with open_database(tmp_path / "db", protein=True) as opened:
        assert opened.count == 3


def test_other_formats_are_read_and_hopeless_files_refused(fasta, tmp_path, monkeypatch):
    with open_database(DATA / "caudal.sto") as opened:
        assert opened.count == len(list(SeqIO.parse(DATA / "caudal.sto", "stockholm")))
    cases = {"cut short": gzip.compress(fasta.read_bytes())[:-50], "no usable": b">a\n>b\n"}
    for message, data in cases.items():
        (tmp_path / "db").write_bytes(data)
        with pytest.raises(InputError, match=message):
            build_index(tmp_path / "db", tmp_path / "db.phx", model="8M")
    monkeypatch.setattr(limits, "MAX_DATABASE_SEQUENCES", 5)
    with pytest.raises(LimitError):
        build_index(fasta, tmp_path / "db.phx", model="8M")
    assert [each.name for each in tmp_path.iterdir()] == ["db"]


def test_an_index_is_small_mapped_and_holds_every_record(database, index):
    assert list(index.library) == list(database)
    assert index.path.stat().st_size < 85 * index.residue_count
    assert not index.library.shards[0].features.flags.owndata


def test_a_killed_build_resumes_to_the_same_bytes(database, tmp_path, small_shards):
    some, path, said = database[:8], tmp_path / "a.phx", []
    with pytest.raises(CancelledError), stopping_at(0.8):
        build_index(some, path, model="8M")
    with pytest.raises(InputError, match="unfinished"):
        open_index(path)
    path.write_bytes(path.read_bytes()[:-100])  # as if in the middle of a write
    resumed = build_index(some, path, announce=said.append)
    assert resumed.notices == ("Resumed after 4 sequences.",) and "4 sequences" in said[0]
    assert path.read_bytes() == build_index(some, tmp_path / "b.phx", model="8M").path.read_bytes()
    assert sorted(each.name for each in tmp_path.iterdir()) == ["a.phx", "b.phx"]


def test_an_extended_index_searches_like_a_whole_one(database, index, tmp_path, small_shards):
    path = tmp_path / "a.phx"
    build_index(database[:20], path, model="8M")
    with pytest.raises(CancelledError), stopping_at(0.3):
        build_index(database[15:], path)
    assert len(open_index(path)) == 20
    extended = build_index(database[15:], path)
    assert "keeps 15 sequences" in extended.notices[-1]
    queries = database[::9]
    assert find_homologs(queries, extended).queries == find_homologs(queries, index).queries
    clash = build_index(make_sequences({"fn3_0": "MKVLA"}), path)
    assert list(clash.library)[-1].id == "fn3_0_2" and "new id" in clash.notices[-1]
    assert len(build_index(database[:2], path, model="8M", replace=True)) == 2


def test_the_remains_of_another_database_are_not_resumed(database, tmp_path, small_shards):
    with pytest.raises(CancelledError), stopping_at(0.7):
        build_index(database[:4], tmp_path / "a.phx", model="8M")
    assert list(build_index(database[4:5], tmp_path / "a.phx").library) == [database[4]]


def test_a_cluster_builds_the_same_index(database, tmp_path, small_shards):
    from distributed import LocalCluster

    here = build_index(database[:8], tmp_path / "a.phx", model="8M")
    local = {"host": "127.0.0.1", "dashboard_address": None, "protocol": "tcp"}
    with LocalCluster(n_workers=2, threads_per_worker=1, processes=False, **local) as cluster:
        address = cluster.scheduler_address
        there = build_index(database[:8], tmp_path / "b.phx", model="8M", scheduler=address)
        assert cluster.scheduler.n_tasks == len(there.library.shards) == 4
    assert there.path.read_bytes() == here.path.read_bytes()


def test_damage_anywhere_is_noticed(index, tmp_path):
    whole, path = index.path.read_bytes(), tmp_path / "damaged.phx"
    for at in [*range(0, 200, 3), *range(200, len(whole), len(whole) // 20), len(whole) - 1]:
        for data in whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]:
            path.write_bytes(data)
            with pytest.raises(InputError, match=r"damaged|format version"):
                open_index(path)


def test_an_index_of_another_model_or_head_is_refused(database, index, tmp_path):
    file, path = IndexFile.read(index.path), tmp_path / "other.phx"
    for part, message in ("weights", "built with model 8M"), ("head", "another version"):
        maker = type(file.maker)(**vars(file.maker) | {part: "0" * 16})
        path.write_bytes(maker.heading(file.finished) + file.data[file.start :].tobytes())
        with pytest.raises(InputError, match=message):
            find_homologs(database[0], path)
        with pytest.raises(InputError, match=message):
            build_index(database, path)


def test_another_file_is_never_overwritten(database, fasta):
    for replace in False, True:
        with pytest.raises(InputError, match="not a PHA index"):
            build_index(database, fasta, model="8M", replace=replace)
    assert fasta.read_text().startswith(">")


def test_an_index_of_version_1_is_still_searched():
    """The file is never regenerated."""
    hits = find_homologs(open_example("globins").sequences[0], DATA / "version-1.phx")[0]
    assert [hit.id for hit in hits] == ["myoglobin", "haemoglobin"]
    assert hits["haemoglobin"].matches[0].identity < 0.3
