"""Each sequence as a line with its domains."""

from collections import Counter

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from pha_core.curation.domains.result import Domains
from pha_core.figures import theme
from pha_core.figures.theme import Trace
from pha_core.types.numbering import BY_NAME, Numbering, Numberings
from pha_core.wording import shorten

MOST_LINES = 40
_LINE_HEIGHT, _LEAST_LINE_HEIGHT, _USUAL_HEIGHT = 24, 15, 300
_MOST_IN_LEGEND = 12


def drawn_ids(domains: Domains) -> list[str]:
    """The commonest arrangement first. Of too many, the arrangements take turns."""
    orders, seen, turns = domains.orders, Counter[tuple[int, ...]](), {}
    for name, order in orders.items():
        seen[order] += 1
        turns[name] = seen[order]
    ranked = sorted(orders, key=lambda name: (not orders[name], -seen[orders[name]], orders[name]))
    chosen = set(sorted(ranked, key=turns.__getitem__)[:MOST_LINES])
    return [name for name in ranked if name in chosen]


def domain_table(domains: Domains, numbers: Numberings = BY_NAME) -> pd.DataFrame:
    """`Domains.to_frame`, then the ends in the protein's own numbers."""
    ends = [
        numbers(domains.sequences[each.id]).cells(np.array([each.start, each.end]) - 1).tolist()
        for each in domains.copies
    ]
    return domains.to_frame().join(pd.DataFrame(ends, columns=["first number", "last number"]))


def domain_figure(domains: Domains, numbers: Numberings = BY_NAME) -> go.Figure:
    """A point's `customdata` is its sequence's id."""
    ids = drawn_ids(domains)
    lines = {name: line for line, name in enumerate(ids)}
    lengths = [len(domains.sequences[name]) for name in ids]
    own = {name: numbers(domains.sequences[name]) for name in ids}
    plain = all(each.is_plain for each in own.values())
    chains: Trace = {
        "type": "bar",
        "orientation": "h",
        "name": "Sequence",
        "x": lengths,
        "y": [*lines.values()],
        "base": 0.5,
        "width": 0.1,
        "marker": {"color": theme.MUTED, "line": {"width": 0}},
        "customdata": ids,
        "hovertext": [
            f"{theme.escape(k)}: residues {own[k].span(0, n)}"
            for k, n in zip(ids, lengths, strict=True)
        ],
        "hoverinfo": "text",
        "showlegend": False,
    }
    names = [theme.escape(shorten(name, 32)) for name in ids]
    line_height = max(min(_LINE_HEIGHT, _USUAL_HEIGHT // len(ids)), _LEAST_LINE_HEIGHT)
    layout = {
        "barmode": "overlay",
        "height": 110 + line_height * max(len(ids), 3),
        "xaxis": {
            "title": {"text": "Residue" if plain else "Residues from the start"},
            "range": [0, max(lengths) * 1.01 + 1],
        },
        "yaxis": {
            "tickvals": [*lines.values()],
            "ticktext": names,
            "range": [len(ids) - 0.4, -0.6],
            "showgrid": False,
            "ticklabelstandoff": 6,
        },
        "legend": theme.LEGEND_ABOVE | {"traceorder": "normal"},
        "showlegend": True,
    }
    return theme.build([chains, *(_boxes(domains, k, lines, own) for k in domains.numbers)], layout)


def _boxes(
    domains: Domains, number: int, lines: dict[str, int], own: dict[str, Numbering]
) -> Trace:
    copies = [each for each in domains.copies_of(number) if each.id in lines]
    return {
        "type": "bar",
        "orientation": "h",
        "name": f"Domain {number}",
        "base": [each.start for each in copies],
        "x": [max(len(each) - 2, 1) for each in copies],  # so that neighbours do not touch
        "y": [lines[each.id] for each in copies],
        "width": 0.72,
        "marker": {
            "color": theme.group_colour(number - 1),
            "cornerradius": 5,
            "line": {"width": 0},
        },
        "text": [str(number)] * len(copies),
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
        "textfont": {"size": 10},
        "constraintext": "none",
        "customdata": [each.id for each in copies],
        "hovertext": [
            f"{theme.escape(c.id)}<br>Domain {number}: {own[c.id].span(c.start - 1, c.end)}<br>"
            f"E-value {c.evalue:.1g}"
            for c in copies
        ],
        "hoverinfo": "text",
        "showlegend": number <= _MOST_IN_LEGEND,
    }
