"""Requests to a cluster. An answer is complete, or else a one-line error without credentials."""

import json
import re
import time
from base64 import b64encode
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import quote

import msgspec
from opensearchpy import OpenSearch, exceptions
from opensearchpy.serializer import JSONSerializer

from searchclust.errors import LimitError, NotFoundError, SearchclustError, StorageError
from searchclust_index.opensearch.address import Address, certificate_file

Json = dict[str, Any]

TOO_MANY_REQUESTS = 429
PAUSES = tuple(0.1 * 2**step for step in range(9))  # seconds between tries, 51 in all
_KEEP_SCROLL = "10m"  # how long the server waits for the next page to be asked for
_CONNECTIONS = 16  # for each node, shared by all threads
_LONGEST_REASON = 300  # characters of the server's own words in a message
_STATUSES = ("took", "timed_out", "terminated_early", "_shards", "_scroll_id", "error")
_WANTED_KEYS = ",".join([*_STATUSES, "aggregations", "suggest", "hits.total", "hits.hits"])
_TOO_COMPLEX = re.compile("too_many_(nested_)?clauses|too_complex|automaton is too|max_terms_count")
_OVER_WINDOW = re.compile(r"(?:Result window|Batch size) is too large[^\[]*\[(\d+)\]")


class ConflictError(StorageError):
    """Another process wrote first."""


class _WindowError(StorageError):
    """More hits were asked for at once than `index.max_result_window` allows."""

    def __init__(self, where: str, window: int) -> None:
        super().__init__(f"{where} gives at most {window:,} hits at once (max_result_window).")
        self.window = window


class _Serializer(JSONSerializer):
    """Several times as fast as the client's own, and writes bytes as Base64."""

    def loads(self, s: str) -> Any:
        return msgspec.json.decode(s)

    def dumps(self, data: Any) -> Any:
        try:
            return data if isinstance(data, bytes) else msgspec.json.encode(data)
        except UnicodeEncodeError:  # half a surrogate pair in an id or a filter
            return json.dumps(data)


