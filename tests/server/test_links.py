import pytest

from pha_core.errors import PhaError
from pha_core.examples import EXAMPLES, open_example
from pha_core.server import links
from pha_core.settings import HELP, Settings
from pha_core.workspace import Workspace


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
    opened = links.follow_link(
        links.link_parameters(open_example(example).replace(settings=settings))
    )
    assert (opened.example, opened.settings) == (example, settings)


def test_links_cover_every_setting_but_the_device():
    assert HELP.keys() - set(links.PARAMETERS) == {"device"}


def test_a_link_says_nothing_of_own_sequences_labels_or_folders():
    globins = open_example("globins")
    own = Workspace(source=globins.source, name="secret", settings=Settings(model="/home/me/esm"))
    assert links.link_parameters(own.replace(colour_by="label:secret")) == {}
    assert links.link_parameters(globins.replace(colour_by="label:subfamily")) == {
        "example": "globins",
        "colour_by": "label:subfamily",
    }


@pytest.mark.parametrize(
    "parameters",
    [{"model": "some/folder"}, {"example": "../x"}, {"epsilon": "nan"}, {"min_samples": "many"}],
)
def test_a_bad_link_is_refused_by_name(parameters):
    with pytest.raises(PhaError, match=next(iter(parameters))):
        links.follow_link(parameters)


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_opens_cleanly_and_its_summary_counts_right(name):
    workspace, first_word = open_example(name), EXAMPLES[name].summary.split()[0]
    assert len(workspace.sequences) == int({"Five": 15, "One": 1}.get(first_word, first_word))
    assert workspace.sequences.notices == ()
