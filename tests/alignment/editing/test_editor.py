from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pha_core import Alignment, Analysis, InputError, compare, edit, open_example, parse_alignment
from pha_core.alignment.editing import MOVED_CONFIDENCE, Editor


def aligned(*rows, **options):
    text = "".join(f">r{number}\n{row}\n" for number, row in enumerate(rows))
    return parse_alignment(text, protein=True, **options)


def shown(alignment):
    return [row.tobytes().decode() for row in alignment.letters]


def nudged(row, start, stop):
    """One step right, on text: the block takes the first gap after its last residue."""
    held = [at for at in range(start, stop) if row[at] != "-"]
    if not held:
        return row
    gap = row.index("-", held[-1])
    return row[: held[0]] + "-" + row[held[0] : gap] + row[gap + 1 :]


def slid(rows, chosen, start, stop, by):
    if by < 0:
        width = len(rows[0])
        mirrored = slid([row[::-1] for row in rows], chosen, width - stop, width - start, -by)
        return [row[::-1] for row in mirrored]
    if not any(rows[number][start:stop].strip("-") for number in chosen):
        raise ValueError
    rows = list(rows)
    for number in chosen:
        if held := [at for at in range(start, stop) if rows[number][at] != "-"]:
            for step in range(by):
                rows[number] = nudged(rows[number], held[0] + step, held[-1] + 1 + step)
    return rows


def without_gap_columns(rows, start, stop):
    kept = [
        c
        for at, c in enumerate(zip(*rows, strict=True))
        if set(c) != {"-"} or not start <= at < stop
    ]
    if len(kept) == len(rows[0]):
        raise ValueError
    return ["".join(row) for row in zip(*kept, strict=True)]


def pairs(rows):
    """Each column that holds a residue, as the positions in it."""
    places = [
        [len(row[:at].replace("-", "")) if c != "-" else None for at, c in enumerate(row)]
        for row in rows
    ]
    return [column for column in zip(*places, strict=True) if set(column) != {None}]


@st.composite
def tables(draw):
    width = draw(st.integers(1, 9))
    row = st.text("WKLE---", min_size=width, max_size=width).filter(lambda row: row.strip("-"))
    return draw(st.lists(row, min_size=2, max_size=5))


def built(rows):
    sequences = aligned(*(row.replace("-", "").ljust(9, "-") for row in rows)).sequences
    return Alignment.from_mask(sequences, np.array([[c != "-" for c in row] for row in rows]))


def random_edit(data, editor):
    """The edited editor, checked against the same edit on text; None if both refuse."""
    rows = shown(editor.alignment)
    chosen = sorted(data.draw(st.sets(st.integers(0, len(rows) - 1), min_size=1)))
    start = data.draw(st.integers(0, len(rows[0]) - 1))
    stop = data.draw(st.integers(start + 1, len(rows[0])))
    by, block = data.draw(st.sampled_from([-3, -2, -1, 1, 2, 3])), range(start, stop)
    ours, theirs = {
        "slide": (
            lambda: editor.slide(chosen, block, by),
            lambda: slid(rows, chosen, start, stop, by),
        ),
        "insert": (
            lambda: editor.insert_gap_columns(stop - (by < 0), abs(by)),
            lambda: [
                row[: stop - (by < 0)] + "-" * abs(by) + row[stop - (by < 0) :] for row in rows
            ],
        ),
        "remove": (
            lambda: editor.remove_gap_columns(block),
            lambda: without_gap_columns(rows, start, stop),
        ),
        "realign": (lambda: editor.realign(chosen, block), None),
    }[data.draw(st.sampled_from(["slide", "slide", "insert", "remove", "realign"]))]
    if theirs is None:
        holders = {number for number, row in enumerate(rows) if row[start:stop].strip("-")}
        if len(holders) < 2 or holders.isdisjoint(chosen):
            with pytest.raises(InputError):
                ours()
            return None
        new, tail = shown((changed := ours()).alignment), len(rows[0]) - stop
        assert [(r[:start], r[len(r) - tail :]) for r in new] == [
            (r[:start], r[stop:]) for r in rows
        ]
        others = [number for number in range(len(rows)) if number not in chosen]
        assert pairs([new[n] for n in others]) == pairs([rows[n] for n in others])
        return changed
    try:
        wanted = theirs()
    except ValueError:
        with pytest.raises(InputError):
            ours()
        return None
    changed = ours()
    assert shown(changed.alignment) == wanted
    return changed


@settings(max_examples=200, derandomize=True, deadline=None)
@given(tables(), st.data())
def test_edits_agree_with_text_and_undo_retraces_them(rows, data):
    editor, seen = edit(built(rows)), [rows]
    for _ in range(6):
        if (changed := random_edit(data, editor)) and changed is not editor:
            editor = changed
            seen.append(shown(editor.alignment))
            assert [r.replace("-", "") for r in seen[-1]] == [r.replace("-", "") for r in rows]
    editor.edits.check(editor.alignment.sequences.lengths)
    for count in range(len(seen)):
        assert shown(editor.undo(count).alignment) == seen[-1 - count]
        assert shown(editor.discard().redo(count).alignment) == seen[count]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(tables(), st.data())
