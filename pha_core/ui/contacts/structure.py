"""The structure on the Contacts page: choosing it, and its 3-D view."""

import numpy as np
import streamlit as st

from pha_core.coevolution.contact_map import ContactMap
from pha_core.coevolution.mapping import ChainMap
from pha_core.examples import EXAMPLES
from pha_core.figures import theme
from pha_core.figures.molecule import (
    SHADES,
    UNMAPPED,
    conservation_shades,
    molecule_scene,
    specific_shades,
)
from pha_core.formats.structures import Structure
from pha_core.ui import jobs, options, results, state, text, widgets
from pha_core.ui.contacts.molecule import show_key, show_molecule
from pha_core.ui.uploads import upload_checked
from pha_core.views.contacts import structure_check
from pha_core.workspace import StructureFile, UploadedFile


def show_structure_controls(structure: Structure | None, chain_map: ChainMap | None) -> None:
    chosen = state.workspace()
    if chosen.structure:
        st.markdown(text.literal(chosen.structure.name))
        if structure:
            lengths = {chain.name: len(chain) for chain in structure.chains}
            best = f"Best match ({chain_map.chain.name})" if chain_map and not chosen.chain else ""
            widgets.linked(
                st.selectbox,
                "Chain",
                chosen.chain if chosen.chain in lengths else "",
                on_change=lambda name: state.update(chain=name or None),
                key="contacts-chain",
                options=["", *lengths],
                format_func=lambda name: (
                    f"{name}: {lengths[name]} residues" if name else best or "Best match"
                ),
            )
            for notice in structure.notices:
                st.caption(text.plain(notice))
        st.button("Remove the structure", on_click=lambda: state.update(structure=None, chain=None))
    upload_structure()
    if not chosen.structure:
        st.caption("Or open an example that has one:")
        for name, example in EXAMPLES.items():
            if example.structure:
                st.button(example.title, on_click=widgets.guarded(state.load_example), args=(name,))


def upload_structure() -> None:
    upload_checked(
        "PDB or mmCIF file",
        "structure",
        structure_check,
        _keep,
        "A structure or model of the reference sequence, or of a close relative. It is matched by "
        "sequence, whatever its numbering.",
    )


def _keep(file: UploadedFile, _: None) -> None:
    state.update(structure=StructureFile(file.name, file.data), chain=None)
    state.choose(contacts_tab="solid")


def show_3d(
    contacts: ContactMap,
    chain_map: ChainMap,
    separation: int,
    top: int,
    pair: tuple[int, int] | None,
) -> None:
    target = contacts.target
    view = st.container()
    shading = options.control(
        "contacts_shading", st.radio, horizontal=True, label_visibility="collapsed"
    )
    if shading == "conservation":
        meaning = "conserved"
        shades = jobs.maybe(state.task(conservation_shades, target), "Measuring conservation")
    else:
        meaning = "tells the sidebar's groups apart"
        marking = state.task(specific_shades, target, results.grouping().labels)
        shades = jobs.maybe(marking, "Comparing the groups")
    with view:
        shades = np.zeros(target.width) if shades is None else shades
        show_molecule(molecule_scene(contacts, chain_map, shades, separation, top, pair))
        key = {theme.GOOD: "right pair", theme.BAD: "wrong pair", SHADES[1]: meaning}
        if (chain_map.residues[target.positions] >= 0).sum() < len(chain_map.chain):
            key[UNMAPPED] = "not in the map"
        show_key(key)
