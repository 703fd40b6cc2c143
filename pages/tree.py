"""A phylogeny from the alignment, or a dendrogram of the current distances."""

import streamlit as st

from pha_core.family.divergence import units_of
from pha_core.family.phylogeny import dendrogram
from pha_core.figures.family_tables import nodes_table
from pha_core.figures.tree import MOST_NAMES, MOST_RADIAL_NAMES, picked_leaves, tree_figure
from pha_core.formats.newick import format_newick
from pha_core.ui import charts, jobs, results, state, text, widgets
from pha_core.ui.tree.panel import chosen_tree, tree_controls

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

A **dendrogram** joins sequences by the distance used for clustering. It shows likeness, not
descent.

A branch takes a group's colour when all its leaves are in that group. Click a fork to select its
clade. Drag to zoom and double-click to zoom out; the toolbar has a lasso.
""",
)
run, grouping = results.analysis(), results.grouping()

with st.container(horizontal=True, vertical_alignment="bottom"):
    kind = widgets.choice("Show", ["Phylogeny", "Dendrogram"], "tree-kind", width=140)
    shape = widgets.choice("Shape", ["Rectangular", "Radial"], "tree-shape", width=140)
    choices = tree_controls(grouping) if kind == "Phylogeny" else None

if choices:
    tree = chosen_tree(results.alignment(), choices)
    units, caption = units_of(choices.correction), choices.describe()
else:
    results.sweep()
    tree = jobs.need(run.task(dendrogram, run.distances), "Building the dendrogram")
    units = f"{run.settings.distance} distance"
    caption = f"Average linkage of the {units}. It shows likeness and says nothing of descent."

caption += " Click a fork to select its clade."
if len(tree) > (most := MOST_RADIAL_NAMES if shape == "Radial" else MOST_NAMES):
    caption += f" Past {most} sequences, point at a leaf to see its name."
with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
    st.caption(caption)
    widgets.download(
        "Newick",
        lambda: format_newick(tree),
        f"{kind.lower()}.nwk",
        icon=":material/download:",
        help="The tree as text, for FigTree, iTOL and other programs.",
    )
selected = state.workspace().selected_ids
charts.show_chart(
    tree_figure(tree, grouping, radial=shape == "Radial", selected=selected, units=units),
    kind.lower(),
    data=lambda: nodes_table(tree),
    on_select=lambda picked: state.select(picked_leaves(tree, picked)),
)
