"""What is written, given to the programs that read it next."""

import shutil
import subprocess

import pytest
from Bio import Phylo

from pha_core import build_tree, format_alignment, format_newick, parse_alignment, trim
from tests.formats.samples import ONE

NAMES = ["sp|P1|A_FICAL", "B_FICAL/1-45", "c_d+e=f", "plain", "E_LONG_NAME_OF_A_PROTEIN/11-55"]
CHANGES = ["-", "U*", "JO-", "BZX", "W-"]
ALIGNMENT = parse_alignment(
    "".join(
        f">{name} some words\n{ONE[: 7 * k + 3]}{change}{ONE[7 * k + 3 + len(change) :]}\n"
        for k, (name, change) in enumerate(zip(NAMES, CHANGES, strict=True))
    )
)


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command, **files):
        if not shutil.which(program := command.split()[0]):
            pytest.skip(f"{program} is not installed")
        for name, text in files.items():
            (tmp_path / name).write_text(text)
        done = subprocess.run(command.split(), capture_output=True, text=True, timeout=60)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.mark.parametrize("trimmed", [False, True])
@pytest.mark.parametrize("format", ["afa", "phy"])
@pytest.mark.parametrize(
    "command",
    [
        "fasttree -quiet -intree tree -out out.treefile rows",
        "iqtree2 -s rows -te tree -m LG -pre out -quiet",
    ],
)
def test_tree_programs_match_the_newick_to_the_alignment(run, command, format, trimmed):
    alignment = trim(ALIGNMENT, max_gaps=0).cut() if trimmed else ALIGNMENT
    run(
        command, rows=format_alignment(alignment, format), tree=format_newick(build_tree(alignment))
    )
    leaves = Phylo.read("out.treefile", "newick").get_terminals()
    assert len(leaves) == len(NAMES) and {alignment.ids[0], alignment.ids[1]} < {
        leaf.name for leaf in leaves
    }


@pytest.mark.parametrize("format", ["afa", "a3m", "sto", "aln", "phy"])
def test_hmmbuild_reads_every_format(run, format):
    named = {"a3m": "a2m", "sto": "stockholm", "aln": "clustal", "phy": "phylips"}.get(
        format, format
    )
    # HMMER's PHYLIP is the strict one.
    alignment = ALIGNMENT if format != "phy" else ALIGNMENT.select_rows([2, 3])
    out = run(
        f"hmmbuild --amino --informat {named} hmm rows", rows=format_alignment(alignment, format)
    )
    assert [line.split()[2] for line in out.splitlines() if line[:1] == "1"] == [
        str(len(alignment))
    ]


@pytest.mark.parametrize("row", range(len(NAMES)))
def test_hhmake_takes_the_reference_for_its_query(run, row, tmp_path):
    run("hhmake -i rows -o hhm", rows=format_alignment(ALIGNMENT, "a3m", reference=NAMES[row]))
    fields = dict(
        line.split()[:2]
        for line in (tmp_path / "hhm").read_text().splitlines()[:7]
        if " " in line.strip()
    )
    assert (fields["NAME"], int(fields["LENG"])) == (NAMES[row], ALIGNMENT.sequences.lengths[row])
