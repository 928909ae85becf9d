"""Remembers the search that a result came from, and finds what is new when it is run again."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import msgspec

from searchclust.backend import Snapshot
from searchclust.document import plain
from searchclust.errors import QueryError
from searchclust.folders.browse import Topic, TopicTree, topic_tree
from searchclust.folders.saved.record import SavedSearch, TopicSample
from searchclust.query import tree
from searchclust.result import Result
from searchclust.search.clues import clues_for
from searchclust.search.expansion import like_words
from searchclust.search.filters import parse_filters
from searchclust.search.question import read_question
from searchclust.search.ranking import CANDIDATES, FEW, Search, find
from searchclust.settings import MAX_HITS
from searchclust.text import key

if TYPE_CHECKING:
    from searchclust.index import Index

# As the index grows, old matches from below the cut can rise above it. This many times the hits,
# and at least so many matches, are remembered, so that they are not then taken for new.
_REMEMBERED, _LEAST_REMEMBERED = 5, 1000
_TOPIC_SAMPLE = 200


def saved_search(index: Index, result: Result, saved: Collection[str]) -> SavedSearch:
    """`saved` are the ids of the result's documents."""
    snapshot, origin = index.store.snapshot(), result.origin or {}
    search = SavedSearch(
        result.query if _is_query(result.query, snapshot) else "",
        msgspec.to_builtins(origin.get("filters"), enc_hook=_filter_value) or None,
        origin.get("match", "auto"),
        origin.get("sort", "best"),
        _topic_samples(index, snapshot, origin.get("within") or ()),
    )
    # Hits that were picked by hand have no cut: all that is indexed later and matches is new.
    is_cut = "hits" in origin and result.total > len(result.hits)
    depth = len(saved) if is_cut else None
    remembered = max(_REMEMBERED * depth, _LEAST_REMEMBERED) if depth else None
    matches, _ = _matches(index, snapshot, search, remembered)
    is_loose = search.query and search.match == "auto" and len(matches) < CANDIDATES + FEW
    partial = _nearly_matching(snapshot, search.query) if is_loose else []
    return msgspec.structs.replace(
        search,
        depth=depth,
        passed_over=[id_ for id_ in matches if id_ not in saved],
        partial=[id_ for id_ in partial if id_ not in saved],
    )


def new_matches(
    index: Index, snapshot: Snapshot, search: SavedSearch, saved: Collection[str]
) -> list[str]:
    """The matches that were not there before, in rank order.

    If only the best matches were saved, a new one counts if it ranks among those.
    """
    old, partial = {*saved, *search.passed_over}, set(search.partial)
    depth = search.depth and max(search.depth, len(saved))
    limit = depth and 2 * depth
    while True:
        ids, near = _matches(index, snapshot, search, limit, partial)
        new, passed = list[str](), 0
        for id_ in ids:
            if id_ not in old and id_ not in near:
                new.append(id_)
            elif (passed := passed + 1) == depth:
                return new
        if not limit or len(ids) < limit:
            return new
        limit *= 4


def matching(snapshot: Snapshot, query: str, ids: Sequence[str]) -> list[str]:
    """Those of some documents that match a query, the best first."""
    if not ids:
        return []
    among = (tree.OneOf(tree.ID, tuple(ids)),)
    return list(find(snapshot, Search(read_question(query, snapshot), len(ids), within=among)).ids)


def query_words(search: SavedSearch, snapshot: Snapshot) -> list[str]:
    """The words that all hits share, which tell no folder from another."""
    with suppress(QueryError):  # it may name a field that this index lacks
        return list(read_question(search.query, snapshot).words_to_mark([])) if search.query else []
    return []


def _matches(
    index: Index,
    snapshot: Snapshot,
    search: SavedSearch,
    limit: int | None,
    doubtful: Collection[str] = (),
) -> tuple[list[str], set[str]]:
    """The ids of the first matches, and those of the `doubtful` that are only near matches."""
    if not snapshot.size:
        return [], set()
    filters = tuple(parse_filters(search.filters, snapshot.fields))
    if not search.query and not filters and not search.within and not limit:
        return [id_ for batch in snapshot.scan() for id_ in batch.ids], set()
    within: tuple[tree.Query, ...] = ()
    if search.within:
        topics = topic_tree(snapshot, index.plugins)
        ids = (id_ for sample in search.within for id_ in topics.ids_in(_most_like(topics, sample)))
        within = (tree.OneOf(tree.ID, tuple(ids)),)
    question = read_question(search.query or "*", snapshot)
    most = limit or (MAX_HITS if search.query else snapshot.size)
    found = find(snapshot, Search(question, most, search.match, search.sort, filters, within))
    exact_hits = found.findings.exact_hits if doubtful and found.findings else None
    pairs = zip(found.ids, exact_hits(), strict=True) if exact_hits else ()
    return list(found.ids), {id_ for id_, is_exact in pairs if not is_exact and id_ in doubtful}


def _nearly_matching(snapshot: Snapshot, query: str) -> Sequence[str]:
    """The documents that near matches are chosen from. Which are chosen shifts with the index."""
    question = read_question(query, snapshot)
    if not question.plain or not snapshot.size:
        return []
    clues = clues_for(question, like_words(question.words, snapshot))
    wider = tree.Ranked(tree.Not(question.exact), clues, needs_clue=True)
    return snapshot.search(wider, _LEAST_REMEMBERED).ids


def _is_query(text: str, snapshot: Snapshot) -> bool:
    """`cluster` takes any text as its query."""
    with suppress(QueryError):
        return bool(text.strip() and read_question(text, snapshot))
    return False


def _filter_value(value: Any) -> Any:
    """What JSON has for a value of NumPy's, or for a range or some other collection."""
    if (simple := plain(value)) is not value:
        return simple
    if isinstance(value, Mapping):
        return dict(value)
    return list(value) if isinstance(value, Iterable) else str(value)


def _topic_samples(index: Index, snapshot: Snapshot, ids: Collection[str]) -> list[TopicSample]:
    if not ids:
        return []
    topics = topic_tree(snapshot, index.plugins)
    members = (topics.ids_in(topics.trail(id_)[-1]) for id_ in ids)
    return [TopicSample(len(own), sorted(own, key=key)[:_TOPIC_SAMPLE]) for own in members if own]


def _most_like(topics: TopicTree, sample: TopicSample) -> Topic:
    """Today's topic that overlaps most with an earlier one, by the Jaccard index."""
    wanted = set(sample.ids)
    places = [place for place, id_ in enumerate(topics.ids) if id_ in wanted]

    def overlap(topic: Topic) -> float:
        share = sum(topic.start <= place < topic.end for place in places) / len(wanted)
        return share * sample.size / (sample.size * (1 - share) + topic.size)

    def below(topic: Topic) -> list[Topic]:
        inner = [each for child in topic.topics for each in below(child)]
        return [topic, *inner, *([topic.other] if topic.topics and topic.other.size else [])]

    return max(below(topics.root), key=overlap)
