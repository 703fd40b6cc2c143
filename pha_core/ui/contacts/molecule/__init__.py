"""The 3-D view, drawn by 3Dmol.js 2.5.5 (BSD licence, beside this file) with no outside request."""

from typing import Any

import streamlit as st

from pha_core.ui.scripts import source

# The library is a classic script that registers itself on `this`.
_LIBRARY = """(function () {{ {} \n}}).call(window);
export default () => {{ window.dispatchEvent(new Event("pha-3dmol")); }};"""


def show_molecule(scene: dict[str, Any]) -> None:
    """`scene` comes from `figures.molecule`."""
    # In an element of its own, the library is sent once and not with every change of scene.
    library = st.components.v2.component(
        "pha_3dmol", js=_LIBRARY.format(source("contacts/molecule/3Dmol-min.js"))
    )
    view = st.components.v2.component(
        "pha_molecule", js=source("contacts/molecule/view.js"), isolate_styles=False
    )
    with st.container(gap=None):
        library(key="molecule-library")
        view(key="molecule", data=scene)


def show_key(key: dict[str, str]) -> None:
    """The meaning of each colour, in PHA's own words."""
    swatches = (f'<span style="color:{colour}">■</span> {name}' for colour, name in key.items())
    st.html(f"<small>{' &ensp;'.join(swatches)} &ensp;· drawn by 3Dmol.js</small>")
