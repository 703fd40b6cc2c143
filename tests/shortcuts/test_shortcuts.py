"""The usual jobs of a notebook: their tables, their notices and their refusals."""

import io
import warnings

import numpy as np
import pandas as pd
import pytest
from Bio import Phylo

import pha_core as pha
from pha_core.clustering.hierarchy import number_by_appearance
from pha_core.coevolution.export import format_pairs
from pha_core.shortcuts.arguments import as_grouping
from pha_core.topology.diagrams import persistence_diagram


@pytest.fixture(scope="module")
def run():
    return pha.Analysis(pha.open_example("globins").sequences[::3], model="8M")


def test_tables_of_sequences_join_on_id(run):
    results = run.sequences, run.clusters, run.outliers, pha.project_sequences(run)
    joined = pd.concat([each.to_frame() for each in results], axis=1)
    assert tuple(joined.index) == run.sequences.ids and joined.index.name == "id"
    assert joined["cluster"].tolist() == run.clusters.labels.tolist()
    assert joined["length"].tolist() == joined["residues"].str.len().tolist()
    assert joined["centre"].sum() == run.clusters.count
    biggest = run.sequences[joined.sort_values("x")["cluster"] == 0]
    assert biggest == run.sequences[run.clusters.labels == 0]


def test_the_sweeps_table_gives_the_clusters_at_its_epsilons(run):
    for epsilon, row in run.sweep.to_frame().iloc[1::3].iterrows():
        assert run.replace(epsilon=epsilon).clusters.count == row["clusters"]
    assert run.sweep.to_frame()["gap_rank"].idxmin() == run.sweep.gaps[0].low


def test_the_table_of_contacts_is_the_file_of_pairs(run):
    contacts = pha.predict_contacts(run, "mi", reference=run.sequences.ids[3])
    frame, file = contacts.to_frame(), pd.read_csv(io.StringIO(format_pairs(contacts)), sep="\t")
    np.testing.assert_allclose(frame[["i", "j", "score"]], file[["i", "j", "score"]], rtol=1e-5)
    assert frame["residue_j"].tolist() == [run.sequences[3].residues[j - 1] for j in frame["j"]]


def test_the_table_of_a_comparison_adds_up_to_its_score(run):
    found = pha.compare(run.alignment, run.replace(hits="cosine").alignment)
    total = found.to_frame().sum()
    assert total["shared_pairs"] / total["reference_pairs"] == pytest.approx(found.sp)
    assert 0 < found.sp < 1


def test_biopython_gets_the_tree_that_it_would_read_from_the_file(run, tmp_path):
    tree = pha.build_tree(run, outgroup=run.sequences[:2], bootstrap=10)
    pha.write_tree(tree, tmp_path / "tree.nwk")
    ours, read = tree.to_biopython(), Phylo.read(tmp_path / "tree.nwk", "newick")
    for mine, theirs in zip(ours.find_clades(), read.find_clades(), strict=True):
        assert (mine.name, mine.confidence) == (theirs.name, theirs.confidence)
        assert mine.branch_length == pytest.approx(theirs.branch_length or 0, abs=1e-6)
    assert tree.to_frame()["length"].sum() == pytest.approx(ours.total_branch_length())


def test_a_diagram_holds_the_bars_of_the_sequence_named(run):
    figure = pha.draw_diagram(run, run.sequences.ids[2])
    for dimension, trace in enumerate(figure.data):
        bars = persistence_diagram(run.states(2), dimension)
        np.testing.assert_allclose(np.column_stack([trace.x, trace.y]), bars, rtol=1e-5)
    assert len(figure.data) == 2
    assert np.array_equal(pha.draw_diagram(run.diagrams[2]).data[0].y, run.diagrams[2][:, 1])


def test_groups_mean_the_same_in_any_form_and_order(run):
    ids, column = run.sequences.ids, run.clusters.to_frame()["cluster"]
    for groups in (run.clusters, column[::-1], column.to_dict(), column.to_numpy(), list(column)):
        labels = number_by_appearance(as_grouping(groups, ids).labels)
        assert labels.tolist() == run.clusters.labels.tolist()
    assert as_grouping(run.clusters, ids[::-1]).name_of(0) == run.clusters.names[column.iloc[-1]]
    table = pha.open_example("globins").labels
    for groups in table, table.join(run.sequences):
        named = as_grouping(groups, ids).to_frame()["group"]
        assert tuple(named) == table.join(run.sequences).values
    assert as_grouping({ids[1]: "x", ids[2]: np.nan}, ids).labels[:3].tolist() == [-1, 0, -1]


def test_logos_find_the_planted_position_and_save_in_each_format(tmp_path):
    rows = {"a": "--DLAG", "b": "MKDLAG", "c": "MKWLAG", "d": "MKWLAG"}
    alignment = pha.parse_alignment("".join(f">{k}\n{row}\n" for k, row in rows.items()))
    logos = pha.draw_logo(alignment, ["x", "x", "y", "y"], reference="b", positions=(2, 4))
    assert logos.subfamily_positions().index[0] == "D3"
    assert logos.to_frame().loc["y"].index.tolist() == ["K2", "D3", "L4"]
    for name, start in ("a.svg", b"<svg"), ("a.PDF", b"%PDF"), ("a.png", b"\x89PNG"):
        logos.save(tmp_path / name)
        assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda run: pha.build_tree(run.sequences), "Analysis\\(sequences\\)"),
        (lambda run: pha.build_tree(run, "ml"), "one of nj, upgma"),
        (lambda run: pha.build_tree(run, outgroup="nobody"), "No sequence is called nobody"),
        (lambda run: pha.project_sequences(run, "pca"), "one of PCA"),
        (lambda run: pha.draw_logo(run, ["a"]), "1 labels for 15"),
        (lambda run: pha.draw_logo(run, {"nobody": "a"}), "name none"),
        (lambda run: pha.draw_logo(run, positions=(900, 999)), "must lie from 1"),
        (lambda run: pha.draw_logo(run).save("logo.gif"), "must end in"),
        (lambda run: pha.draw_logo(run).subfamily_positions(), "two groups"),
        (lambda run: pha.draw_diagram(run, dimensions=3), "dimension must be"),
        (lambda run: pha.draw_diagram(run.sequences), "needs an Analysis"),
    ],
)
def test_mistakes_are_named(run, call, words):
    with pytest.raises(pha.PhaError, match=words):
        call(run)


def test_a_stranger_is_one_warning_at_the_line_that_asked(run):
    stranger = {"stranger": pha.open_example("fn3").sequences[0].residues}
    mixed = pha.make_sequences({each.id: each.residues for each in run.sequences} | stranger)
    analysis = pha.Analysis(mixed, model="8M")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert analysis.alignment is analysis.alignment
        assert len(run.replace().alignment) == 15
    (notice,) = caught
    assert notice.category is pha.PhaNotice and notice.filename == __file__
    assert "stranger" in str(notice.message)


def test_other_doubts_are_warnings_too(run):
    with pytest.warns(pha.PhaNotice, match="Too shallow"):
        pha.predict_contacts(run, "mi")
    with pytest.warns(pha.PhaNotice, match="No single branch"):
        pha.build_tree(run, outgroup=[0, -1])
    with pytest.warns(pha.PhaNotice, match="no clear gap"):
        assert pha.Analysis(pha.open_example("fn3").sequences, distance="identity").clusters
