import io
import json
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Literal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pha_core import (
    Alignment,
    Analysis,
    Settings,
    draw_alignment,
    make_sequences,
    read_sequences,
    tracks_of,
)
from pha_core.errors import InputError, LimitError
from pha_core.examples import FOLDER
from pha_core.formats import parse_alignment
from pha_core.formats.labels import parse_labels
from pha_core.project import open_project, save_project
from pha_core.project.archive import Packer, Unpacker, zip_of
from pha_core.project.codec import decode, encode
from pha_core.project.provenance import provenance_of
from pha_core.runtime.arrays import Floats
from pha_core.tasks import Store, digest
from pha_core.types.tracks import Feature
from pha_core.workspace import Members, StructureFile, UploadedFile, Workspace

# Written by release 0.1.0. Never regenerate it: every later release must open it.
VERSION_1 = Path(__file__).parents[1] / "data" / "version-1.pha"
VERSION_2 = VERSION_1.with_name("version-2.pha")  # likewise, by 0.3.0
VERSION_3 = VERSION_1.with_name("version-3.pha")  # likewise, with this format's first writer
SAVED_DEFAULTS = Settings(cosine_threshold=0.8)


def full_workspace():
    sequences = read_sequences(FOLDER / "fifteen.fa")
    return Workspace(
        source=sequences,
        name="fifteen",
        settings=SAVED_DEFAULTS.replace(model="8M"),
        excluded=frozenset({"E3"}),
        groups={"=<b>Ünï": ("A1", "A2")},
        labels=parse_labels("id,family\nA1,A\nB1,B\n", sequences),
        colour_by="label:family",
        structure=StructureFile("../toy.pdb", b"END\n"),
        chain="A",
        pinned=(SAVED_DEFAULTS.replace(preset="original", epsilon=40),),
        selected_ids=("B2", "B1"),
        column_anchors=(("A1", 4),),
        reference="B1",
    )


def with_options(workspace):
    compared = UploadedFile("theirs.afa", b">A1\nMK\n")
    return workspace.replace(compared=compared).choose(
        tree_outgroup=("A1", "A2"),
        tree_replicates=100,
        logos_groups=(Members("Cluster 1", ("B1", "B2")),),
        alignment_max_gaps=0.5,
        contacts_residues=(3, 40),
    )


def with_residues(workspace):
    """All that version 3 added."""
    first, second = (workspace.sequences["B1"].residues[k] + str(101 + k) for k in (2, 4))
    table = f"variant,reads,fitness\n{first}P,9,0.1\n{second}P,7,0.8\n"
    return workspace.replace(
        first_numbers={"B1": 101, "A2": -3},
        numbered_by_structure=True,
        features=(
            Feature("B1", 2, 9, "Binding site", "=<b>Ünï"),
            Feature("A1", 1, 12, "Disulfide bond", bond=True),
        ),
        marks=(Feature("B1", 4, 5, label="hot"),),
        tree=UploadedFile("theirs.nwk", b"((A1:1,A2:2)95:1,(B1:1,B2:1)80:2,C1:3);"),
        measurements=UploadedFile("scan.csv", table.encode()),
    ).choose(
        alignment_colours="Zappo",
        alignment_conserved=0.3,
        alignment_hidden_tracks=("Disulfide bond",),
        alignment_order="tree",
        figure_width=85,
        figure_count=4,
        figure_columns="all",
        figure_positions=(2, 30),
        figure_colours="grey",
        figure_similar=0.8,
        figure_font=6,
        figure_tree=True,
        figure_logos=True,
        variants_tab="measured",
        variants_chosen=f"{first}P",
        variants_evidence="model",
        variants_listed=f"{first}P:{second}P",
        variants_measure="reads",
        variants_painted="conservation",
    )


@pytest.fixture(scope="module")
def saved():
    workspace, store = with_residues(with_options(full_workspace())), Store()
    run = workspace.analysis(store)
    assert run.diagrams and run.alignment
    assert run.replace(preset="original", epsilon=40).clusters
    return workspace, run, save_project(workspace, store)


@pytest.fixture
def no_model(monkeypatch):
    monkeypatch.setattr(Analysis, "embedder", property(lambda _: pytest.fail("model wanted")))


def edited(change, source=VERSION_1):
    with zipfile.ZipFile(source) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(files["project.json"])
    change(manifest, files)
    return zip_of(files | {"project.json": json.dumps(manifest).encode()})


