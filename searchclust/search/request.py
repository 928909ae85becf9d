"""A caller's choices for one search: checked, and then run on one state of an index."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, get_args

from searchclust.backend import Matches, Snapshot, Sort
from searchclust.encoders.searching import QueryEncoder
from searchclust.errors import LimitError, OptionError, QueryError
from searchclust.folders.notes import Note
from searchclust.query import tree
from searchclust.registry import Registry
from searchclust.search.filters import Filters, parse_filters
from searchclust.search.question import read_question
from searchclust.search.ranking import Match, Search, find
from searchclust.settings import MAX_HITS


@dataclass(frozen=True)
class Request:
    """The arguments of `Index.find`. `within` lists topics of `browse`."""

    query: str
    hits: int | str
    filters: Filters
    match: Match
    sort: Sort
    within: list[str]
    passages: bool

    def __post_init__(self) -> None:
        if not isinstance(self.query, str):
            raise QueryError(f"A query is text, not {type(self.query).__name__}.")
        for name, given, kind in ("match", self.match, Match), ("sort", self.sort, Sort):
            if given not in (allowed := get_args(kind)):
                raise OptionError(f"{name} must be one of {', '.join(allowed)}, not {given!r}.")

    def run(self, snapshot: Snapshot, plugins: Registry) -> tuple[Matches, list[Note]]:
        limit, filters = hit_limit(self.hits), tuple(parse_filters(self.filters, snapshot.fields))
        topics = (self._in_topics(snapshot, plugins),) if self.within else ()
        question, encoder = read_question(self.query, snapshot), QueryEncoder(snapshot, plugins)
        search = Search(question, limit, self.match, self.sort, filters, topics, encoder.question)
        if self.passages:
            from searchclust.search.passage_hits import find_passages

            return find_passages(snapshot, search), encoder.notes
        return find(snapshot, search), encoder.notes

    @property
    def origin(self) -> dict[str, Any]:
        """What saved folders keep, to run the search again."""
        return {
            name: getattr(self, name) for name in ("hits", "filters", "match", "sort", "within")
        }

    def _in_topics(self, snapshot: Snapshot, plugins: Registry) -> tree.Query:
        from searchclust.folders.browse import topic_tree

        topics = topic_tree(snapshot, plugins)
        ids = (id_ for topic in self.within for id_ in topics.ids_in(topics.trail(topic)[-1]))
        return tree.OneOf(tree.ID, tuple(ids))


def hit_limit(hits: int | str) -> int:
    if hits == "all":
        return MAX_HITS
    if isinstance(hits, bool) or not str(hits).isdecimal() or not str(hits).strip("0"):
        raise OptionError(f'hits must be a whole number from 1, or "all", not {hits!r}.')
    if len(str(hits)) > 18 or int(hits) > MAX_HITS:
        raise LimitError(f"{hits} hits are over the limit of {MAX_HITS:,}.")
    return int(hits)


def distinct_ids(ids: Iterable[str]) -> list[str]:
    """One id by itself counts as a list of one."""
    several = isinstance(ids, Iterable) and not isinstance(ids, str)
    return list(dict.fromkeys(map(str, ids if several else [ids])))
