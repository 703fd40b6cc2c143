import io

import numpy as np
import pytest
from scipy.stats import spearmanr

from pha_core import InputError, compare_variants


def compared(found, rows, **options):
    text = "variant,fitness\n" + "".join(f"{name},{value}\n" for name, value in rows)
    return compare_variants(found, io.StringIO(text), **options)


def test_the_correlation_is_spearmans(found):
    table = found.to_frame()[:500:7]
    measured = (table["score"] + np.random.default_rng(0).normal(size=len(table))).round()
    agreement = compared(found, measured.items())
    for evidence, column in ("combined", "score"), ("model", "model"), ("potts", "potts"):
        wanted = spearmanr(table[column], measured).statistic
        assert agreement.spearman[evidence] == pytest.approx(wanted, abs=1e-3)


def test_rows_that_cannot_be_compared_are_named_and_repeats_are_averaged(found):
    rows = [("G12V", 1), ("p.Gly12Val", 2), ("G13D", 0), ("K5R", 4), ("L6A", 3), ("V7A:V8A", 0)]
    rows += [("G12=", 1), ("WT", 1), ("G13*", 0), ("K5A", "NA"), ("A900V", 1), ("W9A", 1)]
    agreement = compared(found, rows)
    assert agreement.variants == ("G12V", "G13D", "K5R", "L6A", "V7A:V8A")
    assert agreement.measured[0] == 1.5
    said = " ".join(agreement.notices)
    for words in (
        "deletion: G13*",
        "type: G12G, WT",
        "value: K5A",
        "reference: A900V",
        "letters: W9A",
    ):
        assert words in said


def test_a_table_in_other_numbers_is_refused_with_the_numbers_that_fit(found):
    residues = found.numbering.residues
    with pytest.raises(InputError, match="first residue is numbered 6"):
        compared(found, [(f"{old}{k}A", k) for k, old in enumerate(residues[:30], 6)])
    with pytest.raises(InputError, match="Choose the measured protein"):
        compared(found, [(f"W{k}A", k) for k in range(5, 30)])
    with pytest.raises(InputError, match="numbers in fitness"):
        compared(found, [("G12V", 1)], column="other")