def assert_same_choices(opened, workspace):
    for field in fields(Workspace):
        if field.name != "source":
            assert getattr(opened, field.name) == getattr(workspace, field.name)
    assert opened.sequences.headers == workspace.sequences.headers


def test_everything_comes_back_without_a_model(saved, no_model):
    workspace, run, data = saved
    store = Store()
    opened = open_project(data, store)
    again = opened.analysis(store)
    assert_same_choices(opened, workspace)
    assert np.array_equal(again.distances.values, run.distances.values)
    assert np.array_equal(again.clusters.labels, run.clusters.labels)
    assert np.array_equal(again.outliers.mask, run.outliers.mask)
    assert all(map(np.array_equal, again.diagrams, run.diagrams))
    assert again.sweep.suggested == run.sweep.suggested
    assert again.alignment.rows == run.alignment.rows
    assert np.array_equal(again.alignment.confidence, run.alignment.confidence)
    assert np.array_equal(again.alignment.guideposts, run.alignment.guideposts)
    assert len(provenance_of(again).model_revision) == 40
    assert save_project(opened, store) == data


def test_version_1_still_opens(no_model):
    store = Store()
    workspace = open_project(VERSION_1, store)
    run = workspace.analysis(store)
    assert_same_choices(workspace, full_workspace())
    original = run.replace(preset="original", epsilon=40)
    assert original.clusters.labels.tolist() == [0, 1, 0, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5, 5]
    assert tuple(row.replace("-", "") for row in run.alignment.rows) == run.sequences.residues
    assert provenance_of(run).versions["pha"] == "0.1.0"


def test_a_project_keeps_its_numbering_when_the_first_row_is_a_fragment():
    workspace = Workspace(source=make_sequences(["MKV", "MKVLAAGHHT", "MKVLAGHHT"]))
    assert open_project(save_project(workspace), Store()).reference_row == 1
    sequences = {
        "ids": ["a", "b", "c"],
        "headers": [*"abc"],
        "residues": workspace.sequences.residues,
    }
    stamp = {"format": "pha-project", "version": 1, "written_by": "PHA 0.1.0"}
    manifest = stamp | {"name": "old", "settings": {}, "sequences": sequences, "reference": None}
    unnamed = zip_of({"project.json": json.dumps(manifest).encode()})
    assert open_project(unnamed, Store()).reference_row == 0


def test_restored_results_do_not_reach_others_who_share_the_store():
    store = Store()
    open_project(VERSION_1, store)
    assert not Analysis.distances.task(full_workspace().analysis(store)).ready


def test_an_uploaded_alignment_keeps_its_insertions_and_saving_computes_nothing(no_model):
    alignment = parse_alignment(">q\nMKVL\n>h\nM-gsVL\n")
    workspace = Workspace(source=alignment, settings=Settings(device="cuda"))
    opened = open_project(save_project(workspace), Store())
    assert np.array_equal(opened.analysis().alignment.index, alignment.index)
    assert opened.settings.device == "auto"


def test_a_newer_file_says_so():
    data = edited(lambda manifest, _: manifest.update(version=99, sequences="laid out anew"))
    with pytest.raises(InputError, match=r"newer release.*update PHA"):
        open_project(data, Store())


@pytest.mark.parametrize("part", [lambda m: m, lambda m: m["options"], lambda m: m["settings"]])
def test_a_field_from_a_later_release_is_not_silently_lost(part):
    with pytest.raises(InputError, match=r"newer release.*novelty"):
        open_project(edited(lambda manifest, _: part(manifest).update(novelty=1), VERSION_2))


def test_version_2_still_opens(no_model):
    store = Store()
    workspace = open_project(VERSION_2, store)
    assert_same_choices(workspace, with_options(full_workspace()))
    assert workspace.analysis(store).alignment.confidence.mean() > 0


def test_version_3_still_opens(no_model):
    store = Store()
    workspace = open_project(VERSION_3, store)
    assert_same_choices(workspace, with_residues(with_options(full_workspace())))
    assert tracks_of(workspace, store).feature_table().to_numpy().tolist() == [
        ["B1", "103", "109", "Binding site", "=<b>Ünï"],
        ["A1", "2", "12", "Disulfide bond", ""],
        ["B1", "105", "105", "Marks", "hot"],
    ]
    figure = draw_alignment(workspace, store=store)
    assert "2 of 14 sequences, at residues 102 to 130 of B1" in figure.caption
    assert "theirs.nwk" in figure.caption and "85 mm" in repr(figure)


