from itertools import combinations

import numpy as np
import pytest

from pha_core import (
    Analysis,
    InputError,
    UnavailableError,
    Workspace,
    make_sequences,
    parse_alignment,
    predict_variants,
)
from pha_core.coevolution.potts import fit_potts
from pha_core.coevolution.target import choose_target
from pha_core.embedding.masking import masked_guesses
from pha_core.family.conservation import BACKGROUND
from pha_core.progress import listening
from pha_core.settings import Settings
from pha_core.types.sequences import AMINO_ACIDS
from pha_core.variants import family as relatives
from pha_core.variants import landscape

START = "KLVVVGAGGVGKSALTIQLIQNHFVDEYDPTIEDSY"


def scored(rows, **options):
    text = "".join(f">r{k}\n{row}\n" for k, row in enumerate(rows))
    return predict_variants(parse_alignment(text), model="8M", **options)


def test_the_table_has_19_substitutions_of_each_residue_in_its_own_numbers(found, family):
    table, residues = found.to_frame(), family[0].residues
    wanted = [f"{a}{k}{b}" for k, a in enumerate(residues, 5) for b in AMINO_ACIDS if a != b]
    assert list(table.index) == wanted and np.isfinite(table["score"]).all()
    assert table.loc["G12V", "score"] == pytest.approx(found.score("p.Gly12Val"), abs=1e-4)
    assert found.rank(table["score"].min() - 1e-3) == 1


def test_the_p_loop_is_less_tolerant_than_the_surface(found):
    means = dict(zip(found.numbering.texts, found.means, strict=True))
    assert max(means[k] for k in ("10", "15", "16")) < min(means[k] for k in ("26", "27", "30"))
    assert found.score("V8I") > found.score("V8D") + 1


def test_residues_in_no_column_are_scored_by_the_model_alone(found):
    outside = found.landscape.columns < 0
    assert outside.sum() == len(outside) - 40 and "in no column" in found.notices[0]
    assert (found.landscape.shares["model"][outside] == 1).all()
    assert np.isnan(found.landscape.parts["profile"][outside]).all()


def test_the_potts_part_is_the_change_of_the_whole_sequences_energy(found, family):
    target = choose_target(family)
    present = target.weights > 0
    model = fit_potts(
        target.codes[present], 21, target.weights[present], known=target.known[present]
    )
    couplings = model.couplings.dense()

    def energy(changes):
        codes = target.codes[0].copy()
        for at, code in changes:
            codes[at] = code
        fields = sum(model.biases[i, a] - np.log(BACKGROUND[a]) for i, a in enumerate(codes))
        return fields + sum(
            couplings[i, a, j, b] for (i, a), (j, b) in combinations(enumerate(codes), 2)
        )

    for name in "G12V", "V8I:L19F", "K5R:G13D:D33E":
        changes = found.changes(name)
        assert found.parts(changes)["potts"] == pytest.approx(
            energy(changes) - energy([]), abs=1e-3
        )


def test_two_changes_that_the_family_makes_together_rescue_each_other():
    random, rows = np.random.default_rng(0), [START]
    for _ in range(300):
        row = np.where(
            random.random(len(START)) < 0.3, random.choice(list("AST"), len(START)), list(START)
        )
        row[[11, 26]] = list(random.choice(["KE", "EK"]))
        rows.append("".join(row))
    found = scored(rows)
    pair = found.to_frame(["K12E", "E27K", "K12E:E27K", "K12E:L2A"])
    assert pair["coupling"].iloc[2] > 2 > 4 * abs(pair["coupling"].iloc[3])
    assert pair["score"].iloc[2] > pair["score"].iloc[:2].sum() + 0.3


def test_the_profile_counts_the_nearest_rows_that_have_a_residue(monkeypatch):
    monkeypatch.setattr(relatives, "CIRCLES", (2, 100))
    rows = ["MKVLAGHEDT", "WRILSGHEDW", "MRVLS-HQDT", "CKICCCHEDC"]
    target = choose_target(parse_alignment("".join(f">{r}\n{r}\n" for r in rows)))
    prior = np.random.default_rng(0).dirichlet(np.ones(20), 10)
    logs = relatives.Relatives.of(target).profile(prior)
    for column in range(10):
        letters = [rows[k][column] for k in (0, 2, 1, 3) if rows[k][column] != "-"]
        counts = [[some.count(a) for a in AMINO_ACIDS] for some in (letters[:2], letters)]
        assert logs[column] == pytest.approx(np.log(counts + prior[column]).mean(axis=0))


