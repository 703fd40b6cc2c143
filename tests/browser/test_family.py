import io

from Bio import Phylo
from playwright.sync_api import expect

POINTS = """chart => chart.data.filter(trace => trace.marker?.symbol && trace.customdata)
  .map(trace => [trace.name, trace.marker.color, Array.from(trace.customdata)])"""
FORK = """chart => {
  const forks = chart._fullData.find(trace => typeof trace.customdata?.[0] === "number");
  const at = forks.hovertext.findIndex(text => text.includes(" 3 "));
  const {xaxis, yaxis} = chart._fullLayout, {x, y} = chart.getBoundingClientRect();
  return [x + xaxis._offset + xaxis.l2p(forks.x[at]), y + yaxis._offset + yaxis.l2p(forks.y[at])];
}"""


def coloured(app, name):
    """The ids in each legend entry, with their colour."""
    traces = app.chart(name).locator(".js-plotly-plot").evaluate(POINTS)
    return {name: (colour, sorted(ids)) for name, colour, ids in traces}


def logo_titles(app):
    return set(app.main.locator("svg text[font-weight=bold]").all_text_contents())


def drag_epsilon_to_the_top(app):
    thumb = app.sidebar.get_by_role("slider").first
    thumb.focus()
    thumb.press("End")
    expect(app.sidebar.get_by_role("button", name="Back to the suggested")).to_be_visible()
    return app.idle()


def lasso(app, name, entry):
    """Draw round the points of one legend entry."""
    box = app.chart(name).locator(".scatterlayer .trace").nth(entry).bounding_box()
    left, top = box["x"] - 8, box["y"] - 8
    right, bottom = left + box["width"] + 16, top + box["height"] + 16
    app.page.mouse.move(left, top)
    app.page.mouse.down()
    for corner in (right, top), (right, bottom), (left, bottom), (left, top + 2):
        app.page.mouse.move(*corner, steps=4)
    app.page.mouse.up()
    expect(app.sidebar.get_by_role("button", name="Name as group")).to_be_visible()
    return app.idle()


def test_epsilon_drives_every_view_and_a_lasso_reaches_the_alignment(app):
    app.open("projections", "globins")
    clusters, merged = coloured(app, "PCA"), {"Cluster 1 (45)"}
    assert len(clusters) >= 3
    assert set(coloured(drag_epsilon_to_the_top(app), "PCA")) == merged
    assert set(coloured(app.go("Tree"), "phylogeny")) == merged
    assert coloured(app.click("Back to the suggested"), "phylogeny") == clusters
    stacked = {name for name, (_, ids) in clusters.items() if name.startswith("Cluster")}
    assert logo_titles(app.go("Logos")) == {"All sequences (45)", *stacked}
    assert logo_titles(drag_epsilon_to_the_top(app)) == {"All sequences (45)"}
    expect(app.main.get_by_text("need at least two groups")).to_be_visible()

    app.click("Back to the suggested").go("Projections")
    _, largest = next(iter(clusters.values()))
    count = len(largest)
    assert coloured(lasso(app, "PCA", 0), "PCA")[f"Selected ({count})"][1] == largest
    app.go("Alignment")
    expect(app.main.locator(".viewer .status")).to_contain_text(f"{count} sequences selected")

    app.click("Name as group")
    app.page.get_by_label("Group name").fill("<b>Mine</b>")
    app.click("Save group").go("Logos")
    assert logo_titles(app) == {"All sequences (45)", f"<b>Mine</b> ({count})"}


def test_a_kept_alignment_is_explored_and_saved(app):
    rows = ["MKVLA-GDEW", "MKVLAAGDEW", "MKILAAGDEW", "MRCHAAYKKW", "MRCHA-YKKW", "MRCHSAYKKW"]
    app.paste("".join(f">s_{number}\n{row}\n" for number, row in enumerate(rows)))
    app.go("Tree").choose("Bootstrap", "100 replicates")
    tree = Phylo.read(io.StringIO(app.download("Newick").decode()), "newick")
    clade = tree.common_ancestor("s_0", "s_2")
    assert {leaf.name for leaf in clade.get_terminals()} == {"s_0", "s_1", "s_2"}
    assert clade.confidence > 90
    fork = app.chart("phylogeny").locator(".js-plotly-plot").evaluate(FORK)
    app.page.mouse.move(*fork, steps=3)
    expect(app.chart("phylogeny")).to_contain_text("Click to select 3 sequences")
    app.page.mouse.click(*fork)
    expect(app.sidebar).to_contain_text("3 sequences selected")
    app.idle()

    app.go("Projections").choose("Input", "One-hot alignment")
    expect(app.chart("PCA")).to_contain_text("PCA of the one-hot alignment")
    expect(app.chart("scree")).to_have_count(0)
    app.main.get_by_text("Show how far the picture distorts").click()
    expect(app.chart("scree")).to_be_visible()
    expect(app.chart("loadings")).to_contain_text("Loading on PC1")

    app.go("Logos").main.locator("[data-column='3']").click()
    expect(app.sidebar).to_contain_text("3 sequences and 1 column selected")
    assert app.idle().download("PDF").startswith(b"%PDF")

    expect(app.go("Figure").main.locator(".paper svg")).to_contain_text("L4")
    expect(app.main.locator(".paper svg")).to_have_css("color", "rgb(28, 37, 48)")
    expect(app.main.locator(".paper")).to_have_css("background-color", "rgb(255, 255, 255)")
    app.choose("Columns", "Selected columns").choose("Width", "85 mm, one column")
    figure = app.download("SVG").decode()
    assert 'width="240.94pt"' in figure
    assert ">s_5</text>" in figure
    assert ">L4</text>" in figure
    assert ">K2</text>" not in figure

    app.go("Tree").click("Import")
    picker = app.page.get_by_test_id("stPopoverBody").locator("input[type=file]")
    picker.set_input_files({"name": "notes.txt", "mimeType": "text/plain", "buffer": b"no tree"})
    expect(app.main).to_contain_text("notes.txt was not used. This file holds no tree")
    app.idle()
    newick = b"((s_1:1,s_2:1)0.97:1,(s_3:1,stranger:1)0.5:1,s_5:1);"
    file = {"name": "ml.nwk", "mimeType": "text/plain", "buffer": newick}
    picker.set_input_files(file)
    expect(app.main).to_contain_text("left out: stranger")
    assert b"(s_1:1,s_2:1)97" in app.idle().download("Newick")
