"""The controls of a phylogeny, built here or imported."""

import streamlit as st

from pha_core.limits import MAX_ALL_PAIRS
from pha_core.ui import options, state, widgets
from pha_core.ui.uploads import upload_checked
from pha_core.views.tree import import_task
from pha_core.views.work import Work
from pha_core.workspace.held_groups import groups_of

_MOST_LISTED = 4


def tree_controls(work: Work) -> None:
    if work.workspace.tree:
        _choose_outgroup(work, "None")
        st.button(
            "Remove the imported tree",
            icon=":material/close:",
            help="Go back to the tree that PHA builds.",
            on_click=lambda: state.update(tree=None),
        )
        return
    midpoint = options.control("tree_method", width=170) == "nj"
    _choose_outgroup(work, "None: root at the midpoint" if midpoint else "None")
    options.control("tree_replicates", width=140)
    with widgets.Popover("More"):
        options.control("tree_correction", st.radio)
    with st.popover("Import"):
        upload_checked(
            "A tree of these sequences, as Newick or NEXUS",
            "tree",
            import_task,
            lambda file, _: state.update(tree=file),
            help="From FastTree, IQ-TREE, RAxML, MrBayes, FigTree or the like, with its support.",
        )


def _choose_outgroup(work: Work, placeholder: str) -> None:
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
        placeholder=placeholder,
        width=215,
    )
