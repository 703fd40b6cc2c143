"""The family as points on two or three axes."""

import streamlit as st

from pha_core.family.projection import FEWEST
from pha_core.ui import jobs, options, results, text, widgets
from pha_core.ui.projections import panel
from pha_core.views.projections import chosen_colouring, chosen_space, point_colours, projecting

text.header(
    "Projections",
    "Each sequence is a point, and alike ones lie close. Draw a lasso to select some.",
    """
**PCA** turns the data so that the widest spread lies along the first axes; of a distance matrix,
it is also called principal coordinates. **MDS** moves the points until their distances fit best.
**t-SNE** and **UMAP** keep only near neighbours, so the sizes of their islands and the gaps between
them mean little.

Every flat picture distorts. **Stress** is the relative error of its distances: under 0.1 is good,
over 0.2 poor. **Trustworthiness** is 1 when points that look like neighbours really are, and about
0.5 by chance. The **scree plot** shows how much of the spread each axis of PCA holds.

The **one-hot alignment** writes each row as zeros and ones, one for each residue in each column.
**Mean embeddings** are ESM-2's vectors averaged along each sequence.

Name a selection in the sidebar to use it as a group on every page.
""",
)
work = results.work()
grouping = work.grouping()

with st.container(horizontal=True, vertical_alignment="bottom"):
    chosen = options.control("projections_methods", st.segmented_control, selection_mode="multi")
    options.control("projections_source", width=190)
    options.control("projections_colour", offered=point_colours(work.workspace), width=140)
    options.control("projections_solid")
    with widgets.Popover("More"):
        options.control("projections_neighbours")
        options.control("projections_seed", st.number_input)

if not chosen:
    st.info("Choose at least one method.", icon=":material/info:")
    st.stop()
space, colouring = chosen_space(work), chosen_colouring(work)
panel.explain_colouring(colouring)
methods = [method for method in FEWEST if method in chosen]
alone = len(methods) == 1
places = (
    [st.container(key="lone-projection")]
    if alone
    else [each for _ in methods[::2] for each in st.columns(2)]
)
projections = []
for method, place in zip(methods, places, strict=False):
    note = "the first run after installing takes about 15 s" if method == "UMAP" else ""
    with place:
        task = projecting(work, space, method)
        if projection := jobs.maybe(task, f"Projecting with {method}", note=note):
            panel.show_projection(projection, colouring, grouping, alone=alone)
            projections.append(projection)

if projections and options.control("projections_checks"):
    panel.show_checks(projections)
if projections:
    panel.show_loadings(space, projections[0])
panel.show_agreement()
