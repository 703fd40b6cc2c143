"""The names that a person gives to clusters and to groups of their own."""

from collections.abc import Iterable, Mapping

from pha_core.clustering.naming import names_within
from pha_core.errors import InputError

Named = Mapping[str, tuple[str, ...]]  # the ids under each name


def name_cluster(names: Named, name: str, ids: Iterable[str], rows: Mapping[str, int]) -> Named:
    """`rows` has the ids that are included."""
    name, members = " ".join(name.split()), tuple(dict.fromkeys(ids))
    own, names = set(members), dict(names)
    included = {old: rows.keys() & held for old, held in names.items()}
    had = names_within(included, own)
    if len(had) == 1 and (not name or 2 * len(included[had[0]] & own) > len(own)):
        del names[had[0]]
    if name in names and own.isdisjoint(names[name]):
        raise InputError(f"Another cluster is already named {name}.")
    return names | ({name: members} if name else {})


def name_group(groups: Named, name: str, ids: Iterable[str]) -> Named:
    name, members = " ".join(name.split()), tuple(dict.fromkeys(ids))
    if not name or not members:
        raise InputError("A group needs a name and at least one selected sequence.")
    moved = set(members)
    left = {key: tuple(i for i in old if i not in moved) for key, old in groups.items()}
    return {key: kept for key, kept in (left | {name: members}).items() if kept}
