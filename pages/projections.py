"""The family as points on two or three axes."""

from typing import Literal

import streamlit as st

from pha_core.family.projection import FEWEST, NEIGHBOURS, project
from pha_core.ui import jobs, results, text
from pha_core.ui.projections import panel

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
run, grouping = results.analysis(), results.grouping()

with st.container(horizontal=True, vertical_alignment="bottom"):
    chosen = st.segmented_control(
        "Methods",
        list(FEWEST),
        selection_mode="multi",
        default=["PCA"],
        key="projection-methods",
        persist_state="session",
        help="Choose several to see them side by side.",
    )
    source = panel.source_control()
    shading = panel.shading_control()
    solid = st.toggle("3-D", key="projection-solid", persist_state="session")
    with st.popover("More"):
        neighbours = st.slider(
            "Neighbours",
            2,
            100,
            NEIGHBOURS,
            key="projection-neighbours",
            persist_state="session",
            help="How many near points t-SNE (its perplexity) and UMAP try to keep together.",
        )
        seed = st.number_input(
            "Seed",
            0,
            9999,
            key="projection-seed",
            persist_state="session",
            help="Of t-SNE and UMAP. Trust only what stays when the seed changes.",
        )

if not chosen:
    st.info("Choose at least one method.", icon=":material/info:")
    st.stop()
space, colouring = panel.chosen_space(source), panel.chosen_shading(shading) or grouping
dimensions: Literal[2, 3] = 3 if solid else 2
methods = [method for method in FEWEST if method in chosen]
alone = len(methods) == 1
places = st.columns([3, 2]) if alone else [each for _ in methods[::2] for each in st.columns(2)]
projections = []
for method, place in zip(methods, places, strict=False):
    options = (neighbours, seed) if method in ("t-SNE", "UMAP") else (NEIGHBOURS, 0)
    note = "the first run after installing takes about 15 s" if method == "UMAP" else ""
    with place:
        task = run.task(project, space, method, dimensions, *options)
        if projection := jobs.maybe(task, f"Projecting with {method}", note=note):
            panel.show_projection(projection, colouring, grouping, alone=alone)
            projections.append(projection)

with places[1] if alone else st.container():
    panel.show_checks(projections, stacked=alone)
if projections:
    panel.show_loadings(space, projections[0])
panel.show_agreement()
