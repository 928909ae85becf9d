"""What holds for every request: who may ask, and the reply's headers."""

import re
from collections.abc import Collection

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; frame-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",  # a reader's query is not for the sites that hits link to
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-cache",
}
_PORT = re.compile(r":\d*$")


class Guard:
    """Answers only to `hosts`, or to any if there are none, and serves below the path `root`.

    The check stops another site from reaching a loopback server through a name of its own.
    """

    def __init__(self, app: ASGIApp, hosts: Collection[str], root: str) -> None:
        self.app, self.hosts, self.root = app, set(map(_host_name, hosts)), root

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        app, path = self.app, scope["path"]
        if self.hosts and _host_name(Headers(scope=scope).get("host", "")) not in self.hosts:
            cause = "The Host header names another server. To allow it, serve with --allow-host."
            app = PlainTextResponse(cause, 400)
        elif path == self.root:  # links are relative to the home page, so it needs its slash
            app = RedirectResponse(f"{path}/?{scope['query_string'].decode('latin-1')}".rstrip("?"))
        elif self.root:  # some proxies pass the prefix on, and some strip it
            path = path if path.startswith(f"{self.root}/") else self.root + path
            scope = {**scope, "root_path": self.root, "path": path}
        return await app(scope, receive, send_with_headers)


def _host_name(host: str) -> str:
    return _PORT.sub("", host).lower()
