"""What the core asks of a kind of index."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from operator import itemgetter
from typing import TYPE_CHECKING, Any, Literal, Protocol

from searchclust.document import Document
from searchclust.errors import PluginError
from searchclust.plugin import Backend as Backend  # the manual shows it here
from searchclust.settings import Settings

if TYPE_CHECKING:
    from searchclust.arrays import Array
    from searchclust.features import Collection
    from searchclust.lazy import Memo
    from searchclust.query import tree
    from searchclust.search.hits import Findings
    from searchclust.text import AnalysedDocuments, Analyzer, Corpus

Facets = dict[str, list[tuple[str, int]]]
Sort = Literal["best", "newest", "oldest"]


def commonest(counts: Mapping[str, int], most: int) -> list[tuple[str, int]]:
    """A facet's values by falling count, then by name."""
    return sorted(sorted(counts.items()), key=itemgetter(1), reverse=True)[:most]


@dataclass(frozen=True)
class Matches:
    """Documents in rank order. The sequence and the functions may do their work on demand."""

    ids: Sequence[str]
    scores: Sequence[float]
    total: int
    documents: Sequence[Document]
    words: Sequence[str]
    """The words to mark. From `Snapshot.search`, those that the query's patterns stand for."""
    corpus: Callable[[], Corpus]
    """The documents' excerpts around those words, as `Corpus.excerpts` gives them."""
    facets: Callable[[Sequence[str], int], Facets] | None = None
    """For each field, this many of its commonest values among all `total` matches."""
    analysed: Callable[[], AnalysedDocuments] | None = None
    """The whole documents. `Snapshot.search` and `fetch` must give them."""
    # The core's ranking adds these two. A backend leaves them out.
    findings: Findings | None = None
    suggestion: Callable[[], str | None] | None = None

    def whole(self) -> AnalysedDocuments:
        if self.analysed is None:
            raise PluginError("The backend gave matches without their analysed documents.")
        return self.analysed()


class Snapshot(Protocol):
    """One state of an index. Threads may share it."""

    @property
    def version(self) -> str:
        """Differs whenever the content does."""

    @property
    def size(self) -> int: ...

    @property
    def fields(self) -> Sequence[str]:
        """The metadata fields that some document has."""

    @property
    def languages(self) -> Mapping[str, int]:
        """The number of documents in each language, the commonest first."""

    @property
    def settings(self) -> Settings: ...

    @property
    def analyzer(self) -> Analyzer: ...

    @property
    def collection(self) -> Collection | None:
        """What was learned from the documents, once there are enough of them."""

    @property
    def memo(self) -> Memo:
        """Where the core keeps in memory what it has worked out for this state."""

    def search(self, query: tree.Query, limit: int, sort: Sort = "best") -> Matches:
        """The first matches by score or by `sort_date`, the undated last.

        Ties go by score, and then by `text.key` of the id.
        """

    def count(self, queries: Sequence[tree.Query | tree.Clue]) -> list[int]:
        """How many documents match each query, or hold each clue."""

    def which(self, queries: Sequence[tree.Query], ids: Sequence[str]) -> Array:
        """Queries × ids: whether each of these documents matches each query."""

    def facets(self, query: tree.Query, fields: Sequence[str], most: int) -> Facets:
        """For each field, its `most` commonest values among the matches."""

    def near_spellings(self, query: tree.Fuzzy) -> Mapping[str, int]:
        """The commonest words that a fuzzy word stands for, each with its number of documents."""

    def vocabulary(self) -> Iterable[Corpus]:
        """Corpora whose tables of forms hold the index's words, or at least those with a vector."""

    def fetch(self, ids: Sequence[str], words: Sequence[str] = ()) -> Matches:
        """These documents in this order, less any unknown id, as if `words` had found them."""

    def scan(self) -> Iterator[Matches]:
        """Every document, in batches of bounded size."""

    def documents(self) -> Iterator[Document]:
        """Every document. A damaged index gives all the intact ones before it raises."""

    def note(self, name: str) -> bytes | None:
        """What `Writer.set_note` stored. A note that was damaged or lost is None."""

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


class Shelf(Protocol):
    """Bytes that people's work is kept in, such as saved folders.

    It is apart from the documents: it waits for no `Writer`, and no rebuild touches it. Keys are
    made of lower-case letters, digits and "-".
    """

    def keys(self) -> list[str]: ...

    def read(self, key: str) -> tuple[bytes, str] | None:
        """The content and its version, or None if there is no such key."""

    def write(self, key: str, content: bytes | None, version: str | None) -> bool:
        """Store durably, or with None delete; but give False if the key's version is another.

        A `version` of None stands for a key that is not there.
        """


class Store(Protocol):
    """An open index."""

    @property
    def shelf(self) -> Shelf: ...

    def snapshot(self) -> Snapshot:
        """The latest state, whichever process wrote it."""

    def writer(self) -> AbstractContextManager[Writer]: ...

    def close(self) -> None: ...
