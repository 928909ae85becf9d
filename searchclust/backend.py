"""What the core asks of a kind of index."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

from searchclust.document import Document
from searchclust.settings import Settings

if TYPE_CHECKING:
    from searchclust.features import Collection
    from searchclust.registry import Registry
    from searchclust.text import Analyzer, Corpus

Facets = dict[str, list[tuple[str, int]]]


@dataclass(frozen=True)
class Filter:
    """Keeps documents whose `field` has one of `values`, or a number from `low` to `high`."""

    field: str
    values: tuple[str, ...] = ()
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Matches:
    """Documents in rank order. The sequence and the functions may do their work on demand."""

    ids: Sequence[str]
    scores: Sequence[float]
    total: int
    documents: Sequence[Document]
    words: Sequence[str]
    """The words that the query asked for, patterns expanded."""
    corpus: Callable[[], Corpus]
    """The documents' excerpts around those words, as `Corpus.excerpts` gives them."""
    facets: Callable[[Sequence[str], int], Facets] | None = None
    """For each field, this many of its commonest values among all `total` matches."""
    suggestion: Callable[[], str | None] | None = None
    """The query with its misspelt words mended, if it has any."""


class Snapshot(Protocol):
    """One state of an index. Threads may share it."""

    @property
    def version(self) -> str:
        """Differs whenever the content does."""

    @property
    def size(self) -> int: ...

    @property
    def settings(self) -> Settings: ...

    @property
    def analyzer(self) -> Analyzer: ...

    @property
    def collection(self) -> Collection | None:
        """What was learned from the documents, once there are enough of them."""

    def search(self, query: str, limit: int, filters: Sequence[Filter]) -> Matches: ...

    def fetch(self, ids: Sequence[str], words: Sequence[str] = ()) -> Matches:
        """These documents in this order, less any unknown id, as if `words` had found them."""

    def scan(self) -> Iterator[Matches]:
        """Every document, in batches of bounded size."""

    def ids_from(self, source: str) -> list[str]:
        """The documents that were read from a file."""

    def note(self, name: str) -> bytes | None:
        """What `Writer.set_note` stored."""

    def info(self) -> dict[str, Any]:
        """Facts for `searchclust info`, ready for JSON."""

    def cached(self, name: str, compute: Callable[[], bytes]) -> bytes:
        """What `compute` gives for this state, kept between runs where the index allows."""


class Writer(Protocol):
    """Changes that apply in order, and are all stored when the `with` block ends."""

    @property
    def before(self) -> Snapshot:
        """The index as it was when the writer got it."""

    def add(self, documents: Iterable[Document]) -> None:
        """Add documents, each with an id. A known id is replaced."""

    def delete(self, ids: Iterable[str]) -> None: ...

    def set_note(self, name: str, content: bytes) -> None:
        """Keep some bytes with the index, such as the list of the files that were read."""

    def configure(self, settings: Settings, *, rebuild: bool) -> None:
        """Save settings, before any other change. `rebuild` analyses every document again."""


class Store(Protocol):
    """An open index."""

    def snapshot(self) -> Snapshot:
        """The latest state, whichever process wrote it."""

    def writer(self) -> AbstractContextManager[Writer]: ...

    def close(self) -> None: ...


@dataclass(frozen=True)
class Backend:
    """A kind of index. `open(location, create, options, plugins)` serves URLs of `schemes`."""

    name: str
    open: Callable[[str, bool, Mapping[str, Any], Registry], Store]
    schemes: tuple[str, ...] = ()
    summary: str = ""
