"""The index that the server answers from, and what it keeps in memory between requests."""

import asyncio
import threading
import time
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NoReturn, TypeVar, cast

from starlette.requests import Request

from searchclust.backend import Snapshot
from searchclust.document import Document
from searchclust.errors import NotFoundError, StorageError
from searchclust.folders.browse import TopicTree, topic_tree
from searchclust.index import Index
from searchclust.registry import Registry
from searchclust.web.errors import NoIndexError
from searchclust.web.lanes import LOOKUPS, Lane, Lanes, release_memory
from searchclust.web.limits import REMEMBERED_BYTES

Value = TypeVar("Value")


class ServedSnapshot:
    """One state of the index, read-only, so that all the parts of a reply agree.

    It is the `Store` of its own `index`, which therefore never sees a later change.
    """

    def __init__(
        self, snapshot: Snapshot, plugins: Registry, labellers: Sequence[str] = ()
    ) -> None:
        self.labellers = labellers
        self._snapshot, self.index = snapshot, Index(self, plugins)
        self.topics: TopicTree | None = None
        self.has_completions = False
        self._remembered: dict[Hashable, tuple[Any, int]] = {}  # the one used last is last
        self._lock = threading.Lock()

    def snapshot(self) -> Snapshot:
        return self._snapshot

    def writer(self) -> NoReturn:
        raise StorageError("The server only reads.")

    @property
    def shelf(self) -> NoReturn:
        raise StorageError("Saved folders are read through the index itself.")

    def close(self) -> None:
        """The `ServedIndex` closes the real store."""

    def document(self, id: str) -> Document:
        if found := self.index.get(id):
            return found
        raise NotFoundError(f"The index has no document {id!r}.")

    def remember(
        self, key: Hashable, compute: Callable[[], Value], size: Callable[[Value], int | None]
    ) -> Value:
        """What `compute` gives, kept while all that is kept fits in `REMEMBERED_BYTES`.

        `size` estimates the bytes that a value holds, or gives None if it is not to be kept.
        """
        if not (entry := self._remembered.get(key)):
            value = compute()
            if (own := size(value)) is None:
                return value
            entry = value, own + len(repr(key))
        if entry[1] <= REMEMBERED_BYTES:
            with self._lock:
                self._remembered.pop(key, None)
                self._remembered[key] = entry
                held = sum(own for _, own in self._remembered.values())
                while held > REMEMBERED_BYTES:
                    held -= self._remembered.pop(next(iter(self._remembered)))[1]
        return cast(Value, entry[0])


class ServedIndex:
    """Follows the changes of an index, and does the work of requests on its latest state."""

    def __init__(
        self,
        open_index: Callable[[], Index] | None,
        plugins: Registry,
        labellers: Sequence[str] = (),
    ) -> None:
        self.plugins, self._open = plugins, open_index
        self.labellers = labellers  # those that the server's owner lets requests choose
        self._index: Index | None = None
        self._latest: ServedSnapshot | None = None
        self._opening = threading.Lock()
        self._lanes, self._builder = Lanes(), ThreadPoolExecutor(1)
        self._build: Future[ServedSnapshot] | None = None
        self._building_since = 0.0

    @staticmethod
    def of(request: Request) -> "ServedIndex":
        return cast(ServedIndex, request.app.state.served)

    async def run(self, request: Request, work: Callable[[], Value], lane: Lane = LOOKUPS) -> Value:
        """Does `work` in a thread, when its turn comes. See `Lanes.run`."""
        return await self._lanes.run(request, lane, work)

    def index(self) -> Index:
        """The index itself. One that is made after the server starts is found too."""
        if not self._open:
            raise NoIndexError
        try:
            with self._opening:
                self._index = self._index or self._open()
        except NotFoundError:  # its message names the location
            raise NoIndexError from None
        return self._index

    def latest(self) -> ServedSnapshot:
        try:
            snapshot, latest = self.index().store.snapshot(), self._latest
        except NotFoundError:
            raise NoIndexError from None
        if not latest or latest.snapshot().version != snapshot.version:
            latest = self._latest = ServedSnapshot(snapshot, self.plugins, self.labellers)
        return latest

    async def with_topics(self, request: Request, patience: float | None = None) -> ServedSnapshot:
        """The latest state, once its `topics` are built; or without them, if that takes long.

        `patience` is in seconds from the start of the build, so later requests wait less.
        """
        latest = await self.run(request, self.latest)
        if latest.topics:
            return latest
        if not self._build or self._build.done():
            self._building_since = time.monotonic()
        # A build that is running may be of an earlier state, so requests share the next one.
        if not self._build or self._build.running() or self._build.done():
            self._build = self._builder.submit(self._build_topics)
        built = asyncio.shield(asyncio.wrap_future(self._build))
        if patience is not None:
            patience += self._building_since - time.monotonic()
        try:
            return await asyncio.wait_for(built, patience)
        except TimeoutError:
            return latest

    def close(self) -> None:
        self._lanes.close()
        self._builder.shutdown(wait=False, cancel_futures=True)
        if self._index:
            self._index.close()

    def _build_topics(self) -> ServedSnapshot:
        latest = self.latest()
        latest.topics = latest.topics or topic_tree(latest.snapshot(), self.plugins)
        release_memory()
        return latest
