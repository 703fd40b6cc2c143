from types import SimpleNamespace

import numpy as np
import psutil
import pytest

from pha_core import Analysis, make_sequences
from pha_core.analysis.contacts import predict_contacts
from pha_core.coevolution.language import diverse_rows
from pha_core.coevolution.mapping import map_chain
from pha_core.coevolution.precision import precisions
from pha_core.coevolution.target import choose_target, span_of
from pha_core.errors import LimitError, SettingsError, UnavailableError
from pha_core.examples import open_example
from pha_core.formats import parse_alignment
from pha_core.formats.structures import parse_structure
from pha_core.progress import listening
from pha_core.report.sections.contacts import views
from pha_core.views.work import Work
from pha_core.workspace import Workspace

UBIQUITIN = "MQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEGIPPDQQRLIFAGKQLEDGRTLSDYNIQKESTLHLVLRLRGG"


def analysis(*rows):
    text = "".join(f">s{number}\n{row}\n" for number, row in enumerate(rows))
    return Analysis(parse_alignment(text), model="8M")


@pytest.mark.parametrize("method", ["mi", "dca", "gremlin", "combined"])
def test_planted_couplings_rank_first(planted, method):
    alignment, pairs = planted
    contacts = predict_contacts(Analysis(alignment, model="8M"), method)
    assert set(map(tuple, contacts.ranked()[:3].tolist())) == pairs
    np.testing.assert_allclose(contacts.corrected, contacts.raw - contacts.average_product)
    np.testing.assert_array_equal(contacts.scores, contacts.scores.T)
    again = predict_contacts(Analysis(alignment, model="8M"), method)
    np.testing.assert_array_equal(contacts.scores, again.scores)


@pytest.mark.parametrize(("kin", "others"), [(4, 8), (20, 8), (45, 38)])
def test_another_family_in_the_alignment_adds_no_depth(kin, others):
    globins, kinases = (open_example(name).sequences.residues for name in ("globins", "kinases"))
    run = Analysis(make_sequences([*globins[:kin], *kinases[:others]]), model="8M")
    target = choose_target(run.alignment)
    assert (target.weights > 0).tolist() == [True] * kin + [False] * others
    assert f"without {others} that seem unrelated" in target.summary
    assert max(diverse_rows(target, 30)) < kin
    assert not choose_target(run.alignment, kin).weights[:kin].any()


def test_remote_members_of_one_family_nearly_all_count():
    alignment = Analysis(open_example("fn3").sequences, model="8M").alignment
    assert choose_target(alignment).strangers < 0.03 * len(alignment)


def test_a_range_of_residues_is_found_in_the_columns_and_back():
    alignment = analysis("-AC--DEF-G", "WACKKDEFLG").alignment
    span = span_of(alignment, 0, range(1, 5))
    assert span == range(2, 8)
    assert choose_target(alignment).residues_in(span) == range(1, 5)
    with pytest.raises(UnavailableError, match="Widen"):
        span_of(alignment, 0, range(1, 2))


def test_pairs_are_numbered_along_the_reference(planted):
    alignment, _ = planted
    rows = [row[:4] + "-" + row[4:] for row in alignment.rows]
    rows[1] = rows[1][:4] + "W" + rows[1][5:]
    rows[0] = rows[0][:9] + "kkk" + rows[0][9:]  # an A3M insertion in the reference itself
    contacts = predict_contacts(analysis(*rows), "dca", columns=range(3, 31))
    found = contacts.target.positions[contacts.ranked()[:2]]
    assert set(map(tuple, found.tolist())) == {(5, 29), (14, 25)}
    assert "27 of the 33 residues" in contacts.target.summary
    assert contacts.target.pair_counts(0, 1).sum() == len(rows)


def test_copies_and_empty_rows_add_no_depth():
    target = choose_target(analysis("ACDEFG--", "ACDEFG--", "KLMNPQ--", "------WW").alignment)
    assert target.weights.tolist() == [0.5, 0.5, 1, 0]
    assert target.is_shallow and "Too shallow" in target.verdict


def test_one_sequence_has_a_map_but_no_coevolution():
    run = analysis(UBIQUITIN)
    contacts = predict_contacts(run)
    assert contacts.couplings is None and 0 <= contacts.scores.min() < contacts.scores.max() <= 1
    # The first hairpin pairs residue k with about 18 - k.
    assert any(15 <= i + j <= 19 for i, j in contacts.ranked()[:15])
    with pytest.raises(UnavailableError, match="only one distinct"):
        predict_contacts(run, "gremlin")


