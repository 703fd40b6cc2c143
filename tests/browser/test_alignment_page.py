import re
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.viewer import random_alignment
from pha_core.alignment.compare import compare
from pha_core.alignment.editing import edit
from pha_core.examples import open_example
from pha_core.formats import format_alignment, parse_alignment

FAMILY = open_example("globins").sequences
HOSTILE = "<img/src=x/onerror=alert(1)>&amp;"


class Viewer:
    """Pointer input by row and column, and what the canvas really shows."""

    def __init__(self, app):
        self.app, self.mouse, self.root = app, app.page.mouse, app.main.locator(".viewer")
        self.status, self.scroller = self.root.locator(".status"), self.root.locator(".scroller")
        expect(self.root.locator(".size")).to_contain_text("row")

    def point(self, row=None, column=None):
        """A cell, a name (no column) or a place on the ruler (no row)."""
        return self.root.evaluate(
            """({ viewer }, [row, column]) => {
              const box = viewer.locate();
              const { left, top } = viewer.parts.main.getBoundingClientRect();
              return [left + (column === null ? 40 : box.x(column + 0.5)),
                      top + (row === null ? 10 : box.y(row + 0.5))];
            }""",
            [row, column],
        )

    def drag(self, start, end):
        self.mouse.move(*self.point(*start))
        self.mouse.down()
        self.mouse.move(*self.point(*end), steps=3)
        self.mouse.up()

    def colours(self, cells):
        """The pixel near each cell's upper left corner, where no letter reaches."""
        return self.root.evaluate(
            """async ({ viewer }, cells) => {
              await new Promise(requestAnimationFrame);
              const box = viewer.locate(), canvas = viewer.parts.main.getContext("2d");
              return cells.map(([row, column]) => {
                const [x, y] = [box.x(column) + 1, box.y(row) + 2].map((at) => at * box.ratio);
                return [...canvas.getImageData(x, y, 1, 1).data].slice(0, 3);
              });
            }""",
            [list(cell) for cell in cells],
        )

    def names(self):
        return self.root.evaluate("({ viewer }) => viewer.scene.names")

    def offset(self):
        return self.scroller.evaluate("({ scrollLeft, scrollTop }) => [scrollLeft, scrollTop]")

    def svg_texts(self):
        svg = ElementTree.fromstring(self.app.download(self.root.locator(".save")))
        assert not svg.findall(".//{*}image")
        return [text.text for text in svg.findall(".//{*}text")]


def upload(app, name, data):
    file = {"name": name, "mimeType": "text/plain", "buffer": data}
    app.main.locator("input[type=file]").first.set_input_files(file)


def tab(app, name):
    app.main.get_by_role("tab", name=name).click()
    app.idle()


def download_alignment(app):
    app.click("Download")
    text = app.download("Download alignment")
    app.page.keyboard.press("Escape")
    return parse_alignment(text)


@pytest.fixture
def aligned(app):
    return app.open("alignment", "globins")


def test_pointer_and_keys_select_for_every_page(aligned):
    viewer, selection = Viewer(aligned), aligned.sidebar.locator(".st-key-selection")
    alignment = download_alignment(aligned)
    assert alignment.sequences.residues == FAMILY.residues
    viewer.mouse.move(*viewer.point(0, 20))
    top = FAMILY.row_of(viewer.names()[0])
    residue = f"{alignment.rows[top][20]}{alignment.index[top, 20] + 1}"
    expect(viewer.status).to_contain_text(f"{FAMILY.ids[top]} · {residue} · residue confidence")

    viewer.drag((0, None), (2, None))
    viewer.drag((None, 10), (None, 14))
    expect(selection).to_contain_text("3 sequences and 5 columns")
    viewer.mouse.click(*viewer.point(5, 30))
    for key in ("r", "ArrowRight", "Shift+ArrowRight"):
        aligned.page.keyboard.press(key)
    expect(selection).to_contain_text("4 sequences and 7 columns")

    aligned.go("Sequences").go("Alignment")
    expect(viewer.status).to_contain_text("4 sequences and 7 columns selected")
    aligned.click("Clear")
    expect(viewer.status).to_contain_text("Point at a residue")

    aligned.main.get_by_label("Find a motif").fill("K-x-H-G")
    aligned.page.keyboard.press("Enter")
    holders = sum(bool(re.search("K.HG", residues)) for residues in FAMILY.residues)
    expect(aligned.main).to_contain_text(f"occurs in {holders} of 45 sequences")
    expect(viewer.status).to_contain_text(
        f"· K{re.search('K.HG', FAMILY.residues[top]).start() + 1} ·"
    )


