"""The figure for a paper: what it says, and from its geometry, that it can be read."""

from functools import cache
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextPath

from pha_core import draw_alignment, open_example, parse_alignment
from pha_core.errors import InputError, LimitError, UnavailableError
from pha_core.family.representatives import representative_rows
from pha_core.figures import fonts
from pha_core.figures.publication.layout import PAGE_HEIGHT
from pha_core.figures.publication.residues import conserved_cells
from pha_core.figures.publication.words import fitted_names
from pha_core.tasks import Store
from pha_core.types.tracks import HELIX, SECONDARY_STRUCTURE, STRAND, Feature
from pha_core.workspace import Workspace
from tests.family.synthetic import alignment_of, planted_family

STORE = Store()
LONG = "Hemoglobin_subunit_alpha_of_an_isoform_with_a_long_name_"
NAMES = [
    f"{LONG}1_x",
    f"{LONG}2_x",
    "W" * 90,
    "血红蛋白_人类",
    "헤모글로빈",
    "<b>&$x^2$",
    "Ψ-глобин",
]


@cache
def crowded():
    """Awkward names, numbers of four digits, groups, and tracks of every kind that overlap."""
    plain, labels, _ = planted_family(planted=30)
    rows, width = [list(row) for row in plain.rows], plain.width
    for number, row in enumerate(rows):
        row[40:40] = "WYWYWYWYWYWYW" if number == 1 else "-" * 13
    ids = [f"first/9951-{9950 + width}", *NAMES, *plain.ids[len(NAMES) + 1 :]]
    lines = [f"{name} {''.join(row)}" for name, row in zip(ids, rows, strict=True)]
    for name, marks in ("SS_cons", "CHHHHHHHCEEEEECHCECH"), ("SA_cons", "0918"), ("RF", "xW"):
        lines.append(f"#=GC {name} {(marks * width)[: width + 13]}")
    alignment = parse_alignment("\n".join(["# STOCKHOLM 1.0", *lines, "//"]))
    label = "A long description of what this stretch of the protein does"
    features = [
        *(
            Feature(ids[0], k, k + 4 + k % 9, "Region", label[: 3 + k % 50])
            for k in range(0, 66, 7)
        ),
        Feature(ids[0], 0, width, "A kind of feature with a very long name", label),
        *(Feature(ids[0], k, k + 1, f"Site {k % 3}") for k in range(0, width, 4)),
    ]
    marks = [
        Feature(ids[0], k, k + 1, label="W9999W" * (k % 2)) for k in (0, 1, 2, 3, 30, width - 1)
    ]
    groups = {f"{LONG}{k}": tuple(np.array(ids)[labels == k].tolist()) for k in range(3)}
    workspace = Workspace.of(alignment, "crowded")
    return workspace.replace(
        features=tuple(features), marks=tuple(marks), groups=groups, colour_by="groups"
    ).choose(tree_replicates=100)


@cache
def outline(text, size, bold):
    """As matplotlib sets it, which is not how the layout measures it."""
    font = FontProperties(
        family=fonts.families_for([text]), weight="bold" if bold else "normal", size=size
    )
    corners = TextPath((0, 0), fonts.printable(text).replace("$", r"\$"), prop=font).vertices
    return corners.min(axis=0), corners.max(axis=0)


def text_boxes(page):
    for each in page.texts:
        (left, low), (right, high) = outline(each.text, each.size, each.bold)
        shift = {"start": 0, "middle": (left + right) / 2, "end": right}[each.anchor]
        x, y = each.x, each.baseline
        if each.upright:
            yield each.text, (x - high, y - right, x - low, y - left)
        else:
            yield each.text, (x + left - shift, y - high, x + right - shift, y - low)


def cell_boxes(page):
    for middles, y, letters, size, _ in page.cells:
        for x, letter in zip(middles, letters, strict=True):
            if letter != " ":
                yield letter, (x - 0.301 * size, y - 0.75 * size, x + 0.301 * size, y + 0.14 * size)


def graphic_boxes(page):
    for each in page.shapes:
        if each.fill != "none":
            yield "shape", (*each.corners.min(axis=0), *each.corners.max(axis=0))
    for x1, y1, x2, y2, _, width in page.lines:
        half = width / 2
        yield (
            "line",
            (min(x1, x2) - half, min(y1, y2) - half, max(x1, x2) + half, max(y1, y2) + half),
        )
    for each in page.letters:
        yield from (("logo", (x, y, x + w, y + h)) for x, y, w, h in each.boxes)


