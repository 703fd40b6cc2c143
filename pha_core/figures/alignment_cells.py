"""The letter and colour of every cell of an alignment, packed for the viewer."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pha_core.alignment.compare import Comparison
from pha_core.alignment.motif import Matches
from pha_core.figures import theme
from pha_core.runtime.arrays import Floats, Ints, read_only
from pha_core.tasks import digest
from pha_core.types.alignment import LOW_CONFIDENCE, Alignment
from pha_core.types.residue_colours import RESIDUE_SCHEMES
from pha_core.workspace.pages.alignment import Fade

CONFIDENCE, DISAGREEMENT, HYDROPHOBICITY = "Confidence", "Disagreement", "Hydrophobicity"
HIGH_CONFIDENCE = 0.9
_UNKNOWN = 255
_FULL, _FADED = 0.76, 0.14
_BESIDE_MOTIF = 0.35  # of its usual strength
# Kyte and Doolittle's scale (1982), in five steps.
_HYDROPATHY = {"IVL": 1.0, "FCMA": 0.5, "GTSWYP": 0.0, "HEQDN": -0.6, "KR": -1.0}


class Swatch(NamedTuple):
    """`strength` is how far the page's own colour is mixed towards `colour`."""

    colour: str
    strength: float
    label: str = ""
    faint_letter: bool = False


@dataclass(frozen=True, eq=False)
class Cells:
    """`payload` is `key`, then planes of one byte per cell: the letters, places in `palette` and,
    where it is known, confidence in percent. `rows` are the alignment's rows, from the top.

    `insertions` are (shown row, column after it, length); `matches` are (shown row, column).
    """

    key: str
    payload: bytes
    rows: Ints
    width: int
    palette: tuple[Swatch, ...]
    insertions: Ints
    matches: Ints

    @property
    def planes(self) -> Ints:
        """The payload as planes by rows by columns."""
        cells = np.frombuffer(self.payload, np.uint8, offset=len(self.key))
        return cells.reshape(-1, len(self.rows), self.width)


def doubtful_share(alignment: Alignment) -> float:
    """Of the residues; 0 if their confidence is not known."""
    confidence = alignment.confidence
    return 0.0 if confidence is None else float((confidence < LOW_CONFIDENCE).mean())


def colourings(alignment: Alignment) -> list[str]:
    """The choices that need nothing but the alignment, the default first."""
    measured = [] if alignment.confidence is None else [CONFIDENCE]
    return [*RESIDUE_SCHEMES, HYDROPHOBICITY, *measured]


def fades(alignment: Alignment) -> list[Fade]:
    always: list[Fade] = ["Nothing", "Unlike the consensus"]
    return always if alignment.confidence is None else ["Low confidence", *always]


def paint_cells(
    alignment: Alignment,
    rows: Ints,
    consensus: str,
    colouring: str,
    fade: Fade = "Nothing",
    matches: Matches | None = None,
    comparison: Comparison | None = None,
) -> Cells:
    """`DISAGREEMENT` needs the `comparison`. Any `matches` stand out and the rest turns pale."""
    sequences = alignment.sequences
    if colouring == CONFIDENCE and alignment.confidence is not None:
        styles, palette = _by_share(alignment.confidence, 0.6, "confidence")
    elif colouring == DISAGREEMENT and comparison:
        styles, palette = _by_share(comparison.residue_agreement, 0.15, "agreement")
    else:
        styles, palette = _by_letter(alignment, consensus, colouring, fade)
    if matches:
        palette = [
            each._replace(strength=each.strength * _BESIDE_MOTIF, faint_letter=True)
            for each in palette
        ]
        styles = np.where(matches.covered(len(styles)), len(palette), styles)
        palette.append(Swatch(theme.HIGHLIGHT, 1, "motif"))
    planes = [alignment.letters, alignment.spread(styles.astype(np.uint8), 0)]
    if alignment.confidence is not None:
        percent = np.round(alignment.confidence * 100).astype(np.uint8)
        planes.append(alignment.spread(percent, _UNKNOWN))
    packed = np.stack([plane[rows] for plane in planes])
    key = digest(packed)
    places = np.full(len(sequences), -1)
    places[rows] = np.arange(len(rows))
    return Cells(
        key,
        key.encode() + packed.tobytes(),
        rows,
        alignment.width,
        tuple(palette),
        read_only(_insertions(alignment, rows)),
        read_only(_match_places(alignment, matches, places)),
    )


def _by_letter(
    alignment: Alignment, consensus: str, colouring: str, fade: Fade
) -> tuple[Ints, list[Swatch]]:
    classes = _classes(colouring)
    class_of = np.zeros(256, np.uint8)
    for number, swatch in enumerate(classes, 1):
        class_of[list(swatch.label.encode())] = number
    styles, palette = class_of[alignment.sequences.letters], [Swatch(theme.MUTED, 0), *classes]
    if fade == "Low confidence" and alignment.confidence is not None:
        faded, reason = alignment.confidence < LOW_CONFIDENCE, f"confidence below {LOW_CONFIDENCE}"
    elif fade == "Unlike the consensus":
        usual = class_of[np.frombuffer(consensus.encode(), np.uint8)]
        faded, reason = styles != usual[alignment.residue_columns], "unlike the consensus"
    else:
        return styles, palette
    pale = [Swatch(each.colour, each.strength * _FADED / _FULL, "", True) for each in classes]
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


def _insertions(alignment: Alignment, rows: Ints) -> Ints:
    lengths = alignment.sequences.lengths[rows, None]
    if alignment.filled[rows].sum() == lengths.sum():
        return np.empty((0, 3), np.int64)
    index = np.hstack([alignment.index[rows], lengths])
    skipped = np.diff(np.maximum.accumulate(index, axis=1), prepend=-1) - 1
    shown, columns = np.nonzero(skipped > 0)
    return np.stack([shown, columns, skipped[shown, columns]], axis=1)


def _match_places(alignment: Alignment, matches: Matches | None, places: Ints) -> Ints:
    if not matches:
        return np.empty((0, 2), np.int64)
    columns = alignment.residue_columns
    found = np.stack([places[matches.rows], columns[matches.starts]], axis=1)
    for number in np.flatnonzero(found[:, 1] < 0):  # it starts in an insertion
        first = alignment.sequences.offsets[matches.rows[number]]
        found[number, 1] = columns[first : matches.stops[number]].max(initial=0)
    return np.unique(found[found[:, 0] >= 0], axis=0)
