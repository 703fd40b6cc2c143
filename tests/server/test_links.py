import pytest

from pha_core.errors import PhaError
from pha_core.examples import EXAMPLES, open_example
from pha_core.server import links
from pha_core.settings import HELP, Settings
from pha_core.workspace import Workspace


def parameters_of(workspace):
    return links.link_to(workspace).parameters


@pytest.mark.parametrize("example", ["globins", "fifteen", "ras"])
@pytest.mark.parametrize(
    "settings",
    [
        Settings(),
        Settings().replace(preset="original", epsilon=40),
        Settings(model="150M", dimension=1, norm=2, epsilon=0.1 + 0.2, cluster_count=3),
    ],
)
def test_a_link_restores_the_example_and_every_setting(example, settings):
    opened = links.follow_link(parameters_of(open_example(example).replace(settings=settings)))
    assert (opened.example, opened.settings) == (example, settings)


def test_links_cover_every_setting_but_the_device():
    assert HELP.keys() - set(links.PARAMETERS) == {"device"}


def test_a_link_says_nothing_of_own_sequences_labels_or_folders():
    globins = open_example("globins")
    own = Workspace(source=globins.source, name="secret", settings=Settings(model="/home/me/esm"))
    assert parameters_of(own.replace(colour_by="label:secret")) == {}
    assert parameters_of(globins.replace(colour_by="label:subfamily")) == {
        "example": "globins",
        "colour_by": "label:subfamily",
    }


@pytest.mark.parametrize(
    "parameters",
    [
        {"model": "some/folder"},
        {"example": "../x"},
        {"epsilon": "nan"},
        {"min_samples": "many"},
        {"tree_method": "ml"},
        {"reference": "absent"},
    ],
)
def test_a_bad_link_is_refused_by_name(parameters):
    with pytest.raises(PhaError, match=next(iter(parameters))):
        links.follow_link(parameters)


def test_a_link_carries_the_reference_the_colouring_and_realigning():
    ras = open_example("ras")
    chosen = ras.replace(reference=ras.sequences.ids[7], colour_by="none", realign=True)
    opened = links.follow_link(parameters_of(chosen))
    assert (opened.reference, opened.colour_by, opened.realign) == (chosen.reference, "none", True)


def test_a_link_names_what_it_leaves_out():
    globins = open_example("globins")
    assert links.link_to(globins).left_out == ()
    chosen = globins.with_group("Mine", ["MYG_HORSE"]).replace(excluded=frozenset({"MYG_MOUSE"}))
    assert links.link_to(chosen).left_out == ("exclusions", "named groups")
    own = links.link_to(Workspace(source=globins.source, reference="MYG_HORSE"))
    assert (own.parameters, own.left_out) == ({}, ("your sequences", "the reference sequence"))


def test_an_edited_link_changes_only_what_was_edited():
    chosen = open_example("globins").with_settings(epsilon=0.4).choose(tree_shape="radial")
    chosen = chosen.with_group("Mine", ["MYG_HORSE"])
    old = parameters_of(chosen)
    edited = links.edit_link(chosen, old, {"example": "globins", "epsilon": "0.5"})
    assert (edited.settings.epsilon, edited.options.changed) == (0.5, {})
    assert edited.groups == chosen.groups


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_opens_cleanly_and_its_summary_counts_right(name):
    workspace, first_word = open_example(name), EXAMPLES[name].summary.split()[0]
    assert len(workspace.sequences) == int({"Five": 15, "One": 1}.get(first_word, first_word))
    assert workspace.sequences.notices == ()
