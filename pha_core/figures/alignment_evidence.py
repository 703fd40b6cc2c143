"""How an alignment was built: a pair's similarity map, the hit network and the guidepost DAG."""

from collections import defaultdict

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from pha_core.analysis.evidence import PairEvidence, WindowEvidence
from pha_core.figures import theme
from pha_core.figures.shapes import polylines
from pha_core.figures.theme import LEGEND_ABOVE
from pha_core.runtime.arrays import Floats, Ints
from pha_core.types.alignment import Alignment
from pha_core.types.numbering import BY_NAME, Numberings
from pha_core.wording import shorten

_STRONG = 0.5
_CURVE = np.linspace(0, 1, 9)
_NAME_MARGIN = 170  # the same in the network and the DAG, so that their columns line up


def pair_figure(
    evidence: PairEvidence,
    alignment: Alignment,
    probability: bool = False,
    numbers: Numberings = BY_NAME,
) -> go.Figure:
    """The cosine or probability map, with the reciprocal best hits on it."""
    first, second = (theme.escape(shorten(alignment.ids[row])) for row in evidence.rows)
    figure = theme.new_figure(f"Residue of {second}", f"Residue of {first}", legend=LEGEND_ABOVE)
    values, title = evidence.similarity, "Cosine similarity"
    if probability and evidence.probability is not None:
        values, title = evidence.probability, "Pair probability"
    lowest, highest = (0, 1) if probability else (float(values.min()), float(values.max()))
    # The lower part of the scale stays blank, so that the diagonal stands out.
    blank = float((np.median(values) - lowest) / max(highest - lowest, 1e-9))
    nothing = theme.translucent(theme.GOOD, 0)
    step, (down, across) = evidence.step, (numbers(alignment.sequences[k]) for k in evidence.rows)
    rows, columns = (np.arange(size) * step + (step - 1) / 2 for size in values.shape)
    figure.add_heatmap(
        z=values.astype(np.float32),
        x=across.along(columns),
        y=down.along(rows),
        name=title,
        zmin=lowest,
        zmax=highest,
        colorscale=[(0, nothing), (min(blank, 0.9), nothing), (1, theme.GOOD)],
        colorbar={"title": {"text": title, "side": "right"}, "thickness": 12, "outlinewidth": 0},
        hovertemplate="%{y} with %{x}: %{z:.2f}<extra></extra>",
    )
    table = pair_table(evidence, alignment, numbers)
    size = float(np.clip(450 / (max(values.shape) * step), 3, 7))
    for followed, name, marker in (
        (True, "Best hit, aligned", {"color": theme.PALETTE[1], "size": size}),
        (False, "Best hit, overruled", {"color": theme.HIGHLIGHT, "size": size + 3, "symbol": "x"}),
    ):
        hits = table[table["aligned"] == followed]
        figure.add_scatter(
            x=across.along(hits["second position"].to_numpy() - 1),
            y=down.along(hits["first position"].to_numpy() - 1),
            customdata=hits[
                ["first residue", "second residue", "weight", "first number", "second number"]
            ],
            mode="markers",
            marker=marker,
            name=f"{name} ({len(hits)})",
            hovertemplate="%{customdata[0]}%{customdata[3]} with %{customdata[1]}%{customdata[4]}: "
            "%{customdata[2]:.2f}<extra></extra>",
        )
    figure.update_xaxes(range=across.extent, showgrid=False)
    return figure.update_yaxes(range=down.extent[::-1], showgrid=False)


def pair_table(
    evidence: PairEvidence, alignment: Alignment, numbers: Numberings = BY_NAME
) -> pd.DataFrame:
    table, own = {}, {}
    for name, row, positions in zip(
        ("first", "second"), evidence.rows, evidence.hits.T, strict=True
    ):
        table[f"{name} position"] = positions + 1
        table[f"{name} residue"] = [alignment.sequences.residues[row][at] for at in positions]
        own[f"{name} number"] = numbers(alignment.sequences[row]).cells(positions)
    return pd.DataFrame(table).assign(
        weight=evidence.weights.astype(float).round(4),
        aligned=evidence.followed_by(alignment),
        **own,
    )


