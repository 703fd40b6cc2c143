"""Many variants at once: a pasted list, the user's measurements, and the downloads."""

from functools import partial

import streamlit as st

from pha_core.coevolution.mapping import ChainMap
from pha_core.figures.variants import agreement_figure
from pha_core.formats.tables import format_frame, safe_name
from pha_core.ui import charts, options, results, state, text, widgets
from pha_core.ui.notices import show_notices
from pha_core.ui.uploads import upload_checked
from pha_core.variants.choices import EVIDENCE_NAMES
from pha_core.variants.export import format_painted, format_variants
from pha_core.variants.result import VariantMap
from pha_core.views import variants as chosen
from pha_core.views.variants import Choice
from pha_core.wording import counted

_HEADINGS = {
    "score": "Score",
    "model": "Model",
    "profile": "Profile",
    "potts": "Potts",
    "surroundings": "Surroundings",
    "coupling": "Coupling",
}


def show_list(found: VariantMap) -> None:
    left, right = st.columns([1, 3], gap="medium")
    with left:
        first, second = chosen.examples(found)
        example = f"{first}\n{second}\n{first}:{second}"
        typed = options.control("variants_listed", st.text_area, height=200, placeholder=example)
        st.button("Score them")  # leaving the box sends its text
    if not typed.strip():
        return
    with right:
        if (scored := chosen.chosen_list(results.work(), found)) is None or not len(scored):
            return
        table = scored.reset_index()
        if problems := int(table["problem"].astype(bool).sum()):
            text.caution(f"{counted(problems, 'variant')} could not be scored.")
        used = [name for name in _HEADINGS if table[name].fillna(0).any()]
        numbers = {k: st.column_config.NumberColumn(v, format="%.2f") for k, v in _HEADINGS.items()}
        rank = st.column_config.NumberColumn("Rank", help="1 is the least tolerated substitution.")
        st.dataframe(
            table,
            hide_index=True,
            placeholder="",
            column_order=["variant", *used[:1], "rank", *used[1:], *["problem"] * bool(problems)],
            column_config={"variant": "Variant", "rank": rank, "problem": "Problem", **numbers},
        )
        charts.downloads("listed variants", tsv=lambda: format_frame(table))


def show_measurements(found: VariantMap, choice: Choice | None) -> None:
    work, file = results.work(), state.workspace().measurements
    left, right = st.columns([2, 3], gap="medium")
    with left:
        about = st.container()
        upload_checked(
            "A table of measured variants",
            "measurements",
            chosen.measurements_check,
            lambda file, _: state.update(measurements=file),
            "CSV, TSV or Excel, with variants such as G12V or p.Gly12Val beside numbers. Columns "
            "for the position and the new amino acid work too, as does a matrix of the two.",
        )
        if file is None:
            return
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(text.literal(file.name))
            st.button("Remove", type="tertiary", on_click=lambda: state.update(measurements=None))
    with about:
        if not (table := chosen.chosen_measurements(work)):
            return
        if len(table.columns) > 1:
            options.control("variants_measure", offered=table.columns)
        if not (agreement := chosen.chosen_agreement(work, found, table)):
            return
        if (value := agreement.spearman.get(found.evidence)) is not None:
            st.metric(
                f"Spearman correlation, {EVIDENCE_NAMES[found.evidence].lower()}",
                f"{value:.2f}",
                help="1 if the scores put the variants in the order measured, and 0 for no "
                "relation. It is negative where a higher measurement means more harm.",
            )
        st.caption(text.plain(agreement.describe()))
        show_notices(agreement.notices, "How the table was read", "measurements")
    with right:
        charts.show_chart(
            agreement_figure(agreement, found, choice.name if choice else ""),
            "scores and measurements",
            data=lambda: agreement.to_frame().reset_index(),
            on_select=_look_up,
            lasso=False,
        )


def _look_up(names: list[str]) -> None:
    if names:
        state.choose(variants_chosen=names[-1])


def show_downloads(found: VariantMap, chain_map: ChainMap | None) -> None:
    stem = safe_name(found.numbering.id)
    table = partial(format_variants, found)
    widgets.download("Every substitution (TSV)", table, f"{stem}_variants.tsv", width="stretch")
    if chain_map is None:
        st.caption("Add a structure to save it with these scores, for PyMOL or ChimeraX.")
        return
    for painted in chosen.paintings(found):
        widgets.download(
            f"Structure with {painted} as B-factor (PDB)",
            partial(format_painted, found, chain_map, painted),
            f"{stem}_{painted}.pdb",
            width="stretch",
        )
