"""The fast route of `pairs.local.best_scores`, which has the public one."""

from pha_core.runtime.arrays import Floats, Ints

Track = tuple[Ints, Floats, Floats]


def scan(query: Track, targets: tuple[Track, Ints, Ints], rules: tuple[float, float]) -> Floats:
    from pha_core.runtime.private.local_scan import best_scores

    return best_scores(query, *targets, *rules)
