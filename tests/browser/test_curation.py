"""Domains, cleaning up and classifying, through a reload and back to the earlier work."""

from playwright.sync_api import expect

from pha_core.examples import open_example

GLOBINS, CYTOCHROMES = (open_example(name).sequences for name in ("globins", "cytochromes"))


def fasta(chains):
    return "".join(f">{name}\n{residues}\n" for name, residues in chains.items())


def test_cutting_to_a_domain_keeps_the_earlier_work(app):
    g, c = GLOBINS.residues, CYTOCHROMES.residues
    app.paste(fasta({"a": g[0] + c[0], "b": c[1] + g[1], "c": g[2] + g[3]}))
    app.use_tool("Find domains")
    expect(app.chart("domains")).to_be_visible()
    app.click("Cut to domain 1")
    expect(app.main).to_contain_text("4 copies in 3 sequences")
    assert app.download("FASTA").decode().count(">c/") == 2
    app.page.reload()
    app.idle().click("Previous work")
    expect(app.main).to_contain_text("Found 2 domains, in 3 arrangements.")


def test_a_family_is_cleaned_and_then_classifies_newcomers(app):
    family = {each.id: each.residues for each in GLOBINS[::6]}
    app.paste(fasta(family | {"copy": GLOBINS.residues[0], "stranger": CYTOCHROMES.residues[0]}))
    app.use_tool("Clean up")
    assert b"stranger\toutsider" in app.download("Reasons")
    app.click("Leave out 2 sequences")
    app.use_tool("Classify new sequences")
    new = {"kin": GLOBINS.residues[1], "other": CYTOCHROMES.residues[1]}
    app.page.get_by_label("Paste new sequences").fill(fasta(new))
    app.click("Classify these").page.reload()
    expect(app.idle().main).to_contain_text("Gave a class to 1 of 2 sequences")
    assert b"\nother\t\t" in app.download("Classes")
    app.use_tool("Clean up").click("Undo the clean-up")
    expect(app.main).to_contain_text("This would leave out 2 of 10 sequences")
