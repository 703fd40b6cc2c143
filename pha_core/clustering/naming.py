"""Names that a person gave to clusters, which follow their members as epsilon moves."""

from collections.abc import Mapping, Sequence

import numpy as np

from pha_core.runtime.arrays import Ints

_MOST_JOINED = 3


def follow_names(
    given: Mapping[str, Sequence[str]], ids: Sequence[str], labels: Ints
) -> dict[int, str]:
    """The name of each label that has one. `given` has the ids that each name was given to.

    A cluster that holds most of a name's members takes it, "and others" if they are not most of
    the cluster. Merged names are joined by +. A smaller piece of a named cluster is a "part".
    """
    label_of, sizes = dict(zip(ids, labels.tolist(), strict=True)), np.bincount(labels + 1)[1:]
    included = {name: label_of.keys() & members for name, members in given.items()}
    names, holders = {}, set()
    for name, members in included.items():
        found = np.array([label_of[each] for each in members], int)
        counts = np.bincount(found + 1, minlength=len(sizes) + 1)[1:] * (sizes > 1)
        pieces = np.flatnonzero(2 * counts > sizes)
        for number, label in enumerate(sorted(pieces.tolist(), key=lambda k: -counts[k]), 1):
            names[label] = f"{name}, part {number}"
        holders.update(np.flatnonzero(2 * counts > len(members)).tolist())
    for label in sorted(holders):
        own = {ids[row] for row in np.flatnonzero(labels == label).tolist()}
        held = names_within(included, own)
        named = sum(len(included[name] & own) for name in held[:_MOST_JOINED])
        few = 2 * named <= len(own) or len(held) > _MOST_JOINED
        names[label] = " + ".join(held[:_MOST_JOINED]) + " and others" * few
    return names


def names_within(given: Mapping[str, set[str]], cluster: set[str]) -> list[str]:
    """Those with most of their members in the cluster, best fit first. Of two that share members,
    such as a family and its subfamily, only the one that fits better."""
    held = [name for name, members in given.items() if 2 * len(members & cluster) > len(members)]
    held.sort(key=lambda name: -len(given[name] & cluster) / len(given[name] | cluster))
    kept: list[str] = []
    for name in held:
        if all(given[name].isdisjoint(given[other]) for other in kept):
            kept.append(name)
    return kept