def faults(figure):
    """Text that is small, off the page, or touches other text, a symbol or the edge of a box."""
    found = []
    for page in figure.pages:
        found += [each for each in (*page.texts, *page.cells) if each.size < 6]
        texts = list(text_boxes(page))
        written = [*texts, *cell_boxes(page)]
        everything = [*written, *graphic_boxes(page)]
        boxes = np.array([box for _, box in everything])
        off = (boxes[:, :2] < -0.3).any(axis=1) | (
            boxes[:, 2:] > np.array([page.width, page.height]) + 0.3
        ).any(axis=1)
        found += [everything[k] for k in np.flatnonzero(off)]
        filled = np.array([(x, y, x + w, y + h) for x, y, w, h, *_ in page.boxes])
        for k, (text, box) in enumerate(written):
            touching = ((boxes[:, :2] < box[2:]) & (boxes[:, 2:] > box[:2])).all(axis=1)
            found += [(text, everything[j]) for j in np.flatnonzero(touching) if j != k]
        for text, box in texts:
            met = filled[((filled[:, :2] < box[2:]) & (filled[:, 2:] > box[:2])).all(axis=1)]
            if not ((met[:, :2] <= box[:2]) & (met[:, 2:] >= box[2:])).all():
                found.append((text, "box"))
    return found


def written(figure):
    root = ElementTree.fromstring(figure.svg())
    return ["".join(each.itertext()) for each in root.iter("{http://www.w3.org/2000/svg}text")]


@pytest.mark.parametrize("width", [85, 180])
@pytest.mark.parametrize(
    "choices",
    [
        {"rows": slice(12)},
        {"rows": [*range(8), 14, 15, 30], "tree": True, "logos": True, "colours": "viewer"},
        {"columns": "subfamily", "tree": True, "colours": "grey"},
        {"rows": slice(5), "font": 10, "columns": "all"},
    ],
)
def test_nothing_is_small_or_overlaps(width, choices):
    figure = draw_alignment(crowded(), width=width, store=STORE, **choices)
    assert faults(figure) == []
    assert all(each.width == pytest.approx(width * 72 / 25.4) for each in figure.pages)


def test_the_check_sees_a_text_that_is_out_of_place():
    figure = draw_alignment(alignment_of(["MKVLAAGH"] * 2))
    (page,) = figure.pages
    page.texts.append(page.texts[0]._replace(x=page.cells[0].middles[0], size=5))
    assert len(faults(figure)) >= 3


@pytest.mark.filterwarnings("error:Glyph")
def test_the_pdf_has_the_width_and_the_text_and_is_the_same_each_time():
    figure = draw_alignment(crowded(), rows=slice(8), positions=(9951, 9980), store=STORE)
    pdf = figure.pdf()
    (page,) = pypdfium2.PdfDocument(pdf)
    assert page.get_width() * 25.4 / 72 == pytest.approx(180, abs=0.01)
    text = "".join(page.get_textpage().get_text_range().split())
    assert all(row[:30] in text for row in crowded().included.rows[:8])
    assert all(name in written(figure) for name in NAMES[3:])
    assert figure.whole.notice or all(name in text for name in NAMES[3:])
    assert b"/Subtype /Image" not in pdf
    assert pdf == figure.pdf()
    assert figure.png().startswith(b"\x89PNG")


def test_ras_has_its_own_numbers_and_a_long_figure_runs_over_pages():
    ras = open_example("ras").replace(colour_by="none")
    figure = draw_alignment(ras, marks=["G12", 61], width=85, store=STORE)
    assert figure.caption.startswith("16 of 999 sequences, at residues 5 to 165")
    assert faults(figure) == []
    assert len(figure.pages) == len(pypdfium2.PdfDocument(figure.pdf())) > 1
    assert all(each.height <= PAGE_HEIGHT for each in figure.pages)
    first = figure.blocks[0]
    row, at = first.cells[0], {each.text: each.x for each in first.texts if each.anchor == "middle"}
    assert row.letters.startswith("KLVVVGAGG")
    assert (at["10"], at["G12"]) == pytest.approx((row.middles[5], row.middles[7]))
    assert b"/FontFile2" in draw_alignment(ras, rows=2, positions=(5, 20), store=STORE).pdf()
    with pytest.raises(InputError, match="is G12, not A12"):
        draw_alignment(ras, marks=["A12"])


