"""`pha index` and `pha search`."""

from pathlib import Path

import pandas as pd
import pytest
from Bio import SearchIO, SeqIO

from pha_core import format_sequences, open_example
from pha_core.search.database import open_database

GLOBINS = open_example("globins").sequences[::11]
DATABASE = format_sequences(GLOBINS) + format_sequences(open_example("fn3").sequences[:2])
QUERY = format_sequences(GLOBINS[:2])


def test_biopython_reads_the_hits_of_an_index(pha):
    built = pha("index", "-", "-o", "db.phx", "--model", "8M", stdin=DATABASE + ">bad\n12\n")
    assert built.code == 0 and "on disk" in built.err and "not residues: bad." in built.err
    done = pha("search", "-", "db.phx", "-o", "hits.m8", "--sequences", "hits.fa", stdin=QUERY)
    assert (done.code, done.out) == (0, "") and "through its index" in done.err
    targets = SeqIO.to_dict(SeqIO.parse("hits.fa", "fasta"))
    assert {name: str(each.seq) for name, each in targets.items()} == {
        each.id: each.residues for each in GLOBINS
    }
    results = list(SearchIO.parse("hits.m8", "blast-tab"))
    assert [(each.id, len(each)) for each in results] == [(name, 5) for name in GLOBINS.ids[:2]]
    own = results[0][0][0]
    assert (own.hit_range, own.ident_pct) == ((0, len(GLOBINS[0])), 100)
    table = pha("search", "-", "db.phx", stdin=QUERY).out
    assert table.partition("\n")[2] == Path("hits.m8").read_text()
    assert " ".join(table.split()[:12]) == (
        "qseqid sseqid pident length mismatch gapopen qstart qend sstart send evalue bitscore"
    )


def test_only_the_commands_name_the_option_that_keeps_dna(pha):
    dna = f">gene\n{'GATTACAGGC' * 3}\n"
    for text, code in (DATABASE + dna, 0), (dna, 1):
        Path("db.fa").write_text(text)
        done = pha("search", "-", "db.fa", "--model", "8M", stdin=QUERY)
        assert bool(done.code) == code and "RNA (--protein keeps them): gene." in done.err
    Path("db.fa").write_text(DATABASE + dna)
    with open_database("db.fa") as opened:
        assert opened.notices == ("Skipped 1 record of DNA or RNA: gene.",)


def test_a_profile_searches_a_plain_file_and_names_stay_text(pha):
    Path("db.fa").write_text(f"{DATABASE}>=SUM(A1)\n{GLOBINS.residues[1]}\n")
    options = "--model", "8M", "--profile", "--reference", GLOBINS.ids[1], "-o", "hits.tsv"
    done = pha("search", "-", "db.fa", *options, "--sequences", "cut.fa", "--cut", stdin=QUERY)
    hits = pd.read_csv("hits.tsv", sep="\t")
    assert done.code == 0 and "Cut 6 sequences" in done.err
    assert set(hits["qseqid"]) == {GLOBINS.ids[1]} and "'=SUM(A1)" in set(hits["sseqid"])
    lengths = [len(each) for each in SeqIO.parse("cut.fa", "fasta")]
    assert lengths == list(hits["send"] - hits["sstart"] + 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("search - -", "Only one"),
        ("search - missing.fa", "Cannot read"),
        ("search - missing.phx", "Cannot read"),
        ("search - db.fa -o db.fa", "already an input"),
        ("search - db.fa --cut", "--sequences"),
        ("search - db.fa --rounds 0", "rounds must"),
        ("search - db.fa --profile --reference nobody", "nobody"),
        ("index db.fa -o -", "standard output"),
        ("index db.fa -o .", "folder"),
    ],
)
def test_refusals_are_one_message(pha, arguments, message):
    Path("db.fa").write_text(DATABASE)
    done = pha(*arguments.split(), "--model", "8M", stdin=QUERY)
    assert (done.code, done.out) == (1, "") and message in done.err