def test_the_familys_say_grows_with_close_relatives_and_not_with_copies(family):
    def say(alignment):
        return 1 - predict_variants(alignment, model="8M").landscape.shares["model"][10]

    assert 0 == say(family[:1]) < say(family[:3]) < say(family[:12]) < 0.9
    other = START[:20] + "MSTRWAKHCCGGNNLM"
    assert scored([START, START, other, other]).scores == pytest.approx(
        scored([START, other]).scores
    )


def test_one_sequence_is_scored_by_the_model_and_its_surroundings():
    one = make_sequences({"RAS/5-40": START})
    found = predict_variants(one, "model", model="8M")
    odds = np.log(masked_guesses(START, Settings(model="8M"), landscape.STRIDE)[7] / BACKGROUND)
    wanted = odds[AMINO_ACIDS.index("V")] - odds[AMINO_ACIDS.index("G")]
    assert found.score("G12V") == pytest.approx(wanted, abs=1e-4)
    parts = predict_variants(one, model="8M").to_frame().loc["G12V"]
    assert parts["score"] == pytest.approx((wanted + parts["surroundings"]) / 2, abs=1e-3)
    for evidence in "profile", "potts":
        with pytest.raises(UnavailableError, match="Search"):
            predict_variants(one, evidence, model="8M")


def test_a_long_chain_takes_half_the_passes_for_nearly_the_same_scores(monkeypatch):
    def scores_and_passes():
        reports = []
        with listening(reports.append):
            found = predict_variants(make_sequences([START]), "model", model="8M")
        return found.scores.ravel(), max(r.total for r in reports if "Hiding" in r.step)

    usual, passes = scores_and_passes()
    monkeypatch.setattr(landscape, "_LONG_CHAIN", 30)
    quick, fewer = scores_and_passes()
    assert (passes, fewer) == (32, 16) and np.corrcoef(usual, quick)[0, 1] > 0.95


def test_a_long_reference_is_scored_in_blocks(family, found, monkeypatch):
    monkeypatch.setattr(landscape, "LONGEST_BLOCK", 25)
    cut = predict_variants(Analysis(family, model="8M"), first_residue=5)
    assert [block.target.width for block in cut.landscape.blocks] == [20, 20]
    assert np.corrcoef(cut.scores[:40].ravel(), found.scores[:40].ravel())[0, 1] > 0.95
    within, across = cut.to_frame(["V8I:L19F", "V8I:D33E"])["coupling"]
    assert within != 0 == across


@pytest.mark.parametrize("residues", ["M", "MK", "MKXUVLA"])
def test_tiny_and_unusual_sequences(residues):
    found = predict_variants(make_sequences([residues], protein=True), model="8M")
    table = found.to_frame()
    assert len(table) == 19 * sum(each in AMINO_ACIDS for each in residues)
    assert np.isfinite(table["score"]).all()
    assert ("X3, U4" in " ".join(found.notices)) == ("X" in residues)


def test_a_wrong_variant_is_explained_and_spoils_no_other(found):
    with pytest.raises(InputError, match="is G12, not A12"):
        found.score("A12V")
    table = found.to_frame("q61l + g12v, A12V\nG12* G12V:G12D G999V G12G")
    assert list(table.index[:2]) == ["G12V:Q61L", "A12V"]
    assert table["score"].notna().tolist() == [True, False, False, False, False, True]
    for problem, words in zip(
        table["problem"][2:5], ["stops", "two ways", "numbered 5 to"], strict=True
    ):
        assert words in problem


def test_a_workspace_brings_its_reference_and_numbers():
    workspace = Workspace.of(make_sequences([START, START[1:], START[2:]]), "three")
    workspace = workspace.with_settings(model="8M")
    name = workspace.sequences.ids[2]
    found = predict_variants(workspace.replace(reference=name, first_numbers={name: 101}))
    assert found.to_frame().index[0].startswith(f"{workspace.sequences[2].residues[0]}101")
