from itertools import combinations

import numpy as np
import plotly.graph_objects as go
import pytest

from pha_core.figures import theme
from pha_core.figures.data import figure_table
from pha_core.types.residue_colours import RESIDUE_SCHEMES
from pha_core.types.sequences import AMINO_ACIDS

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
VISION = {
    "normal": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]])


def lab(colour, vision):
    rgb = np.frombuffer(bytes.fromhex(colour[1:]), np.uint8) / 255
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    x, y, z = np.cbrt(np.maximum(TO_XYZ @ np.clip(VISION[vision] @ linear, 0, 1), 0.009))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("vision", VISION)
def test_cluster_colours_differ_from_each_other_and_from_both_backgrounds(vision):
    colours = [lab(colour, vision) for colour in theme.PALETTE]
    assert min(np.linalg.norm(a - b) for a, b in combinations(colours, 2)) > 12
    for dark in (False, True):
        assert min(np.linalg.norm(c - lab(theme.paper(dark), vision)) for c in colours) > 20


def test_colour_and_symbol_together_tell_eighty_groups_and_noise_apart():
    assert len({(theme.group_colour(k), theme.group_symbol(k)) for k in range(-1, 80)}) == 81


def test_every_scheme_colours_every_amino_acid():
    assert all(set(scheme) == set(AMINO_ACIDS) for scheme in RESIDUE_SCHEMES.values())


def test_a_charts_data_has_its_axis_titles_and_users_text_as_written():
    name = "<b>a</b> & $x$ %{y}"
    figure = theme.new_figure("Birth", "Death")
    figure.add_scatter(x=[0, None, 2], y=[1, None, 3], name=theme.escape(name))
    assert figure_table(figure).to_dict("list") == {
        "series": [name, name],
        "Birth": [0, 2],
        "Death": [1, 3],
    }


def test_a_heatmaps_data_has_a_row_for_each_cell():
    figure = go.Figure(go.Heatmap(z=[[1, 2], [3, 4]], x=["a", "b"], y0=1, colorbar_title="Score"))
    rows = figure_table(figure)[["x", "y", "Score"]].to_numpy().tolist()
    assert rows == [["a", 1, 1], ["b", 1, 2], ["a", 2, 3], ["b", 2, 4]]


@pytest.mark.parametrize("vision", VISION)
def test_the_usual_residue_colours_differ_for_every_kind_of_vision(vision):
    scheme = RESIDUE_SCHEMES["Colour-blind safe"]
    colours = [lab(colour, vision) for colour in set(scheme.values())]
    assert min(np.linalg.norm(a - b) for a, b in combinations(colours, 2)) > 15
    assert np.linalg.norm(lab(scheme["L"], vision) - lab(scheme["K"], vision)) > 50
