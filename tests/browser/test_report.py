from xml.etree import ElementTree

from playwright.sync_api import expect

from pha_core import Settings, read_sequences
from pha_core.examples import FOLDER
from pha_core.formats import make_sequences
from pha_core.report import write_report
from pha_core.workspace import Workspace

HOSTILE = ["</script><script>alert(1)</script>", "<img/src=x/onerror=alert(1)>", "<b>bold</b>"]


def test_the_report_draws_offline_with_inert_names_and_saves_svg(browser, tmp_path):
    residues = read_sequences(FOLDER / "fifteen.fa").residues[:3]
    source = make_sequences(dict(zip(HOSTILE, residues, strict=True)))
    workspace = Workspace(source=source, settings=Settings(model="8M"))
    write_report(workspace.choose(alignment_order="input"), tmp_path)
    with browser.new_context(offline=True) as context:
        page, requests, faults = context.new_page(), [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.goto((tmp_path / "index.html").as_uri(), timeout=120_000)
        expect(page.locator(".js-plotly-plot")).to_have_count(page.locator(".chart").count())
        expect(page.locator("#tree svg text", has_text=HOSTILE[2])).to_be_visible()
        expect(page.locator(".alignment tbody th")).to_have_text(HOSTILE)
        with page.expect_download() as download:
            page.locator("#tree").get_by_role("button", name="Save as SVG").click()
        assert HOSTILE[2] in "".join(ElementTree.parse(download.value.path()).getroot().itertext())
    assert not faults
    assert all(url.startswith((tmp_path.as_uri(), "blob:", "data:")) for url in requests)
