"""An HTTP server on loopback that answers as a test tells it, or passes requests to a real node."""

import http.client
import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

FIELDS = {
    "indices": ["books"],
    "fields": {"text": {"text": {"type": "text", "aggregatable": False}}},
}
HIT = {"_index": "books", "_id": "a", "_score": 1.0, "_source": {"text": "otter"}}
FOUND = {
    "timed_out": False,
    "_shards": {"total": 2, "successful": 2, "failed": 0},
    "hits": {"total": {"value": 1}, "hits": [HIT]},
}


@dataclass
class Request:
    method: str
    path: str
    headers: dict
    body: bytes

    def forward(self, node):
        connection = http.client.HTTPConnection(urlsplit(node).netloc)
        connection.request(self.method, self.path, self.body, {"Content-Type": "application/json"})
        with connection.getresponse() as response:
            status, content = response.status, json.load(response)
        connection.close()
        return status, content


def books(search=lambda request: (200, FOUND)):
    """Answers for someone else's index with one document."""
    return lambda request: (200, FIELDS) if "_field_caps" in request.path else search(request)


@contextmanager
def serving(answer, tls=None):
    """Gives the server's URL. `answer(request)` returns a status, and JSON data or a page."""

    class Handler(BaseHTTPRequestHandler):
        def respond(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            headers = {name.lower(): value for name, value in self.headers.items()}
            status, content = answer(Request(self.command, self.path, headers, body))
            is_page = isinstance(content, str)
            with suppress(OSError):  # the client may have given up
                self.send_response(status)
                self.send_header("Content-Type", "text/html" if is_page else "application/json")
                self.end_headers()
                self.wfile.write((content if is_page else json.dumps(content)).encode())

        do_GET = do_POST = do_PUT = do_DELETE = respond

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http{'s' * bool(tls)}://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
