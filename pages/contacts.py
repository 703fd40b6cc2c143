"""Which residues touch, by coevolution and by ESM-2, checked against a structure."""

import pandas as pd
import streamlit as st

from pha_core.coevolution import choices
from pha_core.coevolution.precision import define_precision
from pha_core.coevolution.target import choose_target
from pha_core.figures import contacts as figures
from pha_core.ui import charts, jobs, results, state, text
from pha_core.ui.contacts import controls, panels, structure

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
reference = state.workspace().reference_row
depth_slot = st.container()

with st.container(horizontal=True, vertical_alignment="bottom"):
    method, second = controls.methods()
    sliders = st.container(horizontal=True, wrap=False, width="stretch")
    structure_slot = st.popover("Structure")
    with st.popover("More"):
        layer, span = controls.layer(), controls.span(alignment, reference)
        rows = controls.model_rows()
    download_slot = st.popover("Download")

choosing = run.task(choose_target, alignment, reference, span)
loaded, chain_map = structure.chosen_structure()
with structure_slot:
    structure.show_structure_controls(loaded, chain_map)
target = jobs.need(choosing, "Weighting the sequences")
with depth_slot:
    panels.show_depth(target)
with sliders:
    top, separation = controls.pair_count(target.width), controls.separation()

contacts = panels.contact_map(target, method, rows, "Predicting contacts")
if contacts is None:
    st.stop()
other = None
if second and second != method:
    other = panels.contact_map(target, second, rows, "Predicting contacts to compare")
with download_slot:
    panels.show_downloads(contacts, chain_map, separation, top, layer or "scores")
ranked = contacts.ranked(separation)
if not len(ranked):
    st.info(f"No two residues are {separation} apart. Lower the separation.")
    st.stop()

shown = [contacts, other] if other else [contacts]
distances = chain_map.distances(target.positions) if chain_map else None
pair = panels.selected_pair(target)


def select(pairs: list[str]) -> None:
    if pairs:
        panels.select_pair(target, [int(index) for index in pairs[-1].split()])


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
    tabs = ["3-D view"] * bool(chain_map) + [panels.PAIR_PANEL, "Top pairs"]
    tabs += ["Fit"] * any(each.losses is not None for each in shown)
    bar = st.container(horizontal=True, vertical_alignment="center")
    panel = bar.segmented_control(
        "Panel",
        tabs,
        default=tabs[0],
        required=True,
        key=panels.PANEL_KEY,
        label_visibility="collapsed",
    )
    bar.markdown(
        panels.tally(contacts, separation, top, distances),
        width="stretch",
        text_alignment="right",
    )
    if panel == "3-D view" and chain_map:
        structure.show_3d(contacts, chain_map, separation, top, pair)
    elif panel == "Top pairs":
        panels.show_top_pairs(contacts, separation, top, distances)
    elif panel == "Fit":
        panels.show_fit(next(each.losses for each in shown if each.losses is not None))
    else:
        panels.show_pair(contacts, other, pair or tuple(ranked[0].tolist()), distances)

if chain_map and distances is not None:
    st.table(figures.precision_table(shown, distances, separation), hide_index=True)
    st.caption(text.plain(f"{define_precision(distances, separation)} {chain_map.describe()}"))
