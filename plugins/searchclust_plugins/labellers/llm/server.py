"""One call to an OpenAI-compatible server, bounded in time and in size."""

import json
import os
import threading
from concurrent.futures import Future
from dataclasses import dataclass, field
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from searchclust.errors import OptionError, PluginError
from searchclust_plugins.labellers.llm.prompt import Messages

_MOST_TOKENS = 200
_MOST_BYTES = 100_000  # of a whole response
_LONGEST_REPLY = 4000  # characters


@dataclass(frozen=True)
class ChatServer:
    """No message from here quotes the key, the address or the server, which may echo the key."""

    url: str = field(repr=False)
    model: str
    key: str = field(repr=False)

    @classmethod
    def from_environment(cls) -> "ChatServer":
        """A key is sent only to the address that it is set beside."""
        url, key = _variable("SEARCHCLUST_LLM_URL"), _variable("SEARCHCLUST_LLM_KEY")
        if not url:
            url, key = _variable("OPENAI_BASE_URL"), key or _variable("OPENAI_API_KEY")
        if not url:
            raise OptionError("no server is named; set SEARCHCLUST_LLM_URL or OPENAI_BASE_URL")
        try:
            parts = urlsplit(url)
        except ValueError:
            parts = urlsplit("")
        if parts.scheme not in ("http", "https") or not parts.hostname or "@" in parts.netloc:
            raise OptionError("the server's address must be an http or https URL with no password")
        if not (key.isascii() and key.isprintable()):
            raise OptionError("the key has characters that cannot be sent")
        path = parts.path.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
        model = _variable("SEARCHCLUST_LLM_MODEL") or _variable("OPENAI_MODEL") or "default"
        return cls(parts._replace(path=path).geturl(), model, key)

    def reply(self, messages: Messages, timeout: float) -> str:
        # A socket's timeout starts again with each byte, so the whole call is timed from outside.
        outcome: Future[str] = Future()

        def call() -> None:
            try:
                outcome.set_result(self._reply(messages, timeout))
            except Exception as error:
                outcome.set_exception(error)

        threading.Thread(target=call, daemon=True).start()
        try:
            return outcome.result(timeout)
        except TimeoutError:
            raise PluginError(f"the server gave no reply in {timeout:g} seconds") from None
        except HTTPError as error:
            hint = "; is SEARCHCLUST_LLM_MODEL right?" if error.code in (400, 404) else ""
            raise PluginError(f"the server answered with HTTP {error.code}{hint}") from None
        except (OSError, HTTPException, ValueError):
            raise PluginError("the server cannot be reached") from None

    def _reply(self, messages: Messages, timeout: float) -> str:
        body = {"model": self.model, "messages": messages}
        try:
            data = self._post(body | {"temperature": 0, "max_tokens": _MOST_TOKENS}, timeout)
        except HTTPError as error:
            if error.code != 400:
                raise
            # Reasoning models refuse both settings, and spend most of their tokens on thinking.
            data = self._post(body | {"max_completion_tokens": 10 * _MOST_TOKENS}, timeout)
        if len(data) > _MOST_BYTES:
            raise PluginError(f"the server's reply is over the limit of {_MOST_BYTES:,} bytes")
        try:
            reply = json.loads(data)["choices"][0]["message"]["content"].strip()
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise PluginError("the server's reply is not a chat completion") from None
        # Local servers take a short dummy key such as "none", which is no secret.
        if len(self.key) >= 8 and self.key.casefold() in reply.casefold():
            raise PluginError("the server's reply holds the key")
        return str(reply[:_LONGEST_REPLY].encode(errors="replace").decode())

    def _post(self, body: dict[str, Any], timeout: float) -> bytes:
        headers = {"Content-Type": "application/json", "User-Agent": "searchclust"}
        if self.key:
            headers["Authorization"] = f"Bearer {self.key}"
        request = Request(self.url, json.dumps(body).encode(), headers)
        try:
            with build_opener(_NoRedirects).open(request, timeout=timeout) as response:
                return bytes(response.read(_MOST_BYTES + 1))
        except HTTPError as error:
            error.close()
            raise


class _NoRedirects(HTTPRedirectHandler):
    """A redirect would take the key to another address."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()
