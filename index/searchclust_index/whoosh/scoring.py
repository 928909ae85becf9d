"""Runs a query tree over arrays, and scores it as Whoosh's BM25F does."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from whoosh.util.numeric import byte_to_length

from searchclust.arrays import Array, among, run_starts
from searchclust.text import SECTIONS, Analyzer, Corpus, fold, is_unspaced, key, stem
from searchclust.text.languages import CODES
from searchclust_index.query import tree
from searchclust_index.whoosh.parts import Parts
from searchclust_index.whoosh.postings import Found, summed
from searchclust_index.whoosh.segment import Searchable, Segment
from searchclust_index.whoosh.vocabulary import expand, within

Scored = tuple[Array, Array]  # live documents in order, and their scores

_K1, _B = 1.2, 0.75
_BOOSTS = np.array([tree.BOOSTS[name] for name in tree.SECTION_FIELDS])
_MOST_MARKED = 200  # of the words that a pattern stands for
_NOTHING = np.zeros(0, np.int64), np.zeros(0)
# Whoosh keeps a length in one byte. Rounding ours as it does gives its very ranking.
_STEPS = np.array([byte_to_length(byte) for byte in range(256)])
_ROUNDED = _STEPS[_STEPS.searchsorted(np.arange(_STEPS[-1] + 1))].astype(np.float64)


class Evaluator:
    """Statistics count live documents only, so the ranking does not depend on the history."""

    def __init__(self, parts: Parts, analyzer: Analyzer) -> None:
        self.parts, self.analyzer = parts, analyzer
        self.words: list[str] = []  # those asked for, to mark and to keep out of the grouping

    def run(self, query: tree.Query) -> Scored:
        match query:
            case tree.And():
                return self._all(query)
            case tree.Or(alternatives):
                return _merged([self.run(alternative) for alternative in alternatives])
            case tree.Not(excluded):
                return _unscored(np.flatnonzero(self._without(excluded)))
            case tree.Boost(inner, factor):
                documents, scores = self.run(inner)
                return documents, scores * factor
            case tree.Everything(None):
                return _unscored(np.flatnonzero(self.parts.live))
        if query.field is None or query.field in tree.SECTION_FIELDS:
            return self._in_text(query)
        return _unscored(self.holders(query.field, lambda segment: self._values(query, segment)))

    def holders(self, field: str, choose: Callable[[Segment], Array]) -> Array:
        """The live documents that have one of the chosen values in a field."""
        found = [_NOTHING[0]]
        for base, part in self.parts:
            if field in part.fields:
                values = part.segment.values
                rows = values.holders(choose(part.segment) & values.in_field(field))
                found.append(base + rows[part.live[rows]])
        return np.concatenate(found)

    def _all(self, query: tree.And) -> Scored:
        wanted = [self.run(part) for part in query.required if not isinstance(part, tree.Not)]
        documents, scores = wanted[0] if wanted else self.run(tree.Everything())
        for others, their_scores in wanted[1:]:
            both = among(documents, others)
            documents = documents[both]
            scores = scores[both] + their_scores[others.searchsorted(documents)]
        for part in query.required:
            if isinstance(part, tree.Not):
                allowed = self._without(part.excluded)[documents]
                documents, scores = documents[allowed], scores[allowed]
        for others, their_scores in map(self.run, query.optional):
            both = among(documents, others)
            scores[both] += their_scores[others.searchsorted(documents[both])]
        return documents, scores

    def _without(self, excluded: tree.Query) -> Array:
        allowed = self.parts.live.copy()
        allowed[Evaluator(self.parts, self.analyzer).run(excluded)[0]] = False
        return allowed

    def _in_text(self, query: tree.Query) -> Scored:
        match query:
            case tree.Word(field, text) if is_unspaced(text):
                self.words.append(text)
                return _merged([self._word(field, text), self._inside(field, text, 1)])
            case tree.Word(field, text):
                self.words.append(text)
                return self._word(field, text)
            case tree.Phrase(field, text, slop):
                words = self.analyzer.words(text)
                self.words += words
                documents, scores = self._inside(field, text, slop)
                where = self._sections(self._atoms(text, slop), field)[0]
                parts = [self._word(field, word, where) for word in words]
                return _merged([(documents, scores * is_unspaced(text)), *parts])
            case tree.Pattern(field) | tree.Fuzzy(field) | tree.Range(field):
                return self._bm25(lambda segment: self._expanded(query, segment.text), field)
            case tree.Everything(field):
                return self._bm25(lambda s: _unscored(np.flatnonzero(s.lengths)), field)
        raise AssertionError(query)

    def _word(self, field: str | None, word: str, where: Array | None = None) -> Scored:
        stems = self._variants(lambda language: stem(word, language))

        def find(segment: Segment) -> Found:
            found = _by_language(segment, stems, lambda term: segment.terms.find(key(term)))
            if all(CODES[number] in ("en", "zh") for number in self.parts.languages):
                return found
            # Most stemmers need the accents that a query may lack, so try the spelling too.
            sections, counts = segment.text.spellings.postings.find(key(fold(word)))
            more = ~among(sections, found[0])
            return summed(np.append(found[0], sections[more]), np.append(found[1], counts[more]))

        return self._bm25(find, field, where)

    def _inside(self, field: str | None, text: str, slop: int) -> Scored:
        documents, scores = self._bm25(self._atoms(text, slop), field)
        return documents, scores * tree.INSIDE_WEIGHT

    def _atoms(self, text: str, slop: int) -> Callable[[Segment], Found]:
        words = self.analyzer.words(text)
        variants = self._variants(lambda code: " ".join(stem(word, code) for word in words))
        atoms = {
            variant: _atom_keys(self.analyzer.phrases([text], CODES[languages[0]]))
            for variant, languages in variants.items()
        }
        return lambda segment: _by_language(
            segment, variants, lambda variant: segment.text.positions.find(atoms[variant], slop)
        )

    def _variants(self, analyse: Callable[[str], str]) -> dict[str, list[int]]:
        """A query has no language of its own: each document's language has its way to read it."""
        variants: dict[str, list[int]] = {}
        for number in self.parts.languages:
            variants.setdefault(analyse(CODES[number]), []).append(number)
        return variants

    def _expanded(self, query: tree.Pattern | tree.Fuzzy | tree.Range, text: Searchable) -> Found:
        rows = expand(query, text.spellings)
        if query.field is None or query.field in tree.SECTION_FIELDS:
            self.words += text.spellings.words.take(rows[:_MOST_MARKED]).tolist()
        return text.spellings.postings.union(rows)

    def _values(self, query: tree.Query, segment: Segment) -> Array:
        """Which of a segment's values a query matches, whatever their field."""
        values, text = segment.values, segment.value_text
        match query:
            case tree.Range(low=str()) | tree.Range(high=str()):
                texts = [fold(values.texts[n]) for n in range(len(values.texts))]
                return within(query, np.array(texts, object))
            case tree.Range():
                return within(query, values.numbers)
            case tree.Word() | tree.Phrase():
                atoms = _atom_keys(self.analyzer.phrases([query.text], "en").unstemmed())
                sections, _ = text.positions.find(atoms, getattr(query, "slop", 1))
            case tree.Pattern() | tree.Fuzzy():
                sections, _ = self._expanded(query, text)
            case _:
                return np.ones(len(values.keys), bool)
        return np.bincount(sections // SECTIONS, minlength=len(values.keys)) > 0

    def _sections(self, find: Callable[[Segment], Found], field: str | None) -> Sequence[Array]:
        """The live sections that `find` gives, with their counts and lengths."""
        columns = [(_NOTHING[0], _NOTHING[1], _NOTHING[0])]
        for base, part in self.parts:
            sections, counts = find(part.segment)
            if part.size < len(part.live) or field:
                kept = part.live[sections // SECTIONS]
                if field:
                    kept &= sections % SECTIONS == tree.SECTION_FIELDS[field]
                sections, counts = sections[kept], counts[kept]
            columns.append((sections + base * SECTIONS, counts, part.segment.lengths[sections]))
        return [np.concatenate(column) for column in zip(*columns, strict=True)]

    def _bm25(
        self, find: Callable[[Segment], Found], field: str | None, where: Array | None = None
    ) -> Scored:
        sections, counts, lengths = self._sections(find, field)
        if not len(sections):
            return _NOTHING
        frequencies = np.bincount(sections % SECTIONS, minlength=SECTIONS)
        weights = _BOOSTS * (_K1 + 1) * (np.log(self.parts.size / (frequencies + 1)) + 1)
        if where is not None:
            kept = among(sections, where)
            sections, counts, lengths = sections[kept], counts[kept], lengths[kept]
        documents, kinds = np.divmod(sections, SECTIONS)
        relative = _ROUNDED.take(lengths, mode="clip") / self._average_lengths[kinds]
        scores = weights[kinds] * counts / (counts + _K1 * (1 - _B + _B * relative))
        starts = run_starts(documents)
        return documents[starts], np.add.reduceat(scores, starts) if len(starts) else scores

    @cached_property
    def _average_lengths(self) -> Array:
        totals = np.sum([part.lengths for _, part in self.parts], axis=0)
        return np.where(totals > 0, totals / self.parts.size, 1)


def _by_language(
    segment: Segment, variants: dict[str, list[int]], find: Callable[[str], Found]
) -> Found:
    """What each variant finds in the documents of its own languages."""
    found = [(find(variant), languages) for variant, languages in variants.items()]
    if len(found) == 1:
        return found[0][0]
    kept = [_NOTHING]
    for (sections, counts), languages in found:
        theirs = among(segment.languages[sections // SECTIONS], np.array(languages, np.uint8))
        kept.append((sections[theirs], counts[theirs]))
    return _merged(kept)


def _atom_keys(phrase: Corpus) -> Array:
    return phrase.atoms().keys[:-SECTIONS]


def _merged(parts: Sequence[Scored]) -> Scored:
    documents, scores = zip(_NOTHING, *parts, strict=True)
    return summed(np.concatenate(documents), np.concatenate(scores))


def _unscored(documents: Array) -> Scored:
    return documents, np.ones(len(documents))
