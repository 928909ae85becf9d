"""Joins and reorders `Matches` without reading their documents."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np

from searchclust.arrays import Array
from searchclust.backend import Matches
from searchclust.text import AnalysedDocuments

Item = TypeVar("Item")


class Computed(Sequence[Item]):
    """A sequence whose items are computed each time that they are read."""

    def __init__(self, size: int, item: Callable[[int], Item]) -> None:
        self._places, self._item = range(size), item

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, place: Any) -> Any:
        if isinstance(place, slice):
            return list(map(self._item, self._places[place]))
        return self._item(self._places[place])

    def __iter__(self) -> Iterator[Item]:
        return map(self._item, self._places)


def chosen(matches: Matches, places: Array) -> Matches:
    """The matches at these places, in this order."""
    listed = places.tolist()
    return _with(
        matches,
        [matches.ids[place] for place in listed],
        [matches.scores[place] for place in listed],
        Computed(len(listed), lambda n: matches.documents[listed[n]]),
        lambda: matches.whole().take(places),
    )


def joined(first: Matches, second: Matches) -> Matches:
    """The first matches, then those of the second that are not among them."""
    known, size = set(first.ids), len(first.ids)
    second = chosen(second, np.flatnonzero([id_ not in known for id_ in second.ids]))
    ids = [*first.ids, *second.ids]
    return _with(
        first,
        ids,
        [*first.scores, *second.scores],
        Computed(
            len(ids), lambda n: first.documents[n] if n < size else second.documents[n - size]
        ),
        lambda: first.whole() + second.whole(),
    )


def _with(
    model: Matches,
    ids: list[str],
    scores: list[float],
    documents: Sequence[Any],
    analysed: Callable[[], AnalysedDocuments],
) -> Matches:
    words = model.words
    return Matches(
        ids,
        scores,
        model.total,
        documents,
        words,
        lambda: analysed().excerpts(words),
        model.facets,
        analysed,
    )
