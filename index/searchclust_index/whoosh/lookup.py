"""Finds words and phrases in all segments, as the live sections that hold them."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from searchclust.arrays import Array, among, locate
from searchclust.query import Vocabulary, limits, tree
from searchclust.text import (
    CODES,
    NUMBERS,
    SECTIONS,
    Analyzer,
    Corpus,
    fold,
    is_unspaced,
    key,
    stem,
)
from searchclust_index.whoosh.parts import Parts
from searchclust_index.whoosh.postings import Found, summed
from searchclust_index.whoosh.segment import Searchable, Segment

Rows = Mapping[Segment, Array]  # of each segment's spellings

NOTHING = np.zeros(0, np.int64), np.zeros(0)
_MOST_RECENT = 100


class Lookup:
    """Serves one query, and keeps count of how far it expands."""

    def __init__(self, parts: Parts, analyzer: Analyzer) -> None:
        self.parts, self.analyzer = parts, analyzer
        self._expansion = 0
        self._expanded: dict[tree.Inexact, Rows] = {}

    def word(self, field: str | None, word: str) -> Found:
        """One search counts a word, requires it and ranks by it, so the last few are kept."""
        recent = self.parts.recent_words
        if (found := recent.get((field, word))) is None:
            if len(recent) >= _MOST_RECENT:
                recent.clear()
            recent[field, word] = found = self._word(field, word)
        return found

    def _word(self, field: str | None, word: str) -> Found:
        stems, spelling = self._variants(lambda language: stem(word, language)), key(fold(word))
        # Most stemmers need the accents that a query may lack, so then the spelling is tried too.
        accented = not self.parts.languages.keys() <= {"en", "zh"}

        def find(segment: Segment) -> Found:
            found = _by_language(segment, stems, lambda term: segment.terms.find(key(term)))
            if not accented:
                return found
            sections, counts = segment.text.spellings.postings.find(spelling)
            more = np.flatnonzero(segment.languages.take(sections // SECTIONS) > NUMBERS["zh"])
            if not len(more):
                return found
            more = more[~among(sections[more], found[0])]
            return _interleaved([found, (sections[more], counts[more])])

        return self.sections(field, find)

    def clue(self, clue: tree.Clue) -> Found:
        """The sections that hold a clue to the text."""
        if clue.also:
            return merged(
                [self.clue(tree.Clue(text, clue.kind)) for text in (clue.text, *clue.also)]
            )
        if clue.kind == "term":
            return self.word(None, clue.text)
        if clue.kind == "spelling":
            spelling = key(fold(clue.text))
            return self.sections(None, lambda s: s.text.spellings.postings.find(spelling))
        atoms = np.array(list(map(key, fold(clue.text))), np.uint64)
        return self.sections(None, lambda segment: segment.text.positions.find(atoms))

    def phrase(self, field: str | None, text: str, slop: int = 1) -> Found:
        words = self.analyzer.words(text)
        variants = self._variants(lambda code: "\0".join(stem(word, code) for word in words))
        atoms = {
            variant: _atom_keys(self.analyzer.phrases([text], CODES[languages[0]]))
            if is_unspaced(variant)
            else np.array([key(term) for term in variant.split("\0")], np.uint64)
            for variant, languages in variants.items()
        }
        return self.sections(
            field,
            lambda segment: _by_language(
                segment, variants, lambda each: segment.text.positions.find(atoms[each], slop)
            ),
        )

    def sections(self, field: str | None, find: Callable[[Segment], Found]) -> Found:
        """What `find` gives for each segment, as far as it is live and in the field."""
        found = []
        for base, part in self.parts:
            sections, counts = find(part.segment)
            if part.size < len(part.live) or field:
                kept = part.live[sections // SECTIONS]
                if field:
                    kept &= sections % SECTIONS == tree.SECTION_FIELDS[field]
                sections, counts = sections[kept], counts[kept]
            found.append((sections + np.int64(base * SECTIONS), counts))
        return found[0] if len(found) == 1 else _joined(found)

    def expand(self, query: tree.Inexact) -> Rows:
        """The spellings that a query stands for."""
        if query not in self._expanded:
            self._expanded[query] = self._expand(query)
        return self._expanded[query]

    def _expand(self, query: tree.Inexact) -> Rows:
        rows, keys = {}, [np.zeros(0, np.uint64)]
        for _, part in self.parts:
            spellings = _searchable(part.segment, query.field).spellings
            rows[part.segment] = spellings.vocabulary.expand(query)
            keys.append(spellings.postings.keys[rows[part.segment]])
        self._expansion += len(np.unique(np.concatenate(keys)))
        limits.check(self._expansion, limits.MAX_EXPANSION, "words that its wildcards stand for")
        return rows

    def commonest(self, rows: Rows, most: int) -> dict[str, int]:
        """The `most` spellings of the text that are in the most live sections, with that number."""
        shares = [(p.segment.text.spellings, rows[p.segment], p.live) for _, p in self.parts]
        found = [(s.postings.keys[own], s.postings.sizes(own, live)) for s, own, live in shares]
        keys, totals = summed(*map(np.concatenate, zip(*found, strict=True))) if found else NOTHING
        best = np.argsort(-totals, kind="stable")[: min(most, np.count_nonzero(totals))]
        words = np.empty(len(best), object)
        for spellings, _, _ in shares:
            places, present = locate(spellings.postings.keys, keys[best])
            words[present] = spellings.words.take(places[present]).tolist()
        return dict(zip(words.tolist(), totals[best].astype(int).tolist(), strict=True))

    def in_metadata(self, field: str, query: tree.Query) -> Array:
        """The live documents, in order, whose field matches."""
        if field == tree.ID:
            return self._by_id(query)
        match query:
            case tree.Range():
                return self._holders(field, lambda s: s.values.within(field, query))
            case tree.OneOf():
                return self._holders(field, lambda s: s.values.among(field, query.values))
            case tree.Word() | tree.Phrase():
                atoms, slop = self._value_atoms(query.text), getattr(query, "slop", 1)
                return self._holders(
                    field, lambda s: s.value_text.positions.find(atoms, slop)[0] // SECTIONS
                )
            case tree.Pattern() | tree.Fuzzy():
                rows = self.expand(query)
                return self._holders(
                    field, lambda s: s.value_text.spellings.postings.union(rows[s])[0] // SECTIONS
                )
        return self._holders(field, lambda segment: np.arange(len(segment.values.keys)))

    def _holders(self, field: str, choose: Callable[[Segment], Array]) -> Array:
        """The live documents that have one of the chosen values in a field."""
        found = [NOTHING[0]]
        for base, part in self.parts:
            if field in part.fields and len(values := choose(part.segment)):
                rows = part.segment.values.holders(field, values)
                found.append(base + rows[part.live[rows]])
        return np.concatenate(found)

    def _value_atoms(self, text: str) -> Array:
        if (
            text.isascii() and text.isalnum()
        ):  # every plain word is sought here, so it must be quick
            return np.array([key(text.lower())], np.uint64)
        return _atom_keys(self.analyzer.values([text]))

    def _by_id(self, query: tree.Query) -> Array:
        if isinstance(query, tree.Word):
            return self.parts.numbers_of([query.text])
        if isinstance(query, tree.OneOf):
            return np.unique(self.parts.numbers_of(query.values))
        numbers = np.arange(len(self.parts.live))
        if isinstance(query, tree.Pattern):
            found = [base + Vocabulary(part.segment.ids).expand(query) for base, part in self.parts]
            numbers = np.concatenate([NOTHING[0], *found])
        live: Array = numbers[self.parts.live[numbers]]
        return live

    def _variants(self, analyse: Callable[[str], str]) -> dict[str, list[int]]:
        """A query has no language of its own: each document's language has its way to read it."""
        variants: dict[str, list[int]] = {}
        for code in self.parts.languages:
            variants.setdefault(analyse(code), []).append(NUMBERS[code])
        return variants


