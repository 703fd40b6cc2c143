"""How well the reference tolerates each substitution."""

import streamlit as st

from pha_core.errors import InputError
from pha_core.figures.variants import variant_figure
from pha_core.ui import charts, options, results, state, text, widgets
from pha_core.ui.contacts.structure import show_structure_controls
from pha_core.ui.variants import residue, tables
from pha_core.variants.choices import NOT_CLINICAL
from pha_core.views import variants as chosen
from pha_core.views.contacts import chosen_structure

text.header(
    "Variants",
    "How well the reference tolerates each substitution. This is no clinical prediction.",
    f"""
Each column of the map is a residue of the reference, and each row the amino acid put in its place.
A dot marks the residue's own. Higher scores, in blue, are better tolerated. Click a cell to look it
up, drag to zoom, and double-click to zoom out.

The **language model** guesses each residue from the rest of the sequence. The **family profile**
counts what the closest relatives have there. The **Potts model** also knows which columns change
together, and needs a deep family. **Combined** gives the family more say the deeper it is, and
averages in the residue's **surroundings**: how sensitive its neighbours are, and how buried it
seems.

{NOT_CLINICAL}

Choose the reference in the sidebar.
""",
)
work = results.work()
found, missing = chosen.map_or_combined(work)

with st.container(horizontal=True, vertical_alignment="bottom"):
    example = chosen.examples(found)[0]
    typed = options.control("variants_chosen", width=150, placeholder=f"Such as {example}")
    answer = st.container(width="stretch", key="variant-answer")
    options.control("variants_evidence", width=155)
    structure_slot, download_slot = widgets.Popover("Structure"), st.popover("Download")

if missing:
    text.caution(f"{text.plain(missing)} These are the combined scores.")
loaded, chain_map = chosen_structure(work)
with structure_slot:
    show_structure_controls(loaded, chain_map)
with download_slot:
    tables.show_downloads(found, chain_map)
try:
    if choice := chosen.choice_of(found, typed):
        answer.markdown(f"**{text.plain(choice.name)}** {chosen.verdict(found, choice)}")
    else:
        answer.caption(f"Type a variant of {text.plain(found.numbering.id)}, or click the map.")
except InputError as error:
    choice = None
    answer.markdown(f":red[:material/error:] {text.plain(str(error))}")


def look_up(cells: list[list[str]]) -> None:
    for label, row in cells:
        if (position := found.numbering.find(label[1:])) is not None:
            state.choose(variants_chosen=chosen.typed_as(found.numbering, position, row))


charts.show_chart(
    variant_figure(found, choice.cells if choice else ()),
    "variant map",
    data=lambda: found.to_frame().reset_index(),
    height="stretch",
    on_select=look_up,
    lasso=False,
)
for notice in found.notices:
    st.caption(text.plain(notice))
options.tabs(
    "variants_tab",
    {
        "residue": lambda: residue.show_residue(found, choice, chain_map),
        "listed": lambda: tables.show_list(found),
        "measured": lambda: tables.show_measurements(found, choice),
    },
)
