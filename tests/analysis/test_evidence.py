from graphlib import TopologicalSorter

import numpy as np
import pytest

from pha_core.analysis import Analysis, evidence
from pha_core.analysis.evidence import pair_evidence, window_evidence
from pha_core.errors import UnavailableError
from pha_core.examples import open_example
from pha_core.figures.alignment_evidence import dag_figure
from pha_core.figures.alignment_tables import usual_columns
from pha_core.formats import make_sequences
from pha_core.report.sections.alignment import views
from pha_core.settings import Settings
from pha_core.views.work import Work
from pha_core.workspace import Workspace


@pytest.fixture(scope="module")
def run():
    return Analysis(open_example("globins").sequences.select(range(0, 45, 9)), model="8M")


def test_a_pairs_hits_are_the_best_of_their_row_and_column(run):
    found = pair_evidence(run, 0, 4)
    down, across = found.hits.T
    assert found.similarity.shape == tuple(run.sequences.lengths[[0, 4]])
    assert (found.probability.argmax(axis=1)[down] == across).all()
    assert (found.probability.argmax(axis=0)[across] == down).all()
    paired = set(map(tuple, run.alignment.index[[0, 4]].T.tolist()))
    followed = found.followed_by(run.alignment)
    assert followed.tolist() == [tuple(hit) in paired for hit in found.hits.tolist()]
    assert followed.sum() > 100


@pytest.mark.parametrize("keep_end_tokens", [False, True])
def test_cosine_hits_are_those_that_the_engine_uses(run, keep_end_tokens):
    settings = {"hits": "cosine", "cosine_threshold": 0.7, "keep_end_tokens": keep_end_tokens}
    two = Analysis(run.sequences.select([1, 2]), run.settings, **settings)
    found, used = pair_evidence(two, 0, 1), two.network.hits
    assert found.probability is None and found.weights.min() >= 0.7
    assert (found.hits + two.sequences.offsets[:2]).T.tolist() == [
        list(used.first),
        list(used.second),
    ]


def test_a_long_pair_is_pooled_without_losing_a_peak(run, monkeypatch):
    whole = pair_evidence(run, 0, 1)
    monkeypatch.setattr(evidence, "MOST_PIXELS", 40)
    pooled = pair_evidence(run, 0, 1)
    assert pooled.step == 4 and (pooled.hits == whole.hits).all()
    assert pooled.similarity[2, 3] == whole.similarity[8:12, 12:16].max()


def test_the_window_shows_the_engines_hits_and_an_acyclic_order(run):
    window = window_evidence(run, range(run.alignment.width))
    hits, offsets = run.network.hits, run.sequences.offsets
    rows, columns = window.rows[window.hits[..., 0]], window.hits[..., 1]
    residues = run.alignment.index[rows, columns] + offsets[rows]
    assert (residues == np.stack([hits.first, hits.second], 1)[hits.reciprocal_best()]).all()
    assert window.anchored.sum() == sum(map(len, run.network.guideposts.ordered))
    sorter = TopologicalSorter()
    for earlier, later in window.steps:
        if not (window.posts[earlier].refused or window.posts[later].refused):
            sorter.add(later, earlier)
    assert len(list(sorter.static_order())) == len(run.network.guideposts.ordered)


def test_the_window_follows_the_selection(run):
    window = window_evidence(run, range(20, 30), wanted=(3, 1))
    assert sorted(window.rows) == [1, 3] and window.voters == 5
    assert set(window.hits[..., 1].ravel()) <= set(range(20, 30))
    assert window.posts and all(20 <= post.column < 30 for post in window.posts)


def test_identical_sequences_have_no_network():
    with pytest.raises(UnavailableError, match="two different sequences"):
        window_evidence(Analysis(make_sequences(["MKVLE"] * 2), model="8M"), range(5))


def test_every_view_of_the_report_has_a_figure_and_its_data(run):
    workspace = Workspace.of(run.sequences, "five", Settings(model="8M"))
    made = {view.name: view.make() for view in views(Work(workspace, run))[1:]}
    assert list(made) == ["columns", "profile", "pair-map", "hit-network", "guideposts"]
    del made["profile"]  # a file for HMMER, with nothing to draw
    assert all(figure.data and len(table) for figure, table in made.values())
    assert len(made["columns"][1]) == run.alignment.width


def test_the_first_window_holds_guideposts_wherever_they_are(run):
    for column in 0, 70, run.alignment.width - 1:
        sizes = 2 * (np.arange(run.alignment.width) == column)
        assert column in usual_columns(run.alignment, sizes)
    whole = window_evidence(run, range(run.alignment.width))
    accepted = [post for post in whole.posts if not post.refused]
    sizes = np.bincount(*zip(*((p.column, p.size) for p in accepted), strict=True))
    assert evidence.guidepost_sizes(run)[: len(sizes)].tolist() == sizes.tolist()


def test_a_window_without_guideposts_says_where_they_are(run):
    first, second = run.sequences.residues[:2]
    tailed = Analysis(make_sequences(["PGSNQT" * 5 + first, second]), run.settings)
    found = window_evidence(tailed, range(10))
    assert not found.posts
    assert found.nearest == np.flatnonzero(evidence.guidepost_sizes(tailed))[0] >= 25
    assert f"column {found.nearest + 1}" in dag_figure(found).layout.annotations[0].text
