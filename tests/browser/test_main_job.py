"""Pasted sequences: excluding some, starting again, and what an address gives away."""

from playwright.sync_api import expect

from pha_core.examples import FOLDER
from pha_core.formats import parse_sequences

GLOBINS = (FOLDER / "globins.fa").read_text()


def metric(app, label):
    box = app.main.get_by_test_id("stMetric").filter(has_text=label).first
    return box.get_by_test_id("stMetricValue")


def test_exclusion_undo_and_reset(app):
    app.paste(GLOBINS)
    table = app.main.get_by_test_id("stDataFrame").first
    for row in (0, 2):
        table.click(position={"x": 16, "y": 50 + 30 * row}, delay=30)
        expect(app.sidebar).to_contain_text(
            f"{1 + row // 2} sequence" + "s" * (row > 0) + " selected"
        )
    app.idle().click("Exclude selected")
    expect(app.sidebar).to_contain_text("43 sequences · 2 excluded")
    remaining = parse_sequences(app.download("FASTA")).ids
    assert set(parse_sequences(GLOBINS).ids) - set(remaining) == {"MYG_ESCGI", "MYG_PROGU"}

    app.page.get_by_role("button", name="Reset").click()
    expect(app.sidebar).to_contain_text("Nothing is loaded")
    app.page.wait_for_function("performance.getEntriesByType('navigation')[0].type === 'reload'")
    app.idle().click("Previous work")
    expect(app.sidebar).to_contain_text("43 sequences · 2 excluded")
    app.click("Include all")
    expect(metric(app, "Sequences")).to_have_text("45")


def test_a_copied_address_shares_the_settings_but_never_the_sequences(new_visitor):
    owner = new_visitor().paste(">private\nMKVLAAGIW\n")
    owner.page.reload()
    expect(owner.idle().sidebar).to_contain_text("1 sequence")

    address = owner.page.url
    expect(owner.open().sidebar).to_contain_text("Nothing is loaded")
    expect(owner.click("Previous work").sidebar).to_contain_text("1 sequence")

    other = new_visitor()
    other.page.goto(address)
    expect(other.idle().sidebar).to_contain_text("Nothing is loaded")
    expect(other.sidebar).not_to_contain_text("Previous work")
    expect(other.main).to_contain_text("ESM-2 8M")
    other.go("Tree").click("Globins")
    expect(other.sidebar).to_contain_text("45 sequences")
    assert "/tree?" in other.page.url
    assert "example=globins" in other.page.url
