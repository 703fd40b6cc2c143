"""A project outlives its server, and users' text stays text wherever it goes."""

import io
import zipfile

from playwright.sync_api import expect

from pha_core.examples import open_example
from pha_core.project import open_project
from pha_core.tasks import Store

HEADERS = [
    "![x](http://outside.invalid/a.png) **bold**",
    "<img/src=//outside.invalid/b.png/id=planted> <script>window.planted=1</script>",
    '=HYPERLINK("http://outside.invalid")',
    "../../etc/passwd C:\\temp",
    "<a/id=planted>'quoted\";(a:1,b)",
    "$x^2$%{y}:red[z]`",
]
RESIDUES = open_example("globins").sequences.residues[::8]
HOSTILE = "".join(f">{h}\n{r[:60].lower()}\n" for h, r in zip(HEADERS, RESIDUES, strict=True))
PAGES = ["Diagrams", "Epsilon", "Alignment", "Projections", "Tree", "Logos", "Contacts"]


def upload(app, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    app.main.locator("input[type=file]").first.set_input_files(file)


def test_a_project_opens_in_a_new_browser_on_a_restarted_server(
    new_visitor, start_server, tmp_path
):
    first = new_visitor().open("alignment", "globins", epsilon=0.5, colour_by="label:subfamily")
    first.choose("Reference sequence", "MYG_HORSE").click("Download")
    alignment, sidebar = first.download("Download alignment"), first.sidebar.inner_text()
    first.page.keyboard.press("Escape")
    project = first.go("Save and share").download("Download project")
    assert open_project(project, Store()).settings.epsilon == 0.5

    # With no model and no embeddings, results can only come from the file.
    bare = {"PHA_CACHE_DIR": str(tmp_path), "HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    with start_server(env=bare) as url:
        second = new_visitor(url).open("share")
        upload(second, "cut.pha", project[:-200])
        expect(second.main).to_contain_text("damaged")
        upload(second.idle(), "work.pha", project)
        expect(second.sidebar).to_contain_text("45 sequences")
        second.idle().go("Alignment")
        expect(second.sidebar.get_by_label("Reference sequence").last).to_have_value("MYG_HORSE")
        assert second.sidebar.inner_text() == sidebar
        assert second.click("Download").download("Download alignment") == alignment
        second.page.goto("about:blank")


def test_hostile_headers_stay_inert_on_every_page_and_in_the_report(app):
    upload(app.open(), "<b id=planted>![](x).fa", HOSTILE.encode())
    expect(app.sidebar).to_contain_text("<b id=planted>![](x).fa")
    expect(app.idle().main.get_by_test_id("stAlert")).to_contain_text(HEADERS[0].split()[0])
    for title in PAGES:
        app.go(title)
        assert not app.page.locator("#planted, [src*=outside], [href*=outside]").count(), title
        assert app.page.evaluate("window.planted") is None

    app.go("Tree")
    expect(app.main.locator(".js-plotly-plot").first).to_contain_text(HEADERS[4])
    table = app.download(app.main.get_by_role("button", name="Data").first).decode()
    assert "'=HYPERLINK" in table

    app.go("Save and share").click("Build the report")
    report = zipfile.ZipFile(io.BytesIO(app.download("Download report")))
    assert not [name for name in report.namelist() if ".." in name or "<" in name]
    page = next(report.read(name) for name in report.namelist() if name.endswith("/index.html"))
    assert b"<img/src" not in page
    assert b"<script>window.planted" not in page