class Server:
    """The nodes that serve one index. Threads may share it."""

    def __init__(self, address: Address, timeout: float) -> None:
        self.location, self._timeout, self._closed = address.location, timeout, False
        # Each index's result window is learned from a refusal, as reading settings needs a right
        # that a user who only searches may lack.
        self._windows: dict[str, int] = {}
        token = b64encode((address.credentials or "").encode(errors="surrogateescape")).decode()
        self._secrets = [s for s in (token, (address.credentials or "").partition(":")[2]) if s]
        self._client = OpenSearch(
            address.nodes,
            headers={"authorization": f"Basic {token}"} if token else {},
            verify_certs=True,
            ca_certs=certificate_file(),
            timeout=timeout,
            # Each node gets a try, and one a second in case its idle connection had been closed.
            max_retries=len(address.nodes),
            retry_on_timeout=len(address.nodes) > 1,
            pool_maxsize=_CONNECTIONS,
            serializer=_Serializer(),
        )

    def request(self, method: str, *path: str, body: Any = None, **parameters: Any) -> Json:
        """Backs off while the server is too busy."""
        if self._closed:
            raise StorageError(f"The index at {self.location} has been closed.")
        url, pauses = "".join(f"/{quote(part, safe=',*')}" for part in path), iter(PAUSES)
        while True:
            try:
                answer = self._client.transport.perform_request(method, url, parameters, body)
            except exceptions.TransportError as error:
                if error.status_code != TOO_MANY_REQUESTS or not (pause := next(pauses, 0)):
                    raise self._explained(error) from None
                time.sleep(pause)
            except (exceptions.SerializationError, ValueError):
                raise self.not_opensearch_error() from None
            else:
                if not isinstance(answer, dict):
                    raise self.not_opensearch_error()
                return answer

    def search(self, index: str, body: Json, **parameters: Any) -> Json:
        parameters |= {"allow_partial_search_results": "false", "filter_path": _WANTED_KEYS}
        answer = self.request("POST", index, "_search", body=body, **parameters)
        # Asked for no hits, OpenSearch 3 stops collecting them at once and says so. Its counts
        # and aggregations are still complete.
        if body.get("size") == 0:
            answer.pop("terminated_early", None)
        return self._complete(answer)

    def pages(
        self, index: str, body: Json, limit: int | None, page: int, **parameters: Any
    ) -> Iterator[tuple[int, list[Json]]]:
        """The number of matches, with up to `limit` hits from one state, `page` at a time."""
        answer = self._first_page(index, body, limit, page, parameters)
        total = answer["hits"]["total"]["value"]
        missing = min(total, limit or total)
        try:
            while True:
                hits = answer["hits"].get("hits", [])[:missing]
                missing -= len(hits)
                if missing and not (hits and "_scroll_id" in answer):
                    raise self.partial(f"{missing:,} hits are missing")
                yield total, hits
                if not missing:
                    return
                more = {"scroll_id": answer["_scroll_id"], "scroll": _KEEP_SCROLL}
                answer = self._complete(self.request("POST", "_search", "scroll", body=more))
        finally:
            with suppress(KeyError, SearchclustError):  # it expires anyway
                done = {"scroll_id": answer["_scroll_id"]}
                self.request("DELETE", "_search", "scroll", body=done)

    def count(self, index: str, query: Json) -> int:
        answer = self.search(index, {"query": query, "size": 0, "track_total_hits": True})
        return int(answer["hits"]["total"]["value"])

    def refresh(self, index: str) -> None:
        """Let searches see every write."""
        if self.request("POST", index, "_refresh")["_shards"]["failed"]:
            raise self.partial("a shard failed to show the latest changes")

    def close(self) -> None:
        self._closed = True
        self._client.close()

    def reason(self, error: Any) -> str:
        """The deepest cause in one of the server's error objects, on one line."""
        if isinstance(error, dict):
            for deeper in (error.get("caused_by"), *error.get("root_cause", [])):
                if deeper:
                    return self.reason(deeper)
            error = f"{error.get('type')}: {error.get('reason')}"
        text = str(error)
        for secret in self._secrets:
            text = text.replace(secret, "…")
        printable = "".join(c if c.isprintable() else " " for c in text[:_LONGEST_REASON])
        return " ".join(printable.split()).rstrip(".")

    def partial(self, cause: str) -> StorageError:
        return StorageError(f"The answer from {self.location} is incomplete: {cause}.")

    def not_opensearch_error(self) -> StorageError:
        return StorageError(f"The server at {self.location} does not answer as OpenSearch does.")

    def _first_page(
        self, index: str, body: Json, limit: int | None, page: int, parameters: Json
    ) -> Json:
        """Opens a scroll if the hits may not fit in one page, or in the index's result window."""
        size = min(limit or page, page, self._windows.get(index, page))
        scroll = {"scroll": _KEEP_SCROLL} if limit is None or limit > size else {}
        try:
            sized = body | {"size": size, "track_total_hits": True}
            return self.search(index, sized, **parameters, **scroll)
        except _WindowError as error:
            if error.window >= size:
                raise
            self._windows[index] = error.window
            return self._first_page(index, body, limit, page, parameters)

    def _complete(self, answer: Json) -> Json:
        """The answer, unless part of it is missing."""
        if "_shards" not in answer:
            raise self.not_opensearch_error()
        shards = answer["_shards"]
        if answer.get("timed_out") or answer.get("terminated_early"):
            raise self.partial("the search timed out or was cut short")
        if lost := shards.get("failed") or shards["total"] - shards["successful"]:
            causes = [f" ({self.reason(f.get('reason'))})" for f in shards.get("failures", [])[:1]]
            raise self.partial(f"{lost} of {shards['total']} shards failed{''.join(causes)}")
        return answer

    def _explained(self, error: exceptions.TransportError) -> SearchclustError:
        where, status = f"OpenSearch at {self.location}", error.status_code
        if isinstance(error, exceptions.ConnectionTimeout):
            return StorageError(f"{where} timed out: no answer in {self._timeout:g} seconds.")
        if isinstance(error, exceptions.ConnectionError):
            return StorageError(f"Cannot reach {where}: {self.reason(_first_cause(error.info))}.")
        if status in (401, 403) and error.error != "cluster_block_exception":
            # The server's own words would name the user.
            cause = "the credentials are missing or wrong" if status == 401 else "no permission"
            return StorageError(f"{where} refused access: {cause} (HTTP {status}).")
        details = error.info.get("error") if isinstance(error.info, dict) else None
        if status == 404 and (not details or error.error == "index_not_found_exception"):
            return NotFoundError(f"There is no index at {self.location}.")
        if status == 409 or error.error == "resource_already_exists_exception":
            return ConflictError(f"Another process changed the index at {self.location}.")
        if _TOO_COMPLEX.search(str(details)):
            return LimitError(f"The query is over a limit of {where}: {self.reason(details)}.")
        if window := _OVER_WINDOW.search(str(details)):
            return _WindowError(where, int(window[1]))
        cause = f": {self.reason(details)}" if details else ""
        return StorageError(f"{where} answered HTTP {status}{cause}.")


def _first_cause(error: Any) -> str:
    """The system's words, such as "Connection refused", without the client's around them."""
    while earlier := error.__cause__ or error.__context__:
        error = earlier
    return str(getattr(error, "strerror", None) or error)
