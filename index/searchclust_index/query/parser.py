"""Turns what was typed into a query tree, through Whoosh's parser."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from typing import Any

from searchclust.errors import QueryError
from searchclust.text import Analyzer, fold, is_unspaced
from searchclust_index.query import tree


def parse(text: str, analyzer: Analyzer, fields: Collection[str]) -> tree.Query:
    """`fields` are the metadata fields that the index has."""
    if not text.strip():
        raise QueryError("The query is empty.")
    return _Converter(analyzer, fields).convert(_parser().process(text)) or tree.Or(())


def resolve_field(name: str, fields: Collection[str]) -> str | None:
    """The field that a typed name means, in any case and number: `Author` finds `authors`."""
    if name in fields:
        return name
    known = {field.casefold(): field for field in sorted(fields)}
    name = name.casefold()
    return known.get(name) or known.get(f"{name}s") or known.get(name.removesuffix("s"))


@cache
def _parser() -> Any:
    from whoosh import qparser

    parser = qparser.QueryParser(None, None)
    parser.remove_plugin_class(qparser.SingleQuotePlugin)
    parser.add_plugin(qparser.FuzzyTermPlugin())
    return parser


@dataclass(frozen=True)
class _Converter:
    analyzer: Analyzer
    fields: Collection[str]

    def convert(self, node: Any) -> tree.Query | None:
        query = self._unboosted(node)
        boost = getattr(node, "boost", 1.0)
        return tree.Boost(query, boost) if query and boost != 1 else query

    def _unboosted(self, node: Any) -> tree.Query | None:
        kind = type(node).__name__
        if hasattr(node, "nodes"):
            parts = tuple(filter(None, map(self.convert, node.nodes)))
            if not parts:
                return None
            if kind == "NotGroup":
                return tree.Not(parts[0])
            if len(parts) == 1:
                return parts[0]
            return tree.Or(parts) if kind == "OrGroup" else tree.And(parts)
        name = getattr(node, "fieldname", None)
        field = name and resolve_field(name, [*tree.SECTION_FIELDS, *self.fields])
        if kind == "PhraseNode":
            return tree.Phrase(field, node.text, node.slop)
        if kind in ("WildcardNode", "PrefixNode"):
            glob = fold(node.text) + "*" * (kind == "PrefixNode")
            return tree.Pattern(field, glob) if glob.strip("*") else tree.Everything(field)
        if kind == "FuzzyTermNode":
            return tree.Fuzzy(field, fold(node.text), node.maxdist, node.prefixlength)
        if kind == "RangeNode":
            low, high = (end and float(end) for end in (node.start, node.end))
            return tree.Range(field, low, high, not node.startexcl, not node.endexcl)
        words = self.analyzer.words(getattr(node, "text", ""))
        if len(words) < 2:
            return tree.Word(field, words[0]) if words else None
        if is_unspaced(node.text):
            return tree.And(tuple(tree.Word(field, word) for word in words))
        return tree.Phrase(field, node.text)
