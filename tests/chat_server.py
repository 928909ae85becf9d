"""An OpenAI-compatible server on loopback, whose answers a test chooses."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-made-up-for-these-tests"
VARIABLES = ["OPENAI_BASE_URL", "OPENAI_API_KEY", "OPENAI_MODEL"] + [
    f"SEARCHCLUST_LLM_{name}" for name in ("URL", "KEY", "MODEL")
]


def key_phrase(body):
    return body["messages"][-1]["content"].rpartition("Key phrase: ")[2]


def good_answer(body):
    return f"Name: About {key_phrase(body)}\nSummary: Hits on {key_phrase(body)}."


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], body))
        answer = self.server.answer(body)
        if isinstance(answer, str):
            answer = 200, json.dumps({"choices": [{"message": {"content": answer}}]})
        status, content = answer
        with suppress(OSError):  # the client may have given up
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(content.encode())

    def do_GET(self):
        self.server.requests.append((self.path, self.headers["Authorization"], None))
        self.send_error(404)

    def log_message(self, *_):
        pass


@contextmanager
def chat_server(monkeypatch, home):
    """Set `answer` to a function of the request's body that gives a reply, or a status and body."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.requests, server.answer = [], good_answer
    server.url = f"http://127.0.0.1:{server.server_port}/v1"
    for name in VARIABLES:
        monkeypatch.delenv(name, raising=False)
    settings = {"SEARCHCLUST_LLM_URL": server.url, "SEARCHCLUST_LLM_KEY": KEY, "no_proxy": "*"}
    for name, value in {**settings, "XDG_CACHE_HOME": home, "HOME": home}.items():
        monkeypatch.setenv(name, str(value))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()
