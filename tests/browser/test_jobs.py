"""Background work as a visitor meets it, on a page whose job ends when the test says so."""

import gzip
import re
import sys

from playwright.sync_api import expect

from pha_core.examples import FOLDER, open_example
from pha_core.project import save_project
from pha_core.settings import Settings

# The real app, with the embedding step made to wait for a file and to count its starts.
HELD_APP = """
import os, time
from pathlib import Path
from pha_core.analysis import run as analysis
from pha_core.cli.main import main
from pha_core.errors import ModelError
from pha_core.progress import report

folder = Path(os.environ["HELD"])

def held(*arguments):
    with (folder / "starts").open("a") as starts:
        starts.write("x")
    while not (folder / "fail").exists():
        report("Held", 1, 4)
        time.sleep(0.02)
    raise ModelError("The model *broke*.")

analysis.collect_embeddings = held
main()
"""
# The real app, with the merge and the reading of a structure held while a file exists.
HELD_MERGE = """
import os, time
from pha_core.analysis import run as analysis
from pha_core.cli.main import main
from pha_core.workspace import numbers

def held(function):
    def call(*arguments):
        while os.path.exists(os.environ["HELD"]):
            time.sleep(0.02)
        return function(*arguments)
    return call

analysis.align = held(analysis.align)
numbers.parse_structure = held(numbers.parse_structure)
main()
"""


def test_a_job_runs_once_through_clicks_and_reloads_and_can_be_cancelled_and_retried(
    new_visitor, start_server, tmp_path
):
    command, starts = (sys.executable, "-c", HELD_APP), tmp_path / "starts"
    with start_server("--shared", command=command, env={"HELD": str(tmp_path)}) as url:
        app, classmate = new_visitor(url), new_visitor(url)
        for each in (app, classmate):
            each.page.goto(f"{url}/epsilon?example=globins&model=8M")
            expect(each.main).to_contain_text("Held · 1 of 4")

        app.sidebar.get_by_text("Large text").click()
        expect(app.page.locator("html")).to_have_css("font-size", "20px")
        app.page.reload()
        expect(app.main).to_contain_text("Held · 1 of 4")
        app.go("Sequences")
        expect(app.sidebar).to_contain_text("Reading the sequences")
        app.click("More model settings")
        expect(app.page.get_by_text("Number format")).to_be_visible()
        assert not app.page.locator("[class*=other-model], [class*=setting-device]").count()
        app.page.keyboard.press("Escape")

        pinned = open_example("kinases").replace(pinned=(Settings(model="../a/folder"),))
        project = {"name": "a.pha", "mimeType": "application/zip", "buffer": save_project(pinned)}
        app.click("Load other sequences").main.locator("input[type=file]").set_input_files(project)
        expect(app.main).to_contain_text("offers only these models")
        app.idle().click("Back to globins")

        classmate.click("Cancel")
        expect(classmate.main).to_contain_text("was cancelled")
        app.page.get_by_role("button", name="Find clusters").click()
        expect(app.main).to_contain_text("Held · 1 of 4")
        assert starts.read_text() == "x"

        (tmp_path / "fail").touch()
        expect(app.main.get_by_test_id("stAlert")).to_contain_text("The model *broke*.")
        (tmp_path / "fail").unlink()
        app.page.get_by_role("button", name="Try again").click()
        expect(app.main).to_contain_text("Held · 1 of 4")
        classmate.page.get_by_role("button", name="Start again").click()
        expect(classmate.main).to_contain_text("Held · 1 of 4")
        assert starts.read_text() == "xx"
        for each in (app, classmate):
            each.page.goto("about:blank")


def test_pages_answer_while_the_tree_is_realigned_and_while_an_upload_is_read(
    new_visitor, start_server, tmp_path
):
    command, hold = (sys.executable, "-c", HELD_MERGE), tmp_path / "hold"
    with start_server(command=command, env={"HELD": str(hold)}) as url:
        app = new_visitor(url).open("tree", "cytochromes")
        saves = app.main.get_by_role("button", name=re.compile("Newick|SVG|Data"))
        hold.touch()
        app.sidebar.get_by_role("slider").press("Home")
        expect(app.chart("phylogeny")).to_contain_text("Alone (8)")
        expect(app.main).to_contain_text("Aligning; this is the earlier result")
        expect(saves.and_(app.main.locator(":disabled"))).to_have_count(3)
        hold.unlink()
        expect(app.idle().main).not_to_contain_text("earlier result")
        assert app.download("Newick").count(b",") >= 8

        app.go("Alignment").click("Tracks").page.get_by_role("tab", name="Add a structure").click()
        hold.touch()
        text = gzip.decompress((FOLDER / "cytochromes.pdb.gz").read_bytes())
        file = {"name": "large.pdb", "mimeType": "text/plain", "buffer": text}
        app.page.locator("[class*=st-key-upload-structure] input").set_input_files(file)
        expect(app.main).to_contain_text("Reading large.pdb")
        app.page.keyboard.press("Escape")
        app.main.get_by_role("link", name="Logos").click()
        expect(app.main).to_contain_text("Subfamily positions")
        expect(app.main).to_contain_text("Reading large.pdb")
        hold.unlink()
        app.idle().go("Contacts").click("Structure")
        expect(app.page.get_by_text("large.pdb")).to_be_visible()
        app.page.goto("about:blank")
