"""Shared words of four letters: a quick guess, with no model, at which sequences are alike."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import sparse

from pha_core.types.sequences import Sequences

_WORD, _LETTERS = 4, 32


def word_table(sequences: Sequences) -> sparse.csr_array:
    """Sequences by words, with a 1 for each that occurs. A product counts the shared ones."""
    codes = np.append(sequences.letters, [ord("X")] * (_WORD - 1)).astype(np.int32)
    words = sliding_window_view(codes % _LETTERS, _WORD) @ _LETTERS ** np.arange(_WORD)
    rows = np.repeat(np.arange(len(sequences)), sequences.lengths)
    known = ~sliding_window_view(codes == ord("X"), _WORD).any(axis=1)
    kept = known & (np.arange(len(rows)) + _WORD <= sequences.offsets[rows + 1])
    table = sparse.csr_array(
        (np.ones(kept.sum(), np.float32), (rows[kept], words[kept])),
        shape=(len(sequences), _LETTERS**_WORD),
    )
    table.data[:] = 1
    return table
