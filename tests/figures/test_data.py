from pha_core.figures.data import figure_table
from pha_core.figures.diagram import matching_figure
from pha_core.topology.wasserstein import optimal_matching


def test_the_data_of_an_h0_matching_has_its_births_and_not_where_they_are_drawn():
    matching = optimal_matching([[0, 4], [0, 1]], [[0, 5]])
    table = figure_table(matching_figure(matching, ["one", "two"]))
    rows = {
        name: part[["Birth", "Death"]].to_numpy().tolist() for name, part in table.groupby("series")
    }
    assert rows == {
        "one": [[0, 4], [0, 1]],
        "two": [[0, 5]],
        "Matched": [[0, 4], [0, 5]],
        "Sent to the diagonal": [[0, 1], [0.5, 0.5]],
    }
