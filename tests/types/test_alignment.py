import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pha_core import Alignment, PhaError, make_sequences


@pytest.mark.parametrize("row", [[1, 0, 2], [0, 0, 1], [0, 1, 3], [0, -2, 1], [2, -1, 1]])
def test_reordered_repeated_or_invented_residues_cannot_be_expressed(row):
    with pytest.raises(PhaError, match="in order"):
        Alignment(make_sequences(["MKV"]), np.array([row]))


@given(st.lists(st.text("ACDEJX-", min_size=9, max_size=9), min_size=1, max_size=6), st.data())
def test_rows_stay_whole_whichever_columns_are_dropped(rows, data):
    rows = [row + "M" for row in rows]
    sequences = make_sequences([row.replace("-", "") for row in rows])
    alignment = Alignment.from_mask(sequences, np.array([list(row) for row in rows]) != "-")
    assert alignment.rows == tuple(rows)
    kept = np.array(data.draw(st.lists(st.booleans(), min_size=10, max_size=10)))
    trimmed = alignment.select_columns(kept)
    assert tuple(row.replace("-", "") for row in trimmed.rows) == sequences.residues
    assert len(set(map(len, trimmed.rows))) == 1
