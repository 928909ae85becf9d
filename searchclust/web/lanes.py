"""Runs the work of requests in threads, so that each waits only behind requests of its own kind."""

import asyncio
import ctypes
import gc
import re
import sys
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import NamedTuple, TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

from searchclust.settings import DEFAULT_ALGORITHM
from searchclust.web.limits import FEW_HITS, MANY_HITS, MAX_DEAR_REQUESTS

Value = TypeVar("Value")
_DEAR_THREADS = 8  # for all dear lanes together
_LONG_QUERY = 300  # characters
_PATTERN = re.compile(r"\w[*~]|[*?]\w")  # a wildcard or a fuzzy word, which scans the vocabulary


class Lane(NamedTuple):
    """A queue, of which `threads` requests run at a time. A `bulky` one takes much memory."""

    kind: Hashable
    threads: int = 1
    bulky: bool = False


# More threads would only compete for the interpreter: with eight, half as much gets done.
LOOKUPS = Lane("lookups", 4)
SEARCHES = Lane("searches", 3)
LARGE = Lane("large", 2, bulky=True)


def lane_for(
    hits: int | str,
    plugins: Iterable[str | None] = (),
    options: Collection[str] = (),
    query: str = "",
) -> Lane:
    """The lane for grouping this many hits with the named plugins and options.

    Only the defaults are known to be quick. Any other choice may be slow, as when an option has a
    plugin train a model, so each such choice has a lane to itself.
    """
    count = float(hits) if str(hits).isdecimal() else 0
    if hits == "all" or count > MANY_HITS:
        return LARGE
    chosen = frozenset(filter(None, plugins)) - {DEFAULT_ALGORITHM}
    slow_query = len(query) > _LONG_QUERY or bool(_PATTERN.search(query))
    kind = chosen, frozenset(options), count > FEW_HITS, slow_query
    return Lane(kind, bulky=count > FEW_HITS) if any(kind) else SEARCHES


class Lanes:
    """The queues of one process. They are used from its event loop alone."""

    def __init__(self) -> None:
        self._quick = ThreadPoolExecutor(LOOKUPS.threads + SEARCHES.threads)
        self._dear = ThreadPoolExecutor(_DEAR_THREADS)
        self._turns: dict[Lane, asyncio.Semaphore] = {}
        self._under_way = Counter[Lane]()

    async def run(self, request: Request, lane: Lane, work: Callable[[], Value]) -> Value:
        """The result of `work`. If the client leaves before its turn, the work is never done.

        Read the request's body first, since listening for the client's leaving discards it.
        """
        quick = lane in (LOOKUPS, SEARCHES)
        if not quick and self._under_way[lane] >= MAX_DEAR_REQUESTS:
            cause = "Too many requests of this kind are waiting. Try again shortly."
            raise HTTPException(429, cause, {"retry-after": "5"})
        turns = self._turns.setdefault(lane, asyncio.Semaphore(lane.threads))
        self._under_way[lane] += 1
        try:
            await _take_turn(turns, request)
            try:
                threads = self._quick if quick else self._dear
                return await asyncio.wrap_future(threads.submit(work))
            finally:
                turns.release()
        finally:
            self._under_way[lane] -= 1
            if not self._under_way[lane]:
                del self._under_way[lane], self._turns[lane]
                if lane.bulky:
                    self._dear.submit(release_memory)

    def close(self) -> None:
        for threads in (self._quick, self._dear):
            threads.shutdown(wait=False, cancel_futures=True)


async def _take_turn(turns: asyncio.Semaphore, request: Request) -> None:
    if not turns.locked():
        await turns.acquire()
        return
    turn, leaving = asyncio.create_task(turns.acquire()), asyncio.create_task(_leaving(request))
    try:
        await asyncio.wait([turn, leaving], return_when=asyncio.FIRST_COMPLETED)
    finally:
        leaving.cancel()
        gave_up = turn.cancel()  # False if the turn has come
    if gave_up:
        raise ClientDisconnect


async def _leaving(request: Request) -> None:
    """Returns when the client has closed its connection."""
    while (await request.receive())["type"] != "http.disconnect":
        pass


def release_memory() -> None:
    """Results hold reference cycles, and glibc keeps freed memory until it is asked for it."""
    gc.collect()
    if sys.platform == "linux":
        with suppress(AttributeError):  # other C libraries have no such function
            ctypes.CDLL(None).malloc_trim(0)
