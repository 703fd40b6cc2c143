"""The app under a path, behind a proxy, in another site's frame, and without cookies."""

import socket
from contextlib import closing
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks.visitor import Visitor

FASTA = b">own_first\nMKVLAAGIWHEKT\n>own_second\nMKVLAGIWHEKT\n"


@pytest.fixture(scope="module")
def hosted(start_server):
    with start_server("--base-path=pha", "--embedded", "--device=cpu", "--threads=1") as url:
        yield f"{url}/pha"


def test_charts_load_under_a_path_and_nothing_is_asked_outside_it(hosted, new_visitor):
    app = new_visitor(hosted).open("epsilon", "fifteen", distance="length")
    expect(app.page.locator(".pha-chart .main-svg").first).to_be_visible()


def test_a_frame_in_another_site_can_upload_and_reload(hosted, browser):
    with closing(browser.new_context()) as context:
        page = context.new_page()
        page.goto(f"{hosted.replace('127.0.0.1', 'localhost')}/_stcore/health")
        page.set_content(f'<iframe src="{hosted}/?model=8M" width="1200" height="700"></iframe>')
        inside = page.frame_locator("iframe")
        inside.get_by_test_id("stMain").locator("input[type=file]").first.set_input_files(
            {"name": "mine.fa", "mimeType": "text/plain", "buffer": FASTA}
        )
        loaded = inside.get_by_text("2 sequences").first
        expect(loaded).to_be_visible()
        frame = page.frames[1]
        assert "visit" in parse_qs(urlsplit(frame.url).query)
        frame.goto(frame.url)
        expect(loaded).to_be_visible()


def test_without_a_cookie_an_address_opens_nobodys_visit(hosted):
    with closing(Visitor(hosted, example="fifteen")) as first:
        first.open("sequences")
    (token,) = parse_qs(first._query)["visit"]
    with closing(Visitor(hosted, visit=token)) as second:
        second.open("sequences")
    assert "example" not in second._query and token not in second._query


def test_a_proxy_may_name_the_server_in_a_header(hosted):
    def open_socket(origin):
        with socket.create_connection(("127.0.0.1", urlsplit(hosted).port)) as own:
            address = f"{hosted.replace('http', 'ws')}/_stcore/stream"
            headers = {"X-Forwarded-Host": "pha.invalid"}
            with connect(address, sock=own, origin=origin, additional_headers=headers) as opened:
                assert opened.ping().wait(30)

    open_socket("https://pha.invalid")
    with pytest.raises(InvalidStatus):
        open_socket("https://other.invalid")
