"""A search's hits: their table, their places on the query, their scores, and each pair."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from Bio.Align import substitution_matrices
from scipy.ndimage import convolve

from pha_core.figures import theme
from pha_core.figures.shapes import polylines
from pha_core.pairs.match import Match
from pha_core.pairs.significance import bits_needed
from pha_core.runtime.arrays import Floats
from pha_core.search.hits import Hit, QueryHits
from pha_core.types.numbering import BY_NAME, Numbering, Numberings
from pha_core.wording import shorten, without_accessions

MOST_BARS, MOST_NAMED = 200, 32
_MOST_DOTS, _MOST_BINS, _WINDOW = 500, 45, 11
_BANDS = (
    (1e-10, "E up to 1e-10", theme.PALETTE[0]),
    (0.01, "up to 0.01", theme.PALETTE[4]),
    (np.inf, "doubtful", theme.PALETTE[1]),
)
_BLOSUM = substitution_matrices.load("BLOSUM62")


def description_of(hit: Hit) -> str:
    return " ".join(hit.target.header.split()[1:])


def short_name(name: str) -> str:
    return shorten(without_accessions(name), 24)


def hits_table(found: QueryHits, numbers: Numberings = BY_NAME) -> pd.DataFrame:
    """A row for each hit. Its E-value, bits and identity are those of its best region."""
    query = numbers(found.query)

    def row(hit: Hit) -> tuple[object, ...]:
        best, ordered = hit.matches[0], sorted(hit.matches, key=lambda each: each.target_start)
        target = numbers(hit.target)
        return (
            *(hit.id, hit.evalue, round(100 * best.identity, 1), description_of(hit)),
            ", ".join(query.span(each.query_start, each.query_stop, "-") for each in ordered),
            ", ".join(target.span(each.target_start, each.target_stop, "-") for each in ordered),
            *(len(hit.target), round(hit.bits, 1)),
        )

    columns = "Hit", "E-value", "Identity", "Description", "In query", "In hit", "Length", "Bits"
    return pd.DataFrame(map(row, found), columns=columns)


def bars_figure(found: QueryHits, marked: str = "", numbers: Numberings = BY_NAME) -> go.Figure:
    """Where each of the best hits lies on the query. A bar carries its hit's id."""
    hits, traces, lower = found.hits[:MOST_BARS], [], -1.0
    regions = [(row, hit, match) for row, hit in enumerate(hits) for match in hit.matches]
    query = numbers(found.query)
    for upper, name, colour in _BANDS:
        if band := [each for each in regions if lower < each[2].evalue <= upper]:
            ends = np.array([(match.query_start, match.query_stop) for _, _, match in band])
            starts, stops = query.along(ends - 0.5).T
            traces.append(
                {
                    "type": "bar",
                    "orientation": "h",
                    "name": name,
                    "y": [row + 1 for row, _, _ in band],
                    "base": starts.tolist(),
                    "x": (stops - starts).tolist(),
                    "width": 0.62,
                    "customdata": [hit.id for _, hit, _ in band],
                    "hovertext": [
                        _about(hit, match, query, numbers(hit.target)) for _, hit, match in band
                    ],
                    "hoverinfo": "text",
                    "marker": {"color": colour},
                    "unselected": {"marker": {"opacity": 1}},
                }
            )
        lower = upper
    rows: dict[str, object] = {"range": [max(len(hits), 3) + 0.6, 0.4], "showgrid": False}
    if len(hits) <= MOST_NAMED:
        names = [theme.escape(short_name(hit.id)) for hit in hits]
        rows |= {
            "tickvals": [*range(1, len(hits) + 1)],
            "ticktext": names,
            "tickfont": {"size": 10},
        }
    else:
        rows["title"] = {"text": "Rank" + f" (the best {MOST_BARS})" * (len(found) > len(hits))}
    along = {"title": {"text": "Residue of the query"}, "range": query.extent}
    frame = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1}
    frames = [
        frame | {"y0": row - 0.5, "y1": row + 0.5, "line": {"color": theme.HIGHLIGHT, "width": 1.5}}
        for row, hit in enumerate(hits, 1)
        if hit.id == marked
    ]
    legend = {"showlegend": True, "legend": theme.LEGEND_ABOVE}
    layout = legend | {"barmode": "overlay", "shapes": frames}
    return theme.build(traces, layout | {"xaxis": along, "yaxis": rows, "margin": {"b": 56}})


