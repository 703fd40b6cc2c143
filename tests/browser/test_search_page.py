"""From one sequence and a proteome to a family, on one's own machine and on a shared server."""

import gzip
import io
import zipfile

from playwright.sync_api import expect

from pha_core import format_sequences, open_example, open_project
from tests.uniprot_stand_in import stand_in

GLOBINS, KINASES = open_example("globins").sequences, open_example("kinases").sequences
QUERY = f">mine\n{GLOBINS.residues[0]}\n"
PROTEOME = (
    format_sequences(GLOBINS[[1, 2, 10, 11, 30, 31]]).lower().replace("\n", "\r\n")
    + f">fused <i>two</i> domains\n{KINASES.residues[0]}{GLOBINS.residues[3]}*\n>empty\n"
    + format_sequences(KINASES[1:3])
).encode()


def upload(app, name, data):
    file = {"name": name, "mimeType": "text/plain", "buffer": data}
    app.main.locator("input[type=file]").set_input_files(file)
    expect(app.main.get_by_role("button", name="Remove").first).to_be_visible()
    expect(app.main.get_by_text("9 sequences")).to_be_visible()
    return app.idle()


def paste(app, text):
    app.page.get_by_label("Paste a query").fill(text)
    app.page.get_by_label("Paste a query").blur()
    return app.idle()


def test_one_sequence_and_a_proteome_become_a_family_and_a_report(app):
    app.paste(QUERY).click("Find its relatives")
    upload(app, "proteome.fa.gz", gzip.compress(PROTEOME)).click("Find relatives")
    expect(app.main.get_by_text("Skipped 1 record without residues")).to_be_visible()
    expect(app.chart("dot-plot").locator(".js-plotly-plot")).to_be_visible()
    app.main.get_by_text("Cut to the matching region").click()
    app.idle().page.reload()
    app.idle().click("Add 7 hits to the family").click("Find clusters")
    expect(app.sidebar).to_contain_text("8 sequences")
    app.go("Alignment").go("Save and share").click("Build")
    report = zipfile.ZipFile(io.BytesIO(app.download("Download report")))
    files = {name.partition("/")[2]: report.read(name) for name in report.namelist()}
    assert b"We searched proteome.fa.gz (9 sequences" in files["methods.txt"]
    assert b"<i>two" not in files["index.html"] and b"fused" in files["data/hits.m8"]
    assert any(name.startswith("fused/") for name in open_project(files["project.pha"]).rows)


def test_uniprot_is_asked_only_on_a_click(start_server, new_visitor, tmp_path):
    with stand_in() as service:
        env = {"PHA_UNIPROT_URL": service.url, "no_proxy": "127.0.0.1"}
        with start_server(env=env | {"PHA_STATE_DIR": str(tmp_path)}) as url:
            app = paste(new_visitor(url).open("search"), "P00001").click("Find relatives")
            assert service.requests == []
            app.click("Fetch 1 sequence").click("From UniProt")
            app.page.get_by_placeholder("UP0").fill("up000000001")
            app.click("Download the proteome").click("Find relatives")
            expect(app.main.get_by_text("Search again")).to_be_visible()
            expect(app.main).to_contain_text("UP000000001-2025_01.fasta.gz")
            assert len(service.requests) == 2


def test_a_visitor_has_the_hosts_databases_and_a_private_one(start_server, new_visitor, tmp_path):
    (offered := tmp_path / "class.fa").write_text(format_sequences(GLOBINS[:4]))
    with start_server("--shared", f"--database={offered}", env={"TMPDIR": str(tmp_path)}) as url:
        app = paste(new_visitor(url).open("search", search_database="class.fa"), "P00001")
        expect(app.main.get_by_text("4 sequences")).to_be_visible()
        for name in "A path", "UniProt":
            expect(app.main.get_by_role("button", name=name)).to_have_count(0)
        paste(upload(app, "secret.fa", PROTEOME), QUERY).click("Find relatives")
        assert len([*tmp_path.glob("pha-visit-*/*.phx")]) == 1
        other = new_visitor(url).open("search", search_database="upload")
        expect(other.main.get_by_text("150 sequences")).to_be_visible()
        app.main.get_by_text("Search again").click()
        app.idle().click("Remove")
        assert not [*tmp_path.glob("pha-visit-*")]