def network_figure(
    window: WindowEvidence, alignment: Alignment, numbers: Numberings = BY_NAME
) -> go.Figure:
    """Residues in their columns, joined by their reciprocal best hits."""
    figure = _column_figure(window, 160 + 26 * len(window.rows))
    (rows, columns), (other_rows, other_columns) = window.hits.transpose(1, 2, 0)
    same, strong = columns == other_columns, window.weights >= _STRONG
    for name, colour, chosen in (
        ("Hit inside a column", theme.GOOD, same),
        ("Hit across columns", theme.BAD, ~same),
    ):
        for is_strong, opacity in (False, 0.22), (True, 0.65):
            picked = chosen & (strong == is_strong)
            bulge = np.where(same, 0.5 * (abs(rows - other_rows) / len(window.rows)) ** 0.6, 0)
            figure.add_scatter(
                x=_arcs(columns[picked] + 1, other_columns[picked] + 1, 1.5 * bulge[picked]),
                y=_arcs(rows[picked], other_rows[picked], 0),
                mode="lines",
                line={"color": theme.translucent(colour, opacity), "width": 1},
                name=name,
                legendgroup=name,
                showlegend=is_strong,
                hoverinfo="skip",
            )
    shown = slice(window.columns.start, window.columns.stop)
    letters, index = alignment.letters[window.rows, shown], alignment.index[window.rows, shown]
    size = _mark_size(window)
    for name, chosen, fill, ink in (
        ("Residue in a guidepost", window.anchored, theme.ACCENT, "white"),
        (
            "Other residue",
            ~window.anchored & (index >= 0),
            theme.paper(dark=False),
            theme.ink(dark=False),
        ),
    ):
        y, x = np.nonzero(chosen)
        figure.add_scatter(
            x=x + window.columns.start + 1,
            y=y,
            text=list(letters[chosen].tobytes().decode()),
            customdata=_own_numbers(window, alignment, numbers)[y, x + window.columns.start],
            mode="markers+text",
            marker={"size": size, "color": fill, "line": {"color": theme.MUTED, "width": 0.6}},
            textfont={"color": ink, "size": size * 0.62},
            name=name,
            hovertemplate="%{text}%{customdata}, column %{x}<extra></extra>",
        )
    return figure.update_yaxes(
        tickvals=list(range(len(window.rows))),
        ticktext=[theme.escape(shorten(alignment.ids[row], 20)) for row in window.rows],
        range=[len(window.rows) - 0.4, -0.6],
    )


def _own_numbers(window: WindowEvidence, alignment: Alignment, numbers: Numberings) -> np.ndarray:
    """The window's rows by all columns. What lies under a gap means nothing."""
    rows = window.rows.tolist()
    return np.array([numbers(alignment.sequences[k]).cells(alignment.index[k]) for k in rows])


def network_table(
    window: WindowEvidence, alignment: Alignment, numbers: Numberings = BY_NAME
) -> pd.DataFrame:
    table: dict[str, object] = {}
    cells, own = _own_numbers(window, alignment, numbers), {}
    for name, (places, columns) in zip(
        ("first", "second"), window.hits.transpose(1, 2, 0), strict=True
    ):
        table[f"{name} id"] = [alignment.ids[row] for row in window.rows[places]]
        table[f"{name} position"] = alignment.index[window.rows[places], columns] + 1
        table[f"{name} column"] = columns + 1
        own[f"{name} number"] = cells[places, columns]
    return pd.DataFrame(table).assign(weight=window.weights.astype(float).round(4), **own)


