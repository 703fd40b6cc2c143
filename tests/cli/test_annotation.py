from pathlib import Path

from pha_core import parse_alignment

SEED = """# STOCKHOLM 1.0
RAS/5-24         KLVVVGAGGVGKSA---LTIQLI
#=GR RAS/5-24 AS ...........*...........
RAB/9-28         KLLLIGDSGVGKSC---LLLRFA
#=GC SS_cons     EEEEECCCCCCHHH...HHHHHH
//
"""


def test_a_realigned_stockholm_file_keeps_its_annotation(pha):
    Path("seed.sto").write_text(SEED)
    done = pha("align", "seed.sto", "--format", "sto", "--model", "8M")
    notes = parse_alignment(done.out).annotations
    assert dict(notes.columns)["SS_cons"] == "EEEEECCCCCCHHHHHHHHH"
    assert notes.residues[0].marks.index("*") == 11 and "not carried" not in done.err


def test_contacts_take_the_first_residues_number(pha):
    Path("seed.sto").write_text(SEED)
    done = pha("contacts", "seed.sto", "--method", "mi", "--top", 1, "--first-residue", 101)
    i, j, _, own_i, own_j = done.out.splitlines()[1].split("\t")
    assert (int(own_i), int(own_j)) == (int(i) + 100, int(j) + 100)


def test_a_pipe_and_a_batch_keep_the_annotation_too(pha):
    Path("in").mkdir()
    for seed in SEED, SEED.replace("EEEEEC", "CEEEEC"):  # so the first result is not finished
        Path("in/seed.sto").write_text(seed)
        options = "--format", "sto", "--model", "8M"
        wanted = pha("align", "in/seed.sto", *options).out
        assert pha("align", "-", *options, stdin=seed).out == wanted
        assert "1 aligned" in pha("batch", "in", "-o", "out", *options).err
        assert Path("out/seed.sto").read_text() == wanted
    assert "1 skipped" in pha("batch", "in", "-o", "out", *options).err
    assert "not carried" in pha("batch", "in", "-o", "out", "--model", "8M").err
