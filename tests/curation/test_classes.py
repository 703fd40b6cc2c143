import numpy as np
import pytest

from pha_core import (
    Analysis,
    InputError,
    PhaNotice,
    SettingsError,
    Store,
    classify,
    make_sequences,
    open_example,
    open_project,
    save_project,
)
from pha_core.report.rendering import render
from pha_core.report.sections import curation
from pha_core.views.curation import classifying_steps, new_classes
from pha_core.views.work import Work

EXAMPLE = open_example("globins").with_settings(model="8M")
GLOBINS = EXAMPLE.sequences
TRUTH = dict(zip(GLOBINS.ids, EXAMPLE.labels.join(GLOBINS).values, strict=True))
FAMILY, NEW = GLOBINS[::2], GLOBINS[1::2]
KINASES, CYTOCHROMES = (open_example(k).sequences[:5] for k in ("kinases", "cytochromes"))


def classes_of(new, family=FAMILY, labels=TRUTH, **more):
    return classify(new, family, labels, model="8M", **more)


def test_held_out_members_get_their_subfamily():
    found = classes_of(NEW)
    given = {name: label for name, label in found.assigned.items() if label}
    assert len(given) >= 0.9 * len(NEW)
    assert given.items() <= TRUTH.items()
    assert all(TRUTH[each.nearest] == each.likeliest and each.evalue < 1e-6 for each in found)


def test_strangers_and_junk_get_none():
    junk = make_sequences(["X" * 50, "MK", "Q" * 90, "MHHHHHHSSGLVPRGSHM"], protein=True)
    for strangers in KINASES, CYTOCHROMES, junk:
        assert set(classes_of(strangers).assigned.values()) == {None}


def test_a_subfamily_that_the_family_lacks_gets_none():
    myoglobins = np.array([TRUTH[name] == "myoglobin" for name in GLOBINS.ids])
    found = classes_of(GLOBINS[myoglobins], GLOBINS[~myoglobins])
    assert set(found.assigned.values()) == {None}


def test_fragments_and_fusions_get_their_parents_class():
    pieces = {r.id: r.residues[30:100] for r in FAMILY[::4]}
    pieces |= {r.id: KINASES.residues[0] + r.residues for r in FAMILY[1::6]}
    assert classes_of(make_sequences(pieces)).assigned.items() <= TRUTH.items()


def test_one_class_of_one_member_still_tells_relatives_from_strangers():
    new = make_sequences({"kin": NEW.residues[0], "stranger": KINASES.residues[0]})
    assert classes_of(new, FAMILY[:1], ["own"]).assigned == {"kin": "own", "stranger": None}


def test_labels_that_ignore_the_sequences_earn_little_confidence():
    with pytest.warns(PhaNotice, match="only loosely"):
        found = classes_of(NEW, labels=[100 + row % 4 for row in range(len(FAMILY))])
    assert found.names == ("100", "101", "102", "103")
    assert np.mean([each.confidence for each in found]) < 0.4


def test_neither_order_nor_company_changes_an_answer():
    assert classes_of(NEW[3:4], FAMILY[::-1]).assignments == classes_of(NEW).assignments[3:4]


def test_without_labels_the_classes_are_the_clusters():
    run = Analysis(FAMILY, model="8M")
    found = classify(FAMILY, run)
    assert list(found.assigned.values()) == [str(each) for each in run.clusters.labels]
    assert tuple(each.nearest for each in found) == FAMILY.ids


def test_refusals_name_their_cause():
    with pytest.raises(InputError, match="name none of these"):
        classes_of(NEW, labels={"nobody": "alpha"})
    with pytest.raises(SettingsError, match="min_confidence"):
        classes_of(NEW, min_confidence=80)


def test_a_project_and_its_report_agree_with_python():
    chosen = EXAMPLE.replace(
        excluded=frozenset(NEW.ids), newcomers=NEW, colour_by="label:subfamily"
    )
    opened = open_project(save_project(chosen.choose(curation_min_confidence=0.8)), Store())
    work = Work(opened, opened.analysis())
    assert new_classes(work) == classes_of(NEW, min_confidence=0.8)
    (view,) = curation.views(work)
    assert len(render(view).files["tables/classes.tsv"].splitlines()) == 1 + len(NEW)
    assert "at least 0.8" in classifying_steps(opened)[0]