def test_excluded_rows_keep_their_pairing_through_any_edit(rows, data):
    away = sorted(data.draw(st.sets(st.integers(0, len(rows) - 1), max_size=len(rows) - 1)))
    here = [number for number in range(len(rows)) if number not in away]
    editor = Editor.of_kept(built(rows), frozenset(f"r{number}" for number in away))
    for _ in range(5):
        editor = random_edit(data, editor) or editor
    back = shown(replace(editor, excluded=frozenset()).alignment)
    assert [row.replace("-", "") for row in back] == [row.replace("-", "") for row in rows]
    assert pairs([back[n] for n in away]) == pairs([rows[n] for n in away])
    assert pairs([back[n] for n in here]) == pairs(shown(editor.alignment))


def test_an_excluded_row_follows_the_columns():
    editor = Editor.of_kept(aligned("MK-LE", "MK-LE", "MKWLE"), frozenset({"r2"}))
    editor = editor.remove_gap_columns().insert_gap_columns(1)
    assert editor.alignment.rows == ("M-KLE", "M-KLE")
    assert replace(editor, excluded=frozenset()).alignment.rows == ("M-K-LE", "M-K-LE", "M-KWLE")


def test_room_is_exactly_what_can_be_slid():
    editor = edit(aligned("-MK-L--E", "--MKLE--"))
    assert editor.room(None, range(1, 3)) == range(-1, 3)
    with pytest.raises(InputError, match="too few gaps to the right in r1"):
        editor.slide(None, range(1, 3), 3)
    with pytest.raises(InputError, match="no gap to the right in r0"):
        editor.slide("r0", 7, 1)


@pytest.mark.parametrize("columns", [9, -1, range(2, 9), range(0, 4, 2), range(0), [1, 2], "1"])
def test_columns_that_do_not_exist_are_refused(columns):
    with pytest.raises(InputError, match="from 0 to 4"):
        edit(aligned("MK-LE", "MKWLE")).slide(0, columns, 1)


def test_moved_residues_lose_their_estimate_until_they_return():
    plain = aligned("MK-LE", "MK-LE", "M--LE")
    marks = np.array([True, True, False, True, False])
    editor = edit(replace(plain, confidence=np.full(11, 0.9, np.float32), guideposts=marks))
    moved = editor.slide("r0", 1, 1)
    assert np.flatnonzero(moved.moved).tolist() == [1]
    assert np.flatnonzero(moved.alignment.confidence == MOVED_CONFIDENCE).tolist() == [1]
    assert np.flatnonzero(moved.alignment.guideposts).tolist() == [0, 3]
    back = moved.slide("r0", 2, -1).alignment
    assert (back.confidence == editor.alignment.confidence).all()
    assert (back.guideposts == marks).all()
    # Whole columns that move are paired as before.
    whole = editor.slide(None, 1, 1).insert_gap_columns(0)
    assert not whole.moved.any()
    assert np.flatnonzero(whole.alignment.guideposts).tolist() == [1, 3, 4]


def test_annotations_and_insertions_are_carried():
    text = "# STOCKHOLM 1.0\na MK-LE\nb MKWLE\n#=GR a SS HH.EC\n#=GC SS_cons HHTEC\n//\n"
    source = parse_alignment(text)
    notes = edit(source).slide("a", 1, 1).insert_gap_columns(2).alignment.annotations
    assert notes.columns == (("SS_cons", "HH.TEC"),)
    assert notes.residues == source.annotations.residues

    a3m = parse_alignment(">a\nMKWLEHYC\n>b\nMKw-LEpppHYC\n")
    assert shown(edit(a3m).slide("b", 3, -1).alignment) == ["MKWLEHYC", "MKL-EHYC"]
    mended = edit(a3m).realign("b").alignment
    assert shown(mended)[0] == "MKWLEHYC" and shown(mended)[1].startswith("MKWLE")
    assert mended.rows[1].replace("-", "") == "MKWLEPPPHYC"


@pytest.mark.parametrize("by_model", [False, True])
@pytest.mark.parametrize("rows", [slice(0, 1), slice(None)])
def test_realigning_mends_a_spoilt_block(by_model, rows):
    run = Analysis(open_example("globins").sequences[::5], model="8M")
    good, block = run.alignment, range(10, 90)
    spoilt = edit(good).insert_gap_columns(80, 8)
    for row in range(len(good))[rows]:
        spoilt = spoilt.slide(row, range(12, 80), 8 - row % 8)
    mended = spoilt.realign(rows, block, run.embeddings if by_model else None).alignment
    before, after = (compare(each, good).sp for each in (spoilt.alignment, mended))
    assert before < 0.92 and after > (0.98 if by_model else 0.95)
    assert mended.filled.any(axis=0).all()
