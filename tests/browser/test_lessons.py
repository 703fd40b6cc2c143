from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.lessons import FITTING, moves, part_names
from benchmarks.visitor import Visitor
from pha_core.ui.learn.lesson import IDEAS

_PICTURES = """() => JSON.stringify(
  [...document.querySelectorAll(".js-plotly-plot")].map((p) => [p.data, p.layout.shapes]))"""


def readout(app, label):
    return (
        app.main.get_by_test_id("stMetric").filter(has_text=label).get_by_test_id("stMetricValue")
    )


def test_every_lesson_opens_and_answers_a_control(app):
    app.open("learn")
    expect(app.main.get_by_test_id("stPageLink")).to_have_count(len(IDEAS))
    for number in range(1, len(IDEAS) + 1):
        links = app.sidebar if number > 1 else app.main
        links.get_by_test_id("stPageLink").nth(number - 1).get_by_role("link").click()
        expect(app.main.locator("h1")).to_contain_text(f"{number}. ")
        app.idle()
        expect(app.main.locator(".js-plotly-plot").first).to_be_visible()
        before, controls = app.page.evaluate(_PICTURES), app.main.locator(".st-key-lesson-controls")
        if controls.get_by_role("slider").count():
            controls.get_by_role("slider").first.press("ArrowRight")
        else:
            controls.get_by_role("radio").last.click()
        app.page.wait_for_function(f"(before) => ({_PICTURES})() !== before", arg=before)


def test_a_link_carries_the_settings_and_reset_clears_them(app):
    def address():
        return parse_qs(urlsplit(app.page.url).query)

    app.open("gaps", part=2, core=4, reach="far")
    expect(readout(app, "Clusters")).to_have_text("2")
    app.main.get_by_role("slider").first.press("ArrowLeft")
    app.main.get_by_role("slider").first.press("ArrowLeft")
    expect(readout(app, "Clusters")).to_have_text("1")
    app.page.wait_for_url(lambda url: "core=2" in url)
    app.click("Reset lesson")
    assert address().keys() == {"model", "part", "visit"}
    answer = app.main.get_by_text("Raise min_samples to 4")
    expect(answer).not_to_be_visible()
    app.main.get_by_text("Reveal").click()
    expect(answer).to_be_visible()
    app.idle().click("Reset lesson")
    expect(answer).not_to_be_visible()
    app.main.get_by_role("link", name="On your sequences").click()
    expect(app.main.locator("h1")).to_have_text("Epsilon")


def test_a_lesson_fits_a_projector_with_all_its_labels(new_visitor):
    app = new_visitor(width=1280, height=720).open("autoencoders", part=3)
    app.sidebar.get_by_text("Large text").click()
    expect(app.idle().chart("guess").locator(".xtick")).to_have_count(20)
    picture = app.chart("guess").bounding_box()
    question = app.main.get_by_test_id("stExpander").bounding_box()
    assert picture["y"] + picture["height"] <= question["y"] <= 720 - question["height"]
    app.page.set_viewport_size({"width": 390, "height": 800})
    subtitle = app.page.locator(".st-key-page-header").get_by_test_id("stCaptionContainer")
    app.idle()
    assert subtitle.bounding_box()["width"] > 300


def test_play_runs_to_the_end_and_stops(app):
    app.open("covariation", part=2)
    app.main.get_by_role("button", name="Play").click()
    expect(readout(app, "Columns 2 and 5")).to_have_text("0.00 bits")
    app.page.wait_for_url(lambda url: "swaps=3" in url)
    expect(app.main.get_by_role("button", name="Play")).to_be_visible()


def test_play_goes_on_when_a_slow_browser_still_holds_an_earlier_frame(server):
    visitor = Visitor(server, part=3)
    visitor.open("maps")
    playing = visitor.use({"Play": None})
    visitor._send({playing.of_kind("slider")[0].id: 20.0}, playing.poller)
    assert visitor._receive().of_kind("slider")[0].value == [9]
    visitor.close()


@pytest.mark.parametrize("name", IDEAS)
def test_every_part_is_drawn_at_the_ends_of_its_controls(server, name):
    visitor = Visitor(server, model="8M")
    for part in part_names(visitor.open(name)):
        if part not in FITTING:
            for move in [{}, *moves(visitor.use({"Part": [part]}))]:
                view = visitor.use(move)
                assert not (view.crashed or view.messages), (part, move)
                assert view.of_kind("bidi_component"), (part, move)
    visitor.close()