def dag_figure(window: WindowEvidence) -> go.Figure:
    """Guideposts at their columns and sizes, with an arrow to the next along each sequence."""
    figure = _column_figure(window, 290)
    posts, size = window.posts, _mark_size(window)
    x, y = _post_places(window)
    arrows: dict[tuple[bool, int], list[tuple[int, int]]] = defaultdict(list)
    for (earlier, later), count in window.steps.items():
        refused = posts[earlier].refused or posts[later].refused
        arrows[refused, 1 + (4 * count > window.voters)].append((earlier, later))
    for (refused, width), steps in sorted(arrows.items()):
        tails, heads = np.array(steps).T
        colour = theme.translucent(theme.BAD if refused else theme.MUTED, 0.25 + 0.3 * width)
        # An arrow that passes other guideposts bends around them.
        bend = np.where(abs(x[heads] - x[tails]) > 1.5, -0.2 * window.voters, 0)
        tips = np.tile((np.arange(len(_CURVE) + 1) == 5) * (7 + 2 * width), len(steps))
        figure.add_scatter(
            x=_arcs(x[tails], x[heads], 0),
            y=_arcs(y[tails], y[heads], bend),
            mode="lines+markers",
            line={"color": colour, "width": width, "shape": "spline"},
            marker={
                "symbol": "arrow",
                "angleref": "previous",
                "size": tips,
                "color": colour,
                "line": {"width": 0},
                "opacity": 1,
            },
            showlegend=False,
            hoverinfo="skip",
        )
    for refused, name, marker in (
        (False, "Guidepost", {"color": theme.ACCENT}),
        (True, "Refused: it would close a cycle", {"color": theme.BAD, "symbol": "square"}),
    ):
        chosen = [number for number, post in enumerate(posts) if post.refused == refused]
        figure.add_scatter(
            x=x[chosen],
            y=y[chosen],
            text=[posts[number].letters[0] for number in chosen],
            customdata=[" ".join(posts[number].letters) for number in chosen],
            mode="markers+text",
            marker=marker | {"size": size},
            textfont={"color": "white", "size": size * 0.62},
            name=name,
            hovertemplate="%{y} residues: %{customdata}<extra></extra>",
        )
    if not posts:
        note = "No hit is strong enough for a guidepost: weaker ones made all the columns."
        if window.nearest is not None:
            note = f"No guidepost lies here. The nearest is in column {window.nearest + 1}."
        figure.add_annotation(text=note, xref="paper", yref="paper", x=0.5, y=0.5, showarrow=False)
    return figure.update_yaxes(
        title="Sequences joined",
        range=[0, window.voters * 1.12],
        dtick=max(1, window.voters // 4),
    )


def dag_table(window: WindowEvidence) -> pd.DataFrame:
    later = defaultdict(list)
    for earlier, following in sorted(window.steps):
        later[earlier].append(str(following + 1))
    rows = [
        (
            number + 1,
            post.column + 1,
            post.size,
            post.letters,
            post.refused,
            " ".join(later[number]),
        )
        for number, post in enumerate(window.posts)
    ]
    names = ["guidepost", "column", "residues", "letters", "refused", "followed by"]
    return pd.DataFrame(rows, columns=names)


def _post_places(window: WindowEvidence) -> tuple[Floats, Floats]:
    """Guideposts of one column and size are set side by side."""
    sharing = defaultdict(list)
    for number, post in enumerate(window.posts):
        sharing[post.column, post.size].append(number)
    x, y = np.zeros((2, len(window.posts)))
    for (column, size), numbers in sharing.items():
        x[numbers] = column + 0.5 + (np.arange(len(numbers)) + 0.5) / len(numbers)
        y[numbers] = size
    return x, y


def _mark_size(window: WindowEvidence) -> float:
    return float(np.clip(620 / len(window.columns), 11, 19))


def _column_figure(window: WindowEvidence, height: int) -> go.Figure:
    figure = theme.new_figure(
        "Alignment column", height=height, legend=LEGEND_ABOVE, showlegend=True
    )
    figure.update_layout(margin_l=_NAME_MARGIN).update_yaxes(showgrid=False)
    return figure.update_xaxes(
        range=[window.columns.start + 0.4, window.columns.stop + 0.9],
        dtick=1 if len(window.columns) <= 30 else 5,
        showgrid=False,
    )


def _arcs(starts: Floats | Ints, ends: Floats | Ints, bulge: Floats | float) -> Floats:
    """One coordinate of curves that bulge in the middle, with a break after each."""
    along = starts[:, None] + (ends - starts)[:, None] * _CURVE
    curves = along + np.reshape(bulge, (-1, 1)) * 2 * _CURVE * (1 - _CURVE)
    return polylines(*curves.T)
