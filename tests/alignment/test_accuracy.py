"""The default model against a curated alignment of sequences that are hard to align.

`data/caudal.sto` names its source. Of five Pfam seeds tried, it is the one that tells the fitted
head from the plain one: well-folded domains align about as well with either.
"""

from itertools import combinations
from pathlib import Path
from statistics import mean

from pha_core import Analysis, compare, read_alignment
from pha_core.embedding import embedder, head

REFERENCE = read_alignment(Path(__file__).parents[1] / "data" / "caudal.sto")
# Measured, in either precision: 0.807 and 0.755 with the fitted head, 0.773 and 0.645 without.
FAMILY_AT_LEAST, PAIRS_AT_LEAST = 0.785, 0.72


def share_right(rows):
    return compare(Analysis(REFERENCE.sequences[rows]).alignment, REFERENCE[rows]).sp


def share_right_in_pairs():
    """Without a third sequence to vote, all rests on the residues' features."""
    return mean(share_right(list(pair)) for pair in combinations(range(len(REFERENCE)), 2))


def test_the_default_model_keeps_its_accuracy():
    assert share_right(slice(None)) >= FAMILY_AT_LEAST
    assert share_right_in_pairs() >= PAIRS_AT_LEAST


def test_the_plain_head_would_not_pass(monkeypatch):
    monkeypatch.setattr(embedder, "head_for", head.plain_head)
    assert share_right_in_pairs() < PAIRS_AT_LEAST - 0.03
