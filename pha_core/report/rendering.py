"""From one view to its files, and to what the page shows of them."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd
import plotly.graph_objects as go
from jinja2 import Environment, PackageLoader, StrictUndefined

from pha_core.errors import InputError, LimitError, ModelError, SettingsError, UnavailableError
from pha_core.figures.data import figure_table
from pha_core.figures.drawing import Drawing
from pha_core.formats.tables import format_frame
from pha_core.report.painting import Painted
from pha_core.report.views import Text, View

TEMPLATES = Environment(
    loader=PackageLoader(__package__, "templates"), autoescape=True, undefined=StrictUndefined
)
# A project can hold results whose model is not on this machine.
_CANNOT_DRAW = (InputError, LimitError, ModelError, SettingsError, UnavailableError)
_FOLDERS = {".tsv": "tables", ".html": "figures", ".svg": "figures", ".pdf": "figures"}
_SHOWN_ROWS = 100
_SHOWN_COLUMNS = 24


@dataclass
class Rendered:
    """`reason` says why there is nothing to show. `charts` are plotly figures as JSON, by name."""

    view: View
    reason: str = ""
    files: dict[str, bytes] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    charts: dict[str, str] = field(default_factory=dict)
    images: list[str] = field(default_factory=list)
    tables: list[dict[str, Any]] = field(default_factory=list)
    alignment: dict[str, Any] | None = None

    def add(self, name: str, made: Any) -> None:
        """The parts that `View.make` describes. A chart without a table gets its own values."""
        parts = made if isinstance(made, tuple) else (made,)
        for part in parts:
            match part:
                case str():
                    self.notes += [part] if part else []
                case dict():
                    for ending, more in part.items():
                        self.add(f"{name}-{ending}", more)
                case pd.DataFrame():
                    self._write(name, ".tsv", format_frame(part))
                    self.tables.append(_preview(part))
                case go.Figure():
                    chart = self.charts[name] = part.to_json().replace("<", "\\u003c")
                    page = TEMPLATES.get_template("figure.html")
                    self._write(name, ".html", page.render(view=self.view, name=name, chart=chart))
                case Drawing():
                    self.images.append(self._write(name, ".svg", part.svg()))
                case Painted():
                    self.alignment = part.for_page()
                case Text():
                    self._write(name, part.suffix, part.content)
        for part in parts:
            if isinstance(part, go.Figure) and f"tables/{name}.tsv" not in self.files:
                self._write(name, ".tsv", format_frame(figure_table(part)))

    def _write(self, name: str, suffix: str, content: str | bytes) -> str:
        folder = _FOLDERS.get(suffix, "data")
        path = f"{folder}/{name}{suffix}"
        self.files[path] = content.encode() if isinstance(content, str) else content
        return path


def render(view: View) -> Rendered:
    try:
        made = view.make()
    except _CANNOT_DRAW as error:
        return Rendered(view, str(error))
    rendered = Rendered(view)
    rendered.add(view.name, made)
    return rendered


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
