import numpy as np
import pytest

from pha_core import InputError, edit, parse_alignment
from pha_core.alignment.editing import Editor
from pha_core.views.editing import Gesture, moved_stretches, perform, retrace

START = parse_alignment(">a\nMKWL-E-\n>b\nMKWLHEY\n")


def after(outcome):
    return Editor(START, outcome.edits)


def test_a_block_that_slides_back_takes_back_what_it_pushed():
    there = perform(edit(START), Gesture("slide", ("a",), range(1, 2), 9))
    assert after(there).alignment.rows[0] == "M--KWLE" and there.columns == range(3, 4)
    assert there.message == "Done: slide a 2 columns right, pushing 3 more residues."
    assert moved_stretches(after(there), np.array([1, 0])).tolist() == [[1, 3, 7]]
    with pytest.raises(InputError, match="to the right in a"):
        perform(after(there), Gesture("slide", ("a",), there.columns, 1), there)
    half = perform(after(there), Gesture("slide", ("a",), there.columns, -1), there)
    assert after(half).alignment.rows[0] == "M-KWLE-" and half.edits.done == 1
    back = perform(after(half), Gesture("slide", ("a",), half.columns, -1), half)
    assert after(back).alignment.rows == START.rows and back.edits.done == 0
    other = perform(after(there), Gesture("slide", ("a",), range(3, 5), -1), there)
    assert after(other).alignment.rows[0] == "M-KW-LE" and other.edits.done == 2


def test_the_selection_stays_on_its_residues():
    before = perform(edit(START), Gesture("insert", None, range(2, 4), -1))
    assert after(before).alignment.rows[1] == "MK-WLHEY" and before.columns == range(3, 5)
    behind = perform(after(before), Gesture("insert", None, range(7, 8), 1))
    assert after(behind).alignment.rows[1] == "MK-WLHEY-" and behind.columns == range(7, 8)
    assert perform(after(behind), Gesture("remove", None, range(8, 9))).columns == range(7, 8)
    assert after(perform(after(behind), Gesture("remove"))).alignment.rows == START.rows


def test_history_is_retraced_in_words():
    edits = edit(START).insert_gap_columns(0).slide("a", 4, 1).edits
    assert retrace(edits, "undo").message == "Undone: slide a 1 column right."
    discarded = retrace(edits, "discard").edits
    assert (discarded.done, retrace(discarded, "restore").edits.done) == (0, 2)
    for record, action in (edits, "redo"), (discarded, "undo"), (None, "undo"):
        with pytest.raises(InputError, match=f"nothing to {action}"):
            retrace(record, action)
