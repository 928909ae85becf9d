"""One writer at a time, across machines, and with no clock in common."""

import os
import socket
import threading
import time
from contextlib import suppress
from typing import Self

from searchclust.errors import BusyIndexError, SearchclustError
from searchclust_index.manifest import new_name
from searchclust_index.opensearch.server import ConflictError, Json
from searchclust_index.opensearch.state import SideIndex, revision

WAIT = 30.0  # seconds that a writer waits for its turn
ABANDONED = 25.0  # seconds without a renewal, after which the holder counts as dead
_RENEWALS = 8  # in that time
_POLL = 0.1


class Lease:
    """An entry that its holder keeps rewriting. One that stands still may be taken over."""

    def __init__(self, state: SideIndex) -> None:
        self._state, self._held = state, Json()
        self._claim = {"holder": f"{os.getpid()} on {socket.gethostname()}", "claim": new_name()}
        self._renewing, self._done = threading.Lock(), threading.Event()
        self._heart = threading.Thread(target=self._beat, daemon=True)

    def __enter__(self) -> Self:
        seen, start = None, time.monotonic()
        changed = start
        while True:
            entry, now = self._state.get("writer"), time.monotonic()
            if entry and revision(entry) != seen:
                seen, changed = revision(entry), now
            if not entry or now - changed > ABANDONED:
                with suppress(ConflictError):
                    self._write(revision(entry) if entry else {"op_type": "create"})
                    self._heart.start()
                    return self
            elif now - start > WAIT:
                raise self._busy(entry)
            time.sleep(_POLL)

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._heart.join()
        with suppress(SearchclustError):  # then it is another's, or will be found abandoned
            self._state.server.request("DELETE", self._state.name, "_doc", "writer", **self._held)

    def renew(self) -> None:
        """Raises if another writer took over, as one may while this process is suspended."""
        with self._renewing:
            try:
                self._write(self._held)
            except ConflictError:
                entry = self._state.get("writer")
                if not entry or entry["_source"] != self._claim:
                    raise self._busy(entry) from None
                self._held = revision(entry)  # a renewal arrived, but its answer did not

    def _write(self, conditions: Json) -> None:
        self._held = revision(self._state.put("writer", self._claim, **conditions))

    def _beat(self) -> None:
        while not self._done.wait(ABANDONED / _RENEWALS):
            with suppress(SearchclustError):  # the writer finds out before its next step
                self.renew()

    def _busy(self, entry: Json | None) -> BusyIndexError:
        who = f"Process {entry['_source']['holder']}" if entry else "Another process"
        return BusyIndexError(f"{who} is writing to the index at {self._state.server.location}.")
