"""One residue: what its score is made of, its column, its contacts and the structure."""

import numpy as np
import streamlit as st

from pha_core.coevolution.mapping import ChainMap
from pha_core.figures import theme
from pha_core.figures import variants as figures
from pha_core.figures.molecule import SHADES, UNMAPPED
from pha_core.ui import charts, options, results, state, text, widgets
from pha_core.ui.contacts.molecule import show_key, show_molecule
from pha_core.variants.result import VariantMap
from pha_core.views import variants as chosen
from pha_core.views.variants import Choice
from pha_core.workspace.annotating import with_marks

_SUGGESTED = 6
_MOST_COLUMNS = 4


def show_residue(found: VariantMap, choice: Choice | None, chain_map: ChainMap | None) -> None:
    left, right = st.columns(2, gap="medium")
    if chain_map:
        with right:
            _show_3d(found, chain_map, choice.positions if choice else ())
    with left:
        if choice is None:
            _suggest(found)
            return
        _show_facts(chosen.score_facts(found, choice))
        for at in choice.positions[:_MOST_COLUMNS]:
            if len(choice.positions) > 1:
                st.markdown(f"##### {text.plain(found.numbering.label(at))}")
            _show_facts(chosen.residue_facts(found, at, chain_map))
        _offer_mark(found, choice)
    # Last, because the groups may have to be computed.
    with left if chain_map else right:
        for at, new in choice.cells[:_MOST_COLUMNS]:
            if chosen.has_relatives(found, at):
                _show_column(found, at, new)


def _offer_mark(found: VariantMap, choice: Choice) -> None:
    def mark() -> None:
        workspace = state.workspace()
        for at, new in choice.cells:
            residue = found.numbering.label(at)
            workspace = with_marks(workspace, residue, residue + new * (new != figures.MEAN))
        state.keep(workspace)

    own = [each for each in state.workspace().marks if each.id == found.numbering.id]
    if {(at, at + 1) for at in choice.positions} <= {(each.start, each.stop) for each in own}:
        st.caption(":material/flag: Marked. **Tracks**, on the Alignment page, removes marks.")
    else:
        st.button(
            "Mark it in the alignment and the figure",
            icon=":material/flag:",
            on_click=widgets.guarded(mark),
        )


def _suggest(found: VariantMap) -> None:
    st.markdown("The residues that tolerate least:")
    with st.container(horizontal=True):
        for at in np.argsort(found.means)[: min(_SUGGESTED, np.isfinite(found.means).sum())]:
            label, typed = found.numbering.label(at), chosen.typed_as(found.numbering, at)
            st.button(label, on_click=state.choose, kwargs={"variants_chosen": typed})
    st.caption(text.plain(found.summary))


def _show_facts(facts: dict[str, str]) -> None:
    st.markdown("  \n".join(f"**{name}:** {text.plain(fact)}" for name, fact in facts.items()))


def _show_column(found: VariantMap, position: int, new: str) -> None:
    label = found.numbering.label(position)
    shares = figures.column_shares(found, position, results.grouping())
    pink = f", and {new} pink" * (new not in (figures.MEAN, label[0]))
    star = " ★ is the reference's group." * bool(shares["group"].str.contains("★").any())
    st.caption(f"The column of {text.plain(label)}, by group: {label[0]} is green{pink}.{star}")
    figure = figures.column_figure(shares, label[0], new)
    charts.show_chart(figure, f"column {label}", data=lambda: shares)


def _show_3d(found: VariantMap, chain_map: ChainMap, positions: tuple[int, ...]) -> None:
    view = st.container()
    painted = options.control(
        "variants_painted",
        st.radio,
        offered=chosen.paintings(found),
        horizontal=True,
        label_visibility="collapsed",
    )
    with view:
        scene = figures.painted_scene(found, chain_map, painted, positions)
        show_molecule(scene)
        key = {str(figures.SCALE[0][1]): "intolerant", str(figures.SCALE[-1][1]): "tolerant"}
        key = key if painted == "score" else {SHADES[1]: "conserved"}
        key |= {theme.HIGHLIGHT: "chosen"} if scene["selected"] else {}
        key |= {theme.ACCENT: "predicted contact"} if scene["rods"] else {}
        show_key(key | ({UNMAPPED: "no value"} if UNMAPPED in scene["colours"] else {}))
