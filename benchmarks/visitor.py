"""A visitor without a browser: it speaks Streamlit's websocket protocol to a local server.

Thirty browsers would use up the cores that the server is being measured on.
"""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

ROOT = Path(__file__).resolve().parents[1]
PHA = (sys.executable, "-m", "pha_core")
_PATIENCE_SECONDS = 240


@dataclass(frozen=True)
class Server:
    url: str
    pid: int


@contextmanager
def running_server(
    *options: str,
    command: Sequence[str | Path] = PHA,
    cwd: Path = ROOT,
    env: Mapping[str, str] | None = None,
) -> Iterator[Server]:
    """`pha app` on a free loopback port."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    arguments = [*command, "app", "--no-browser", f"--port={port}", *options]
    process = subprocess.Popen(arguments, cwd=cwd, env=os.environ | dict(env or {}))
    try:
        while not _answers(port):
            if process.poll() is not None:
                raise RuntimeError("The server stopped.")
            time.sleep(0.02)
        yield Server(f"http://127.0.0.1:{port}", process.pid)
    finally:
        _stop(process)


def _answers(port: int) -> bool:
    """An open port is not enough, since `pha app` first opens it briefly to see that it is free."""
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), 1) as probe:
        probe.sendall(b"HEAD / HTTP/1.0\r\n\r\n")
        return bool(probe.recv(1))
    return False


def _stop(process: subprocess.Popen[bytes]) -> None:
    import psutil

    if process.poll() is None:
        for each in [*psutil.Process(process.pid).children(recursive=True), process]:
            each.kill()
    process.wait()


@dataclass
class View:
    """What one run of a page sent: its elements by kind, and all its bytes."""

    session: Any = None
    elements: list[tuple[str, Any]] = field(default_factory=list)
    raw: bytes = b""
    poller: str | None = None

    def of_kind(self, *kinds: str) -> list[Any]:
        return [element for kind, element in self.elements if kind in kinds]

    @property
    def title(self) -> str:
        return str(self.of_kind("heading")[0].body)

    @property
    def messages(self) -> list[str]:
        return [alert.body for alert in self.of_kind("alert")]

    @property
    def busy(self) -> bool:
        return any(button.label == "Cancel" for button in self.of_kind("button"))

    @property
    def crashed(self) -> bool:
        unexpected = any("unexpected problem" in message for message in self.messages)
        return unexpected or bool(self.of_kind("exception"))


class Visitor:
    """`open` and `use` return once the page is complete, polling as a browser does."""

    def __init__(self, url: str, **link: Any) -> None:
        address = f"{url.replace('http', 'ws', 1)}/_stcore/stream"
        self._exit = ExitStack()
        self._socket = self._exit.enter_context(
            connect(address, max_size=None, proxy=None, ping_interval=None, open_timeout=60)
        )
        self._query, self._page, self._page_hash = urlencode(link), "", ""
        self.view = View()

    def close(self) -> None:
        self._exit.close()

    def open(self, page: str, wait: bool = True) -> View:
        self._page, self._page_hash = "" if page == "sequences" else page, ""
        return self._run({}, wait)

    def use(self, values: Mapping[str, Any], wait: bool = True) -> View:
        """Set widgets by label: text, a list of chosen options, a number, or None to click."""
        widgets = {
            element.label: element.id
            for _, element in self.view.elements
            if hasattr(element, "label") and hasattr(element, "id")
        }
        return self._run({widgets[label]: value for label, value in values.items()}, wait)

    def paste(self, text: str) -> View:
        boxes = self.open("sequences").of_kind("text_area")
        if "Paste sequences" not in [box.label for box in boxes]:
            self.use({"Load other sequences": None})
        return self.use({"Paste sequences": text, "Use these sequences": None})

    def _run(self, values: Mapping[str, Any], wait: bool) -> View:
        self._send(values)
        self.view = self._receive() or self.view
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while wait and self.view.busy:
            if time.monotonic() > deadline:
                raise TimeoutError(f"Page {self._page} is still busy.")
            time.sleep(0.4)
            self._send({}, self.view.poller or "")
            self.view = self._receive() or self.view
        return self.view

    def _send(self, values: Mapping[str, Any], fragment: str = "") -> None:
        message = BackMsg()
        request = message.rerun_script
        request.query_string, request.page_name = self._query, self._page
        request.page_script_hash = self._page_hash
        request.fragment_id, request.is_auto_rerun = fragment, bool(fragment)
        for name, value in values.items():
            widget = request.widget_states.widgets.add(id=name)
            if value is None:
                widget.trigger_value = True
            elif isinstance(value, bool):
                widget.bool_value = value
            elif isinstance(value, str):
                widget.string_value = value
            elif isinstance(value, float):
                widget.double_array_value.data.append(value)
            else:
                widget.string_array_value.data.extend(value)
        self._socket.send(message.SerializeToString())

    def _receive(self) -> View | None:
        """The next whole page, or None if only a progress bar was redrawn."""
        view = View()
        while True:
            raw = self._socket.recv(_PATIENCE_SECONDS, decode=False)
            message = ForwardMsg.FromString(raw)
            view.raw += raw
            match message.WhichOneof("type"):
                case "new_session":
                    view = View(message.new_session)
                case "navigation":
                    self._page_hash = message.navigation.page_script_hash
                case "page_info_changed":
                    self._query = message.page_info_changed.query_string
                case "auto_rerun":
                    view.poller = message.auto_rerun.fragment_id
                case "delta" if kind := message.delta.new_element.WhichOneof("type"):
                    view.elements.append((kind, getattr(message.delta.new_element, kind)))
                case "script_finished" if (
                    message.script_finished != message.FINISHED_EARLY_FOR_RERUN
                ):
                    partial = message.script_finished == message.FINISHED_FRAGMENT_RUN_SUCCESSFULLY
                    return None if partial else view
