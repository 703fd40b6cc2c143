import errno
import io
import json
import re
import runpy
import shutil
import zipfile
from pathlib import Path

import pytest

from pha_core import Analysis, Settings, read_alignment
from pha_core.alignment.unrelated import describe_unrelated
from pha_core.errors import OutputError
from pha_core.examples import FOLDER, open_example
from pha_core.formats import make_sequences, read_sequences
from pha_core.formats.labels import parse_labels
from pha_core.methods import methods_of
from pha_core.report import check_destination, report_zip, write_report
from pha_core.tasks import Store
from pha_core.workspace import Workspace

HOSTILE = ["</script><script>alert(1)</script>", "=cmd|x", "<img/src=x>", "../../up{{7*7}}"]


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    residues = read_sequences(FOLDER / "fifteen.fa").residues
    sequences = make_sequences(dict(zip(HOSTILE, residues[1:5], strict=True)))
    labels = parse_labels(f"id,<img/src=x>\n{HOSTILE[0]},=1+1\n{HOSTILE[2]},<img/src=x>", sequences)
    workspace = Workspace(
        source=sequences, name="../<img/src=x>", labels=labels, settings=Settings(model="8M")
    )
    folder, store = tmp_path_factory.mktemp("report") / "new" / "report", Store()
    return workspace, store, folder, write_report(workspace, folder, store)


def contents(folder):
    return {
        p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()
    }


def test_it_holds_every_area_and_lists_what_cannot_be_drawn(written):
    workspace, store, folder, missing = written
    files, page = contents(folder), (folder / "index.html").read_text()
    wanted = "tables/clusters.tsv tables/matrix.tsv data/tree.nwk figures/logos.svg"
    assert {*wanted.split(), "figures/epsilon.html", "figures/contacts.html"} <= files.keys()
    assert (
        read_alignment(folder / "data/alignment.afa").rows
        == workspace.analysis(store).alignment.rows
    )
    assert any("UMAP" in title for title, _ in missing)
    assert all(reason and f"<dt>{title}</dt>" in page for title, reason in missing)
    links = set(re.findall(r'<\w[^<>]* (?:href|src)="(?!#|data:)([^"]*)"', page))
    assert links | {"index.html"} == files.keys()


def test_users_text_stays_text(written):
    for name, content in contents(written[2]).items():
        if name.endswith((".html", ".svg")):
            assert b"<img/src" not in content and b"<script>alert" not in content
        if name.endswith(".tsv"):
            assert not re.search(rb'(?m)(^|\t)"?=', content)
    assert "../../up{{7*7}}" in (written[2] / "index.html").read_text()


def test_the_zip_is_the_same_files_in_one_harmless_folder(written):
    workspace, store, folder, _ = written
    names = zipfile.ZipFile(io.BytesIO(report_zip(workspace, store))).namelist()
    assert sorted(names) == sorted(f"img_src_x-report/{name}" for name in contents(folder))


def test_its_script_reproduces_the_tables(written, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(written[2], tmp_path / "copy"))
    runpy.run_path("reproduce.py")
    assert Path("reproduced.afa").read_text() == Path("data/alignment.afa").read_text()
    assert contents(Path("reproduced/tables")) == contents(Path("tables"))


def test_the_methods_follow_the_settings_and_cite_each_reference(written):
    workspace, store, folder, _ = written
    revision = json.loads((folder / "provenance.json").read_text())["model_revision"]
    assert revision[:10] in (folder / "methods.txt").read_text()
    methods = methods_of(workspace.analysis(store).replace(dimension=1, epsilon=2.5), ["tree"])
    assert all(each in methods.paragraph for each in ("H1", "GUDHI", "epsilon 2.5", "joining"))
    cited = list(dict.fromkeys(map(int, re.findall(r"\[(\d+)\]", methods.paragraph))))
    assert cited == list(range(1, len(methods.references) + 1))


def test_an_earlier_report_is_replaced_but_no_other_file(written, tmp_path):
    workspace, store, folder, _ = written
    copy = shutil.copytree(folder, tmp_path / "copy")
    (copy / "notes.txt").write_text("mine")
    write_report(workspace.replace(name="renamed"), copy, store)
    assert contents(copy).keys() == contents(folder).keys() | {"notes.txt"}
    assert "<h1>renamed" in (copy / "index.html").read_text()
    (copy / "methods.txt").write_text("edited for the paper")
    with pytest.raises(OutputError, match=r"methods\.txt"):
        check_destination(copy)


@pytest.mark.parametrize("existing", [False, True])
def test_a_full_disk_leaves_no_half_report(written, tmp_path, monkeypatch, existing):
    workspace, store, folder, _ = written
    if existing:
        shutil.copytree(folder, tmp_path / "report")
    before, write = contents(tmp_path), Path.write_bytes

    def fill_up(path, data):
        if path.name == "methods.txt":
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, data)

    monkeypatch.setattr(Path, "write_bytes", fill_up)
    with pytest.raises(OutputError, match="No space"):
        write_report(workspace.replace(name="renamed"), tmp_path / "report", store)
    assert contents(tmp_path) == before and (tmp_path / "report").exists() == existing


def test_each_chart_has_its_data_under_its_own_name(written):
    files = contents(written[2])
    charts = [Path(name).stem for name in files if name.startswith("figures/") and ".html" in name]
    assert {"pca", "pca-shepard", "matrix"} <= set(charts)
    assert all(f"tables/{name}.tsv" in files for name in charts)


def test_an_outsider_is_named():
    globins = open_example("globins").sequences.residues[:6]
    sequences = make_sequences([*globins, open_example("fn3").sequences.residues[0]])
    (sentence,) = describe_unrelated(Analysis(sequences, model="8M").alignment, advice="")
    assert sentence.endswith("alone, seq7.")
