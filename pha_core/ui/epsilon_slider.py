"""The one control that every page follows."""

import math

import streamlit as st

from pha_core.clustering.sweep import Sweep
from pha_core.settings import HELP
from pha_core.ui import state, widgets

_STEPS = 200  # at least; the step is the power of ten that gives this many


def epsilon_slider(sweep: Sweep) -> None:
    chosen = state.workspace().settings.epsilon
    value = chosen or sweep.suggested
    top = max(sweep.top, value)
    power = _step_power(top)
    step = 10.0**power
    widgets.linked(
        st.slider,
        "Epsilon",
        float(value),
        on_change=lambda new: state.change_settings(epsilon=new),
        key="epsilon",
        min_value=min(step, float(value)),
        max_value=math.ceil(top / step) * step,
        step=step,
        format=f"%.{max(-power, 0)}f",
        help=HELP["epsilon"],
    )


def epsilon_box(sweep: Sweep) -> None:
    """For an exact value, which may lie between the slider's steps or past its end."""
    widgets.linked(
        st.number_input,
        "Type an epsilon",
        float(state.workspace().settings.epsilon or sweep.suggested),
        on_change=lambda new: state.change_settings(epsilon=new),
        key="typed-epsilon",
        step=10.0 ** _step_power(sweep.top),
        format="%g",
        label_visibility="collapsed",
    )


def _step_power(top: float) -> int:
    return math.floor(math.log10(top / _STEPS))


def suggestion_button(sweep: Sweep) -> None:
    """The way back to the suggested epsilon, once another has been chosen."""
    if state.workspace().settings.epsilon is not None:
        st.button(
            f"Back to the suggested {sweep.suggested:.3g}",
            icon=":material/undo:",
            type="tertiary",
            on_click=lambda: state.change_settings(epsilon=None),
        )
