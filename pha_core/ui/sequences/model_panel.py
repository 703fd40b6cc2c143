"""The choice of language model, with what each costs."""

import streamlit as st

from pha_core import limits
from pha_core.embedding.catalogue import MODELS
from pha_core.embedding.loading import is_downloaded
from pha_core.settings import CHOICES, HELP, PRESETS, Settings
from pha_core.ui import state, text, widgets

_CHARACTER = {
    "8M": "quickest",
    "35M": "the default",
    "150M": "more accurate",
    "650M": "most accurate",
}


def show_model_choice(*, details: bool = True) -> None:
    settings, offered = state.workspace().settings, state.offered_models()
    widgets.linked(
        st.radio,
        "ESM-2 size",
        settings.model if settings.model in offered else None,
        on_change=lambda model: state.change_settings(model=model, layer=None),
        key="model",
        options=offered,
        format_func=lambda model: f"**{model}**, {_CHARACTER[model]}",
        captions=[_cost(model) for model in offered],
        label_visibility="collapsed",
    )
    if settings.model not in offered:
        st.caption(f"Using {text.literal(settings.model)}.")
    if state.workspace().edited:
        st.caption("The alignment was edited by hand, so it stays as it is under another model.")
    if details:
        with widgets.Popover("More model settings", icon=":material/tune:", type="tertiary"):
            _show_details(settings)


def _cost(model: str) -> str:
    size = limits.describe_bytes(MODELS[model].download_megabytes * 1e6)
    facts = [f"{size}, on this machine" if is_downloaded(model) else f"{size} to download, once"]
    workspace = state.workspace()
    if workspace.source is not None:
        cost = limits.estimate(workspace.analysis(state.STORE).sequences, model)
        facts += [
            limits.describe_seconds(cost.seconds),
            f"{limits.describe_bytes(cost.memory)} RAM",
        ]
    return " · ".join(facts)


def _show_details(settings: Settings) -> None:
    if not state.serves_others():
        widgets.linked(
            st.text_input,
            "Another ESM-2 hub name, or a folder",
            "" if settings.model in MODELS else settings.model,
            on_change=lambda name: state.change_settings(
                model=name.strip() or Settings.model, layer=None
            ),
            key="other-model",
            help=HELP["model"],
        )
        widgets.setting(st.text_input, "device", "Device")
    widgets.setting(
        st.number_input, "layer", "Layer", min_value=0, step=1, placeholder="The last but one"
    )
    widgets.setting(st.selectbox, "precision", "Number format", options=CHOICES["precision"])
    widgets.setting(st.checkbox, "keep_end_tokens", "Keep the start and end tokens")
    defaults = {name: getattr(Settings, name) for name in PRESETS["original"]}
    with st.container(horizontal=True):
        st.button(
            "Use the original method",
            help="The model, layer, distance and clustering as they were first published.",
            on_click=widgets.guarded(lambda: state.change_settings(preset="original")),
        )
        st.button("Use the defaults", on_click=lambda: state.change_settings(**defaults))
