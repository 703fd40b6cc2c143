"""The order and norm of the Wasserstein distance, which two pages offer."""

import math

import streamlit as st

from pha_core.ui import state, widgets

_NORMS = {math.inf: "Maximum", 2.0: "Euclidean", 1.0: "Sum"}


def wasserstein_controls() -> None:
    widgets.setting(
        st.number_input, "order", "Order", min_value=1.0, max_value=20.0, step=1.0, format="%g"
    )
    widgets.setting(
        st.selectbox,
        "norm",
        "Norm",
        options=list(dict.fromkeys([*_NORMS, state.workspace().settings.norm])),
        format_func=lambda norm: _NORMS.get(norm, f"L{norm:g}"),
    )