@pytest.mark.parametrize("width", [60, 70, 85])
def test_every_residue_is_drawn_or_counted_and_each_line_starts_at_its_number(width):
    core = "MKVLAGHEWTRSDNQFYIPC"
    rows = {
        "a/101-160": core * 3,
        "b": core + "wwwwwwwwwwww" + core + "yy" + core,
        "c": core[:10] + "k" + core[10:] + core[:15] + "-----" + core,
    }
    alignment = parse_alignment("".join(f">{k}\n{row}\n" for k, row in rows.items()))
    figure = draw_alignment(alignment, width=width, font=8)
    assert faults(figure) == []
    for name, record in zip("abc", alignment, strict=True):
        at = 0
        for block in figure.blocks:
            y = next(each.baseline for each in block.texts if each.text == name)
            texts = sorted((each.x, each.text) for each in block.texts if each.baseline == y)
            assert int(texts[1][1]) == at + (101 if name == "a" else 1)
            cells = [
                p
                for k in block.cells
                if k.baseline == y
                for p in zip(k.middles, k.letters, strict=True)
            ]
            for _, text in sorted([*texts[2:], *cells]):
                assert text[0] in "(-" or text.upper() == record.residues[at]
                at += int(text[1:-1]) if text[0] == "(" else text != "-"
        assert at == len(record)


def test_a_chain_runs_on_over_the_references_gap():
    workspace = Workspace.of(alignment_of(["MKVL--AGHE", "MKVLWWAGHE"]), "two")
    first = workspace.reference_id
    parts = (
        Feature(first, 0, 4, SECONDARY_STRUCTURE, STRAND),
        Feature(first, 4, 8, SECONDARY_STRUCTURE, HELIX),
    )
    figure = draw_alignment(workspace.replace(features=parts, colour_by="none"))
    (block,) = figure.blocks
    (chain,) = (each for each in block.boxes if each.height < 1)
    assert chain.x + chain.width / 2 == pytest.approx(block.cells[0].middles[4:6].mean())
    assert {"α1", "β1"} <= set(written(figure))


def test_conserved_columns_count_the_rows_that_reach_them():
    alignment = alignment_of(["MKDGAXW-", "MRDGLXW-", "MKE-VXW-", "--AGKXWC"])
    identical, similar = conserved_cells(alignment, 0.7)
    assert identical.tolist() == [1, 0, 0, 0, 0, 0, 1, 0]
    assert similar.sum(axis=0).tolist() == [3, 3, 3, 3, 3, 0, 4, 0]


def test_representatives_are_the_reference_and_whole_typical_members_of_each_group():
    rows = ["MKVLAAGH", "MKVLSAGH", "MKV-----", "WWCPAAGH", "WWCPSAGH", "WWCPSTGH", "DDDDDDDD"]
    alignment, labels = alignment_of(rows), np.array([0, 0, 0, 1, 1, 1, -1])
    among = alignment, np.arange(8), labels, np.ones(7, bool)
    assert representative_rows(*among, 2, 2) == [2, 4]
    assert 2 not in representative_rows(*among, 0, 6)
    assert len(representative_rows(*among, 0, 16)) == 7


def test_shortened_names_stay_distinct():
    names = [f"{LONG}{k}{LONG}{j}{LONG}" for k in "ab" for j in "cd"]
    assert len(set(fitted_names(names, 6, 60))) == 4
    assert fitted_names(["sp|P01112|RASH_HUMAN", "b"], 6, 60) == ["RASH_HUMAN", "b"]


def test_a_renumbered_row_does_not_show_the_range_in_its_name():
    svg = draw_alignment(parse_alignment(">a/5-8\nMKVL\n>b/1-99\nMKIL\n"), first_residue=20).svg()
    assert ">a</text>" in svg and ">b/1-99</text>" in svg


def test_what_cannot_be_drawn_is_refused():
    with pytest.raises(LimitError, match="200 sequences"):
        draw_alignment(open_example("ras").included, rows=slice(201))
    with pytest.raises(UnavailableError, match="no room"):
        draw_alignment(crowded(), rows=slice(8), width=60, font=12, tree=True, store=STORE)


def test_features_that_all_overlap_leave_the_figure_on_its_page():
    ras = Workspace.of(open_example("ras").included[:4], "ras").replace(colour_by="none")
    piled = (Feature(ras.reference_id, k % 20, 40 + k % 20, "Peptide", f"p{k}") for k in range(300))
    (page,) = draw_alignment(ras.replace(features=tuple(piled))).pages
    assert page.height < PAGE_HEIGHT / 2


def test_marks_are_written_as_on_the_page_and_show_though_their_track_was_hidden():
    ras = Workspace.of(open_example("ras").included[:4], "ras").replace(colour_by="none")
    figure = draw_alignment(ras.choose(alignment_hidden_tracks=["Marks"]), marks={"10-17": "loop"})
    assert "loop" in [each.text for each in figure.whole.texts]
