"""Queries for someone else's index, whose own analysers decide on stems and stop words."""

import math
import re
from collections.abc import Sequence

from searchclust.document import value_text
from searchclust.errors import QueryError
from searchclust.query import AFTER, EARLIEST, LATEST, tree
from searchclust.text import Analyzer
from searchclust_index.opensearch.dsl import (
    Translator,
    any_of,
    between,
    boosted,
    constant,
    expanding,
)
from searchclust_index.opensearch.foreign_fields import DATES, NUMBERS, STRINGS, Fields
from searchclust_index.opensearch.server import Json

_DATE = re.compile(r"\d{4}(-\d\d){0,2}")
_DATE_UNITS = {4: "y", 7: "M", 10: "d"}  # by the length of what was typed


class ForeignTranslator(Translator):
    def __init__(self, analyzer: Analyzer, fields: Fields) -> None:
        super().__init__(analyzer)
        self._fields = fields

    def all_of(self, queries: Sequence[tree.Query]) -> list[Json]:
        """A word that an analyser drops rules nothing out; but some part has to match."""
        clauses = super().all_of(queries)
        needed = [
            any_of(_match(name, query, if_dropped="all") for name in self._names(query.field))
            if isinstance(query, tree.Word) and not tree.is_metadata(query.field)
            else clause
            for query, clause in zip(queries, clauses, strict=True)
        ]
        return [any_of(clauses), {"bool": {"filter": needed}}]

    def in_text(self, query: tree.Leaf, sections: Sequence[str]) -> Json:
        return any_of(
            boosted(self._in(name, query), tree.BOOSTS[section])
            for section in sections
            for name in self._fields.roles[section]
        )

    def clue_in(self, clue: tree.Clue, sections: Sequence[str]) -> Json:
        # Their analyser decides what a word finds, so a spelling cannot be told from its stem.
        return (
            any_of([])
            if clue.kind == "spelling"
            else self.in_text(tree.Word(None, clue.text), sections)
        )

    def in_metadata(self, query: tree.Leaf, field: str) -> Json:
        if field == tree.ID:
            raise QueryError("In an index that searchclust did not build, an id takes no wildcard.")
        whole = self._fields.whole.get(field, field)
        return self._in(whole if isinstance(query, tree.Range) else field, query)

    def by_ids(self, ids: Sequence[str]) -> Json:
        return self._fields.by_ids(ids)

    def one_of(self, field: str, values: Sequence[str]) -> Json:
        name = self._fields.whole.get(field, field)
        return any_of(self._in(name, tree.Phrase(field, value)) for value in values)

    def _names(self, section: str | None) -> list[str]:
        sections = [section] if section else tree.SECTION_FIELDS
        return [name for each in sections for name in self._fields.roles[each]]

    def _in(self, name: str, query: tree.Leaf) -> Json:
        kind = self._fields.types[name]
        match query:
            case tree.Everything():
                return {"exists": {"field": name}}
            case tree.Word(_, text) | tree.Phrase(_, text) if kind == "keyword":
                return {"term": {name: {"value": text, "case_insensitive": True}}}
            case tree.Word(_, text) | tree.Phrase(_, text) if kind in DATES:
                return _dates(name, tree.Range(name, text, text))
            case tree.Word() | tree.Phrase():
                return _match(name, query, if_dropped="none")
            case tree.Range() if kind in DATES:
                return _dates(name, query)
            case tree.Range(low=str()) | tree.Range(high=str()) if kind in NUMBERS:
                raise QueryError(f"A range of {name} needs numbers.")
            case tree.OneOf(field, values):
                return self.one_of(field, values)
            case tree.Range(_, low, high):
                return between(name, query, _spelt(low), _spelt(high))
        if kind not in STRINGS:
            raise QueryError(f"A pattern needs a field of text, and {name} is of type {kind}.")
        found = expanding(name, query)
        if isinstance(query, tree.Pattern) and kind == "keyword":
            found["wildcard"][name]["case_insensitive"] = True
        return constant(found)


def _match(name: str, query: tree.Word | tree.Phrase, if_dropped: str) -> Json:
    # As a phrase, since one Chinese word is often several tokens there.
    how = {"type": "phrase", "slop": getattr(query, "slop", 1) - 1, "zero_terms_query": if_dropped}
    return {"multi_match": {"query": query.text, "fields": [name], "lenient": True, **how}}


def _dates(name: str, query: tree.Range) -> Json:
    """A year, a month or a day stands for all of it."""
    ends = {}
    for end, closed, side in (query.low, query.with_low, "g"), (query.high, query.with_high, "l"):
        if (text := _spelt(end)) is None or text.removesuffix(AFTER) in (EARLIEST, LATEST):
            continue
        if text.endswith(AFTER):  # the date is then before a low end, and within a high one
            text, closed = text.removesuffix(AFTER), side == "l"
        if _DATE.fullmatch(text):
            text += f"||/{_DATE_UNITS[len(text)]}"
        elif not _DATE.match(text):
            raise QueryError(f"{name} holds dates, such as 2020-03-01, not {text!r}.")
        ends[f"{side}t{'e' * closed}"] = text
    return {"range": {name: ends | {"format": "strict_date_optional_time"}}}


def _spelt(end: float | str | None) -> str | None:
    return None if end in (None, math.inf, -math.inf) else value_text(end)
