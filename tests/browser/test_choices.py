"""What is chosen on the pages returns after a reload, a killed server and a saved project."""

import io
import zipfile
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

from pha_core.examples import open_example
from pha_core.formats import format_sequences
from pha_core.project import open_project

FAMILY = format_sequences(open_example("globins").sequences.select(range(0, 45, 4)))


def address(app):
    return dict(parse_qsl(urlsplit(app.page.url).query))


def pick(app, label, option):
    app.page.get_by_test_id("stMultiSelect").filter(has_text=label).locator("input").first.click()
    app.page.get_by_role("option", name=option).first.click()
    app.page.keyboard.press("Escape")
    app.idle()


def test_choices_outlive_a_reload_a_killed_server_and_a_project(
    new_visitor, start_server, tmp_path
):
    state = {"PHA_STATE_DIR": str(tmp_path)}
    with start_server(env=state) as url:
        app = new_visitor(url).paste(FAMILY).go("Alignment")
        app.page.get_by_label("Find a motif").fill("HxK")
        app.page.keyboard.press("Enter")
        app.idle().page.get_by_role("tab", name="Compare").click()
        app.idle().go("Tree").choose("Method", "UPGMA").choose("Bootstrap", "100 replicates")
        pick(app, "Outgroup", "MYG_ESCGI")
        newick = app.download("Newick")
        app.page.reload()
        assert app.idle().download("Newick") == newick
        assert "MYG_ESCGI" not in app.page.url
        app.page.wait_for_timeout(1500)
        app.page.goto("about:blank")

    with start_server(env=state) as url:
        app = new_visitor(url).open().click("Pasted sequences").go("Tree")
        assert app.download("Newick") == newick
        expect(app.go("Alignment").main).to_contain_text("occurs in")
        expect(app.page.get_by_role("tab", name="Compare")).to_have_attribute(
            "aria-selected", "true"
        )
        app.go("Save and share").click("Build the report")
        data = app.download("Download report")
        app.click("Forget saved work")
        assert not list((tmp_path / "work").iterdir())
        app.page.goto("about:blank")
    with zipfile.ZipFile(io.BytesIO(data)) as report:
        files = {name.partition("/")[2]: report.read(name) for name in report.namelist()}
    assert files["data/tree.nwk"] == newick
    assert b"by UPGMA" in files["methods.txt"]
    assert b"MYG_ESCGI as the outgroup" in files["methods.txt"]
    assert open_project(data).options.alignment.motif == "HxK"


def test_an_edited_address_applies_and_a_second_tab_is_separate_work(app):
    app.open("tree", "globins", tree_method="upgma", epsilon=0.5)
    app.page.goto(app.page.url.replace("epsilon=0.5", "epsilon=0.3"))
    assert address(app.idle())["epsilon"] == "0.3"

    first, app.page = app.page, app.context.new_page()
    app.page.goto(first.url)
    app.idle().choose("Shape", "Radial")
    assert address(app).items() >= {"tree_shape": "radial", "tree_method": "upgma"}.items()
    app.page = first
    first.reload()
    assert "tree_shape" not in address(app.idle())


def test_new_input_starts_afresh_and_the_example_stays_under_previous_work(app):
    app.paste(FAMILY).click("Load other sequences").click("Cytochromes c").go("Tree")
    app.choose("Shape", "Radial").go("Sequences").click("Load other sequences").click("Myoglobin")
    assert "tree_shape" not in address(app)
    app.click("Previous work").click("cytochromes · 10")
    assert address(app)["tree_shape"] == "radial"


def test_a_closed_popover_does_not_send_back_an_earlier_choice(app):
    def limit():
        return app.page.get_by_role("slider", name="Largest share of gaps")

    app.open("alignment", "globins").go("Sequences").click("Load other").click("Cytochromes")
    app.go("Alignment").click("Trim")
    for key in "ArrowLeft", "ArrowLeft":  # the slider keeps the focus
        (app.page.keyboard if "max_gaps" in app.page.url else limit()).press(key)
        app.idle()
    assert "alignment_max_gaps=0.9&" in app.page.url + "&"
    app.page.keyboard.press("Escape")
    app.click("Previous work").choose("Group and colour by", "Nothing")
    assert "example=globins" in app.page.url and "max_gaps" not in app.page.url


def test_a_shared_server_keeps_nothing_on_disk(new_visitor, start_server, tmp_path):
    with start_server("--shared", env={"PHA_STATE_DIR": str(tmp_path)}) as url:
        app = new_visitor(url).paste(">a\nMKVLAAGIW\n")
        app.page.wait_for_timeout(1000)
        app.page.goto("about:blank")
    assert not list(tmp_path.iterdir())
