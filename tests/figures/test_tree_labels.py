"""Support values that cross nothing, and names that stay whole in any script."""

from dataclasses import replace

import numpy as np
import pypdfium2
import pytest

from pha_core import draw_alignment
from pha_core.family.phylogeny import phylogeny
from pha_core.figures import fonts
from pha_core.figures.drawing import Drawing, Text
from pha_core.figures.tree import tree_figure
from pha_core.figures.tree_labels import fitted_name
from tests.family.synthetic import alignment_of, planted_family

LONG = "sp|P69905|HBA_HUMAN_Hemoglobin_subunit_alpha_of_an_isoform_with_a_long_name_000"
NAMES = [LONG + "1", LONG + "2", "W" * 90, "血红蛋白_人类", "ヘモグロビン", "헤모글로빈"]


@pytest.fixture(scope="module")
def family():
    plain = planted_family(planted=30)[0]
    alignment = alignment_of(plain.rows, [*NAMES, *plain.ids[len(NAMES) :]])
    tree = phylogeny(alignment).tree
    forks = np.arange(len(tree.lengths)) >= len(tree)
    return alignment, replace(tree, support=np.where(forks, 1, np.nan))


def crosses(box, lines):
    """Whether any upright or level line, as x1, y1, x2 and y2, enters the box."""
    ends = np.reshape(lines, (-1, 2, 2))
    return ((ends.max(axis=1) > box[:2]) & (ends.min(axis=1) < box[2:])).all(axis=1).any()


def test_a_pruned_branch_has_the_best_support_of_those_that_part_its_rows_alike(family):
    tree, rows = family[1], [0, 1, 5, 13, 14, 20, 30, 35]
    tree = replace(tree, support=np.random.default_rng(0).random(len(tree.lengths)))
    part = tree.pruned(rows)

    def split(whole, node):
        below = frozenset(part.ids).intersection(whole.ids[leaf] for leaf in whole.leaves(node))
        return {below, frozenset(part.ids) - below}

    for node, share in enumerate(part.support):
        alike = [each for k, each in enumerate(tree.support) if split(tree, k) == split(part, node)]
        assert np.isnan(share) if min(map(len, split(part, node))) < 2 else share == max(alike)
    assert np.isfinite(part.support).sum() >= len(rows) - 3


@pytest.mark.parametrize("most_names", [300, 10])
def test_no_support_value_of_the_chart_touches_a_branch(family, most_names, monkeypatch):
    monkeypatch.setattr("pha_core.figures.tree.MOST_NAMES", most_names)
    figure = tree_figure(family[1])
    lines = [each for each in figure.data if each.mode == "lines"]
    steps = np.vstack([np.c_[t.x[:-1], t.y[:-1], t.x[1:], t.y[1:]] for t in lines])
    numbers = next(each for each in figure.data if each.mode == "text" and "100" in each.text[0])
    assert len(numbers.text) == len(family[1]) - 1
    for x, y in zip(numbers.x, numbers.y, strict=True):
        assert not crosses((x + 1e-6, y - 0.45, np.inf, y + 0.45), steps)


@pytest.mark.parametrize("radial", [False, True])
def test_long_names_are_whole_in_the_chart(family, radial):
    written = tree_figure(family[1], radial=radial).to_json()
    assert LONG + "1" in written and LONG + "2" in written


def test_a_name_that_fits_at_no_size_keeps_both_ends():
    cut, size = fitted_name("start" + "x" * 900 + "end", 11, 500)
    assert cut.startswith("start") and cut.endswith("end") and size == 6
    assert fitted_name("short", 11, 500) == ("short", 11)


def read_back(drawing):
    return pypdfium2.PdfDocument(drawing.pdf())[0].get_textpage().get_text_range()


@pytest.mark.filterwarnings("error:Glyph")
def test_chinese_japanese_and_korean_names_are_printed(family):
    drawing = draw_alignment(family[0], rows=[3, 4, 5], positions=(1, 5), reference=3).whole
    assert all(name in drawing.svg() for name in NAMES[3:])
    if drawing.notice:
        pytest.skip("no CJK font is installed")
    assert all(name in read_back(drawing) for name in NAMES[3:])
    assert drawing.png().startswith(b"\x89PNG")


@pytest.mark.filterwarnings("error:Glyph")
def test_without_a_font_a_character_is_printed_as_its_code(monkeypatch):
    monkeypatch.setattr(fonts, "_installed_fonts", list)
    monkeypatch.setattr(fonts, "_family_of", fonts._family_of.__wrapped__)
    drawing = Drawing(200, 30, texts=[Text(5, 20, "α_血")])
    assert read_back(drawing) == "α_<U+8840>"
    assert "α_血" in drawing.svg() and "Noto Sans CJK" in drawing.notice
