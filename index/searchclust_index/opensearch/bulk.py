"""Sends many changes in one request, and makes sure of each."""

import time
from collections.abc import Iterable, Iterator

import msgspec

from searchclust.errors import StorageError
from searchclust_index.opensearch import server as http
from searchclust_index.opensearch.layout import digest
from searchclust_index.opensearch.server import Json, Server

_REQUEST_BYTES = 5_000_000
_RETRIED = (http.TOO_MANY_REQUESTS, 503)
_MOST_NAMED = 5


def send(server: Server, index: str, changes: Iterable[tuple[str, Json | None]]) -> None:
    """Store an entry under each of some distinct ids, or with None delete it."""
    for lines in _requests(changes):
        _send(server, index, lines)


def _requests(changes: Iterable[tuple[str, Json | None]]) -> Iterator[dict[str, bytes]]:
    lines, size = dict[str, bytes](), 0
    for id_, entry in changes:
        target = {"_id": digest(id_)}
        action = [{"delete": target}] if entry is None else [{"index": target}, entry]
        encoded = b"".join(msgspec.json.encode(line) + b"\n" for line in action)
        if lines and size + len(encoded) > _REQUEST_BYTES:
            yield lines
            lines, size = {}, 0
        lines[id_] = encoded
        size += len(encoded)
    if lines:
        yield lines


def _send(server: Server, index: str, lines: dict[str, bytes]) -> None:
    pauses, kept = iter(http.PAUSES), "items.*.status,items.*.error"
    while True:
        try:
            body = b"".join(lines.values())
            items = server.request("POST", index, "_bulk", body=body, filter_path=kept)["items"]
        except StorageError as error:
            raise StorageError(f"{_named(list(lines))} may not be stored. {error}") from None
        outcomes = (outcome for item in items for outcome in item.values())
        failed = {id_: how for id_, how in zip(lines, outcomes, strict=True) if "error" in how}
        if not failed:
            return
        hopeless = [id_ for id_, how in failed.items() if how["status"] not in _RETRIED]
        if hopeless or not (pause := next(pauses, 0)):
            ids = hopeless or list(failed)
            cause = server.reason(failed[ids[0]]["error"])
            raise StorageError(f"{_named(ids)} could not be stored at {server.location}: {cause}.")
        time.sleep(pause)
        lines = {id_: lines[id_] for id_ in failed}


def _named(ids: list[str]) -> str:
    more = f" and {len(ids) - _MOST_NAMED:,} more" if len(ids) > _MOST_NAMED else ""
    return f"Document{'s' * (len(ids) > 1)} {', '.join(map(repr, ids[:_MOST_NAMED]))}{more}"
