"""Groups that were chosen earlier, set against the grouping of the moment."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from pha_core.grouping import Grouping
from pha_core.workspace.options import Members


def groups_of(grouping: Grouping) -> list[Members]:
    members: list[list[str]] = [[] for _ in grouping.names]
    for name, label in zip(grouping.ids, grouping.labels.tolist(), strict=True):
        if label >= 0:
            members[label].append(name)
    return list(map(Members, grouping.names, map(tuple, members)))


def as_named_now(held: Sequence[Members], grouping: Grouping) -> list[Members]:
    """Each under the name of the group that has just its sequences, or else marked as earlier."""
    current = {frozenset(each.ids): each for each in groups_of(grouping)} if held else {}
    included, found = frozenset(grouping.ids), dict[str, Members]()
    for each in held:
        if ids := included.intersection(each.ids):
            name = each.name if each.name.endswith(", as chosen") else f"{each.name}, as chosen"
            now = current.get(ids) or Members(name, each.ids)
            while found.get(now.name, now) != now:
                now = replace(now, name=f"Other {now.name}")
            found[now.name] = now
    return list(found.values())


def grouping_of(held: Sequence[Members], grouping: Grouping) -> Grouping:
    """Only these groups. Those that `grouping` has keep their colours; others take free ones."""
    named = as_named_now(held, grouping)
    last_in = {name: each.name for each in named for name in each.ids}
    groups = {
        each.name: [name for name in each.ids if last_in[name] == each.name] for each in named
    }
    chosen = Grouping.of_members(grouping.title, grouping.ids, groups, "Not chosen")
    slot_of = dict(zip(grouping.names, grouping.slots, strict=True))
    taken = {slot_of.get(name) for name in chosen.names}
    free = (slot for slot in count() if slot not in taken)
    return replace(
        chosen, slots=tuple(slot_of[k] if k in slot_of else next(free) for k in chosen.names)
    )
