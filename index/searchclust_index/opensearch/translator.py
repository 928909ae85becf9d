"""Words, phrases and patterns over the fields of `layout`: they match what they do in a folder."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from searchclust.arrays import Array
from searchclust.query import tree
from searchclust.text import SECTIONS, Analyzer, Corpus, fold, is_unspaced, key, stem, term_keys
from searchclust_index.opensearch import layout
from searchclust_index.opensearch.dsl import (
    Translator,
    any_of,
    best_of,
    between,
    boosted,
    constant,
    expanding,
)
from searchclust_index.opensearch.server import Json
from searchclust_index.opensearch.state import ServerManifest

_SPELLING_WEIGHT = 0.5  # a spelling is rarer than its stem, and must not outscore it for that


class OwnTranslator(Translator):
    def __init__(self, analyzer: Analyzer, manifest: ServerManifest) -> None:
        super().__init__(analyzer)
        self._languages, self._sections = list(manifest.languages), manifest.sections
        self._has_passages = manifest.has_passages

    def in_text(self, query: tree.Leaf, sections: Sequence[str]) -> Json:
        # The server limits the clauses of a query, so none is spent on an empty section.
        sections = [section for section in sections if section in self._sections]
        match query:
            case tree.Word(_, text) if is_unspaced(text):
                inside = self._phrase(text, 1, sections, scored_words=())
                return any_of([self._word(text, sections), inside])
            case tree.Word(_, text):
                return self._word(text, sections)
            case tree.Phrase(_, text, slop):
                return self._phrase(text, slop, sections, self.analyzer.words(text))
            case tree.Everything():
                return _in_each(sections, lambda s: {"exists": {"field": f"{s}_terms"}})
            case tree.OneOf():
                return any_of([])
        return _in_each(sections, lambda s: constant(expanding(f"{s}_spellings", query)))

    def clues(self, clues: Sequence[tree.Clue]) -> Json:
        """A long text scores by the better of its whole self and its best passage."""
        terms = [c for c in clues if c.kind == "term" and not (c.field or c.flat)]
        if not (self._has_passages and terms):
            return super().clues(clues)

        def summed(sections: Sequence[str]) -> Json:
            return any_of(boosted(self.clue_in(clue, sections), clue.weight) for clue in terms)

        in_passage = any_of(
            boosted({"term": {"passages.terms": layout.token(term)}}, clue.weight)
            for clue in terms
            for term in term_keys([clue.text, *clue.also], self._languages).tolist()
        )
        best = {"nested": {"path": "passages", "score_mode": "max", "query": in_passage}}
        text = best_of([summed(["text"]), best])
        others = super().clues([clue for clue in clues if clue not in terms])
        return any_of([text, summed(["title", "keywords"]), others])

    def clue_in(self, clue: tree.Clue, sections: Sequence[str]) -> Json:
        sections = [section for section in sections if section in self._sections]
        if clue.kind == "term":
            # One clause for each stem. A filter for each language would pass the server's limit.
            terms = map(layout.token, term_keys([clue.text, *clue.also], self._languages).tolist())
            stems = [_in_each(sections, partial(_token_in, "terms", term)) for term in terms]
            return best_of(stems)
        if clue.kind == "spelling":
            spellings = (layout.spelling_token(fold(text)) for text in (clue.text, *clue.also))
            return best_of(
                [_in_each(sections, partial(_token_in, "spellings", s)) for s in spellings]
            )
        atoms = [layout.token(key(character)) for character in fold(clue.text)]
        return _in_each(sections, lambda section: _in_order(f"{section}_atoms", atoms, 1))

    def in_metadata(self, query: tree.Leaf, field: str) -> Json:
        match query:
            case tree.Range(low=str()) | tree.Range(high=str()):
                # The other end stops at the first or last text with this field's tag.
                low = layout.text_token(field, str(query.low or ""))
                high = layout.text_token(field, str(query.high or "\U0010ffff"))
                return between("value_texts", query, low, high)
            case tree.Range(_, low_number, high_number):
                low = layout.number_token(field, _or(low_number, -math.inf))
                high = layout.number_token(field, _or(high_number, math.inf))
                return between("value_numbers", query, low, high)
            case tree.Word() | tree.Phrase():
                atoms = _atoms(self.analyzer.values([query.text]))
                slop = min(getattr(query, "slop", 1), layout.VALUE_GAP)
                return _in_order("value_atoms", layout.atom_tokens(field, atoms), slop)
            case tree.Pattern(tree.ID):
                return expanding("id", query)
            case tree.Pattern() | tree.Fuzzy():
                return expanding("value_spellings", query, layout.tag(field))
        return {"term": {"fields": field}}

    def by_ids(self, ids: Sequence[str]) -> Json:
        return {"ids": {"values": list(map(layout.digest, ids))}}

    def one_of(self, field: str, values: Sequence[str]) -> Json:
        return {"terms": {"value_keys": [layout.value_token(field, value) for value in values]}}

    def _word(self, word: str, sections: Sequence[str]) -> Json:
        stemmed = self._by_language(
            [word], lambda language: _in_each(sections, lambda s: _term(s, word, language))
        )
        if set(self._languages) <= {"en", "zh"}:
            return stemmed
        # Most stemmers need the accents that a query may lack, so try the spelling too.
        spelling = layout.spelling_token(fold(word))
        spelt = _in_each(sections, partial(_token_in, "spellings", spelling))
        return best_of([stemmed, boosted(spelt, _SPELLING_WEIGHT)])

    def _phrase(
        self, text: str, slop: int, sections: Sequence[str], scored_words: Sequence[str]
    ) -> Json:
        def read_in(language: str) -> Json:
            atoms = layout.atom_tokens(None, _atoms(self.analyzer.phrases([text], language)))
            weight = tree.INSIDE_WEIGHT * is_unspaced(text)
            return _in_each(
                sections,
                lambda section: {
                    "bool": {
                        "must": boosted(_in_order(f"{section}_atoms", atoms, slop), weight),
                        "should": [_term(section, word, language) for word in scored_words],
                    }
                },
            )

        return self._by_language(self.analyzer.words(text), read_in)

    def _by_language(self, words: Sequence[str], read_in: Callable[[str], Json]) -> Json:
        """A query has no language of its own: each document's language has its way to read it."""
        alike: dict[tuple[str, ...], list[str]] = {}
        for language in self._languages:
            alike.setdefault(tuple(stem(word, language) for word in words), []).append(language)
        if len(alike) == 1:
            return read_in(self._languages[0])
        return any_of(
            {"bool": {"must": read_in(languages[0]), "filter": {"terms": {"language": languages}}}}
            for languages in alike.values()
        )


def _in_each(sections: Sequence[str], query: Callable[[str], Json]) -> Json:
    return any_of(boosted(query(section), tree.BOOSTS[section]) for section in sections)


def _term(section: str, word: str, language: str) -> Json:
    return _token_in("terms", layout.token(key(stem(word, language))), section)


def _token_in(kind: str, token: str, section: str) -> Json:
    return {"term": {f"{section}_{kind}": token}}


def _atoms(phrase: Corpus) -> Array:
    return phrase.atoms().keys[:-SECTIONS]


def _in_order(field: str, tokens: Sequence[str], slop: int) -> Json:
    """Each token at most `slop` places after the one before."""
    if slop == 1 or len(tokens) < 2:
        return {"match_phrase": {field: " ".join(tokens)}}
    # Lucene's slop is a total and lets words swap. Pairs, nested from the right, limit each step.
    query: Json = {"span_term": {field: tokens[-1]}}
    for token in reversed(tokens[:-1]):
        pair = [{"span_term": {field: token}}, query]
        query = {"span_near": {"clauses": pair, "slop": slop - 1, "in_order": True}}
    return query


def _or(end: float | str | None, default: float) -> float:
    return default if end is None else float(end)