def _about(hit: Hit, match: Match, query: Numbering, target: Numbering) -> str:
    return (
        f"<b>{theme.escape(shorten(hit.id))}</b><br>{theme.escape(shorten(description_of(hit)))}"
        f"<br>E-value {match.evalue:.2g}, {match.identity:.0%} identical<br>query "
        f"{query.span(match.query_start, match.query_stop, '-')}, hit "
        f"{target.span(match.target_start, match.target_stop, '-')}"
    )


def chance_figure(found: QueryHits, max_evalue: float, database_size: int) -> go.Figure:
    """The scores of all targets that were aligned, beside what chance alone gives."""
    space, scores = len(found.query) * found.residues_searched, np.array(found.candidate_bits)
    threshold = bits_needed(max_evalue, space)
    # Below this, more strangers are expected than were aligned, and the formula says nothing.
    floor = bits_needed(max(min(database_size, len(scores)), 10), space)
    low, high = floor - 2, max(threshold + 4, bits_needed(1e-6, space))
    step = np.ceil((high - low) / _MOST_BINS)
    edges = threshold + step * np.arange((low - threshold) // step, (high - threshold) // step + 2)
    middles = edges[:-1] + step / 2
    counts = np.histogram(np.minimum(scores, middles[-1]), edges)[0]
    labels = [
        f"{start:.0f} bits" + " and over" * bool(start == edges[-2]) + f", E-value {evalue:.2g}"
        for start, evalue in zip(edges[:-1], found.evalue_of(edges[:-1]), strict=True)
    ]
    passing = middles > threshold
    traces: list[theme.Trace] = [
        {
            "type": "bar",
            "name": name,
            "x": middles[part],
            "y": counts[part],
            "width": 0.9 * step,
            "marker": {"color": colour},
            "hovertext": np.array(labels)[part],
            "hovertemplate": "%{y} at %{hovertext}<extra></extra>",
        }
        for name, part, colour in (("Others", ~passing, theme.MUTED), ("Hits", passing, theme.GOOD))
    ]
    traces.append(
        {
            "type": "scatter",
            "mode": "lines",
            "name": "Expected by chance",
            "x": middles[middles > floor],
            "y": found.expected_counts(edges)[middles > floor],
            "line": {"color": theme.BAD, "width": 2.5},
            "hovertemplate": "%{y:.2g} expected<extra></extra>",
        }
    )
    line = {"type": "line", "x0": threshold, "x1": threshold, "yref": "paper", "y0": 0, "y1": 1}
    note = {"x": threshold, "y": 1, "yref": "paper", "showarrow": False, "yanchor": "top"}
    top = np.log10(max(counts.max(), database_size**0.5, 10)) + 0.45
    layout = {
        "xaxis": {"title": {"text": "Score in bits (last bar: and over)"}},
        "yaxis": {"title": {"text": "Proteins"}, "type": "log", "range": [-1.1, top], "dtick": 1},
        "shapes": [line | {"line": {"color": theme.HIGHLIGHT, "width": 2, "dash": "dash"}}],
        "annotations": [note | {"text": f"E = {max_evalue:g} ", "xanchor": "right"}],
        "legend": theme.LEGEND_ABOVE,
        "barmode": "overlay",
        "margin": {"b": 56},
    }
    return theme.build(traces, layout)


def letter_scores(query: str, target: str) -> Floats:
    """BLOSUM62 for each pair of residues."""
    alphabet = _BLOSUM.alphabet
    rows, columns = (
        [alphabet.index(letter if letter in alphabet else "X") for letter in each]
        for each in (query, target)
    )
    return np.asarray(_BLOSUM, np.float32)[np.ix_(rows, columns)]


def dot_figure(
    scores: Floats, hit: Hit, title: str, query: Numbering, target: Numbering
) -> go.Figure:
    """Scores are averaged along the diagonal, so that runs stand out, and only gains are inked.
    A long pair is drawn in blocks, each by its best score."""
    gains = convolve(scores, np.eye(_WINDOW) / _WINDOW, mode="constant").clip(0)
    steps = [-(-size // _MOST_DOTS) for size in scores.shape]
    for axis, step in enumerate(steps):
        gains = np.maximum.reduceat(gains, np.arange(0, gains.shape[axis], step), axis)
    rows, columns = (
        np.arange(n) * k + (k - 1) / 2 for n, k in zip(gains.shape, steps, strict=True)
    )
    cells = {
        "type": "heatmap",
        "name": title,
        "z": gains.astype(np.float32),
        "y": query.along(rows),
        "x": target.along(columns),
        "zmin": 0,
        "zmax": max(0.8 * float(gains.max()), 1e-6),
        "colorscale": [[0, theme.translucent(theme.ACCENT, 0)], [1, theme.ACCENT]],
        "showscale": False,
        "hovertemplate": "query %{y:.0f}, hit %{x:.0f}<br>score %{z:.2f}<extra></extra>",
    }
    ends = [(m.query_start, m.query_stop, m.target_start, m.target_stop) for m in hit.matches]
    edges = np.array(ends).T - 0.5
    (top, bottom), (left, right) = query.along(edges[:2]), target.along(edges[2:])
    frames = {
        "type": "scatter",
        "mode": "lines",
        "name": "Matching region",
        "x": polylines(left, right, right, left, left),
        "y": polylines(top, top, bottom, bottom, top),
        "line": {"color": theme.HIGHLIGHT, "width": 1.2, "dash": "dot"},
        "hoverinfo": "skip",
    }
    layout = {
        "xaxis": {"title": {"text": "Residue of the hit"}, "range": target.extent},
        "yaxis": {
            "title": {"text": "Residue of the query"},
            "range": query.extent[::-1],
            "showgrid": False,
        },
        "showlegend": True,
        "legend": theme.LEGEND_ABOVE,
        "margin": {"b": 56},
    }
    return theme.build([cells, frames], layout)


def describe_match(match: Match) -> str:
    return (
        f"E-value {match.evalue:.2g}, {match.bits:.1f} bits, {match.identities} of {len(match)} "
        f"columns identical ({match.identity:.0%})"
    )


def pair_text(match: Match, query: Numbering, target: Numbering, width: int = 60) -> str:
    """Between the rows, a letter marks an identity and + a likely substitution.

    >>> from pha_core import make_sequences
    >>> both = map(Numbering.of, make_sequences({"a": "GGGGMKVLA", "b/21-26": "MRVGLW"}))
    >>> print(pair_text(Match(4, 0, "MKV-LA", "MRVGLW", 20.0, 0.5), *both))
    Query   5 MKV-LA 9
              M+V L
    Hit    21 MRVGLW 26
    """
    pairs = zip(match.query_row, match.target_row, strict=True)
    marks = "".join(a if a == b else "+" if _BLOSUM.get((a, b), 0) > 0 else " " for a, b in pairs)
    digits, blocks = (
        max(len(query.texts[match.query_stop - 1]), len(target.texts[match.target_stop - 1])) + 1,
        [],
    )

    def line(name: str, own: Numbering, row: str, start: int, at: int) -> str:
        before, after = (start + len(row[:end].replace("-", "")) for end in (at, at + width))
        first, last = own.texts[min(before, after - 1)], own.texts[after - 1]
        return f"{name:<6}{first:>{digits}} {row[at : at + width]} {last}"

    for at in range(0, len(match), width):
        lines = (
            line("Query", query, match.query_row, match.query_start, at),
            (" " * (digits + 7) + marks[at : at + width]).rstrip(),
            line("Hit", target, match.target_row, match.target_start, at),
        )
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)
