import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pha_core import (
    Alignment,
    Analysis,
    InputError,
    SettingsError,
    Store,
    Workspace,
    clean_up,
    make_sequences,
    methods_of,
    open_example,
    open_project,
    parse_alignment,
    save_project,
)
from pha_core.report.rendering import render
from pha_core.report.sections import curation
from pha_core.views.work import Work

GLOBINS = open_example("globins").sequences[::8]
FIRST, SECOND, THIRD = GLOBINS.residues[:3]
CYTOCHROMES = open_example("cytochromes").sequences.residues
UNTIDY = make_sequences(
    {each.id: each.residues for each in GLOBINS}
    | {"copy": FIRST, "piece": SECOND[40:85], "blurred": THIRD[:50] + "X" * 30 + THIRD[80:]}
    | {"stranger": CYTOCHROMES[0], "its_kin": CYTOCHROMES[3]}
)
REASONS = {"copy": "redundant", "piece": "low coverage", "blurred": "many X"}
REASONS |= dict.fromkeys(["stranger", "its_kin"], "outsider")
ONLY_COPIES = {"min_coverage": None, "max_unknown": None, "outsiders": False}
STORE = Store()


def reasons(cleaning):
    return cleaning.to_frame()["reason"].to_dict()


def aligned(*rows):
    return parse_alignment("".join(f">s{k}\n{row}\n" for k, row in enumerate(rows)), protein=True)


def test_each_fault_gets_its_reason():
    assert reasons(clean_up(Analysis(UNTIDY, model="8M", store=STORE))) == REASONS


def test_outsiders_are_found_where_an_alignment_overlays_them():
    overlaid = Analysis(UNTIDY, model="8M", one_family=True, store=STORE).alignment
    assert overlaid.coverage.family_count == 1
    assert reasons(clean_up(Alignment(UNTIDY, overlaid.index), model="8M")) == REASONS


def test_the_reference_stays_whatever_its_fault():
    run = Analysis(UNTIDY, model="8M", store=STORE)
    for name in REASONS:
        found = clean_up(run, reference=name)
        assert name not in found.ids
        assert bool(found.notices) == (name != "copy")
        assert found.ids - set(REASONS) == ({GLOBINS.ids[0]} if name == "copy" else set())


@given(
    st.lists(st.text("MK-", min_size=40, max_size=40).map("W{}".format), min_size=1, max_size=12),
    st.sampled_from([0.3, 0.5, 0.9, 1.0]),
)
def test_a_row_goes_exactly_if_it_is_like_a_longer_one_that_stays(rows, limit):
    def identity(row, other):
        return np.mean([a == b for a, b in zip(rows[row], rows[other], strict=True) if a != "-"])

    kept = [0]
    for row in sorted(range(1, len(rows)), key=lambda k: rows[k].count("-")):
        if all(identity(row, other) < limit for other in kept):
            kept.append(row)
    found = clean_up(aligned(*rows), max_identity=limit, **ONLY_COPIES)
    assert found.ids == {f"s{k}" for k in range(len(rows)) if k not in kept}


def test_a_long_tail_of_one_row_costs_the_others_no_coverage():
    rows = "MKVLAWTERD" * 15, "MRILSWTEKD" * 5, "MKILAFTDRE" * 5, "MKVLAW"
    rows = [each.ljust(150, "-") for each in rows]
    assert reasons(clean_up(aligned(*rows), outsiders=False)) == {"s3": "low coverage"}


@pytest.mark.parametrize("reference", ["s0", "s1"])
def test_a_whole_member_is_not_dropped_for_a_fusion_that_holds_it(reference):
    own, extra = "MKVLAWTERD" * 6, "GHCPNQYFIS" * 6
    others = [each * 6 for each in ("MRILSWTEKD", "MKILAFTDRE", "LRVIAYSEKE", "IKVMGWSDKD")]
    rows = others[0], own + extra, own, own[:40], others[1] + "HHHHHH", *others[1:]
    found = clean_up(
        aligned(*(k.ljust(120, "-") for k in rows)), reference=reference, **ONLY_COPIES
    )
    assert found.to_frame()["detail"].to_dict() == {
        "s3": "100% identical to s1",
        "s5": "100% identical to s4",
    }


def test_a_majority_of_long_proteins_makes_no_fragments_of_the_references_kind():
    domain, further = "MKVLAWTERD" * 4, "GHCPNQYFIS" * 9
    rows = [k.ljust(130, "-") for k in (domain, domain, domain[:15], *[domain + further] * 4)]
    found = clean_up(aligned(*rows), max_identity=None, outsiders=False)
    assert reasons(found) == {"s2": "low coverage"} and "s0, covers 30%" in found.notices[0]
    found = clean_up(aligned(*rows), max_identity=None, outsiders=False, reference="s3")
    assert found.ids == {"s0", "s1", "s2"}


def test_a_limit_in_per_cent_is_refused():
    with pytest.raises(SettingsError, match="max_identity must be a share"):
        clean_up(GLOBINS, max_identity=90)


def test_reasons_reach_the_project_report_and_methods_and_can_be_undone():
    start = Workspace(source=UNTIDY, excluded=frozenset(GLOBINS.ids[-1:])).with_settings(model="8M")
    found = clean_up(start, store=STORE)
    cleaned = open_project(save_project(start.with_cleaning(found)), Store())
    assert {name: each.reason for name, each in cleaned.reasons.items()} == REASONS
    assert cleaned.included.ids == GLOBINS.ids[:-1]
    (view,) = curation.views(Work(cleaned, cleaned.analysis()))
    assert b"blurred\tmany X\t30 of " in render(view).files["tables/left-out.tsv"]
    assert "left out 5 of 10 sequences: 2 that" in str(
        methods_of(start.analysis(), steps=cleaned.steps)
    )

    assert "copy" not in cleaned.replace(excluded=cleaned.excluded - {"copy"}).reasons
    undone = cleaned.without_cleaning()
    assert (undone.excluded, undone.steps) == (start.excluded, ())
    with pytest.raises(InputError, match="leaves out the reference"):
        start.replace(reference="copy").with_cleaning(found)
