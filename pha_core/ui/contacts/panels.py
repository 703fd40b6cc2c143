"""The parts of the Contacts page beside the map."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import streamlit as st

from pha_core.analysis.contacts import contacts_task
from pha_core.coevolution import export
from pha_core.coevolution.choices import MODEL_ROWS, Method
from pha_core.coevolution.contact_map import ContactMap
from pha_core.coevolution.cost import estimate_contacts, fitting_span
from pha_core.coevolution.mapping import ChainMap
from pha_core.coevolution.precision import judge
from pha_core.coevolution.target import DEEPER_ALIGNMENT, Target
from pha_core.figures import contacts as figures
from pha_core.figures.couplings import counts_figure, coupling_figure, loss_figure
from pha_core.formats.tables import safe_name
from pha_core.runtime.arrays import Floats
from pha_core.ui import charts, jobs, results, state, text, widgets
from pha_core.workspace.pages.contacts import LAYERS

_QUICK_DCA_COLUMNS = 300


def show_depth(target: Target) -> None:
    sign = ":orange[:material/warning:] " * target.is_shallow
    advice = f" Combined leans on ESM-2 here. {DEEPER_ALIGNMENT}" * target.is_shallow
    partial_map = target.width < len(target.sequence) or bool(target.strangers)
    st.caption(
        f"{sign}**Effective depth per column: {target.depth_per_column:.2f}.** {target.verdict}"
        + f" {target.summary}" * partial_map,
        help="Sequences that are 80% identical count as one. That count is divided by the number "
        f"of the reference's residues in the map. {target.summary}{advice}",
    )


def contact_map(target: Target, method: Method, rows: int, label: str) -> ContactMap | None:
    """The map, or `None` below its progress or its refusal."""
    run = results.analysis()
    task = contacts_task(run, target, method, rows)
    cost = estimate_contacts(target, method, run.settings.model, rows)
    subject = (
        results.work().aligned_input,
        target.reference,
        target.positions.tolist(),
        method,
        rows,
    )
    live = partial(_show_losses, label)
    contacts = jobs.maybe(task, label, live=live, note=f"Expect {cost}.", subject=subject)
    span = None if contacts else fitting_span(target, method, run.settings.model)
    if span and span.stop <= target.columns[-1]:
        residues = target.residues_in(span)
        st.button(
            f"Use only residues {target.numbering.span(residues.start, residues.stop)}",
            key=f"narrow-{label}",
            on_click=lambda: state.choose(contacts_residues=(residues.start + 1, residues.stop)),
        )
    return contacts and contacts.numbered(target.numbering)


def _show_losses(label: str, losses: Sequence[float]) -> None:
    if losses:
        charts.show_plot(loss_figure(losses), f"losses-{label}", 240)


def selected_pair(target: Target) -> tuple[int, int] | None:
    """Two of the target's columns, if exactly those are selected on any page."""
    columns = state.workspace().selected_columns(target.alignment)
    inside = np.flatnonzero(np.isin(target.columns, columns))
    return (int(inside[0]), int(inside[1])) if len(inside) == len(columns) == 2 else None


def select_pair(target: Target, pair: Sequence[int]) -> None:
    state.select_columns(target.alignment, target.columns[list(pair)].tolist())
    state.choose(contacts_tab="pair")


def tally(contacts: ContactMap, separation: int, top: int, distances: Floats | None) -> str:
    """How many of the shown pairs are right, or are expected to be."""
    if distances is not None:
        return f"**{judge(contacts, distances, separation, top)}** right"
    if contacts.method != "combined":
        return ""
    return f"Expect **{contacts.scores[*contacts.ranked(separation)[:top].T].mean():.0%}** right"


def show_pair(
    contacts: ContactMap, other: ContactMap | None, pair: tuple[int, int], distances: Floats | None
) -> None:
    target = contacts.target
    labels, columns = target.labels(), target.columns[list(pair)] + 1
    facts = [f"columns {columns[0]} and {columns[1]}"]
    facts.append(f"{contacts.score_name.lower()} {contacts.scores[pair]:#.2g}")
    if distances is not None:
        facts.append(
            "unresolved" if np.isnan(distances[pair]) else f"{distances[pair]:.1f} Å apart"
        )
    first, second = (text.plain(labels[index]) for index in pair)
    st.markdown(f"**{first}** and **{second}**: {', '.join(facts)}")
    left, right = st.columns(2)
    with left:
        fitted = next((each for each in (contacts, other) if each and each.couplings), None)
        if not fitted and target.width > _QUICK_DCA_COLUMNS:
            st.info("This map has no couplings. Choose GREMLIN or DCA to see them.")
        elif not fitted:
            fitted = contact_map(target, "dca", MODEL_ROWS, "Finding the couplings")
        if fitted and fitted.couplings:
            source = "DCA" if fitted.method == "dca" else "GREMLIN"
            figure = coupling_figure(fitted.couplings, source, target, pair)
            charts.show_chart(figure, "coupling matrix", height=335)
    with right:
        charts.show_chart(counts_figure(target, pair), "pair counts", height=335)
    st.caption(
        "A positive coupling, in blue, favours two residues together, once all other columns are "
        "accounted for. Click another pair on the map to see it here and select its columns."
    )


def show_top_pairs(
    contacts: ContactMap, separation: int, top: int, distances: Floats | None
) -> None:
    table = figures.pairs_table(contacts, separation, top, distances)

    def pick() -> None:
        for row in st.session_state["contacts-table"]["selection"]["rows"]:
            select_pair(contacts.target, contacts.ranked(separation)[row].tolist())

    st.dataframe(
        table.drop(columns=["i", "j", "method", "number_i", "number_j"]),
        hide_index=True,
        height=420,
        key="contacts-table",
        on_select=pick,
        selection_mode="single-row",
        column_order=("pair", "score", "distance"),
        column_config={
            "pair": "Pair",
            "score": st.column_config.NumberColumn(contacts.score_name, format="%.3f"),
            "distance": st.column_config.NumberColumn("Distance (Å)", format="%.1f"),
        },
    )


def show_fit(losses: Floats) -> None:
    charts.show_chart(loss_figure(losses), "loss curve", height=340)
    st.caption(
        "The Potts model learns to predict each column from all the others. The fit starts "
        "from independent columns and ends when the loss has stopped falling."
    )


def show_downloads(
    contacts: ContactMap, chain_map: ChainMap | None, separation: int, top: int, layer: str
) -> None:
    stem = safe_name(f"{state.workspace().name}_{contacts.method}")
    files = {
        "All pairs, best first (TSV)": (
            f"{stem}_pairs.tsv",
            lambda: export.format_pairs(contacts, separation, None, chain_map),
        ),
        f"Matrix: {LAYERS[layer].lower()} (TSV)": (
            f"{stem}_{layer}.tsv",
            lambda: export.format_map(contacts, layer),
        ),
        "PyMOL script of the shown pairs": (
            f"{stem}.pml",
            lambda: export.format_pymol(contacts, chain_map, separation, top),
        ),
    }
    for label, (name, make) in files.items():
        widgets.download(label, make, name, width="stretch")
