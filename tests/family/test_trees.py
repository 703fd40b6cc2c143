import io

import numpy as np
import pytest
import skbio
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import pdist, squareform
from skbio.tree import nj

from pha_core.errors import LimitError, UnavailableError
from pha_core.family.joining import Joiner, join_all
from pha_core.family.phylogeny import bootstrap, dendrogram, phylogeny
from pha_core.family.rooting import root_at_midpoint, root_on_outgroup
from pha_core.formats.newick import format_newick
from pha_core.types.distance_matrix import DistanceMatrix
from pha_core.types.tree import Tree
from tests.family.synthetic import alignment_of, planted_family


def random_distances(count, seed):
    distances = squareform(pdist(np.random.default_rng(seed).normal(size=(count, 8))))
    return distances, tuple(f"s{leaf}" for leaf in range(count))


def parsed(tree):
    return skbio.TreeNode.read(io.StringIO(format_newick(tree)), convert_underscores=False)


def paths(node, ids):
    return node.cophenet().filter(ids).data


@pytest.mark.parametrize("count", [3, 4, 7, 30, 130])
def test_neighbour_joining_matches_scikit_bio(count):
    distances, ids = random_distances(count, count)
    ours, theirs = parsed(join_all(distances, ids)), nj(skbio.DistanceMatrix(distances, ids))
    assert ours.compare_rfd(theirs, rooted=False) == 0
    assert np.allclose(paths(ours, ids), paths(theirs, ids), atol=1e-4)


@pytest.mark.parametrize("count", [2, 5, 60])
def test_upgma_matches_scipy(count):
    distances, ids = random_distances(count, count)
    expected = squareform(cophenet(linkage(squareform(distances), "average")))
    tree = dendrogram(DistanceMatrix(ids, distances))
    assert np.allclose(paths(parsed(tree), ids), expected, atol=1e-4)


@pytest.mark.parametrize("method", ["nj", "upgma"])
def test_each_join_is_the_lowest_criterion_shown(method):
    distances, ids = random_distances(9, 1)
    joiner = Joiner(distances, method)
    while joiner.remaining:
        nodes, criterion = joiner.nodes.tolist(), joiner.criterion
        np.fill_diagonal(criterion, np.inf)
        joiner.advance()
        a, b = map(nodes.index, joiner.joins[joiner.done - 1])
        assert criterion[a, b] == pytest.approx(criterion.min())
    assert (joiner.joins == join_all(distances, ids, method).joins).all()


@pytest.mark.parametrize("seed", range(25))
def test_rooting_and_pruning_keep_paths(seed):
    distances, ids = random_distances(2 + seed, seed)
    tree = join_all(distances, ids)
    before, middle = paths(parsed(tree), ids), root_at_midpoint(tree)
    assert np.allclose(paths(parsed(middle), ids), before, atol=1e-4)
    for side in middle.joins[-1]:
        assert middle.depths[middle.leaves(side)].max() == pytest.approx(before.max() / 2, abs=1e-4)

    clade = [ids[leaf] for leaf in middle.leaves(seed * 7 % middle.root)]
    rooted = root_on_outgroup(tree, clade)
    assert np.allclose(paths(parsed(rooted), ids), before, atol=1e-4)
    assert set(clade) in [{ids[leaf] for leaf in rooted.leaves(side)} for side in rooted.joins[-1]]

    kept = sorted({*range(0, len(ids), 3), 1}, reverse=True)
    pruned = middle.select(kept)
    assert np.allclose(paths(parsed(pruned), pruned.ids), before[np.ix_(kept, kept)], atol=1e-4)


def test_an_outgroup_must_be_a_proper_part_and_a_scattered_one_is_reported():
    alignment, _, _ = planted_family()
    found = phylogeny(alignment)
    for outgroup in [], ["unknown"], alignment.ids:
        with pytest.raises(UnavailableError, match="outgroup"):
            found.with_outgroup(outgroup)
    assert not found.with_outgroup(alignment.ids[:12]).notices
    assert "No single branch" in found.with_outgroup(alignment.ids[::12]).notices[0]


@pytest.mark.parametrize("method", ["nj", "upgma"])
def test_bootstrap_supports_real_groups_under_any_root(method):
    alignment, labels, _ = planted_family(planted=30)
    counted, found = bootstrap(alignment, method, replicates=30), phylogeny(alignment, method)
    assert (counted.shares == bootstrap(alignment, method, replicates=30).shares).all()
    for tree in found.tree, found.with_outgroup(alignment.ids[:1]).tree:
        tree = counted.annotate(tree)
        pure = tree.shared_labels(labels) >= 0
        assert (pure & (tree.sizes == 12)).sum() >= 2
        assert tree.support[pure & (tree.sizes == 12)].min() > 0.9
        assert np.nanmean(tree.support[tree.sizes < 12]) < 0.6
        assert np.isnan(tree.support[: len(tree)]).all()
    assert ")100:" in format_newick(tree)


def test_ties_between_identical_sequences_get_no_support():
    alignment = alignment_of(["MKVLAAGIWE"] * 6)
    tree = bootstrap(alignment, replicates=5).annotate(phylogeny(alignment).tree)
    assert np.nanmax(tree.support) == 0


def test_too_few_and_too_many_sequences_give_a_reason():
    with pytest.raises(UnavailableError, match="at least two"):
        phylogeny(alignment_of(["MKV"]))
    with pytest.raises(LimitError, match="5,000"):
        phylogeny(alignment_of(["MKV"] * 5_001))


def test_newick_keeps_awkward_names():
    ids = ("a_b", "it's", "x(1):2;", "[c],d", "α|β", "12")
    tree = join_all(random_distances(6, 0)[0], ids)
    assert {tip.name for tip in parsed(tree).tips()} == set(ids)


def test_a_very_deep_tree_is_rooted_and_written():
    count = 3000
    joins = np.column_stack([[0, *range(count, 2 * count - 2)], range(1, count)])
    ladder = Tree(tuple(map(str, range(count))), joins, np.append(np.ones(2 * count - 2), 0))
    assert format_newick(root_at_midpoint(ladder)).count(",") == count - 1
