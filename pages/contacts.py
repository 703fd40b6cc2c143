"""Contacts"""

import pandas as pd
import streamlit as st

from pha_core.coevolution import choices
from pha_core.coevolution.precision import define_precision
from pha_core.coevolution.target import choose_target
from pha_core.figures import contacts as figures
from pha_core.ui import charts, contact_panels, jobs, results, state, structure_panel, text

text.header(
    "Contacts",
    "Which residues touch when the reference sequence folds.",
    f"""
Each point is a pair of residues predicted to touch. Lines of points across the diagonal are
hairpins; lines along it are parallel strands or packed helices.

**Coevolution** looks for columns that change together, which takes a deep alignment. **ESM-2**
learnt about folds from millions of other proteins, so it works from one sequence.
{choices.METHOD_HELP}

Variable columns score high with everything. The **average product** estimates that background,
and the **corrected** map is the **raw** one without it.

Choose the reference in the sidebar. Add a structure to see which pairs are right.
""",
)
run, alignment = results.analysis(), results.alignment()
depth_slot = st.container()
names = choices.METHOD_NAMES

with st.container(horizontal=True, vertical_alignment="bottom"):
    method = st.selectbox(
        "Method",
        list(names),
        format_func=names.__getitem__,
        help=choices.METHOD_HELP,
        key="contacts-method",
        persist_state="session",
        width=165,
    )
    second = st.selectbox(
        "Below the diagonal",
        ["same", *names],
        format_func={"same": "The same", **{str(k): v for k, v in names.items()}}.__getitem__,
        key="contacts-second",
        persist_state="session",
        width=165,
    )
    sliders = st.container(horizontal=True, wrap=False, width="stretch")
    structure_slot = st.popover("Structure")
    with st.popover("More"):
        layer = st.selectbox(
            "Behind the pairs",
            ["", *figures.LAYERS],
            format_func=lambda name: figures.LAYERS.get(name, "The structure's contacts, if any"),
            key="contacts-layer",
            persist_state="session",
        )
        ends = 1, alignment.width
        if alignment.width > 1:
            ends = st.slider(
                "Alignment columns",
                *ends,
                ends,
                help="One domain at a time needs less memory and fewer sequences.",
                key=contact_panels.span_key(alignment.width),
                persist_state="session",
            )
        st.number_input(
            "Rows for ESM-2",
            1,
            64,
            choices.MODEL_ROWS,
            help=choices.MODEL_ROWS_HELP,
            key="contacts-rows",
            persist_state="session",
        )
    download_slot = st.popover("Download")

span = None if ends == (1, alignment.width) else range(ends[0] - 1, ends[1])
choosing = run.task(choose_target, alignment, state.workspace().reference_row, span)
structure, chain_map = structure_panel.chosen_structure()
with structure_slot:
    structure_panel.show_structure_controls(structure, chain_map)
target = jobs.need(choosing, "Weighting the sequences")
with depth_slot:
    contact_panels.show_depth(target)
top = sliders.slider(
    "Pairs",
    1,
    3 * target.width,
    target.width,
    help="How many of the best pairs to show. A folded domain has about two per residue.",
    key=f"contacts-top-{target.width}",
    persist_state="session",
)
separation = sliders.slider(
    "Separation",
    1,
    48,
    choices.SEPARATION,
    help=choices.SEPARATION_HELP,
    key="contacts-separation",
    persist_state="session",
)

contacts = contact_panels.contact_map(target, method, "Predicting contacts")
if contacts is None:
    st.stop()
other = None
for name in names.keys() & {second} - {method}:
    other = contact_panels.contact_map(target, name, "Predicting contacts to compare")
with download_slot:
    contact_panels.show_downloads(contacts, chain_map, separation, top, layer or "scores")
ranked = contacts.ranked(separation)
if not len(ranked):
    st.info(f"No two residues are {separation} apart. Lower the separation.")
    st.stop()

shown = [contacts, other] if other else [contacts]
distances = chain_map.distances(target.positions) if chain_map else None
pair = contact_panels.selected_pair(target)


def select(pairs: list[str]) -> None:
    if pairs:
        contact_panels.select_pair(target, [int(index) for index in pairs[-1].split()])


st.html(
    "<style>.st-key-chart-contact-map { height: max(440px, 100vh - 440px); flex: none; }</style>"
)
left, right = st.columns(2, gap="medium")
with left:
    charts.show_chart(
        figures.contact_figure(
            contacts, separation, top, other=other, distances=distances, layer=layer, pair=pair
        ),
        "contact map",
        data=lambda: pd.concat(figures.pairs_table(m, separation, top, distances) for m in shown),
        height="stretch",
        on_select=select,
        lasso=False,
    )
with right:
    panels = ["3-D view"] * bool(chain_map) + [contact_panels.PAIR_PANEL, "Top pairs"]
    panels += ["Fit"] * any(each.losses is not None for each in shown)
    bar = st.container(horizontal=True, vertical_alignment="center")
    panel = bar.segmented_control(
        "Panel",
        panels,
        default=panels[0],
        required=True,
        key=contact_panels.PANEL_KEY,
        label_visibility="collapsed",
    )
    bar.markdown(
        contact_panels.tally(contacts, separation, top, distances),
        width="stretch",
        text_alignment="right",
    )
    if panel == "3-D view" and chain_map:
        structure_panel.show_3d(contacts, chain_map, separation, top, pair)
    elif panel == "Top pairs":
        contact_panels.show_top_pairs(contacts, separation, top, distances)
    elif panel == "Fit":
        losses = next(each.losses for each in shown if each.losses is not None)
        charts.show_chart(figures.loss_figure(losses), "loss curve", height=340)
        st.caption(
            "The Potts model learns to predict each column from all the others. The fit starts "
            "from independent columns and ends when the loss has stopped falling."
        )
    else:
        contact_panels.show_pair(contacts, other, pair or tuple(ranked[0].tolist()), distances)

if chain_map and distances is not None:
    st.table(figures.precision_table(shown, distances, separation), hide_index=True)
    st.caption(text.plain(f"{define_precision(distances, separation)} {chain_map.describe()}"))
