import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pha_core import Analysis, read_alignment, read_sequences
from pha_core.cli.common import announce
from pha_core.examples import FOLDER
from pha_core.formats import parse_alignment, parse_sequences
from pha_core.settings import HELP, Settings

FIFTEEN = FOLDER / "fifteen.fa"
CORE = "MKLITILGLLALATLVQSTGCVTVNAAHCGVTTGQ"
AWKWARD = f">dup one\n{CORE.lower()}*\n>dup two\nJU-O*{CORE}\n>empty\n>=1+1 <b>\n{CORE[4:]}\n"


def test_the_original_preset_gives_the_published_labels_and_the_matrix(pha):
    options = "--preset", "original", "--epsilon", 40
    done = pha("cluster", FIFTEEN, *options, "-o", "clusters.tsv", "--matrix", "matrix.tsv")
    clusters, matrix = (pd.read_csv(name, sep="\t") for name in ("clusters.tsv", "matrix.tsv"))
    run = Analysis(read_sequences(FIFTEEN), preset="original")
    assert (done.code, done.out, list(clusters.columns)) == (0, "", ["id", "cluster"])
    assert " ".join(map(str, clusters["cluster"])) == "0 1 0 2 3 3 4 4 4 5 5 5 5 5 5"
    assert list(matrix.columns) == ["id", *run.sequences.ids] == ["id", *matrix["id"]]
    assert np.allclose(matrix.iloc[:, 1:], run.distances.values, rtol=1e-9)


def test_standard_output_holds_only_the_result_and_noise_is_minus_one(pha):
    text = f">a\n{CORE}\n>b\n{CORE}\n>c\nMKV\n"
    command = "cluster", "-", "--distance", "length", "--min-samples", 2
    done = pha(*command, "--epsilon", 1, stdin=text)
    assert done.out == "id\tcluster\na\t0\nb\t0\nc\t-1\n"
    assert "the silhouette is undefined" in done.err
    assert "at the suggested epsilon" in pha(*command, stdin=text).err


def test_an_option_overrides_the_preset(pha):
    done = pha("cluster", FIFTEEN, "--preset", "original", "--distance", "length", "--epsilon", 40)
    assert "1 cluster at" in done.err


@pytest.mark.parametrize("format", ["afa", "a3m", "sto", "aln", "phy"])
def test_awkward_input_comes_out_whole_in_every_format(pha, format):
    done = pha("align", "-", "--model", "8M", "-o", f"out.{format}", stdin=AWKWARD)
    written, given = read_alignment(f"out.{format}").sequences, parse_sequences(AWKWARD)
    start = {"a3m": "JUXX", "phy": "XXX*"}.get(format, "JUO*")
    residues = tuple(each.replace("JUO*", start) for each in given.residues)
    assert (done.code, written.ids, written.residues) == (0, given.ids, residues)
    assert ("written as X" in done.err) == (start != "JUO*")
    assert all(notice in done.err for notice in given.notices)
    if format in ("afa", "a3m"):
        assert written.headers == given.headers
    else:
        assert "dup_2\tdup two\n'=1+1\t" in Path(f"out.{format}.ids.tsv").read_text()


def test_an_alignment_is_realigned_with_its_insertions(pha):
    text = f">a\n{CORE}---\n>b\n---{CORE[:9]}wwh{CORE[9:]}\n"
    first, second = parse_alignment(pha("align", "-", "--model", "8M", stdin=text).out).rows
    assert second.replace("-", "") == f"{CORE[:9]}WWH{CORE[9:]}"
    assert first[:5] == second[:5] == CORE[:5]


