"""The evidence behind an alignment: for one pair of sequences, and for a stretch of columns."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from pha_core.analysis.run import Analysis
from pha_core.errors import UnavailableError
from pha_core.limits import check_memory
from pha_core.pairs.hits import WEAKEST_HIT, mutual_best
from pha_core.pairs.posterior import posterior, similarity
from pha_core.runtime.arrays import Bools, Floats, Ints, spread_over
from pha_core.types.alignment import Alignment

MOST_PIXELS = 400
MOST_ROWS = 12
MOST_COLUMNS = 60
_BYTES_PER_CELL = 16


@dataclass(frozen=True, eq=False)
class PairEvidence:
    """Maps have a row for each `step` residues of the first sequence, and hold each block's
    highest value. `probability` is None for cosine hits. `hits` are the reciprocal best, as
    (position in the first, position in the second)."""

    rows: tuple[int, int]
    step: int
    similarity: Floats
    probability: Floats | None
    hits: Ints
    weights: Floats

    def followed_by(self, alignment: Alignment) -> Bools:
        """Which hits share a column of the alignment."""
        residues = self.hits + alignment.sequences.offsets[list(self.rows)]
        first, second = alignment.residue_columns[residues].T
        return np.asarray((first == second) & (first >= 0))


def pair_evidence(run: Analysis, first: int, second: int) -> PairEvidence:
    """What these two sequences say by themselves, before the others vote."""
    cells = int(run.sequences.lengths[[first, second]].prod())
    check_memory(_BYTES_PER_CELL * cells, "The map of this pair", "Choose shorter sequences.")
    if run.aligns_by_centres:  # the aligner may have embedded neither
        rows = list(dict.fromkeys((first, second)))
        embeddings, pair = run.embed(run.sequences.select(rows)), (0, len(rows) - 1)
    else:
        embeddings, pair = run.embeddings, (first, second)
    cosines = scores = similarity(embeddings, *pair)
    probability, weakest = None, max(run.settings.cosine_threshold, WEAKEST_HIT)
    if run.settings.hits == "posterior":
        probability = scores = posterior(embeddings, *pair)
        weakest = WEAKEST_HIT
    best = mutual_best(scores)
    strong = scores[best] >= weakest
    step = -(-max(scores.shape) // MOST_PIXELS)
    return PairEvidence(
        (first, second),
        step,
        _pooled(cosines, step),
        None if probability is None else _pooled(probability, step),
        np.stack(best, axis=1)[strong],
        scores[best][strong],
    )


def _pooled(values: Floats, step: int) -> Floats:
    for axis in (0, 1):
        values = np.maximum.reduceat(values, np.arange(0, values.shape[axis], step), axis)
    return values


@dataclass(frozen=True)
class Post:
    """A guidepost of `size` residues, drawn at the column that holds most of them."""

    column: int
    size: int
    letters: str
    refused: bool


@dataclass(frozen=True, eq=False)
class WindowEvidence:
    """The network and the DAG inside `columns`.

    `hits` are the reciprocal best among the shown `rows`, as (place in `rows`, column) for each
    of their two ends. `anchored` flags the cells of those rows that belong to a guidepost.
    `posts` and `steps` draw on all `voters`: a step (earlier, later) counts the sequences in
    which one guidepost directly follows the other. `nearest` is the closest column that holds a
    guidepost, if the alignment has any.
    """

    columns: range
    rows: Ints
    voters: int
    hits: Ints
    weights: Floats
    anchored: Bools
    posts: tuple[Post, ...]
    steps: dict[tuple[int, int], int]
    nearest: int | None


def guidepost_sizes(run: Analysis) -> Ints:
    """For each column, the residues of the guideposts that are drawn there."""
    alignment = _centres_alignment(run)
    sizes = np.zeros(alignment.width, np.int64)
    for residues in run.network.guideposts.ordered:
        sizes[_main_column(alignment, residues)] += len(residues)
    return sizes


def _centres_alignment(run: Analysis) -> Alignment:
    """The rows that the network is about, in all the columns."""
    centres = run.centres
    return run.alignment.select_rows(centres.rows) if centres.have_followers else run.alignment


def _main_column(alignment: Alignment, residues: Ints) -> int:
    return int(Counter(alignment.residue_columns[residues].tolist()).most_common(1)[0][0])


def window_evidence(run: Analysis, columns: range, wanted: Sequence[int] = ()) -> WindowEvidence:
    """Shows the `wanted` rows' centres that vote, or else rows spread over the clusters."""
    network, alignment, centres = run.network, _centres_alignment(run), run.centres
    voters = network.pairing.representatives
    if len(voters) < 2:
        raise UnavailableError("A network of hits needs at least two different sequences.")
    asked = network.pairing.twins[centres.homes[list(wanted)]]
    rows = _shown_rows(voters, asked, run.batches.labels)
    sequences, column_of = alignment.sequences, alignment.residue_columns
    row_of = np.repeat(np.arange(len(sequences)), sequences.lengths)
    place_of = np.full(len(sequences), -1)
    place_of[rows] = np.arange(len(rows))
    inside = (column_of >= columns.start) & (column_of < columns.stop)
    shown, hits = inside & (place_of[row_of] >= 0), network.hits
    chosen = hits.reciprocal_best() & shown[hits.first] & shown[hits.second]
    ends = np.stack([hits.first[chosen], hits.second[chosen]], axis=1)

    anchored = np.zeros(len(column_of), bool)
    post_of, posts = np.full(len(column_of), -1), list[Post]()
    for refused, groups in (False, network.guideposts.ordered), (True, network.guideposts.refused):
        for residues in groups:
            anchored[residues] = not refused
            if inside[residues].any():
                column = _main_column(alignment, residues)
                letters = "".join(
                    dict(Counter(map(chr, sequences.letters[residues])).most_common())
                )
                if column in columns:
                    post_of[residues] = len(posts)
                    posts.append(Post(column, len(residues), letters, refused))
    steps: Counter[tuple[int, int]] = Counter()
    for row in voters:
        chain = post_of[sequences.offsets[row] : sequences.offsets[row + 1]]
        steps.update(_steps(chain[chain >= 0].tolist(), posts))
    holding, middle = np.flatnonzero(guidepost_sizes(run)), (columns.start + columns.stop - 1) / 2
    return WindowEvidence(
        columns,
        centres.rows[rows],
        len(voters),
        np.stack([place_of[row_of[ends]], column_of[ends]], axis=2),
        hits.weights[chosen],
        alignment.spread(anchored, False)[rows, columns.start : columns.stop],
        tuple(posts),
        dict(steps),
        int(holding[abs(holding - middle).argmin()]) if len(holding) else None,
    )


def _steps(chain: list[int], posts: list[Post]) -> set[tuple[int, int]]:
    """The DAG passes over refused guideposts; the steps to and from them are given too."""
    return {*pairwise(chain), *pairwise(post for post in chain if not posts[post].refused)}


def _shown_rows(voters: Ints, wanted: Ints, labels: Ints) -> Ints:
    pool = np.intersect1d(wanted, voters)
    pool = pool if len(pool) >= 2 else voters
    return spread_over(pool[np.argsort(labels[pool], kind="stable")], MOST_ROWS)
