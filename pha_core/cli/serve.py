"""`pha app` and `pha prepare`."""

import os
import runpy
import socket
import sys
import threading
import time
import webbrowser
from pathlib import Path
from typing import Annotated

import typer

from pha_core.cli.common import MODEL, Threads, notify, showing_progress, with_settings
from pha_core.errors import SettingsError
from pha_core.runtime.machine import use_threads
from pha_core.settings import HELP, Settings

_PACKAGE = Path(__file__).resolve().parents[1]
_USUAL_PORTS = range(8501, 8601)
_EVERY_INTERFACE = "0.0.0.0"
# Uploads need a cookie, and a browser keeps only this kind for a frame inside another site.
_EMBEDDED_OPTIONS = ("--server.xsrfCookieSameSite=none", "--server.xsrfCookiePartitioned=true")
Databases = Annotated[
    list[Path] | None,
    typer.Option(
        "--database",
        metavar="FILE",
        help="An index or sequence file for the Search page to offer. May be repeated.",
    ),
]


def app(
    host: Annotated[
        str,
        typer.Option(help=f"Address to listen on. {_EVERY_INTERFACE} serves the whole network."),
    ] = "127.0.0.1",
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="The default is the first free from 8501.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the app in a browser.")] = True,
    shared: Annotated[
        bool, typer.Option("--shared", help="Apply a classroom's limits behind a proxy or tunnel.")
    ] = False,
    embedded: Annotated[
        bool,
        typer.Option("--embedded", help="Be shown in a frame of another site. Implies --shared."),
    ] = False,
    base_path: Annotated[
        str,
        typer.Option(
            envvar="STREAMLIT_SERVER_BASE_URL_PATH", help="Serve under this path, such as pha."
        ),
    ] = "",
    databases: Databases = None,
    device: Annotated[str | None, typer.Option(help=HELP["device"])] = None,
    threads: Threads = None,
) -> None:
    """Start the app."""
    use_threads(threads)
    _offer(databases)
    if device:
        _use_device(device)
    from pha_core.server.access import SHARED_VARIABLE, addresses_for_others, is_loopback
    from pha_core.server.visit_folders import clear_abandoned

    clear_abandoned()
    port = _free_port(host, port)
    shared = shared or embedded or not is_loopback(host)
    if shared:
        os.environ[SHARED_VARIABLE] = "1"
    own_host = "127.0.0.1" if host in (_EVERY_INTERFACE, "::") else host
    base_path = base_path.strip("/")
    url = _url(own_host, port) + f"/{base_path}/" * bool(base_path)
    notify(f"PHA is at {url}  (Ctrl+C stops it)")
    if not is_loopback(host):
        for address in addresses_for_others(url, host):
            notify(f"Others on this network can open {address}")
    if browser and _has_screen():
        threading.Thread(target=_open_when_up, args=(own_host, port, url), daemon=True).start()
    options = server_options(host, port, shared)
    options += [f"--server.baseUrlPath={base_path}"] if base_path else []
    sys.argv = ["streamlit", "run", str(_entry_point()), *options, *_EMBEDDED_OPTIONS * embedded]
    runpy.run_module("streamlit", run_name="__main__")


def _offer(databases: list[Path] | None) -> None:
    if databases:
        from pha_core.server.access import OFFER_VARIABLE, existing_file

        paths = (str(existing_file(str(each))) for each in databases)
        os.environ[OFFER_VARIABLE] = os.pathsep.join(paths)


def _use_device(device: str) -> None:
    """It becomes what `auto` means, so that links, projects and visitors need not know of it."""
    from pha_core.embedding.catalogue import DEVICE_VARIABLE
    from pha_core.embedding.devices import choose_hardware

    os.environ[DEVICE_VARIABLE] = device
    choose_hardware("auto", Settings.precision, Settings.model)  # refuses one that is not there


def server_options(host: str, port: int, shared: bool) -> list[str]:
    """A private server answers only to its own names, so that no web page can pose as it."""
    names = ["*"] if shared else dict.fromkeys(["localhost", "127.0.0.1", host])
    return [
        f"--server.address={host}",
        f"--server.port={port}",
        *(f"--server.allowedHosts={name}" for name in names),
        "--server.headless=true",
        "--browser.gatherUsageStats=false",
        "--logger.hideWelcomeMessage=true",  # it would look up the machine's public address
        "--logger.level=warning",
    ]


def _entry_point() -> Path:
    """A wheel carries the app inside the package; a checkout has it alongside."""
    installed = _PACKAGE / "_app" / "app.py"
    return installed if installed.exists() else _PACKAGE.parent / "app.py"


def _free_port(host: str, wanted: int | None) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in [wanted] if wanted else _USUAL_PORTS:
        try:
            with socket.create_server((host, port), family=family):
                return port
        except OSError as error:
            reason = error.strerror
    raise SettingsError(f"Cannot listen on {host}: {reason}. Choose another --host or --port.")


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _has_screen() -> bool:
    """Without one, Python would start a text browser, which takes over the terminal."""
    signs = "DISPLAY", "WAYLAND_DISPLAY", "BROWSER"
    return sys.platform in ("darwin", "win32") or any(map(os.environ.get, signs))


def _open_when_up(host: str, port: int, url: str) -> None:
    while True:
        try:
            socket.create_connection((host, port)).close()
        except OSError:
            time.sleep(0.05)
        else:
            webbrowser.open(url)
            return


@with_settings(MODEL)
def prepare(settings: Settings, databases: Databases = None) -> None:
    """Fetch the model, embed the examples and databases, and compile, ahead of a class."""
    from pha_core.server import preparation

    _offer(databases)
    with showing_progress():
        preparation.prepare(settings)
    notify("Ready. To serve a class, run: pha app --host 0.0.0.0")
