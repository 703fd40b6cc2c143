"""Which residues touch, by coevolution and by ESM-2, checked against a structure."""

import streamlit as st

from pha_core.coevolution import choices
from pha_core.ui import charts, options, results, text, widgets
from pha_core.ui.contacts import panels, structure
from pha_core.views import contacts as chosen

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
work = results.work()
work.alignment()
depth_slot = st.container()

with st.container(horizontal=True, vertical_alignment="bottom"):
    method = options.control("contacts_method", width=165)
    options.control("contacts_below", width=165)
    sliders = st.container(horizontal=True, wrap=False, width="stretch", key="contact-sliders")
    structure_slot = widgets.Popover("Structure")
    with widgets.Popover("More"):
        options.control("contacts_layer")
        length = len(chosen.reference_residues(work))
        options.positions("contacts_residues", chosen.chosen_residues(work), length)
        rows = options.control("contacts_model_rows", st.number_input)
    download_slot = st.popover("Download")

loaded, chain_map = chosen.chosen_structure(work)
with structure_slot:
    structure.show_structure_controls(loaded, chain_map)
target, layer = chosen.chosen_target(work), chosen.chosen_layer(work)
with depth_slot:
    panels.show_depth(target)
with sliders:
    top = options.control(
        "contacts_pairs", shown=chosen.pair_count(work, target), max_value=3 * target.width
    )
    separation = options.control("contacts_separation")

contacts = panels.contact_map(target, method, rows, "Predicting contacts")
if contacts is None:
    st.stop()
other = None
if second := chosen.second_method(work):
    other = panels.contact_map(target, second, rows, "Predicting contacts to compare")
with download_slot:
    panels.show_downloads(contacts, chain_map, separation, top, layer or "scores")
ranked = contacts.ranked(separation)
if not len(ranked):
    st.info(f"No two residues are {separation} apart. Lower the separation.")
    st.stop()

shown = chosen.ShownMaps(work, contacts, other, chain_map)
distances = shown.distances
pair = panels.selected_pair(target)


def select(pairs: list[str]) -> None:
    if pairs:
        panels.select_pair(target, [int(index) for index in pairs[-1].split()])


left, right = st.columns(2, gap="medium")
with left:
    charts.show_chart(
        shown.figure(pair),
        "contact map",
        data=shown.pairs,
        height="stretch",
        on_select=select,
        lasso=False,
    )
with right:
    tabs = ["solid"] * bool(chain_map) + ["pair", "top"]
    tabs += ["fit"] * any(each.losses is not None for each in shown.maps)
    with (bar := st.container(horizontal=True, vertical_alignment="center")):
        panel = options.buttons("contacts_tab", offered=tabs, label_visibility="collapsed")
    bar.markdown(
        panels.tally(contacts, separation, top, distances),
        width="stretch",
        text_alignment="right",
    )
    if panel == "solid" and chain_map:
        structure.show_3d(contacts, chain_map, separation, top, pair)
    elif panel == "top":
        panels.show_top_pairs(contacts, separation, top, distances)
    elif panel == "fit":
        panels.show_fit(next(each.losses for each in shown.maps if each.losses is not None))
    else:
        panels.show_pair(contacts, other, pair or tuple(ranked[0].tolist()), distances)

if chain_map and (precision := shown.precision()):
    table, definition = precision
    st.table(table, hide_index=True)
    st.caption(text.plain(f"{definition} {chain_map.describe()}"))
