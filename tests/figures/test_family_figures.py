import io
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import plotly.graph_objects as go
import pytest
from matplotlib.image import imread

from pha_core.analysis import Analysis
from pha_core.analysis.contacts import predict_contacts
from pha_core.errors import UnavailableError
from pha_core.family.conservation import MAX_BITS
from pha_core.family.logo import ColumnNumbering, Logo, LogoStyle, family_logo, main_columns
from pha_core.family.phylogeny import phylogeny
from pha_core.family.projection import project
from pha_core.family.space import alignment_space
from pha_core.family.subfamilies import subfamilies
from pha_core.figures import theme
from pha_core.figures.contacts import contact_figure
from pha_core.figures.couplings import counts_figure
from pha_core.figures.heatmap import matrix_figure
from pha_core.figures.logo import LogoStack
from pha_core.figures.points import Shading
from pha_core.figures.projection import projection_figure
from pha_core.figures.sweep import sweep_figure
from pha_core.figures.tree import picked_leaves, tree_figure
from pha_core.grouping import Grouping
from pha_core.report.sections import family as family_report
from pha_core.settings import Settings
from pha_core.types.sequences import AMINO_ACIDS
from pha_core.views.work import Work
from pha_core.workspace import Workspace
from tests.family.synthetic import alignment_of, planted_family

SVG = "{http://www.w3.org/2000/svg}"
AWKWARD = "<b>$x^2$&\"'</text>"


def grouped(alignment, labels, prefix="Group "):
    count = labels.max() + 1
    names = tuple(f"{prefix}{label}" for label in range(count))
    return Grouping("Groups", alignment.ids, labels, names, tuple(range(count)))


