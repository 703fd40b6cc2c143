"""The controls of a phylogeny, shared by the Tree page and the publication figure."""

import streamlit as st

from pha_core.limits import MAX_ALL_PAIRS
from pha_core.ui import options
from pha_core.views.work import Work
from pha_core.workspace.held_groups import groups_of

_MOST_LISTED = 4


def tree_controls(work: Work) -> None:
    options.control("tree_method", width=180)
    _choose_outgroup(work)
    options.control("tree_replicates", width=150)
    with st.popover("More"):
        options.control("tree_correction", st.radio)


def _choose_outgroup(work: Work) -> None:
    """It is held as ids, and shown as the present groups that it holds whole, then the rest."""
    grouping, chosen = work.grouping(), work.options.tree
    # A space keeps these apart from ids, which have none.
    groups = {
        f"All of {each.name}": each.ids
        for each in groups_of(grouping)
        if 1 < len(each.ids) < len(grouping.ids)
    }
    held = work.workspace.rows.keys() & set(chosen.outgroup)
    whole = [name for name, ids in groups.items() if held.issuperset(ids)]
    rest = tuple(sorted(held.difference(*(groups[name] for name in whole))))
    if len(rest) > _MOST_LISTED:
        groups[name := f"{len(rest):,} chosen sequences"] = rest
        rest = (name,)
    options.control(
        "tree_outgroup",
        shown=(*whole, *rest),
        offered=[*groups, *grouping.ids[:MAX_ALL_PAIRS]],
        to_option=lambda new: sorted({i for each in new for i in groups.get(each, [each])}),
        placeholder="None: root at the midpoint" if chosen.method == "nj" else "None",
        width=240,
    )
