"""The persistence diagrams of the proteins, and the distances between them."""

import streamlit as st

from pha_core.ui import options, results, text
from pha_core.ui.diagrams import panels
from pha_core.ui.frame import ASSETS

text.header(
    "Diagrams",
    "ESM-2 makes each protein a cloud with one point per residue. A diagram sums up its shape.",
    """
Join all residues that lie closer than some distance, and let that distance grow. Features appear
(**birth**) and disappear (**death**). Each is a point of the **diagram** and a bar of the
**barcode**; far from the diagonal, or a long bar, means that it lasts.

- **H0 components.** Every residue starts alone, and its bar ends when it joins the rest. Long
  bars are residues that the model finds unlike any other. Hover over one to see which.
- **H1 loops** and **H2 voids** are rings and hollows in the cloud, not in the folded protein.
- The **Wasserstein distance** is the least total movement that turns one diagram into another.
  A point with no partner moves to the diagonal.
- The **Fréchet mean** is the diagram that is nearest to all of a group's diagrams at once.

Plain diagrams forget which residue made each bar, so their distance largely follows length. The
default *labelled* distance, used for clusters, remembers.
""",
)
work = results.work()
st.html(ASSETS / "topology.css")
tabs = {
    "protein": panels.show_protein,
    "pair": panels.show_pair,
    "matrix": panels.show_matrix,
    "means": panels.show_mean,
}
options.tabs("diagrams_tab", tabs, work)
