from pathlib import Path

from pha_core import format_sequences, open_example, read_sequences

GLOBINS, CYTOCHROMES = (open_example(name).sequences for name in ("globins", "cytochromes"))


def test_domains_writes_ranges_that_spell_the_cut_sequences(pha):
    g, c = GLOBINS.residues, CYTOCHROMES.residues
    chains = {"a": g[0] + c[0], "b": c[1] + g[1], "c": g[2]}
    fasta = "".join(f">{name}\n{residues}\n" for name, residues in chains.items())
    done = pha("domains", "-", "--model", "8M", "--sequences", "cut.fa", "--domain", 2, stdin=fasta)
    header, *rows = (line.split("\t") for line in done.out.splitlines())
    assert (done.code, header) == (0, ["id", "domain", "start", "end"])
    assert ["".join(row[:2]) for row in rows] == ["a1", "a2", "b2", "b1", "c1"]
    assert [(each.id, each.residues) for each in read_sequences("cut.fa")] == [
        (f"{name}/{start}-{end}", chains[name][int(start) - 1 : int(end)])
        for name, domain, start, end in rows
        if domain == "2"
    ]
    assert "for want of this domain: c." in done.err

    refused = pha(
        "domains", "-", "--model", "8M", "--sequences", "x.fa", "--domain", 3, stdin=fasta
    )
    assert (refused.code, refused.out, Path("x.fa").exists()) == (1, "", False)


def test_classify_uses_a_column_of_labels_or_the_clusters(pha):
    family = GLOBINS[::3]
    Path("family.fa").write_text(format_sequences(family))
    rows = (f"{name},x,{'=muscle' if 'MYG' in name else 'blood'}\n" for name in family.ids)
    Path("labels.csv").write_text("".join(["id,lab,tissue\n", *rows]))
    new = f">m\n{GLOBINS.residues[1]}\n>c\n{CYTOCHROMES.residues[0]}\n"
    start = "classify", "-", "--family", "family.fa", "--model", "8M"
    done = pha(*start, "--labels", "labels.csv", "--column", "tissue", stdin=new)
    header, *rows = (line.split("\t") for line in done.out.splitlines())
    assert header == ["id", "class", "confidence", "nearest", "evalue"]
    assert [row[:2] for row in rows] == [["m", "'=muscle"], ["c", ""]]

    _, cluster, _, nearest, _ = pha(*start, stdin=new).out.splitlines()[1].split("\t")
    assert f"{nearest}\t{cluster}\n" in pha("cluster", "family.fa", "--model", "8M").out
    assert (
        "but no organ" in pha(*start, "--labels", "labels.csv", "--column", "organ", stdin=new).err
    )
