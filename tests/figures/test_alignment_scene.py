import json
from dataclasses import replace

import numpy as np

from pha_core.alignment.compare import compare
from pha_core.alignment.motif import find_motif
from pha_core.family.logo import ColumnNumbering
from pha_core.figures import alignment_scene as scene
from pha_core.figures.alignment_cells import paint_cells
from pha_core.figures.alignment_colours import (
    CONFIDENCE,
    DISAGREEMENT,
    cell_colours,
    summarise_columns,
)
from pha_core.figures.alignment_tables import column_table, dispute_table
from pha_core.formats import parse_alignment
from pha_core.grouping import Grouping
from pha_core.types.residue_colours import RESIDUE_SCHEMES

ALIGNMENT = parse_alignment(">a\nMK-LD\n>b\nMKVLE\n>c\n-D-LE\n")
ROWS = np.arange(3)
SUMMARY = summarise_columns(ALIGNMENT)


def planes(cells, width=5):
    packed = np.frombuffer(cells.payload.removeprefix(cells.key.encode()), np.uint8)
    return packed.reshape(-1, len(cells.rows), width)


def swatches(cells, row):
    return [cells.palette[style] for style in planes(cells)[1, row]]


def test_cells_hold_the_letters_in_the_order_shown_with_their_colours():
    cells = paint_cells(ALIGNMENT, ROWS[::-1], SUMMARY, "Clustal")
    assert planes(cells)[0].tobytes() == b"-D-LEMKVLEMK-LD"
    wanted = [RESIDUE_SCHEMES["Clustal"][letter] for letter in "MKVLE"]
    assert [swatch.colour for swatch in swatches(cells, 1)] == wanted
    assert swatches(cells, 0)[0].strength == 0


def test_doubtful_and_unusual_residues_turn_pale():
    scored = replace(
        ALIGNMENT, confidence=np.float32([0.9, 0.5, 0, 0.49, 1])[ALIGNMENT.residue_columns]
    )
    cells = paint_cells(scored, ROWS, SUMMARY, "Clustal", "Low confidence")
    assert [each.faint_letter for each in swatches(cells, 1)] == [False, False, True, True, False]
    assert planes(cells)[2, 1].tolist() == [90, 50, 0, 49, 100]
    graded = swatches(paint_cells(scored, ROWS, SUMMARY, CONFIDENCE), 1)
    assert [each.label for each in graded[:2]] == ["0.9 or more", "to 0.7"]
    cells = paint_cells(ALIGNMENT, ROWS, SUMMARY, "Clustal", "Unlike the consensus")
    assert SUMMARY.consensus == "MK-LE"
    assert [each.faint_letter for each in swatches(cells, 2)] == [False, True, False, False, False]


def test_a_motif_is_found_across_a_gap():
    matches = find_motif(ALIGNMENT.sequences, "KL")
    cells = paint_cells(ALIGNMENT, ROWS[::-1], SUMMARY, "Clustal", matches=matches)
    assert cells.matches.tolist() == [[2, 1]]
    assert [each.label == "found" for each in swatches(cells, 2)] == [0, 1, 0, 1, 0]


def test_a_motif_leaves_the_colour_key_whole_and_its_steps_apart():
    scored = replace(ALIGNMENT, confidence=np.linspace(0, 1, 12, dtype=np.float32))
    matches = find_motif(ALIGNMENT.sequences, "KL")
    for colouring in "Clustal", CONFIDENCE:
        look = scored, ROWS, SUMMARY, colouring, "Low confidence"
        plain, searched = paint_cells(*look).palette, paint_cells(*look, matches).palette
        assert [each.label for each in searched] == [*(each.label for each in plain), "found"]
        assert len({each[:2] for each in searched[:-1]}) == len({each[:2] for each in plain})


def test_residues_in_no_column_are_counted_where_they_belong():
    inner = ALIGNMENT.select_columns(np.array([1, 3]))
    cells = paint_cells(
        inner, ROWS, summarise_columns(inner), "Clustal", matches=find_motif(inner.sequences, "VL")
    )
    wanted = [[0, 0, 1], [0, 2, 1], [1, 0, 1], [1, 1, 1], [1, 2, 1], [2, 2, 1]]
    assert cells.insertions.tolist() == wanted
    assert cells.matches.tolist() == [[1, 1]]


def test_the_scene_is_plain_json_with_groups_and_reference_numbers():
    grouping = Grouping.of_members("Groups", ALIGNMENT.ids, {"late": ("c", "b")})
    comparison = compare(ALIGNMENT, parse_alignment(">a\nM-KLD\n>b\nMKVLE\n"))
    rows = scene.row_order(grouping, by_group=True)
    cells = paint_cells(ALIGNMENT, rows, SUMMARY, DISAGREEMENT, comparison=comparison)
    options = {
        "grouping": grouping,
        "ruler": ColumnNumbering.of(ALIGNMENT, 2),
        "agreement": comparison.column_agreement,
    }
    built = json.loads(
        json.dumps(scene.build_scene(ALIGNMENT, cells, SUMMARY, **options), allow_nan=False)
    )
    assert built["names"] == ["b", "c", "a"]
    assert [(run["name"], run["stop"]) for run in built["groups"]] == [
        ("late", 2),
        ("Ungrouped", 3),
    ]
    assert built["ruler"]["numbers"] == [None, 1, None, 2, 3]
    assert [track["name"] for track in built["tracks"]] == ["Conservation", "Agreement"]
    assert swatches(cells, 1)[1].label == "not compared"
    assert dispute_table(comparison, 1).values.tolist() == [[2, 3, "2–3", 4, 0]]


def test_every_row_of_a_huge_alignment_is_on_one_page(monkeypatch):
    monkeypatch.setattr(scene, "_MOST_CELLS", 10)
    assert scene.row_pages(ALIGNMENT) == [range(2), range(2, 3)]


def test_the_column_table_maps_trimmed_columns_back():
    table = column_table(ALIGNMENT, SUMMARY, 0, np.array([False, True, False, True, True]))
    assert table["reference position"].fillna(0).tolist() == [1, 2, 0, 3, 4]
    assert table["trimmed column"].fillna(0).tolist() == [0, 1, 0, 2, 3]


def test_only_what_is_conserved_is_coloured():
    rows = "LKAG", "IKDG", "VESG", "MRKG", "AEW-"
    family = parse_alignment("".join(f">s{k}\n{row}\n" for k, row in enumerate(rows)))

    def coloured(*look, **more):
        styles, palette = cell_colours(family, summarise_columns(family), *look, **more)
        return ["".join(".#"[palette[k].strength > 0] for k in column) for column in styles.T]

    assert coloured() == coloured("Zappo") == ["#####", "##.#.", ".....", "####."]
    assert coloured(conserved=0) == ["#####", "#####", "#####", "####."]
    assert coloured("Identity") == [".....", ".....", ".....", "####."]
