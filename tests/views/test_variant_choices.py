import numpy as np
import pytest

from pha_core import Workspace, make_sequences
from pha_core.errors import CancelledError
from pha_core.figures.variants import MEAN
from pha_core.progress import listening
from pha_core.settings import Settings
from pha_core.types.numbering import Numbering
from pha_core.types.sequences import AMINO_ACIDS
from pha_core.variants.result import VariantMap
from pha_core.views import variants as chosen
from pha_core.views.work import Work


@pytest.fixture(scope="module")
def work():
    workspace = Workspace.of(make_sequences({"a": "MGGKLVWE"}), "a", Settings(model="8M"))
    return Work(workspace, workspace.analysis())


def test_every_cell_that_is_clicked_is_read_as_itself(work):
    codes = "", "", "A", "F", "X", "", "", ""
    numbering = Numbering("a", "MGGKLVWE", np.array([-1, 4, 4, 4, 4, 5, 6, 7]), "structure", codes)
    found = VariantMap(chosen.chosen_landscape(work), numbering)
    for position, own in enumerate(numbering.residues):
        for row in MEAN, *AMINO_ACIDS:
            choice = chosen.choice_of(found, chosen.typed_as(numbering, position, row))
            assert choice.cells == [(position, MEAN if row == own else row)]
            if choice.changes:  # as a point of the measurements' chart carries it
                twice = f"{choice.name}:{found.name([(7, 0)])}" if position < 7 else choice.name
                assert chosen.choice_of(found, twice).name == twice
    table = found.to_frame()
    assert "K4F>S" in table.index
    assert found.to_frame(table.index)["score"].to_dict() == pytest.approx(table["score"].to_dict())


def test_missing_evidence_gives_way_to_the_combined_scores(work):
    found, reason = chosen.map_or_combined(
        Work(work.workspace.choose(variants_evidence="potts"), work.run)
    )
    assert found.evidence == "combined" and "needs a deeper family" in reason
    found, reason = chosen.map_or_combined(
        Work(work.workspace.choose(variants_evidence="model"), work.run)
    )
    assert (found.evidence, reason) == ("model", "")


def test_a_list_follows_the_numbering_and_can_be_cancelled(work):
    def scored(listed, first=1):
        workspace = work.workspace.with_first_residue(first).choose(variants_listed=listed)
        now = Work(workspace, work.run)
        return chosen.chosen_list(now, chosen.chosen_map(now))

    def cancel(progress):
        if progress.done == 50:
            raise CancelledError

    assert scored("K4R, K14R")["score"].notna().tolist() == [True, False]
    assert scored("K4R, K14R", first=11)["score"].notna().tolist() == [False, True]
    with listening(cancel), pytest.raises(CancelledError):
        scored("K4R\n" * 100)
