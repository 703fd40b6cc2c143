"""A phylogeny from the alignment, or a dendrogram of the current distances."""

from functools import partial

import streamlit as st

from pha_core.figures.tree import MOST_NAMES, MOST_RADIAL_NAMES, picked_leaves, tree_figure
from pha_core.formats.newick import format_newick
from pha_core.ui import charts, options, results, state, text, widgets
from pha_core.ui.notices import show_notices
from pha_core.ui.tree.panel import tree_controls
from pha_core.views.alignment import named_as_trimmed
from pha_core.views.tree import chosen_dendrogram, chosen_phylogeny

text.header(
    "Tree",
    "How the sequences are related, coloured by group.",
    """
A **phylogeny** estimates descent. Each pair of aligned rows gives a distance, and the closest are
joined first. A **correction**, by default Scoredist, allows for sites that changed more than once.
Only the length along the branches means anything.

The **root** is a choice: the middle of the longest path, unless you name an outgroup.
**Bootstrap** support is how often a branch returns when the columns are resampled; below about 70%
it is weak. It cannot see errors in the alignment.

**Import** puts a tree from another program, such as IQ-TREE, in place of this one on every page.

A **dendrogram** joins sequences by the distance used for clustering. It shows likeness, not
descent.

A branch takes a group's colour when all its leaves are in that group. Click a fork to select its
clade. Drag to zoom and double-click to zoom out; the toolbar has a lasso.
""",
)
work = results.work()
grouping = work.grouping()

with st.container(horizontal=True, vertical_alignment="bottom"):
    kind = options.control("tree_kind", width=130)
    radial = options.control("tree_shape", width=130) == "radial"
    if kind == "phylogeny":
        tree_controls(work)

shown = chosen_phylogeny(work) if kind == "phylogeny" else chosen_dendrogram(work)
if shown.tree.imported:
    show_notices(shown.notices, "About the imported tree", "tree")
elif shown.notices:
    text.caution(text.plain(" ".join(shown.notices)))
tree, caption = shown.tree, f"{shown.caption} Click a fork to select its clade."
if len(tree) > (most := MOST_RADIAL_NAMES if radial else MOST_NAMES):
    caption += f" Past {most} sequences, point at a leaf for its name, or a fork for its support."
with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
    st.caption(text.plain(caption))
    widgets.download(
        "Newick, once bootstrapped" if shown.awaits_support else "Newick",
        lambda: format_newick(tree),
        f"{kind}.nwk",
        disabled=shown.awaits_support,
        icon=":material/download:",
        help="The tree as text, for FigTree, iTOL and other programs.",
    )
    if kind == "phylogeny" and (renamed := named_as_trimmed(work, tree)):
        widgets.download(
            "Newick for the trimmed file",
            partial(format_newick, renamed),
            "phylogeny.trimmed.nwk",
            disabled=shown.awaits_support,
            icon=":material/download:",
            help="The same tree, under the names that trimming gave some sequences.",
        )
selected = work.workspace.selected_ids
charts.show_chart(
    tree_figure(tree, grouping, radial=radial, selected=selected, units=shown.units),
    kind,
    data=lambda: tree.to_frame().reset_index(),
    on_select=lambda picked: state.select(picked_leaves(tree, picked)),
)
