"""From one view to its files, and to what the page shows of them."""

import io
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
import plotly.graph_objects as go
from jinja2 import Environment, PackageLoader, StrictUndefined

from pha_core.alignment.alignment import Alignment
from pha_core.errors import InputError, LimitError, ModelError, UnavailableError
from pha_core.figures.data import figure_table
from pha_core.figures.drawing import Drawing
from pha_core.figures.theme import RESIDUE_SCHEMES, translucent
from pha_core.figures.views import Text, View
from pha_core.formats.tables import format_frame, safe_name

TEMPLATES = Environment(
    loader=PackageLoader(__package__, "templates"), autoescape=True, undefined=StrictUndefined
)
# A project can hold results whose model is not on this machine.
CANNOT_DRAW = (InputError, LimitError, ModelError, UnavailableError)
_SHOWN_ROWS = 100
_SHOWN_COLUMNS = 24
_SHOWN_CELLS = 50_000
_RULER_STEP = 10


@dataclass
class Rendered:
    """`reason` says why there is nothing to show. `charts` are plotly figures as JSON."""

    view: View
    name: str
    reason: str = ""
    files: dict[str, bytes] = field(default_factory=dict)
    charts: list[str] = field(default_factory=list)
    images: list[str] = field(default_factory=list)
    tables: list[dict[str, Any]] = field(default_factory=list)
    alignment: dict[str, Any] | None = None

    def add(self, suffix: str, content: str | bytes) -> str:
        folder = {".tsv": "tables", ".html": "figures", ".svg": "figures"}.get(suffix, "data")
        path, number = f"{folder}/{self.name}{suffix}", 1
        while path in self.files:
            number += 1
            path = f"{folder}/{self.name}-{number}{suffix}"
        self.files[path] = content.encode() if isinstance(content, str) else content
        return path


def render(view: View, taken: set[str]) -> Rendered:
    """`taken` holds the file stems in use, and gains this view's."""
    name = safe_name(view.name)
    while name.casefold() in taken:
        name += "_"
    taken.add(name.casefold())
    try:
        made = view.make()
    except CANNOT_DRAW as error:
        return Rendered(view, name, str(error))
    parts = made if isinstance(made, tuple) else (made,)
    rendered = Rendered(view, name)
    # One chart with a table is a chart and its data; any other chart gets its own values.
    charts = sum(isinstance(part, go.Figure) for part in parts)
    has_data = charts == 1 and any(isinstance(part, pd.DataFrame) for part in parts)
    for part in parts:
        if isinstance(part, pd.DataFrame):
            rendered.add(".tsv", format_frame(part))
            rendered.tables.append(_preview(part))
        elif isinstance(part, go.Figure):
            _add_chart(rendered, part, with_data=not has_data)
        elif isinstance(part, Alignment):
            rendered.alignment = _coloured(part)
        elif isinstance(part, Text):
            path = rendered.add(part.suffix, part.content)
            rendered.images += [path] if part.suffix == ".svg" else []
        else:
            rendered.images.append(rendered.add(".svg", _svg(part)))
    return rendered


def _add_chart(rendered: Rendered, figure: go.Figure, *, with_data: bool) -> None:
    chart = figure.to_json().replace("<", "\\u003c")
    page = TEMPLATES.get_template("figure.html").render(item=rendered, chart=chart, root="../")
    rendered.charts.append(chart)
    path = rendered.add(".html", page)
    if with_data:
        values = format_frame(figure_table(figure)).encode()
        rendered.files[path.removesuffix(".html") + ".tsv"] = values


def _svg(figure: Any) -> str:
    """Of a `Drawing` or a matplotlib figure."""
    if isinstance(figure, Drawing):
        return figure.svg()
    text = io.StringIO()
    figure.savefig(text, format="svg", metadata={"Date": None})
    return text.getvalue()


def _coloured(alignment: Alignment) -> dict[str, Any]:
    rows = alignment.letters[:_SHOWN_ROWS]
    rows = rows[:, : _SHOWN_CELLS // len(rows)]
    marks = range(_RULER_STEP, rows.shape[1] + 1, _RULER_STEP)
    scheme = next(iter(RESIDUE_SCHEMES.values()))
    return {
        "ruler": "".join(f"{mark:{_RULER_STEP}}" for mark in marks),
        "rows": list(zip(alignment.ids, (row.tobytes().decode() for row in rows), strict=False)),
        "colours": {letter: translucent(colour, 0.45) for letter, colour in scheme.items()},
        "size": rows.shape,
        "whole": rows.shape == alignment.index.shape,
    }


def _preview(table: pd.DataFrame) -> dict[str, Any]:
    def shown(cell: Any) -> str:
        return "" if pd.isna(cell) else f"{cell:.4g}" if isinstance(cell, float) else str(cell)

    corner = table.iloc[:_SHOWN_ROWS, :_SHOWN_COLUMNS]
    return {
        "columns": list(corner.columns),
        "rows": [list(map(shown, row)) for row in corner.itertuples(index=False)],
        "size": table.shape,
        "whole": corner.shape == table.shape,
    }
