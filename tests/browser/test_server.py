"""Where the server listens and whom it answers, and that it also runs from a wheel."""

import os
import socket
import subprocess
import sys
from contextlib import closing
from urllib.parse import urlsplit

import psutil
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks.visitor import ROOT, Visitor
from pha_core.cli.serve import server_options
from pha_core.formats import read_alignment
from pha_core.server.access import addresses_for_others, is_loopback


def test_the_server_listens_on_loopback_only_and_gathers_no_statistics(server):
    port = urlsplit(server).port
    sockets = [each for child in psutil.Process().children() for each in child.net_connections()]
    assert {each.laddr.ip for each in sockets if each.laddr.port == port} == {"127.0.0.1"}
    with closing(Visitor(server)) as visitor:
        assert not visitor.open("sequences").session.config.gather_usage_stats


@pytest.mark.parametrize(
    ("host", "origin"), [("127.0.0.1", "other.invalid"), ("other.invalid", "other.invalid")]
)
def test_another_site_cannot_connect(server, host, origin):
    port = urlsplit(server).port
    with socket.create_connection(("127.0.0.1", port)) as own, pytest.raises(InvalidStatus):
        connect(f"ws://{host}:{port}/_stcore/stream", sock=own, origin=f"http://{origin}:{port}")


def test_serving_others_widens_the_accepted_names():
    assert [is_loopback(host) for host in ("localhost", "::1", "0.0.0.0", "")] == [1, 1, 0, 0]
    assert "--server.allowedHosts=*" in server_options("0.0.0.0", 8501, shared=True)
    assert "--server.allowedHosts=*" not in server_options("127.0.0.1", 8501, shared=False)
    for url in addresses_for_others("http://127.0.0.1:8501/tree", "0.0.0.0"):
        assert url.endswith(":8501/tree")


def test_a_port_in_use_gets_one_message(server):
    command = [sys.executable, "-m", "pha_core", "app", f"--port={urlsplit(server).port}"]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 1
    assert result.stderr.startswith("Error: Cannot listen")


def test_a_wheel_installs_and_its_commands_work_from_another_folder(start_server, tmp_path):
    site, elsewhere = tmp_path / "site", tmp_path / "elsewhere"
    elsewhere.mkdir()
    install = ["install", "--quiet", "--no-deps", "--no-index", "--no-build-isolation"]
    subprocess.run([sys.executable, "-m", "pip", *install, "--target", site, ROOT], check=True)
    assert {each.name.split("-")[0] for each in site.iterdir()} == {
        "bin",
        "pha_core",
        "persistent_homology_alignment",
    }
    pha = site / "bin" / "pha"
    env = {"PYTHONPATH": str(site), "NUMBA_CACHE_DIR": str(tmp_path / "compiled")}

    def run(*arguments):
        command = [pha, *arguments]
        return subprocess.check_output(command, cwd=elsewhere, env=os.environ | env, text=True)

    (elsewhere / "two.fa").write_text(">a\nMKVLAAGIW\n>b\nMKVLAGIW\n")
    table = run("cluster", "two.fa", "--distance", "length", "--epsilon", "0.5")
    assert table == "id\tcluster\na\t0\nb\t1\n"
    run("align", "two.fa", "--model", "8M", "-o", "out.afa")
    assert read_alignment(elsewhere / "out.afa").width == 9
    with (
        start_server(command=[pha], cwd=elsewhere, env=env) as url,
        closing(Visitor(url, example="fifteen", distance="length")) as visitor,
    ):
        view = visitor.open("epsilon")  # a deep link as the very first request
    assert not view.crashed
    assert view.of_kind("bidi_component"), view.messages
    assert view.session.main_script_path.startswith(str(site))
    assert view.session.custom_theme.base_font_size == 15
