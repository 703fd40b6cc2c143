"""Domains, cleaning up and classifying, through a reload and back to the earlier work."""

from playwright.sync_api import expect

from pha_core.examples import open_example

GLOBINS, CYTOCHROMES = (open_example(name).sequences for name in ("globins", "cytochromes"))


def fasta(chains):
    return "".join(f">{name}\n{residues}\n" for name, residues in chains.items())


def tool(app, name):
    app.page.locator(".st-key-curation-tool").get_by_text(name).click()
    return app.idle()


def test_cutting_to_a_domain_keeps_the_earlier_work(app):
    g, c = GLOBINS.residues, CYTOCHROMES.residues
    app.paste(fasta({"a": g[0] + c[0], "b": c[1] + g[1], "c": g[2] + g[3]}))
    tool(app, "Find domains")
    expect(app.chart("domains")).to_be_visible()
    app.click("Cut to domain 1")
    expect(app.main).to_contain_text("4 copies in 3 sequences")
    assert app.download("FASTA").decode().count(">c/") == 2
    app.page.reload()
    app.idle().click("Previous work")
    expect(app.main).to_contain_text("Found 2 domains, in 3 arrangements.")
