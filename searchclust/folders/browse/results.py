"""The tree of topics as a `Result` whose documents are read only when they are looked at."""

from collections.abc import Callable, Container, Sequence
from functools import lru_cache, partial
from typing import TypeVar

from searchclust.backend import Facets, Matches, Snapshot
from searchclust.folders.browse.building import topic_tree
from searchclust.folders.browse.tree import Topic
from searchclust.lazy import cached_property
from searchclust.query.tree import Everything
from searchclust.registry import Registry
from searchclust.result import Folder, Result
from searchclust.search.hits import Ranking
from searchclust.search.matches import Computed
from searchclust.search.snippets import Marked
from searchclust.settings import DEFAULT_ALGORITHM

Item = TypeVar("Item")
_BATCH = 200
FacetCounter = Callable[[Sequence[str], int], Facets]


def browse(
    snapshot: Snapshot,
    plugins: Registry,
    keep: Container[str] | None = None,
    facets: FacetCounter | None = None,
) -> Result:
    """Every document is a hit, in the order of the tree; or only those whose ids are in `keep`.

    `facets` is `Matches.facets` for those documents. Without it they are read to be counted.
    """
    tree = topic_tree(snapshot, plugins)
    if keep is not None:
        tree = tree.only(keep)
    elif facets is None:
        facets = partial(_facets_of_all, snapshot)
    ranking = _BatchedRanking(snapshot, tree.ids, facets)
    hits = ranking.hits()

    def folder(topic: Topic) -> Folder:
        return Folder(
            topic.id,
            topic.label,
            hits[topic.start : topic.end],
            lambda: tree.strengths[topic.start : topic.end],
            lambda: [[]] * topic.size,
            lambda: list(map(folder, topic.topics)),
        )

    return Result("", DEFAULT_ALGORITHM, len(hits), hits, folder(tree.root).folders, ranking)


def _facets_of_all(snapshot: Snapshot, fields: Sequence[str], most: int) -> Facets:
    return snapshot.facets(Everything(), fields, most)


class _BatchedRanking(Ranking):
    """A ranking that reads documents 200 at a time, and keeps only the last few batches."""

    def __init__(self, snapshot: Snapshot, ids: list[str], facets: FacetCounter | None) -> None:
        @lru_cache(maxsize=4)
        def batch(number: int) -> Ranking:
            return Ranking(snapshot.fetch(ids[number * _BATCH : (number + 1) * _BATCH]))

        self._batch, size = batch, len(ids)
        documents = _batched(size, lambda number: batch(number).matches.documents)
        corpus = lambda: snapshot.fetch(ids).corpus()  # noqa: E731
        super().__init__(Matches(ids, [0.0] * size, size, documents, (), corpus, facets))

    @cached_property
    def snippets(self) -> Sequence[Marked]:
        return _batched(self.matches.total, lambda number: self._batch(number).snippets)

    @cached_property
    def titles(self) -> Sequence[Marked]:
        return _batched(self.matches.total, lambda number: self._batch(number).titles)


def _batched(size: int, batch: Callable[[int], Sequence[Item]]) -> Sequence[Item]:
    """A sequence whose items come from `batch(number)` when they are asked for."""
    return Computed(size, lambda place: batch(place // _BATCH)[place % _BATCH])
