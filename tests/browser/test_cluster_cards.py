"""The Epsilon page's levels, cards and network."""

from playwright.sync_api import expect


def test_a_named_cluster_through_levels_and_the_network(app):
    app.open("epsilon", "globins")
    expect(app.chart("epsilon")).to_contain_text("Agreement")
    app.page.get_by_role("tab", name="Cards").click()
    card = app.idle().main.locator(".pha-card")
    expect(card).to_contain_text("of resamples")
    app.main.get_by_label("Name this cluster").fill("<b>Mine</b>")
    app.page.keyboard.press("Enter")
    expect(app.chart("epsilon")).to_contain_text("<b>Mine</b>")
    assert app.download(app.idle().main.get_by_role("button", name="FASTA")).count(b">") == 19

    app.main.locator(".st-key-epsilon-network label").click()
    app.idle().main.get_by_role("button", name="Select", exact=True).click()
    plot = app.idle().chart("network").locator(".js-plotly-plot")
    expect(plot.locator(".scatterlayer .point")).to_have_count(45 + 19)
    app.main.locator(".st-key-gaps button").filter(has_text="Branches").click()
    expect(card).to_contain_text("38 sequences")
    graphml = app.download(app.idle().main.get_by_role("button", name="GraphML"))
    assert graphml.count(b"&lt;b&gt;Mine&lt;/b&gt; and others") == 38
    assert app.main.evaluate("main => main.scrollHeight <= main.clientHeight"), "not one screen"