def test_trimming_comparing_and_the_evidence(aligned):
    viewer, whole = Viewer(aligned), download_alignment(aligned)
    expect(aligned.main.get_by_role("button", name="Redo with 35M")).to_be_visible()
    aligned.click("Trim")
    aligned.page.get_by_role("slider", name="Largest share of gaps").press("Home")
    full = whole.filled.all(axis=0)
    expect(aligned.page.get_by_text(f"{full.sum()} of {whole.width} columns kept")).to_be_visible()
    aligned.page.keyboard.press("Escape")
    aligned.click("Download")
    expect(aligned.page.get_by_text("rows are no longer whole sequences")).to_be_visible()
    trimmed = parse_alignment(aligned.download("Download trimmed"))
    assert (trimmed.letters == whole.letters[:, full]).all()
    assert parse_alignment(aligned.download("Download alignment")).rows == whole.rows
    aligned.page.keyboard.press("Escape")

    tab(aligned, "Compare")
    upload(aligned, "other.afa", b">x\nWW-LE\n>y\nWWFLE\n")
    expect(aligned.main).to_contain_text("other.afa was not used. This file shares 0 sequences")
    aligned.idle()
    flush_left = whole.from_mask(FAMILY, np.arange(whole.width) < FAMILY.lengths[:, None])
    upload(aligned, "other.aln", format_alignment(flush_left, "aln").encode())
    wanted = compare(whole, flush_left)
    scores = [f"{score:.3f}" for score in (wanted.sp, wanted.tc, wanted.precision)]
    expect(aligned.main.get_by_test_id("stMetricValue")).to_have_text(scores)
    expect(aligned.main.locator(".viewer + .legend")).to_contain_text("agreement below 0.25")
    assert "Agreement" in viewer.svg_texts()
    aligned.main.get_by_test_id("stDataFrame").click(position={"x": 16, "y": 50})
    expect(aligned.sidebar).to_contain_text("columns selected")

    tab(aligned, "How this was built")
    for chart in ("pair-map", "hit-network", "guideposts"):
        expect(aligned.chart(chart).locator(".scatterlayer .point").first).to_be_attached()
    aligned.main.get_by_text("Raw cosine similarity").click()
    expect(aligned.main.get_by_text("Lowest cosine of a hit")).to_be_visible()
    assert download_alignment(aligned.idle()).rows != whole.rows


def test_a_kept_alignment_scrolls_sharply_and_keeps_its_place(new_visitor):
    app = new_visitor(dark=True)
    screen = {"width": 1366, "height": 768, "deviceScaleFactor": 2, "mobile": False}
    app.context.new_cdp_session(app.page).send("Emulation.setDeviceMetricsOverride", screen)
    data = random_alignment(150).replace(b">row140\n", f">{HOSTILE}\n".encode())
    alignment = parse_alignment(data)
    upload(app.open(alignment_conserved=0), "kept.afa", data)
    expect(app.sidebar).to_contain_text("150 sequences")
    app.go("Alignment").choose("Group and colour by", "Nothing")
    viewer = Viewer(app)
    assert (
        viewer.root.locator(".main").evaluate("(canvas) => canvas.width / canvas.clientWidth") == 2
    )
    viewer.scroller.press("Control+End")
    expect(viewer.status).to_contain_text("row149")
    place = viewer.offset()
    assert min(place) > 500

    # One colour for each class of residue, in cells far from where the tiles began.
    shown = {}
    cells = [(row, column) for row in range(138, 149) for column in range(110, 149)]
    for (row, column), colour in zip(cells, viewer.colours(cells), strict=True):
        shown.setdefault(alignment.rows[row][column], set()).add(tuple(colour))
    assert all(len(colours) == 1 for colours in shown.values())
    assert shown["-"] == {(0x12, 0x17, 0x1D)} and len(set.union(*shown.values())) > 5

    texts = viewer.svg_texts()
    assert "row149" in texts and "row1" not in texts and "Confidence" not in texts
    viewer.mouse.click(*viewer.point(140))
    expect(viewer.status).to_contain_text(HOSTILE)
    expect(app.sidebar).to_contain_text("1 sequence selected")
    assert viewer.offset() == place
    app.go("Sequences").go("Alignment")
    assert Viewer(app).offset() == place
    tab(app, "How this was built")
    expect(app.main).to_contain_text("no hits or guideposts")

    app.choose("Group and colour by", "Clusters").main.get_by_text("Edit", exact=True).first.click()
    app.idle()
    Viewer(app).scroller.click()
    app.page.keyboard.press("i")
    expect(app.sidebar).to_contain_text("edited by hand")
    expect(app.idle().sidebar.get_by_role("slider")).to_be_visible()


