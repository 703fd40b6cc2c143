from playwright.sync_api import expect

from pha_core import Workspace, parse_alignment, save_project
from pha_core.workspace.annotating import with_marks

ROWS = ">a\nMKVLWAGHEK\n>b\nMKVLWSGHEK\n>c\nMKVIWAGHDK\n"
TABLE = b"start,end,type,label\n10,17,Motif,<b>P-loop\n61,61,Active site,catalytic\n"


def test_look_up_mark_annotate_and_renumber_a_residue(app):
    page = app.open("alignment", "ras", colour_by="none").page
    viewer = app.main.locator(".viewer")

    def find(text):
        app.main.get_by_label("Find a motif").fill(text)
        page.keyboard.press("Enter")
        app.idle()

    app.click("Tracks")
    page.get_by_role("textbox", name="Residues").fill("G12")
    page.get_by_role("textbox", name="Label").fill("oncogenic")
    page.get_by_role("button", name="Mark", exact=True).click()
    app.idle()
    page.get_by_role("tab", name="Add features").click()
    file = {"name": "sites.csv", "mimeType": "text/csv", "buffer": TABLE}
    page.locator("[class*=st-key-upload-features] input").set_input_files(file)
    expect(page.get_by_text("Put 2 features on RASH_HUMAN/5-165")).to_be_visible()
    page.keyboard.press("Escape")
    find("G12")
    for words in "G12 · column 8 (reference G12)", "Marks: oncogenic", "Motif: <b>P-loop":
        expect(viewer.locator(".status")).to_contain_text(words)

    app.click("Residues K5 to Q165")
    page.get_by_role("spinbutton", name="Number of the first residue").fill("105")
    page.keyboard.press("Enter")
    app.idle().page.keyboard.press("Escape")
    find("A112")
    expect(app.main.get_by_text("is G112, not A112")).to_be_visible()
    app.click("Download")
    assert b"oncogenic\tRASH_HUMAN\t-1\t12\t12\tMarks" in app.download("Tracks, as Jalview")
    page.keyboard.press("Escape")
    logos = app.go("Logos").main.locator("svg:has([data-column])")
    expect(logos.locator("[data-column='7'] title")).to_contain_text("G112, column 8")
    expect(logos).to_contain_text("oncogenic")


def test_marks_wait_for_their_excluded_sequence(app):
    marked = with_marks(Workspace.of(parse_alignment(ROWS), "three"), "K2", "mine")
    saved = save_project(marked.replace(excluded=frozenset("a"), colour_by="none"))
    file = {"name": "three.pha", "mimeType": "application/zip", "buffer": saved}
    app.open().main.locator("input[type=file]").first.set_input_files(file)
    expect(app.sidebar).to_contain_text("three")
    told = "not shown while a is excluded: 1 mark"
    expect(app.idle().go("Alignment").main).to_contain_text(told)
    expect(app.go("Figure").main).to_contain_text(told)
    app.click("Include it again")
    expect(app.main.locator(".paper")).to_contain_text("mine")
    expect(app.main).not_to_contain_text(told)