def test_rows_are_averaged_through_the_alignment():
    rng = np.random.default_rng(0)
    other = "".join(rng.choice(list("AEKS")) if rng.random() < 0.4 else c for c in UBIQUITIN)
    gapped = other[:20] + "---" + other[23:40] + "gs" + other[40:]

    def logits(run, **options):
        scores = predict_contacts(run, "esm", **options).scores + np.eye(run.alignment.width) / 2
        return np.log(scores / (1 - scores))

    both, own = logits(analysis(UBIQUITIN, gapped)), logits(analysis(UBIQUITIN))
    alone = logits(analysis(gapped.replace("-", "").upper()))
    np.testing.assert_allclose(logits(analysis(UBIQUITIN, gapped), model_rows=1), own)
    assert both[21, 60] == pytest.approx(own[21, 60], abs=0.05)
    assert both[5, 60] == pytest.approx(0.6 * own[5, 60] + 0.4 * alone[5, 59], abs=0.05)


def test_copies_fragments_and_strangers_are_not_averaged():
    homolog = "".join("A" if k % 3 == 0 else letter for k, letter in enumerate(UBIQUITIN))
    rows = UBIQUITIN, UBIQUITIN, homolog[:20].ljust(76, "-"), "W" * 76, homolog, homolog
    assert diverse_rows(choose_target(analysis(*rows).alignment), 8) in ([0, 4], [0, 5])


def test_a_sequence_past_the_window_is_covered_to_its_end():
    scores = predict_contacts(analysis(UBIQUITIN * 14), "esm").scores
    assert scores.shape == (1064, 1064)
    assert scores[-1, -20:-1].min() > 0 and scores[0, -1] < 1e-3 < scores[-40:, -40:].max()


def test_a_job_that_cannot_fit_is_refused_with_a_range_that_can(planted, monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=6e6, total=8e9))
    run, steps = Analysis(planted[0]), set()
    with pytest.raises(LimitError, match="column range") as refusal, listening(steps.add):
        predict_contacts(run, "gremlin")
    assert {each.step for each in steps} <= {"Weighting sequences"}
    last = int(str(refusal.value).split("such as 1-")[1].split(",")[0])
    assert predict_contacts(run, "gremlin", columns=range(last)).target.width == last > 5


@pytest.mark.parametrize(
    "options",
    [{"method": "plm"}, {"reference": 400}, {"columns": range(9, 31)}, {"model_rows": 0}],
)
def test_bad_options_are_refused(planted, options):
    with pytest.raises(SettingsError):
        predict_contacts(Analysis(planted[0]), **options)


@pytest.fixture(scope="module")
def trypsin():
    example = open_example("trypsins")
    sequence = example.sequences.residues[0]
    return example.structure, sequence, analysis(sequence)


def test_a_real_structure_confirms_the_best_pairs(trypsin):
    structure, sequence, run = trypsin
    contacts = predict_contacts(run)
    distances = map_chain(parse_structure(structure.data), sequence).distances(
        contacts.target.positions
    )
    scored = precisions(contacts, distances)
    assert scored["L"].judged == len(sequence)
    assert scored["L/5"].share > 5 * (distances[*contacts.ranked().T] < 8).mean()


def test_the_report_has_the_map_with_or_without_a_structure(trypsin):
    structure, sequence, run = trypsin
    workspace = Workspace(source=run.alignment, structure=structure)
    (_, figure, table, script, more), (precision, _) = (
        v.make() for v in views(Work(workspace, run))
    )
    assert {"Contact", "Right", "Wrong"} <= {trace.name for trace in figure.data}
    assert len(table) == len(sequence) == more["probabilities"].content.count("\n") - 1
    assert "read_pdbstr" in script.content and "Top L/5" in precision
    (bare,) = views(Work(workspace.replace(structure=None), run))
    assert "distance" not in bare.make()[2]


def cut_at_random(alignment):
    """Most rows but the first lose up to a third at either end, as the hits of a search do."""
    rng, width = np.random.default_rng(0), alignment.width
    lost = rng.integers(width // 3, size=(len(alignment), 2))
    lost *= rng.random(lost.shape) < 0.8
    lost[0] = 0
    rows = zip(alignment.rows, lost.tolist(), strict=True)
    return analysis(*("-" * a + row[a : width - b] + "-" * b for row, (a, b) in rows))


@pytest.mark.parametrize("method", ["mi", "dca", "gremlin"])
def test_ends_that_go_missing_together_do_not_covary(method):
    """The columns are independent, and 16% of all pairs lie within one end."""
    letters = np.random.default_rng(1).choice(list("AVLKDE"), (500, 75))
    run = cut_at_random(analysis(*map("".join, letters)).alignment)
    first, second = predict_contacts(run, method).ranked()[:150].T
    assert ((second < 25) | (first >= 50)).mean() < 0.2


def test_a_deletion_is_counted_and_a_missing_end_is_not():
    target = choose_target(analysis("MKVLAW", "MKVL--", "MKVL-W", "--VLAW").alignment)
    assert target.pair_counts(3, 4).sum() == 3 and target.pair_counts(3, 4)[:, -1].sum() == 1
    with pytest.raises(UnavailableError, match="only one distinct"):
        predict_contacts(analysis("MKVLAW", "MKVL--", "--VLAW"), "gremlin")