def test_trimming_says_what_it_left_out(pha):
    done = pha("align", "-", "--model", "8M", "--max-gaps", 0, stdin=AWKWARD)
    assert "-" not in "".join(parse_alignment(done.out).rows) and "left out" in done.err


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        ("align absent.fa", "", "absent.fa: No such file"),
        ("align - -o out.afa", "some words here", "reads as words"),
        ("align - -o out.docx", AWKWARD, ".afa"),
        ("align - -o nowhere/out.afa", AWKWARD, "no folder"),
        ("align - -o .", AWKWARD, "it is a folder"),
        ("align - --epsilon -1", AWKWARD, "epsilon must be"),
        ("align - --model 9M", f">a\n{CORE}", "8M, 35M"),
        ("align -", f"{CORE}\n{CORE}\nMKV", "--headerless wrapped"),
        ("align -", ">a\nMKV\n" * 20_001, "20,000"),
        ("cluster -", ">a\nMKV\n" * 5_001, "5,000"),
        ("cluster - -o a.tsv --matrix a.tsv", AWKWARD, "another output"),
        ("report - -o report", "PK\x03\x04 project.json", "damaged"),
        ("batch . -o out", "", "no sequence files"),
    ],
    ids=lambda value: value[:30],
)
def test_a_refusal_is_one_message_and_leaves_nothing(pha, arguments, stdin, cause):
    done = pha(*arguments.split(), stdin=stdin)
    assert (done.code, done.out, list(Path().iterdir())) == (1, "", [])
    assert len(done.err.splitlines()) == 1 and cause in done.err


def test_the_input_is_never_overwritten(pha):
    Path("family.fa").write_text(AWKWARD)
    assert pha("align", "family.fa", "-o", "./family.fa").code == 1
    assert Path("family.fa").read_text() == AWKWARD


def test_a_batch_ends_with_a_summary_and_fails_if_a_family_did(pha):
    Path("in").mkdir()
    Path("in/good.fa").write_text(AWKWARD)
    Path("in/bad.fa").write_text(">a\nMK9\n")
    done = pha("batch", "in", "-o", "out", "--model", "8M")
    assert done.code == 1 and done.err.endswith(
        "1 aligned, 0 skipped as finished, 1 failed: bad.fa.\n"
    )
    Path("in/bad.fa").unlink()
    assert pha("batch", "in", "-o", "out", "--model", "8M").code == 0


def test_every_setting_has_an_option_with_its_help(pha):
    text = " ".join(pha("align", "--help").out.split())
    for name, help in HELP.items():
        assert f"--{name.replace('_', '-')} " in text and help[:25] in text


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "pha_core", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "align" in done.stdout and "typer" in loaded
    assert not loaded & {"numpy", "torch", "pandas", "streamlit", "numba"}


def test_contacts_never_take_a_wrapped_sequence_for_an_alignment(pha):
    text, command = f"{CORE[:20]}\n{CORE[15:]}\n", ("contacts", "-", "--model", "8M")
    assert "--headerless wrapped" in pha(*command, stdin=text).err
    assert "all 40 residues" in pha(*command, "--headerless", "wrapped", stdin=text).err


@pytest.mark.parametrize("command", ["align --id-map", "cluster --matrix", "contacts --pymol"])
def test_only_the_result_goes_to_standard_output(pha, command):
    done = pha(*command.split(), "-", FIFTEEN)
    assert (done.code, done.out) == (1, "") and "main result" in done.err
    assert not Path("-").exists()


def test_a_reported_epsilon_can_be_typed_again(pha):
    done = pha("cluster", FIFTEEN, "--distance", "length", "--epsilon", "2.99999999")
    assert "at epsilon 2.99999999;" in done.err


def test_the_estimate_counts_the_time_of_voids(capsys):
    announce(parse_sequences(f">a\n{CORE * 30}\n"), Settings(model="8M", dimension=2), "distances")
    assert "expect about" in capsys.readouterr().err


def test_a_batch_names_the_files_that_it_passes_over(pha):
    Path("in").mkdir()
    for name in ("one.fa", "one.afa", "two.aln"):
        Path("in", name).write_text(f">a\n{CORE}\n")
    assert "Not taken as families: two.aln." in pha("batch", "in", "-o", "out", "--model", "8M").err


def test_a_device_that_holds_no_data_is_refused(pha):
    assert "not available" in pha("cluster", FIFTEEN, "--device", "meta").err