def texts(svg):
    return [each.text for each in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def lone_logo(rows):
    alignment = alignment_of(rows)
    style = LogoStyle(corrected=False)
    return LogoStack([family_logo(alignment.codes)], ColumnNumbering.of(alignment), style).drawing()


def test_letters_are_stacked_by_height_and_an_all_gap_column_draws_nothing():
    drawing = lone_logo(["W-AK", "W-A-", "W-A-", "W-C-"])
    boxes = {each.letter: each.boxes[0] for each in drawing.letters}
    assert sorted(boxes) == ["A", "C", "K", "W"]
    assert sum(len(each.boxes) for each in drawing.letters) == 4
    full = boxes["W"][3]
    assert boxes["K"][3] == pytest.approx(full / 4)
    assert boxes["A"][3] == pytest.approx(full * 0.75 * (1 - 0.8113 / MAX_BITS), rel=1e-3)
    assert boxes["A"][1] + boxes["A"][3] == pytest.approx(boxes["C"][1])


def test_the_png_has_an_upright_letter_where_the_layout_puts_it():
    drawing = lone_logo(["T-"] * 5)
    image = imread(io.BytesIO(drawing.png()))
    x, y, width, height = (drawing.letters[0].boxes[0] * len(image) / drawing.height).astype(int)
    ink = image[y : y + height, x : x + 2 * width, 0] < 0.5
    assert ink[: height // 8, :width].mean() > 0.7 > 0.4 > ink[height // 2 :, :width].mean() > 0.1
    assert not ink[:-5, width:].any()


def test_numbering_follows_the_reference_through_gaps_and_insertions():
    alignment = alignment_of(["-MK--VL", "AMKWWVL", "-MK-WV-"])
    numbering = ColumnNumbering.of(alignment)
    assert numbering.names == ("0+1", "M1", "K2", "2+1", "2+2", "V3", "L4")
    assert numbering.between(2, 3).tolist() == [2, 3, 4, 5]
    assert main_columns(numbering, [family_logo(alignment.codes)]).tolist() == [1, 2, 4, 5, 6]
    assert ColumnNumbering.of(alignment.select_columns([1, 5])).names == ("M1", "V3")


def test_a_pair_adds_main_columns_only_if_it_has_few_of_the_references():
    alignment = alignment_of(["--MKV---", "AAMKV---", "--MKV---", "-----WWW", "-----WWW"])
    tailed, apart = (
        Logo("", 2, family_logo(alignment.codes[k : k + 2]).profile, 0) for k in (1, 3)
    )
    assert main_columns(ColumnNumbering.of(alignment), [tailed, apart]).tolist() == [
        2,
        3,
        4,
        5,
        6,
        7,
    ]


def test_a_wrapped_logo_shows_every_column_once():
    alignment, labels, _ = planted_family()
    found = subfamilies(alignment, grouped(alignment, labels))
    drawing = LogoStack(found.logos, ColumnNumbering.of(alignment)).drawing(per_line=30)
    assert [each.column for each in drawing.hotspots] == list(range(120))
    assert texts(drawing.svg()).count("Group 2 (12)") == 4
    assert all(each.box.x + each.box.width <= drawing.width for each in drawing.hotspots)


@pytest.mark.parametrize("radial", [False, True])
def test_leaves_are_drawn_at_their_depth_in_their_colour(radial):
    alignment, labels, _ = planted_family(planted=30)
    tree = phylogeny(alignment).tree
    figure = tree_figure(tree, grouped(alignment, labels), radial=radial)
    trace = next(each for each in figure.data if each.name == "Group 1 (12)")
    assert list(trace.customdata) == list(alignment.ids[12:24])
    assert trace.marker.color == theme.group_colour(1)
    depths = np.hypot(trace.x, trace.y) if radial else trace.x
    assert np.allclose(depths, tree.depths[12:24], atol=1e-5)
    assert set(picked_leaves(tree, [tree.root])) == set(tree.ids)
    assert picked_leaves(tree, ["s3", tree.root]) == ("s3",)


def test_the_lines_are_exactly_the_branches():
    alignment, labels, _ = planted_family()
    tree = phylogeny(alignment).tree
    figure = tree_figure(tree, grouped(alignment, np.random.default_rng(0).permutation(labels)))

    def strokes(x, y):
        points = [tuple(point) for point in np.float32([x, y]).T.tolist()]
        pairs = (frozenset(pair) for pair in pairwise(points) if not np.isnan(pair).any())
        return {pair for pair in pairs if len(pair) == 2}

    drawn = [strokes(trace.x, trace.y) for trace in figure.data if trace.mode == "lines"]
    branches = [
        strokes(tree.depths[[parent, parent, node]], tree.places[[parent, node, node]])
        for node, parent in enumerate(tree.parents)
    ]
    assert set().union(*drawn) == set().union(*branches)


def test_a_legend_names_sixteen_groups_and_gathers_the_smaller_the_lone_and_the_noise():
    labels = np.repeat([*range(21), -1], [2, 2, *[3] * 16, 1, 1, 1, 4])
    names = tuple(f"Cluster {label}" for label in range(21))
    ids, slots = tuple(map(str, range(len(labels)))), (*range(18), -1, -1, -1)
    legend = Grouping("Clusters", ids, labels, names, slots, "Noise").legend()
    assert [(name, len(rows), slot) for name, rows, slot in legend] == [
        *((names[label], 3, label) for label in range(2, 18)),
        ("2 smaller", 4, None),
        ("Alone", 3, -1),
        ("Noise", 4, -1),
    ]


def test_figures_built_without_plotlys_checks_would_pass_them():
    alignment, _, _ = planted_family()
    run, many = Analysis(alignment, distance="identity"), grouped(alignment, np.arange(36) - 1)
    tree, contacts = phylogeny(alignment).tree, predict_contacts(run, "dca")
    apart, space = np.full(contacts.scores.shape, 5.0), alignment_space(alignment)
    figures = [
        sweep_figure(run.sweep, run.clusters),
        matrix_figure(run.distances, np.arange(36), "Distance", many),
        *(tree_figure(tree, many, radial=radial) for radial in (False, True)),
        *(projection_figure(project(space, "PCA", axes), many) for axes in (2, 3)),
        contact_figure(contacts, 3, 10, other=contacts, distances=apart, pair=(1, 8)),
        contact_figure(contacts, 3, 10, layer="raw"),
        counts_figure(contacts.target, (1, 8)),
    ]
    for figure in figures:
        assert len(go.Figure(figure.to_dict()).data) == len(figure.data)


def test_the_dendrogram_names_many_equal_clusters_without_crowding():
    rows = [letter * 20 + "ACDEFGHIKL"[copy] for letter in AMINO_ACIDS for copy in range(10)]
    run = Analysis(alignment_of(rows), distance="identity", epsilon=0.5)
    axis = sweep_figure(run.sweep, run.clusters).layout.yaxis2
    assert len(axis.ticktext) >= 10
    assert np.diff(sorted(axis.tickvals)).min() >= 10


def test_every_sequence_is_drawn_once_however_it_is_coloured():
    alignment, _, _ = planted_family()
    projection = project(alignment_space(alignment))
    many = grouped(alignment, np.arange(36) - 1, AWKWARD)
    for colouring in many, Shading("Length", np.array([np.nan, *range(35)])):
        figure = projection_figure(projection, colouring)
        traces = [trace for trace in figure.data if trace.customdata is not None]
        assert sorted(name for trace in traces for name in trace.customdata) == sorted(
            alignment.ids
        )
        assert not any("<b>" in trace.name + "".join(trace.hovertext) for trace in traces)
    assert "one-hot alignment" in figure.layout.title.text


@pytest.mark.parametrize(
    "rows", [["MKV"], ["MKV"] * 2, ["MKVLA"] * 6, ["X-", "-X", "XX"], ["A", "C", "D"]]
)
def test_tiny_and_uniform_alignments_give_a_view_or_a_reason(rows):
    workspace = Workspace.of(alignment_of(rows), "tiny", Settings())
    made = set()
    for view in family_report.views(Work(workspace, workspace.analysis())):
        try:
            view.make()
            made.add(view.name)
        except UnavailableError:
            pass
    assert {"logos", "pssm", "publication-figure"} <= made
    assert ("tree" in made) == (len(rows) > 1)


def test_a_kept_alignment_needs_no_model():
    settings = Settings(model="/no/such/model")
    workspace = Workspace.of(planted_family(planted=40)[0], "kept", settings)
    views = {view.name: view for view in family_report.views(Work(workspace, workspace.analysis()))}
    for name in "pca", "mds", "alignment-pca", "tree", "logos", "publication-figure":
        assert views[name].make()