def test_selections_become_two_groups_and_the_last_outlives_leaving_at_once(app):
    viewer = Viewer(app.open("alignment", "globins"))
    for row, name in enumerate(["Group 1", "Group 2"]):
        viewer.mouse.click(*viewer.point(row))
        app.idle().click("Name as group")
        expect(app.page.get_by_label("Group name")).to_have_value(name)
        app.click("Save group").page.keyboard.press("Escape")
    expect(app.sidebar.locator(".pha-legend")).to_have_text("Group 11Group 21Ungrouped43")
    viewer.drag((3, None), (5, None))
    app.main.get_by_role("link", name="Logos").click(delay=60)
    expect(app.main.locator("h1")).to_have_text("Logos")
    expect(app.idle().sidebar).to_contain_text("3 sequences selected")


def test_edits_by_pointer_and_keys_last_and_reach_other_pages(aligned):
    viewer, start, keys = Viewer(aligned), download_alignment(aligned), aligned.page.keyboard
    reply = viewer.root.locator(".reply")
    expect(viewer.root.get_by_role("toolbar")).to_be_hidden()
    aligned.main.get_by_text("Edit", exact=True).first.click()
    expect(reply).to_contain_text("Drag over cells")
    names = viewer.names()

    viewer.drag((1, 10), (2, 14))
    viewer.root.get_by_role("button", name="Insert after").click()
    expect(reply).to_have_text("Done: insert 1 gap column.")
    viewer.drag((1, 12), (1, 13))
    expect(reply).to_have_text("Done: slide 2 rows 1 column right.")
    viewer.mouse.click(*viewer.point(4, 14))
    # Faster than the server answers.
    for key in ("Shift+ArrowLeft", "Shift+I", "Space", "Space", "Backspace", "Space"):
        keys.press(key)
    expect(reply).to_have_text(f"Done: slide {names[4]} 2 columns right.")
    wanted = edit(start).insert_gap_columns(15).slide(names[1:3], range(10, 15), 1)
    wanted = wanted.insert_gap_columns(15).slide(names[4], range(13, 15), 2)
    assert download_alignment(aligned.idle()).rows == wanted.alignment.rows
    viewer.mouse.move(*viewer.point(4, 16))
    expect(viewer.status).to_contain_text("residue confidence 0.50 · moved")

    viewer.drag((None, 5), (None, 25))
    keys.press("a")
    expect(reply).to_contain_text("Done: realign 45 rows in 21 columns")
    assert download_alignment(aligned.idle()).rows == start.rows
    viewer.scroller.press("Control+z")
    expect(reply).to_contain_text("Undone: realign")
    viewer.root.get_by_role("button", name="Discard 4 edits").click()
    viewer.root.get_by_role("button", name="Restore 5 edits").click()
    expect(reply).to_contain_text("Redone: 5 edits")
    viewer.scroller.press("Control+z")
    expect(reply).to_contain_text("Undone: realign")

    aligned.sidebar.get_by_role("slider").press("Home")
    aligned.idle().go("Logos")
    expect(aligned.main).to_contain_text(f"of {start.width + 2} columns")
    aligned.go("Alignment").page.reload()
    assert download_alignment(aligned.idle()).rows == wanted.alignment.rows
    aligned.main.get_by_text("Edit", exact=True).first.click()
    expect(aligned.main).to_contain_text("This alignment has 4 edits by hand")
    expect(aligned.go("Save and share").main).to_contain_text("do not repeat your hand edits")
