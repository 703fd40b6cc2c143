"""The colour of every cell of an alignment, for the viewer, the report and print."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pha_core.alignment.compare import Comparison
from pha_core.family.conservation import profile
from pha_core.family.weights import sequence_weights
from pha_core.figures import theme
from pha_core.runtime.arrays import Floats, Ints
from pha_core.types.alignment import CODE_OF_LETTER, GAP_CODE, LOW_CONFIDENCE, Alignment
from pha_core.types.residue_colours import RESIDUE_SCHEMES
from pha_core.types.sequences import AMINO_ACIDS
from pha_core.workspace.pages.alignment import CONSERVED, Fade

CONFIDENCE, DISAGREEMENT, HYDROPHOBICITY = "Confidence", "Disagreement", "Hydrophobicity"
IDENTITY = "Identity"
_IDENTITY_STEPS = {0.4: 0.25, 0.6: 0.5, 0.8: 0.8}  # a share of the column, and its strength
HIGH_CONFIDENCE = 0.9
_FULL, _FADED = 0.76, 0.14
# Kyte and Doolittle's scale (1982), in five steps.
_HYDROPATHY = {"IVL": 1.0, "FCMA": 0.5, "GTSWYP": 0.0, "HEQDN": -0.6, "KR": -1.0}


class Swatch(NamedTuple):
    """`strength` is how far the page's own colour is mixed towards `colour`."""

    colour: str
    strength: float
    label: str = ""
    faint_letter: bool = False


@dataclass(frozen=True, eq=False)
class ColumnSummary:
    """Similar sequences count as one. The consensus is `-` where most rows are gaps.

    `shares` are those of each amino acid among the rows that reach a column, gaps included.
    """

    weights: Floats
    consensus: str
    conservation: Floats
    shares: Floats


def summarise_columns(alignment: Alignment) -> ColumnSummary:
    weights = sequence_weights(alignment.codes)
    columns = profile(alignment.codes, weights)
    consensus = "".join(np.where(columns.occupancy < 0.5, "-", list(columns.consensus)))
    shares = columns.frequencies * columns.occupancy[:, None]
    return ColumnSummary(weights, consensus, columns.conservation, shares)


def colourings(alignment: Alignment) -> list[str]:
    """The choices that need nothing but the alignment, the default first."""
    measured = [] if alignment.confidence is None else [CONFIDENCE]
    return [*RESIDUE_SCHEMES, IDENTITY, HYDROPHOBICITY, *measured]


def fades(alignment: Alignment) -> list[Fade]:
    always: list[Fade] = ["Nothing", "Unlike the consensus"]
    return always if alignment.confidence is None else ["Low confidence", *always]


def cell_colours(
    alignment: Alignment,
    summary: ColumnSummary,
    colouring: str = "Colour-blind safe",
    fade: Fade = "Nothing",
    conserved: float = CONSERVED,
) -> tuple[Ints, list[Swatch]]:
    """Each cell's place in the palette, rows by columns, and the palette. Place 0 has no colour.

    A residue takes its class's colour where that class holds at least `conserved` of the column.
    """
    styles, palette = residue_colours(alignment, summary, colouring, fade, conserved)
    return alignment.spread(styles.astype(np.uint8), 0), palette


def residue_colours(
    alignment: Alignment,
    summary: ColumnSummary,
    colouring: str,
    fade: Fade,
    conserved: float,
    comparison: Comparison | None = None,
) -> tuple[Ints, list[Swatch]]:
    """As `cell_colours`, for each residue. `DISAGREEMENT` needs the `comparison`."""
    if colouring == CONFIDENCE and alignment.confidence is not None:
        return _by_share(alignment.confidence, 0.6, "confidence")
    if colouring == DISAGREEMENT and comparison:
        return _by_share(comparison.residue_agreement, 0.15, "agreement")
    # Columns by amino acids, with a last row for insertions and a last place for other letters.
    shares = np.pad(summary.shares, ((0, 1), (0, 1)))
    if colouring == IDENTITY:
        classes = np.arange(GAP_CODE + 1)
        table = np.digitize(shares.round(6), list(_IDENTITY_STEPS), right=True)
        swatches = [
            Swatch(theme.GOOD, strength, f"over {share:.0%} identical")
            for share, strength in _IDENTITY_STEPS.items()
        ]
    else:
        swatches, classes = _classes(colouring), np.zeros(GAP_CODE + 1, np.int64)
        for number, swatch in enumerate(swatches, 1):
            classes[[AMINO_ACIDS.index(letter) for letter in swatch.label]] = number
        held = shares @ (classes[:, None] == classes)
        table = np.where(held.round(6) >= conserved, classes, 0)
    columns, codes = alignment.residue_columns, CODE_OF_LETTER[alignment.sequences.letters]
    plain = Swatch(theme.MUTED, 0, "not conserved" * (conserved > 0 or colouring == IDENTITY))
    styles, palette = table.astype(np.uint8)[columns, codes], [plain, *swatches]
    if fade == "Low confidence" and alignment.confidence is not None:
        faded, reason = alignment.confidence < LOW_CONFIDENCE, f"confidence below {LOW_CONFIDENCE}"
    elif fade == "Unlike the consensus":
        usual = classes[CODE_OF_LETTER[np.frombuffer(summary.consensus.encode(), np.uint8)]]
        faded, reason = classes[codes] != usual[columns], "unlike the consensus"
    else:
        return styles, palette
    pale = [Swatch(each.colour, each.strength * _FADED / _FULL, "", True) for each in swatches]
    explained = Swatch(theme.MUTED, _FADED, f"pale: {reason}", True)
    return styles + faded * len(palette), [*palette, explained, *pale]


def _classes(colouring: str) -> list[Swatch]:
    """One swatch for each class of residues, labelled with its letters."""
    if colouring == HYDROPHOBICITY:
        return [
            Swatch(theme.BAD if value > 0 else theme.GOOD, abs(value) * _FULL, letters)
            for letters, value in _HYDROPATHY.items()
        ]
    scheme = RESIDUE_SCHEMES[colouring]
    return [
        Swatch(colour, _FULL, "".join(letter for letter in scheme if scheme[letter] == colour))
        for colour in dict.fromkeys(scheme.values())
    ]


def _by_share(shares: Floats, best_strength: float, noun: str) -> tuple[Ints, list[Swatch]]:
    palette = [
        Swatch(theme.MUTED, 0, "not compared" if np.isnan(shares).any() else "", True),
        Swatch(theme.BAD, 0.72, f"{noun} below 0.25"),
        Swatch(theme.BAD, 0.4, "to 0.5"),
        Swatch(theme.BAD, 0.16, "to 0.7"),
        Swatch(theme.GOOD, best_strength * 0.4, "to 0.9"),
        Swatch(theme.GOOD, best_strength, "0.9 or more"),
    ]
    steps = np.digitize(shares.round(6), np.array([0.25, 0.5, 0.7, 0.9], shares.dtype)) + 1
    return np.where(np.isnan(shares), 0, steps), palette