def merged(lists: Sequence[Found]) -> Found:
    """Several sorted lists as one, with the values of equal items added."""
    filled = [each for each in lists if len(each[0])]
    return filled[0] if len(filled) == 1 else summed(*_joined(filled))


def _interleaved(lists: Sequence[Found]) -> Found:
    """The same for lists that share no item, which is quicker."""
    filled = [each for each in lists if len(each[0])]
    if len(filled) == 1:
        return filled[0]
    items, values = _joined(filled)
    order = items.argsort(kind="stable")
    return items[order], values[order]


def _joined(lists: Sequence[Found]) -> Found:
    items, values = zip(NOTHING, *lists, strict=True)
    return np.concatenate(items), np.concatenate(values)


def _searchable(segment: Segment, field: str | None) -> Searchable:
    return segment.value_text if tree.is_metadata(field) else segment.text


def _by_language(
    segment: Segment, variants: dict[str, list[int]], find: Callable[[str], Found]
) -> Found:
    """What each variant finds in the documents of its own languages."""
    if len(variants) == 1:
        return find(*variants)
    kept = []
    for variant, languages in variants.items():
        sections, counts = find(variant)
        if len(sections):
            spoken = np.bincount(languages, minlength=len(CODES)) > 0
            theirs = spoken.take(segment.languages.take(sections // SECTIONS))
            kept.append((sections[theirs], counts[theirs]))
    return _interleaved(kept)


def _atom_keys(phrase: Corpus) -> Array:
    return phrase.atoms().keys[:-SECTIONS]
