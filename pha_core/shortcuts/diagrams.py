"""One protein's persistence diagram, and its contact map, as Plotly figures."""

from collections.abc import Iterable

import numpy as np
import plotly.graph_objects as go

from pha_core.analysis import Analysis
from pha_core.analysis.single_proteins import alone, cloud_of, diagram_of
from pha_core.coevolution.choices import SEPARATION
from pha_core.coevolution.contact_map import ContactMap
from pha_core.errors import InputError
from pha_core.figures import theme
from pha_core.figures.contacts import contact_figure
from pha_core.figures.diagram import barcode_figure, diagram_figure
from pha_core.runtime.arrays import Floats
from pha_core.settings import Dimension
from pha_core.types.lookup import One
from pha_core.wording import shorten

_SQUARE = {"width": 560, "height": 520}


def draw_diagram(
    source: Analysis | Floats,
    sequence: One = 0,
    *,
    dimensions: Dimension | Iterable[Dimension] = (0, 1),
    barcode: bool = False,
) -> go.Figure:
    """The persistence diagram of one `sequence`, by id or position. Only that one is embedded.

    `dimensions` are 0 for components, 1 for loops and 2 for voids. In place of an analysis,
    `source` may be rows of (birth, death), such as one of `run.diagrams`.

    >>> from pha_core import open_example
    >>> run = open_example("globins").analysis().replace(model="8M")
    >>> [trace.name for trace in draw_diagram(run, "HBA_AILME").data]
    ['H0', 'H1']
    """
    draw = barcode_figure if barcode else diagram_figure
    wanted = sorted(set(dimensions)) if isinstance(dimensions, Iterable) else [dimensions]
    if not isinstance(source, Analysis):
        if not isinstance(source, np.ndarray) or source.shape[1:] != (2,):
            raise InputError("A diagram needs an Analysis, or an array of (birth, death) rows.")
        dimension = wanted[0] if len(wanted) == 1 else int(source[:, 0].any())
        return draw({dimension: source}).update_layout(_SQUARE)
    row = source.sequences.row_of(sequence)
    diagrams = {int(each): diagram_of(alone(source, row, each)) for each in wanted or [0]}
    names = cloud_of(alone(source, row)).bar_names
    title = theme.escape(shorten(source.sequences.ids[row], 40))
    return draw(diagrams, names).update_layout(_SQUARE, title=title, margin_t=40)


def draw_contacts(
    contacts: ContactMap, *, top: int | None = None, separation: int = SEPARATION
) -> go.Figure:
    """The `top` pairs, by default one for each residue, over the scores of all pairs.

    >>> from pha_core import open_example, predict_contacts
    >>> contacts = predict_contacts(open_example("ras").analysis(), "mi", columns=range(40))
    >>> len(draw_contacts(contacts, top=10).data[1].x)
    10
    """
    figure = contact_figure(contacts, separation, top or contacts.target.width, layer="scores")
    return figure.update_layout(_SQUARE)
