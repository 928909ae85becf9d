"""Turns a query tree into the server's query language, as data: no typed text is parsed there."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from copy import copy
from typing import Any

from searchclust.backend import Filter
from searchclust.errors import LimitError
from searchclust.query import filter_field, tree
from searchclust.query.vocabulary import Inexact, Vocabulary
from searchclust.text import Analyzer, Corpus, Kind, Strings, fold
from searchclust_index.opensearch.server import Json

Leaf = tree.Word | tree.Phrase | tree.Pattern | tree.Fuzzy | tree.Range | tree.Everything
_MOST_EDITS = 2  # Lucene's limit
_MOST_MARKED = 200  # of the words that a pattern stands for


class Translator(ABC):
    """Translates operators, for one query. Leaves depend on how the index was built."""

    def __init__(self, analyzer: Analyzer, fields: Sequence[str]) -> None:
        self.analyzer, self.fields = analyzer, fields
        self.words: list[str] = []  # those asked for, to mark and to keep out of the grouping
        self.patterns: list[Inexact] = []

    def translate(self, query: tree.Query, filters: Sequence[Filter]) -> Json:
        return {"bool": {"must": self.run(query), "filter": list(map(self._filter, filters))}}

    def run(self, query: tree.Query) -> Json:
        match query:
            case tree.And(required, optional):
                wanted = [part for part in required if not isinstance(part, tree.Not)]
                excluded = [part.excluded for part in required if isinstance(part, tree.Not)]
                quiet = self._quiet()
                clauses = {
                    "must": self.all_of(wanted or [tree.Everything()]),
                    "must_not": list(map(quiet.run, excluded)),
                    "should": [(quiet if _is_small(p) else self).run(p) for p in optional],
                }
                return {"bool": clauses}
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
        if query.field and tree.is_metadata(query.field):
            return constant(self.in_metadata(query, query.field))
        if isinstance(query, tree.Word | tree.Phrase):
            self.words += self.analyzer.words(query.text)
        elif not isinstance(query, tree.Everything):
            self.patterns.append(query)
        return self.in_text(query, [query.field] if query.field else list(tree.SECTION_FIELDS))

    def words_in(self, hits: Corpus) -> list[str]:
        """What the patterns stand for among the hits."""
        written = hits.surfaces.take((hits.forms["kind"] > Kind.END).nonzero()[0]).tolist()
        spellings = sorted(set(map(fold, written)))
        vocabulary = Vocabulary(Strings.of([spelling.encode() for spelling in spellings]))
        found = (vocabulary.expand(pattern).tolist() for pattern in self.patterns)
        return [spellings[row] for rows in found for row in rows[:_MOST_MARKED]]

    def all_of(self, queries: Sequence[tree.Query]) -> list[Json]:
        return list(map(self.run, queries))

    @abstractmethod
    def in_text(self, query: Leaf, sections: Sequence[str]) -> Json: ...

    @abstractmethod
    def in_metadata(self, query: Leaf, field: str) -> Json: ...

    @abstractmethod
    def by_ids(self, ids: Sequence[str]) -> Json: ...

    @abstractmethod
    def one_of(self, field: str, values: Sequence[str]) -> Json:
        """Documents with one of these whole values, in any letter case."""

    def _quiet(self) -> "Translator":
        """For parts whose words were not asked for."""
        quiet = copy(self)
        quiet.words, quiet.patterns = [], []
        return quiet

    def _filter(self, wanted: Filter) -> Json:
        field = filter_field(wanted.field, self.fields)
        if field == tree.ID:
            return self.by_ids(wanted.values)
        if wanted.values:
            return self.one_of(field, wanted.values)
        return self.in_metadata(tree.Range(field, wanted.low, wanted.high), field)


def any_of(queries: Iterable[Json]) -> Json:
    """Their scores add up."""
    listed = list(queries)
    if len(listed) > 1:
        return {"bool": {"should": listed}}
    return listed[0] if listed else {"match_none": {}}


def boosted(query: Json, factor: float) -> Json:
    return query if factor == 1 else {"bool": {"must": query, "boost": factor}}


def constant(query: Json) -> Json:
    return {"constant_score": {"filter": query}}


def between(field: str, query: tree.Range, low: Any, high: Any) -> Json:
    """`low` and `high` are the range's ends as the field spells them."""
    ends = {"gte" if query.with_low else "gt": low, "lte" if query.with_high else "lt": high}
    return {"range": {field: {name: end for name, end in ends.items() if end is not None}}}


def expanding(field: str, query: Inexact, tag: str = "") -> Json:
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


def _is_small(query: tree.Query) -> bool:
    return isinstance(query, tree.Word) and fold(query.text) in tree.SMALL_WORDS
