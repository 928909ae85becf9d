"""Turns a query tree into the server's query language, as data: no typed text is parsed there."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import accumulate
from typing import Any

from searchclust.errors import LimitError
from searchclust.query import Vocabulary, limits, tree
from searchclust.text import AnalysedDocuments, Analyzer, Kind, Strings, fold
from searchclust_index.opensearch.server import Json

_MOST_EDITS = 2  # Lucene's limit
_CLAUSES_FOR_CLUES = 600  # of the 1,024 that a server allows by default
_LEAVES = {"term", "match_phrase", "multi_match", "ids"}
_MOST_VALUES = 50_000  # in one clause; by default the server allows 65,536


class Translator(ABC):
    """Translates operators. Leaves and clues depend on how the index was built."""

    def __init__(self, analyzer: Analyzer) -> None:
        self.analyzer = analyzer

    def run(self, query: tree.Query) -> Json:
        match query:
            case tree.And(required, optional):
                wanted = [part for part in required if not isinstance(part, tree.Not)]
                excluded = [part.excluded for part in required if isinstance(part, tree.Not)]
                clauses = {
                    "must": self.all_of(wanted or [tree.Everything()]),
                    "must_not": list(map(self.run, excluded)),
                    "should": list(map(self.run, optional)),
                }
                return {"bool": clauses}
            case tree.Ranked(inner, clues, needs_clue):
                scoring = {"must" if needs_clue else "should": self.clues(self._affordable(clues))}
                return {"bool": {"filter": self.run(inner), **scoring}}
            case tree.Or(alternatives):
                return any_of(map(self.run, alternatives))
            case tree.Not():
                return self.run(tree.And((query,)))
            case tree.Boost(inner, factor):
                return boosted(self.run(inner), factor)
            case tree.Everything(None | tree.ID):
                return {"match_all": {}}
            case tree.Word(tree.ID, id_):
                return self.by_ids([id_])
            case tree.OneOf(field, values):
                starts = range(0, len(values), _MOST_VALUES)
                batches = (values[start : start + _MOST_VALUES] for start in starts)
                find = self.by_ids if field == tree.ID else partial(self.one_of, field)
                return constant(any_of(map(find, batches)))
        if query.field and tree.is_metadata(query.field):
            return constant(self.in_metadata(query, query.field))
        return self.in_text(query, [query.field] if query.field else list(tree.SECTION_FIELDS))

    def clues(self, clues: Sequence[tree.Clue]) -> Json:
        return any_of(boosted(self.clue(clue), clue.weight) for clue in clues)

    def _affordable(self, clues: Sequence[tree.Clue]) -> Sequence[tree.Clue]:
        """The first clues, which are the most telling, as far as the server's limit allows."""
        costs = accumulate(_clauses(self.clues([clue])) for clue in clues)
        return clues[: sum(cost <= _CLAUSES_FOR_CLUES for cost in costs)]

    def clue(self, clue: tree.Clue) -> Json:
        if clue.field:
            return self.run(tree.Word(clue.field, clue.text))
        found = self.clue_in(clue, list(tree.SECTION_FIELDS))
        return constant(found) if clue.flat else found

    def all_of(self, queries: Sequence[tree.Query]) -> list[Json]:
        return list(map(self.run, queries))

    @abstractmethod
    def in_text(self, query: tree.Leaf, sections: Sequence[str]) -> Json: ...

    @abstractmethod
    def clue_in(self, clue: tree.Clue, sections: Sequence[str]) -> Json: ...

    @abstractmethod
    def in_metadata(self, query: tree.Leaf, field: str) -> Json: ...

    @abstractmethod
    def by_ids(self, ids: Sequence[str]) -> Json: ...

    @abstractmethod
    def one_of(self, field: str, values: Sequence[str]) -> Json:
        """Documents with one of these whole values, in any letter case."""


def pattern_words(query: tree.Query, hits: AnalysedDocuments) -> list[str]:
    """What a query's patterns stand for among its hits. The server does not say."""
    patterns = [leaf for leaf in tree.sought(query) if isinstance(leaf, tree.Inexact)]
    if not patterns:
        return []
    spellings = sorted(
        {
            fold(written)
            for corpus in hits.corpora
            for written in corpus.surfaces.take(
                (corpus.forms["kind"] > Kind.END).nonzero()[0]
            ).tolist()
        }
    )
    vocabulary = Vocabulary(Strings.of([spelling.encode() for spelling in spellings]))
    found = (vocabulary.expand(pattern).tolist() for pattern in patterns)
    return [spellings[row] for rows in found for row in rows[: limits.MAX_MARKED]]


def _clauses(query: Any) -> int:
    """About how many clauses the server counts: one for each leaf."""
    if isinstance(query, list):
        return sum(map(_clauses, query))
    if not isinstance(query, dict):
        return 0
    return 1 if query.keys() & _LEAVES else sum(map(_clauses, query.values()))


def any_of(queries: Iterable[Json]) -> Json:
    """Their scores add up."""
    listed = list(queries)
    if len(listed) > 1:
        return {"bool": {"should": listed}}
    return listed[0] if listed else {"match_none": {}}


def best_of(queries: Sequence[Json]) -> Json:
    """Only the highest of their scores counts."""
    return {"dis_max": {"queries": queries}} if len(queries) > 1 else any_of(queries)


def boosted(query: Json, factor: float) -> Json:
    return query if factor == 1 else {"bool": {"must": query, "boost": factor}}


def constant(query: Json) -> Json:
    return {"constant_score": {"filter": query}}


def between(field: str, query: tree.Range, low: Any, high: Any) -> Json:
    """`low` and `high` are the range's ends as the field spells them."""
    ends = {"gte" if query.with_low else "gt": low, "lte" if query.with_high else "lt": high}
    return {"range": {field: {name: end for name, end in ends.items() if end is not None}}}


def expanding(field: str, query: tree.Inexact, tag: str = "") -> Json:
    """Every term that starts with `tag` and then fits, however many there are."""
    match query:
        case tree.Pattern(_, glob):
            return {"wildcard": {field: {"value": tag + glob.replace("\\", "\\\\")}}}
        case tree.Fuzzy(_, spelling, distance, prefix):
            if distance > _MOST_EDITS:
                raise LimitError(f"OpenSearch allows a fuzzy word at most {_MOST_EDITS} edits.")
            how = {"fuzziness": distance, "prefix_length": len(tag) + prefix}
            return {"fuzzy": {field: {"value": tag + spelling, "rewrite": "constant_score", **how}}}
    return between(field, query, query.low, query.high)
