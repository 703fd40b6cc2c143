"""docs/tutorial.md, step by step, and the bar that leads through the pages."""

import io
import re
import zipfile
from pathlib import Path

from playwright.sync_api import expect

from benchmarks.browser import NAV_GROUPS
from pha_core import open_project

TUTORIAL = " ".join((Path(__file__).parents[2] / "docs/tutorial.md").read_text("utf-8").split())


def told(label):
    """A control's name, as long as the tutorial gives it."""
    assert f"**{label}**" in TUTORIAL
    return re.compile(re.escape(label).replace("…", ".+"))


def test_the_tutorial_can_be_followed(app):
    page, main = app.open().page, app.main

    def follow(title):
        main.locator(".st-key-next-steps").get_by_role("link", name=told(title)).click()
        expect(main.locator("h1")).to_have_text(title)
        app.idle()

    def type_in(box, text):
        assert f"`{text}`" in TUTORIAL
        box.fill(text)
        box.press("Enter")
        app.idle()

    app.click(told("Myoglobin")).click(told("Find its relatives")).click(told("Find relatives"))
    for name in "MYG_HUMAN", "HBA_HUMAN", "LGB":
        expect(app.chart("hits")).to_contain_text(name)
    app.click(told("Add … hits to the family"))

    app.click(told("Clean up"))
    assert b"MYG_HUMAN\tredundant" in app.download("Reasons")
    app.click(told("Leave out …"))
    expect(main.get_by_role("button", name=told("Undo the clean-up"))).to_be_visible()

    app.click(told("Find clusters"))
    clusters, gaps = main.locator(".pha-clusters"), main.locator(".st-key-gap button")
    suggested = clusters.inner_text()
    gaps.filter(has_not_text="★").first.click()
    expect(clusters).not_to_have_text(suggested, use_inner_text=True)
    app.idle()
    gaps.filter(has_text="★").click()
    expect(clusters).to_have_text(suggested, use_inner_text=True)
    app.idle()
    assert b"<svg" in app.download(app.chart("epsilon").get_by_role("button", name="SVG").last)
    assert b"silhouette" in app.download(app.chart("epsilon").get_by_role("button", name="Data"))

    app.click(told("Align with these clusters"))
    type_in(page.get_by_placeholder(told("Find G12")), "H93")
    expect(main.locator(".viewer .status")).to_contain_text("reference H93")
    follow("Logos")
    expect(main.locator("svg:has([data-column])")).to_contain_text("Cluster 1")

    follow("Variants")
    type_in(page.get_by_label(told("Variant or residue")), "H93G")
    expect(main).to_contain_text(re.compile(r"less tolerated than [89]\d%"))
    app.click(told("Mark it in the alignment and the figure"))

    follow("Figure")
    main.get_by_text(told("Tree")).click()
    expect(main).to_contain_text("pruned to these rows")
    app.idle().choose(told("Width"), told("85 mm, one column"))
    figure = app.download(main.get_by_role("button", name=told("SVG")))
    assert b'width="240.94pt"' in figure and b">H93G</text>" in figure
    assert app.download(main.get_by_role("button", name=told("PDF"))).startswith(b"%PDF")

    follow("Save and share")
    saved = open_project(app.download(main.get_by_role("button", name=told("Download project"))))
    assert "MYG_HUMAN" in saved.excluded and saved.marks[0].label == "H93G"
    report = zipfile.ZipFile(io.BytesIO(app.click(told("Build the report")).download("d report")))
    assert any(figure == report.read(name) for name in report.namelist())


def test_the_bar_takes_one_line_and_every_address_still_leads_to_its_page(app):
    groups = app.open("share").page.locator(NAV_GROUPS).filter(visible=True)
    expect(groups.last).to_contain_text("Learn")
    assert len({each.bounding_box()["y"] for each in groups.all()}) == 1
    expect(app.main.locator("code").first).to_have_text(f"{app.url}/?model=8M")

    app.open("logos", "cytochromes", logos_tab="figure", figure_font=9)
    expect(app.main.locator(".paper svg")).to_be_visible()
    assert "/figure?" in app.page.url and "figure_font=9" in app.page.url

    app.page.set_viewport_size({"width": 1024, "height": 768})
    app.sidebar.get_by_text("Large text").click()
    for title in "Save and share", "Search":
        expect(app.idle().go(title).main.locator("h1")).to_have_text(title)
