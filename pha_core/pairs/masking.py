"""Stretches that say nothing about kinship, known by their letters alone."""

import re

import numpy as np

from pha_core.runtime.arrays import Bools, Ints
from pha_core.runtime.compute import kernel

_TAGS = (
    # Polyhistidine, with the leaders and tails of the usual vectors.
    "(?:M?[GAKRS]{0,4}|(?:KL)?A{0,3}LE|NSAVD|RTG)H{5,}(?:SSG(?:VDLGT|RENLYFQG|HIEGRH|HIDDDDKH)?|GS?)?M?",
    "LVPRGS(?:HM?)?",  # the sites of thrombin, TEV and 3C protease, and enterokinase
    "ENLYFQ[GS]?(?:[NH]?A?M)?",
    "LEVLFQGP",
    "(?:DL)?YDDDDKD?P?",
    "M?DYK(?:DHDGDYKDHDIDYK)?DDDDK",  # FLAG
    "(?:SA)?WSHPQFEK(?:[GSA]{4,14}WSHPQFEK)?",  # Strep
    "M?EQKLISEEDL",  # Myc
    "M?YPYDVPDYA",  # HA
    "GKPIPNPLLGLDST",  # V5
    "M?ASMTGGQQMG(?:RGS|R)?",  # T7
    "KETAAAKFERQHMDS",  # S
    "GLNDIFEAQKIEWHE",  # Avi
    "YTDIEMNRLGK",  # VSV-G
    "(?:G{2,4}S){2,}|(?:EAAAK){2,}",  # linkers
    "X{3,}",
)
_TAG = re.compile("|".join(_TAGS))
_WINDOW, _LEAST_BITS = 12, 1.75
_LONGEST_PERIOD, _REPEAT_SCORE = 12, 14


def uninformative(residues: str) -> Bools:
    """Purification tags, runs of few letters, and tandem repeats of up to 12 residues.

    >>> residues = "MHHHHHHSSGKVLAWTERDFICYNPGQQQQQQQQQQQQQQ"
    >>> "".join("x" if off else a for a, off in zip(residues, uninformative(residues)))
    'xxxxxxxxxxKVLAWTERDFICxxxxxxxxxxxxxxxxxx'
    """
    masked = _monotonous(np.frombuffer(residues.encode(), np.uint8))
    for tag in _TAG.finditer(residues):
        masked[tag.start() : tag.end()] = True
    return masked


@kernel
def _monotonous(letters: Ints) -> Bools:
    masked, counts = np.zeros(len(letters), np.bool_), np.zeros(128, np.int64)
    for end in range(len(letters)):
        counts[letters[end]] += 1
        if end >= _WINDOW - 1:
            start, bits = end + 1 - _WINDOW, 0.0
            for at in range(start, end + 1):
                bits += np.log2(_WINDOW / counts[letters[at]]) / _WINDOW
            if bits < _LEAST_BITS:
                masked[start : end + 1] = True
            counts[letters[start]] -= 1
    for period in range(2, _LONGEST_PERIOD + 1):
        score = start = 0
        for at in range(period, len(letters)):
            if not score:
                start = at - period
            same = letters[at] == letters[at - period]
            score = min(score + 1, _REPEAT_SCORE) if same else max(score - 1, 0)
            if score == _REPEAT_SCORE:
                masked[start : at + 1] = True
                start = at
    return masked
