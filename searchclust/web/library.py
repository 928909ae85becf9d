"""The served index, and the threads in which requests work on it."""

import asyncio
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NoReturn, TypeVar, cast

from starlette.exceptions import HTTPException
from starlette.requests import Request

from searchclust.backend import Snapshot
from searchclust.errors import NotFoundError, StorageError
from searchclust.folders.browse import TopicTree, topic_tree
from searchclust.index import Index
from searchclust.registry import Registry
from searchclust.web.errors import NoIndexError
from searchclust.web.limits import MAX_HEAVY_WAITING

Value = TypeVar("Value")
_REMEMBERED_HITS = 4000  # a grouped hit holds about 50 kB


class Edition:
    """One state of the index, read-only, so that all the parts of a reply agree."""

    def __init__(self, snapshot: Snapshot, plugins: Registry) -> None:
        self._snapshot, self.index = snapshot, Index(self, plugins)
        self.topics: TopicTree | None = None
        self._memory: dict[Hashable, tuple[Any, int]] = {}
        self._lock = threading.Lock()

    def snapshot(self) -> Snapshot:
        return self._snapshot

    def writer(self) -> NoReturn:
        raise StorageError("The server only reads.")

    def close(self) -> None:
        """The index belongs to the `Library`."""

    def remember(self, key: Hashable, compute: Callable[[], Value], hits: int = 200) -> Value:
        """Keeps what was used last, while it stands for a bounded number of `hits` in all."""
        kept = self._memory.get(key) or (compute(), hits)
        with self._lock:
            self._memory.pop(key, None)
            while self._memory and sum(n for _, n in self._memory.values()) > _REMEMBERED_HITS:
                del self._memory[next(iter(self._memory))]
            self._memory[key] = kept
        return cast(Value, kept[0])


class Library:
    """Heavy requests and the tree of topics have threads of their own, to spare the rest."""

    def __init__(self, open_index: Callable[[], Index] | None, plugins: Registry) -> None:
        self.plugins, self._open = plugins, open_index
        self._index: Index | None = None
        self._edition: Edition | None = None
        self._opening = threading.Lock()
        # More threads only fight over the interpreter: with eight, half as much gets done.
        self._light, self._heavy, self._builder = map(ThreadPoolExecutor, (3, 2, 1))
        self._heavy_waiting = 0
        self._next_build: Future[tuple[Edition, TopicTree]] | None = None

    @staticmethod
    def of(request: Request) -> "Library":
        return cast(Library, request.app.state.library)

    async def run(self, work: Callable[[], Value], *, heavy: bool = False) -> Value:
        if heavy and self._heavy_waiting >= MAX_HEAVY_WAITING:
            cause = f"{MAX_HEAVY_WAITING} large requests are waiting already. Try again shortly."
            raise HTTPException(429, cause, {"retry-after": "5"})
        self._heavy_waiting += heavy
        try:
            return await asyncio.wrap_future((self._heavy if heavy else self._light).submit(work))
        finally:
            self._heavy_waiting -= heavy

    def edition(self) -> Edition:
        """The latest state. An index that is made after the server starts is found too."""
        if not self._open:
            raise NoIndexError
        try:
            with self._opening:
                self._index = self._index or self._open()
            snapshot, edition = self._index.store.snapshot(), self._edition
        except NotFoundError:  # its message names the location
            raise NoIndexError from None
        if not edition or edition.snapshot().version != snapshot.version:
            edition = self._edition = Edition(snapshot, self.plugins)
        return edition

    async def topics(self) -> tuple[Edition, TopicTree]:
        """The latest state with its tree. Requests that come during a build share the next."""
        edition = await self.run(self.edition)
        if edition.topics:
            return edition, edition.topics
        if not self._next_build or self._next_build.running() or self._next_build.done():
            self._next_build = self._builder.submit(self._build)
        return await asyncio.shield(asyncio.wrap_future(self._next_build))

    def close(self) -> None:
        for threads in (self._light, self._heavy, self._builder):
            threads.shutdown(wait=False, cancel_futures=True)
        if self._index:
            self._index.close()

    def _build(self) -> tuple[Edition, TopicTree]:
        edition = self.edition()
        edition.topics = edition.topics or topic_tree(edition.snapshot(), self.plugins)
        return edition, edition.topics
