"""How far to trust the alignment, and what a larger model would add."""

import streamlit as st

from pha_core import limits
from pha_core.embedding.catalogue import MODELS
from pha_core.embedding.loading import is_downloaded
from pha_core.figures.alignment_cells import doubtful_share
from pha_core.figures.alignment_colours import HIGH_CONFIDENCE
from pha_core.types.alignment import LOW_CONFIDENCE, Alignment
from pha_core.ui import results, state, text, widgets


def show_accuracy(alignment: Alignment) -> None:
    if alignment.confidence is None:
        _offer_realignment(alignment)
        return
    if len(alignment) == 1:
        st.info("A single sequence has nothing to be aligned with.", icon=":material/info:")
        return
    trust, models = st.columns([2, 3], gap="large")
    with trust:
        with st.container(horizontal=True):
            sure = (alignment.confidence >= HIGH_CONFIDENCE).mean()
            st.metric("Sure residues", f"{sure:.0%}")
            st.metric("Doubtful residues", f"{doubtful_share(alignment):.0%}")
        st.caption(
            f"Confidence estimates the chance that a residue is in the right column. Sure is "
            f"{HIGH_CONFIDENCE} or more, and doubtful is below {LOW_CONFIDENCE}."
        )
        if state.workspace().settings.hits == "cosine":
            st.warning("Raw cosine hits are in use. They are less accurate, and not calibrated.")
            st.button(
                "Use the default hits", on_click=lambda: state.change_settings(hits="posterior")
            )
        if isinstance(state.workspace().source, Alignment):
            st.button(
                "Return to the alignment you brought", on_click=state.set_realign, args=(False,)
            )
    with models:
        _offer_larger_models(alignment)


def _offer_larger_models(alignment: Alignment) -> None:
    current = state.workspace().settings.model
    if edited := state.workspace().edited:
        made = text.literal((edited.edits.made_with or state.workspace().settings).model)
        st.caption(
            f"This alignment was made with {made} and then edited by hand, so another model would "
            "not change it. To redo it, discard the edits under **Edit**."
        )
        return
    if current not in MODELS:
        st.caption(f"No accuracy has been measured for {text.literal(current)}.")
        return
    now = MODELS[current]
    larger = [name for name in state.offered_models() if MODELS[name].twilight_sp > now.twilight_sp]
    for name in larger:
        card, cost = MODELS[name], limits.estimate(alignment.sequences, name)
        size = limits.describe_bytes(card.download_megabytes * 1e6)
        download = "" if is_downloaded(name) else f", after a download of {size}"
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.button(f"Redo with {name}", on_click=widgets.guarded(_redo), args=(name,), width=150)
            gain = card.twilight_sp - now.twilight_sp
            st.markdown(f"**{gain:+.3f} SP** · {cost}{download}")
    st.caption(
        "SP is the share of residue pairs that match alignments of structures. It was measured on "
        f"a benchmark of remote homologs, where {current} scores {now.twilight_sp:.3f}. "
        + ("Close homologs gain less." if larger else "No larger model is on offer.")
    )


def _redo(model: str) -> None:
    """Refused before anything changes, so the present alignment stays on screen."""
    limits.check_job(results.analysis().sequences, model, "alignment")
    state.change_settings(model=model, layer=None)


def _offer_realignment(alignment: Alignment) -> None:
    model = state.workspace().settings.model
    st.markdown(
        "This is the alignment you brought, shown without a model. Confidence and guideposts "
        "exist only for alignments that PHA makes."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Realign with PHA", on_click=widgets.guarded(_realign))
        cost = limits.estimate(alignment.sequences, model)
        st.caption(f"With {text.literal(model)}: {cost}. Yours is kept, to return to.")


def _realign() -> None:
    limits.check_job(results.analysis().sequences, state.workspace().settings.model, "alignment")
    state.set_realign(True)
