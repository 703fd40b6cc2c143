"""The Epsilon and Diagrams pages, on the published example."""

from playwright.sync_api import expect


def metric(app, label):
    box = app.main.get_by_test_id("stMetric").filter(has_text=label).first
    return box.get_by_test_id("stMetricValue")


def open_tab(app, name):
    app.page.get_by_role("tab", name=name).click()
    app.idle()


def test_gaps_pins_and_second_opinion(app):
    app.open("epsilon", "fifteen")
    app.main.get_by_label("Type an epsilon").fill("40.125")
    app.page.keyboard.press("Enter")
    expect(app.chart("epsilon")).to_contain_text("ε = 40.12")
    expect(metric(app, "Clusters")).to_have_text("4")
    expect(metric(app, "Alone")).to_have_text("2")
    expect(metric(app, "Silhouette")).to_have_text("0.50")
    labels = app.download(app.idle().page.locator(".st-key-tsv-clusters button")).decode()
    assert "".join(line.split("\t")[1] for line in labels.splitlines()[1:]) == "010233444555555"

    app.click("Pin").choose("Distance", "labelled")
    expect(metric(app, "Clusters")).to_have_text("5")
    open_tab(app, "Second opinion")
    expect(app.main).to_contain_text("the labelled distance follows length")
    expect(app.main.get_by_role("row", name="labelled")).to_contain_text("1.00")
    open_tab(app, "Pins")
    expect(app.main).to_contain_text(
        "4 clusters and 2 sequences alone · silhouette 0.50 · agreement (ARI) 0.56"
    )
    app.click("Use")
    expect(metric(app, "Clusters")).to_have_text("4")
    assert app.main.evaluate("main => main.scrollHeight <= main.clientHeight"), "not one screen"


def test_gaps_without_levels_go_by_their_epsilon(app):
    app.open("epsilon", "kinases", min_samples=3, distance="identity")
    gaps = app.page.locator(".st-key-gaps button").filter(has_text="cluster")
    assert gaps.count() > 1
    app.page.set_viewport_size({"width": 1024, "height": 768})
    row = app.idle().main.locator(".st-key-gap").bounding_box()
    for box in (each.bounding_box() for each in gaps.all()):
        assert box["x"] + box["width"] <= row["x"] + row["width"] + 1, "it scrolls sideways"
    epsilon = gaps.first.inner_text().partition(":")[0]
    gaps.first.click()
    open_tab(app.idle(), "Members")
    expect(app.chart("epsilon")).to_contain_text(f"ε = {epsilon}")
    expect(app.main).to_contain_text("leaves the noise out")


def test_the_panel_beside_the_figure_fits_a_projector(new_visitor):
    app = new_visitor(width=1024).open("epsilon", "globins", distance="identity")
    fits = "(part) => part.scrollWidth <= part.clientWidth"
    for _ in "usual text", "large text":
        assert app.main.get_by_role("tablist").evaluate(fits)
        assert app.main.locator(".pha-clusters").evaluate(fits)
        app.sidebar.get_by_text("Large text").click()
        app.idle()


def test_a_click_on_a_gap_moves_epsilon_and_keeps_the_zoom(app):
    app.open("epsilon", "fifteen")
    plot = app.chart("epsilon").locator(".js-plotly-plot")
    middles = plot.evaluate("plot => plot.data[0].customdata")
    whole = plot.evaluate("plot => plot.layout.xaxis.range")
    area = plot.locator(".nsewdrag[data-subplot=xy]").bounding_box()
    app.page.mouse.move(area["x"] + 0.05 * area["width"], area["y"] + 20)
    app.page.mouse.down()
    app.page.mouse.move(area["x"] + 0.98 * area["width"], area["y"] + 20, steps=4)
    app.page.mouse.up()
    zoom = plot.evaluate("plot => plot.layout.xaxis.range")
    assert zoom != whole
    # Any sooner, and the next click would be a double one, which resets the zoom.
    app.page.wait_for_timeout(plot.evaluate("plot => plot._context.doubleClickDelay") + 200)
    plot.locator(".barlayer .point path").nth(1).click(force=True)
    expect(plot).to_contain_text(f"ε = {middles[1]:.4g}")
    assert plot.evaluate("plot => plot.layout.xaxis.range") == zoom
    assert b"Epsilon (distance" in app.download(app.chart("epsilon").get_by_text("SVG"))


def test_diagrams_name_residues_and_compare_proteins(app):
    app.open("diagrams", "fifteen")
    app.chart("barcode").locator(".barlayer .point path").nth(20).hover(force=True)
    expect(app.chart("barcode").locator(".hoverlayer")).to_contain_text(" joins ")
    app.main.get_by_text("H1 loops").first.click()
    expect(app.main).to_contain_text("in H1")

    open_tab(app, "Two proteins")
    distance = float(metric(app, "Wasserstein distance in H0").inner_text())
    open_tab(app, "All pairs")
    table = app.download(app.chart("matrix").get_by_role("button", name="Data")).decode()
    assert abs(float(table.splitlines()[1].split("\t")[2]) - distance) < 0.01
    open_tab(app, "Cluster means")
    expect(app.chart("mean diagram").locator(".legend")).to_contain_text("Mean")
