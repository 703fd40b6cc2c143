"""What a notebook draws."""

import re
from html.parser import HTMLParser

import numpy as np
import pytest
from IPython.core.formatters import DisplayFormatter

from pha_core import Alignment, Sequences, build_tree, draw_logo, open_example
from pha_core.family.phylogeny import phylogeny

ODD = ("<script>alert(1)</script>", '"><img/src=x>', "$a$&amp;", "血红蛋白")
ODD_ALIGNMENT = Alignment.from_mask(
    Sequences(ODD, ODD, ("MKVLAGHEWT", "MKVLAGHEWS", "MRILAGHEWT", "MRILSGHEWT")),
    np.ones((4, 10), bool),
)


class Page(HTMLParser):
    def __init__(self, shown):
        super().__init__()
        self.tags, self.text = set(), ""
        self.source = DisplayFormatter().format(shown)[0]["text/html"]
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize(
    "draw",
    [
        lambda alignment: alignment,
        lambda alignment: alignment.sequences,
        build_tree,
        phylogeny,
        lambda alignment: draw_logo(alignment, [ODD[1], ODD[1], ODD[2], ODD[2]]),
        lambda alignment: draw_logo(alignment, [ODD[1], ODD[1], ODD[2], ODD[2]]).stack,
    ],
)
def test_names_stay_text_in_the_colour_of_the_page(draw):
    page = Page(draw(ODD_ALIGNMENT))
    assert page.tags.isdisjoint({"script", "img"})
    assert all(name in page.text for name in ODD[:3])
    assert not re.search(r"[\s;{]color[:=](?!inherit)", page.source)


def test_an_alignment_shows_its_rows_and_owns_up_to_the_rest():
    assert all(row in Page(ODD_ALIGNMENT).text for row in ODD_ALIGNMENT.rows)
    assert "Only" not in Page(ODD_ALIGNMENT).text
    assert "Not shown: 28 residues" in Page(ODD_ALIGNMENT[:, :3]).text


def test_large_things_are_cut_and_say_so():
    ras = open_example("ras").included
    long = Sequences(("a", "b"), ("a", "b"), ("MKV" * 1000, "MRV" * 1000))
    wide = Alignment.from_mask(long, np.ones((2, 3000), bool))
    for shown, words in [
        (ras, "999 rows.*Only the first 50 rows"),
        (ras.sequences, "999 sequences.*Only the first 10 sequences"),
        (build_tree(ras[:150]), "150.*Only 100"),
        (wide, "3,000 columns.*Only the first 400 columns"),
        (draw_logo(wide), "Only the first 400 columns"),
    ]:
        page = Page(shown)
        assert re.search(words, page.text) and len(page.source) < 500_000
