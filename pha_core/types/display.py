"""How sequences, alignments and trees look in a notebook.

It is plain HTML and SVG, without scripts. Text takes the page's own colour and fills are
translucent, so a picture reads on a light page and a dark one.
"""

import html
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from pha_core.runtime.arrays import Floats, Ints
from pha_core.types.residue_colours import RESIDUE_SCHEMES
from pha_core.wording import shorten

MOST_ROWS = 50
MOST_COLUMNS = 400
MOST_LEAVES = 100
SUPPORT_SHOWN_FROM = 0.5
_NAME_WIDTH = 32
_COLOURS = RESIDUE_SCHEMES["Colour-blind safe"]
_CLASSES = {colour: f"r{k}" for k, colour in enumerate(dict.fromkeys(_COLOURS.values()))}
_STYLE = (
    "<style>.pha-rows{display:flex;gap:1em}.pha-rows.pha-rows.pha-rows pre{margin:0;padding:0;"
    "font:12px/16px ui-monospace,Menlo,Consolas,monospace;white-space:pre;word-break:normal;"
    "color:inherit;background:none;overflow-x:auto}.pha-rows pre:first-child{flex:none}"
    ".pha-rows pre+pre{letter-spacing:2px!important}.pha-rows span{display:inline-block}"
    ".pha-rows .doubt{opacity:.45}"
    + "".join(f".pha-rows .{name}{{background:{colour}73}}" for colour, name in _CLASSES.items())
    + "</style>"
)
_LEAF_HEIGHT, _TREE_WIDTH, _EDGE = 14, 420, 22


def captioned(picture: str, *sentences: str) -> str:
    """`picture` is markup, and the sentences are text. MathJax is told to leave `$` alone."""
    caption = html.escape(" ".join(filter(None, sentences)))
    return (
        f'<div class="tex2jax_ignore mathjax_ignore">{picture}'
        f'<div style="font-size:12px;opacity:.75;margin-top:4px">{caption}</div></div>'
    )


def cut_notice(noun: str, total: int, most: int) -> str:
    return f"Only the first {most:,} {noun} are shown." if total > most else ""


def rows_html(ids: Sequence[str], rows: Sequence[str], pale: np.ndarray | None = None) -> str:
    """Names beside coloured letters, under a ruler. The `pale` cells are drawn faintly."""
    width = max(map(len, rows))
    ruler = "".join(f"{column:>10}" for column in range(10, width + 1, 10))
    names = "\n".join(_name(name) for name in ids)
    flags = np.zeros((len(rows), width), bool) if pale is None else pale
    lines = "\n".join(map(_coloured, rows, flags.tolist()))
    return (
        f'{_STYLE}<div class="pha-rows"><pre> \n{names}</pre>'
        f'<pre><span class="doubt">{ruler} </span>\n{lines}</pre></div>'
    )


def tree_svg(
    ids: Sequence[str], parents: Ints, depths: Floats, places: Floats, support: Floats | None
) -> str:
    """The arrays have a value for each node, as in `Tree`: the leaves first and the root last."""
    deepest, names = float(depths.max()) or 1.0, [shorten(name, 2 * _NAME_WIDTH) for name in ids]
    xs, ys = _EDGE + depths / deepest * _TREE_WIDTH, (places + 1) * _LEAF_HEIGHT
    step, foot = float(f"{deepest / 4:.1g}"), (len(ids) + 1.5) * _LEAF_HEIGHT
    bar = step / deepest * _TREE_WIDTH
    branches = "".join(
        f"M{xs[up]:.1f} {ys[up]:.1f}V{ys[node]:.1f}H{xs[node]:.1f}"
        for node, up in enumerate(parents[:-1].tolist())
    )
    texts = [_text(xs[leaf] + 4, ys[leaf] + 4, name) for leaf, name in enumerate(names)]
    texts.append(_text(_EDGE + bar + 4, foot + 4, f"{step:g}"))
    if support is not None:
        # Just inside its fork, where no branch runs.
        texts += [
            _text(xs[node] + 2, ys[node] + 3, f"{100 * support[node]:.0f}", ' font-size="8"')
            for node in np.flatnonzero(support >= SUPPORT_SHOWN_FROM)
        ]
    longest = max(len(name) + sum(ord(letter) > 0x2E7F for letter in name) for name in names)
    width, height = _EDGE + _TREE_WIDTH + 8 * longest + 12, foot + _LEAF_HEIGHT
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height:.0f}" '
        f'viewBox="0 0 {width} {height:.0f}" fill="currentColor" font-size="11" '
        'font-family="Helvetica, Arial, sans-serif">'
        f'<path d="{branches}M{_EDGE} {foot}h{bar:.1f}" fill="none" stroke="currentColor" '
        f'stroke-opacity=".6"/>{"".join(texts)}</svg>'
    )


def _name(name: str) -> str:
    return html.escape(shorten(name, _NAME_WIDTH))


def _text(x: float, y: float, text: str, attributes: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}"{attributes}>{html.escape(text)}</text>'


def _coloured(row: str, pale: list[bool]) -> str:
    def look(cell: tuple[str, bool]) -> str:
        letter, faint = cell
        return _CLASSES.get(_COLOURS.get(letter, ""), "") + " doubt" * (faint or letter == "-")

    runs = groupby(zip(row, pale, strict=False), look)
    return "".join(
        f'<span class="{name.strip()}">{"".join(letter for letter, _ in run)}</span>'
        for name, run in runs
    )