def test_the_figure_of_version_2_keeps_its_tree_and_logos():
    chosen = {"logos_tab": "figure", "figure_columns": "all"}
    options = open_project(edited(lambda m, _: m["options"].update(chosen), VERSION_2)).options
    assert options.logos.tab == "logos"
    assert options.figure.tree and options.figure.logos
    assert (options.figure.count, options.figure.columns) == (24, "all")


def substitute(manifest, _):
    manifest["sequences"]["residues"][0] = "W" + manifest["sequences"]["residues"][0][1:]


@pytest.mark.parametrize(
    "change",
    [substitute, lambda manifest, _: manifest["results"][0]["settings"].update(epsilon=0.9)],
)
def test_results_are_refused_for_an_input_that_was_edited(change):
    with pytest.raises(InputError, match="edited after its results"):
        open_project(edited(change, VERSION_2))


@pytest.mark.parametrize(
    "filling", [b"[]," * 3_000_000, b"0," * 20_000_000], ids=["lists", "values"]
)
def test_a_small_file_of_millions_of_values_is_refused_unparsed(filling, monkeypatch):
    data = zip_of({"project.json": b'{"pinned": [' + filling + b"0]}"})
    monkeypatch.setattr(json, "loads", lambda _: pytest.fail("parsed"))
    with pytest.raises(LimitError, match="may list"):
        open_project(data)


def test_a_report_gives_the_project_inside_it():
    report = zip_of({"a-report/index.html": b"", "a-report/project.pha": VERSION_1.read_bytes()})
    assert_same_choices(open_project(report), full_workspace())


def test_a_new_kind_of_field_needs_no_code_to_be_saved():
    @dataclass(frozen=True)
    class Novelty:
        scores: Floats
        best: Alignment | None
        spans: Mapping[str, tuple[int, float]]
        kind: Literal["a", "b"] = "a"

    value = Novelty(
        np.arange(3.0), parse_alignment(">q\nMKVL\n>h\nM-VL\n"), {"x": (1, np.inf)}, "b"
    )
    packer = Packer()
    unpacker = Unpacker(packer.finish(json.dumps(encode(value, packer), allow_nan=False)))
    assert digest(decode(Novelty, json.loads(unpacker.manifest()), unpacker)) == digest(value)


def pickled(manifest, files):
    buffer = io.BytesIO()
    np.save(buffer, np.array([{}]), allow_pickle=True)
    files[manifest["results"][0]["distances"]] = buffer.getvalue()


@pytest.mark.parametrize(
    "change",
    [
        pickled,
        lambda manifest, _: manifest.pop("sequences"),
        lambda manifest, _: manifest.update(excluded=[]),
        lambda manifest, _: manifest.update(reference="absent"),
        lambda manifest, _: manifest.update(selected_residues=[["A1", 999]]),
        lambda manifest, _: manifest["settings"].update(epsilon="wide"),
        lambda manifest, _: manifest["labels"]["rows"].pop(),
        lambda manifest, _: manifest["results"][0]["alignment"].update(width=3),
        lambda manifest, files: files.pop(manifest["structure"]["file"]),
    ],
)
def test_content_that_does_not_fit_is_called_damaged(change):
    with pytest.raises(InputError, match="project file is damaged"):
        open_project(edited(change), Store())


def test_a_file_that_unpacks_to_too_much_is_refused_unread():
    data = bytearray(VERSION_1.read_bytes())
    size = data.index(b"PK\x01\x02") + 24
    data[size : size + 4] = (2 * 10**9).to_bytes(4, "little")
    with pytest.raises(LimitError, match="unpacked"):
        open_project(bytes(data), Store())


@given(st.integers(0, VERSION_1.stat().st_size - 1), st.integers(1, 255), st.booleans())
def test_a_cut_or_a_flipped_byte_is_refused_or_harmless(position, mask, cut):
    data = bytearray(VERSION_1.read_bytes())
    data[position] ^= mask
    try:
        workspace = open_project(bytes(data[:position] if cut else data), Store())
    except (InputError, LimitError) as error:
        assert "project" in str(error)
    else:
        assert_same_choices(workspace, full_workspace())
