"""A server on loopback that answers as UniProt's manual says its REST service does."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlencode, urlsplit

from pha_core.examples import open_example

_RESIDUES = open_example("globins").sequences.residues
ENTRIES = {
    f"P{number:05}": f">sp|P{number:05}|G{number}_TEST Globin {number}\n{_RESIDUES[number % 45]}\n"
    for number in range(1203)
}
MERGED, DELETED, UNKNOWN = "Q00015", "Q00016", "Q00017"
COLLECTIONS = {"reviewed:true": [*ENTRIES], "proteome:UP000000001": [*ENTRIES][:12]}


class Handler(BaseHTTPRequestHandler):
    """`server.faults` holds, by a request's number, what to change in its answer."""

    def do_GET(self):
        self.server.requests.append(self.path)
        answer = {"status": 200, "body": "", "headers": {}} | self.usual()
        fault = self.server.faults.get(len(self.server.requests), {})
        answer |= fault | {"headers": answer["headers"] | fault.get("headers", {})}
        body = answer["body"].encode()
        self.send_response(answer["status"])
        for name, value in ({"Content-Length": len(body)} | answer["headers"]).items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def usual(self):
        url = urlsplit(self.path)
        name, asked = url.path.removeprefix("/uniprotkb/"), parse_qs(url.query)
        if name == "search":
            found = COLLECTIONS.get(asked["query"][0], [])
            start, size = int(asked.get("cursor", [0])[0]), int(asked["size"][0])
            headers = {"X-Total-Results": len(found), "X-UniProt-Release": "2025_01"}
            if start + size < len(found):
                rest = urlencode(asked | {"cursor": start + size}, doseq=True)
                headers["Link"] = f'<{self.server.url}/uniprotkb/search?{rest}>; rel="next"'
            return {"body": "".join(map(ENTRIES.get, found[start:][:size])), "headers": headers}
        if name == MERGED:
            return {"status": 303, "headers": {"Location": "/uniprotkb/P00007?format=fasta"}}
        if name in ENTRIES or name == DELETED:
            return {"body": ENTRIES.get(name, "")}
        return {"status": 404, "body": json.dumps({"messages": ["Resource not found"]})}

    def log_message(self, *_):
        pass


@contextmanager
def stand_in():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.requests, server.faults = (
            f"http://127.0.0.1:{server.server_port}",
            [],
            {},
        )
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
