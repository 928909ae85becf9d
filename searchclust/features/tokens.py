"""The hits as one stream of term numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from searchclust.arrays import Array, among, offsets, owners, run_starts, spans
from searchclust.features.lexicon import Entries
from searchclust.features.repetition import repeated_words
from searchclust.lazy import cached_property
from searchclust.text import SECTIONS, TITLE, Corpus, Kind, term_keys
from searchclust.text.corpus import END_FORM
from searchclust.text.headings import as_heading
from searchclust.text.languages import CODES
from searchclust.text.stopwords import stop_keys, weak_keys


class Role:
    """What a term is good for. Terms are numbered in this order."""

    CONTENT = 0
    QUERY = 1  # shared by all hits, so it may be part of a label but tells no two hits apart
    SYMBOL = 2  # a number or a lone letter
    STOP = 3
    BARRIER = 4  # a section's end, an address, banned or repeated text; no phrase crosses it


@dataclass(frozen=True)
class Tokens:
    """Arrays with an entry for each token, then arrays with an entry for each term."""

    terms: Array  # the number of the token's term
    gaps: Array  # the `Kind` of the gap before the token
    bounds: Array  # the token at which each section starts, and the end of the last
    places: Array  # where the token stands in `corpus.tokens`
    widths: Array  # a phrase of the user's lexicon is one token here and several in `corpus`

    keys: Array  # the hash of the term's stem
    roles: Array  # its `Role`
    preferred: Array  # whether the user prefers it as a label

    corpus: Corpus

    @classmethod
    def of(
        cls,
        corpus: Corpus,
        query: Sequence[str] = (),
        entries: Entries | None = None,
        rows: Array | None = None,
    ) -> "Tokens":
        """The tokens of a corpus, or of these `rows` of it.

        `query` is the query's words, and `entries` the phrases of the user's lexicon.
        """
        # Until the last line, each form of the corpus stands as a term of its own.
        keys, roles = _classify(corpus, query)
        forms, gaps = corpus.tokens, corpus.forms["kind"].take(corpus.gaps)
        places, bounds = np.arange(len(forms), dtype=np.int32), corpus.bounds
        widths, preferred = np.ones(len(forms), np.uint8), np.zeros(len(keys), bool)
        if entries:
            forms, widths = _collapse(corpus, entries)
            places = places[widths > 0]
            forms, gaps, widths = forms[places], gaps[places], widths[places]
            bounds = places.searchsorted(bounds)
            # An entry counts as part of the query if it, or one of its synonyms, was asked for.
            asked = among(entries.terms, term_keys(query, corpus.language_codes))
            asked = np.isin(entries.terms, entries.terms[asked])
            theirs = np.select([entries.banned, asked], [Role.BARRIER, Role.QUERY])
            keys, roles = np.append(keys, entries.terms), np.append(roles, theirs)
            preferred = np.append(preferred, entries.preferred)
        if (links := np.flatnonzero(gaps == Kind.LINK)).size:
            # An address is all the tokens that touch a gap such as "@", with no space between.
            joined = np.cumsum(gaps > Kind.LINK)
            forms = np.where(among(joined, joined[links]), END_FORM, forms)
        each = cls(forms, gaps, bounds, places, widths, keys, roles, preferred, corpus)
        each = each._without_repeated(rows)
        return each._renumbered() if rows is None else each.take(rows)

    def take(self, rows: Array, ignored: Array | None = None) -> "Tokens":
        """The tokens of some hits. `ignored` terms are treated as part of the query."""
        sections = (rows[:, None] * SECTIONS + np.arange(SECTIONS)).ravel()
        starts, ends = self.bounds[sections], self.bounds[sections + 1]
        kept, roles = spans(starts, ends), self.roles
        if ignored is not None:
            roles = roles.copy()
            roles[ignored] = np.maximum(roles[ignored], Role.QUERY)
        terms, gaps, places, widths = (
            array.take(kept) for array in (self.terms, self.gaps, self.places, self.widths)
        )
        bounds, table = offsets(ends - starts), (self.keys, roles, self.preferred)
        return Tokens(terms, gaps, bounds, places, widths, *table, self.corpus)._renumbered()

    def __len__(self) -> int:
        return len(self.terms)

    @cached_property
    def content_terms(self) -> int:
        """Terms below this number have the role `CONTENT`."""
        return int(self.roles.searchsorted(Role.QUERY))

    @cached_property
    def hits(self) -> Array:
        """The hit of each token."""
        return owners(self.bounds[::SECTIONS])

    @cached_property
    def hit_languages(self) -> Array:
        """The number of each hit's language."""
        starts, corpus = self.places[self.bounds[:-1:SECTIONS]], self.corpus
        rows = corpus.bounds[::SECTIONS].searchsorted(starts, "right") - 1
        return corpus.languages.take(rows)

    @cached_property
    def in_title(self) -> Array:
        """Which tokens are in a title."""
        sections = np.arange(len(self.bounds) - 1)
        return np.repeat(sections % SECTIONS == TITLE, self.bounds[1:] - self.bounds[:-1])

    @cached_property
    def starts_sentence(self) -> Array:
        """Which tokens follow the end of a sentence or a barrier."""
        return self._after(Kind.SENTENCE)

    @cached_property
    def starts_clause(self) -> Array:
        """True after any punctuation but that inside "COVID-19"."""
        return self._after(Kind.PAUSE)

    @cached_property
    def boilerplate(self) -> Array:
        """Which terms are the furniture of pages and papers, such as "homepage"."""
        return among(self.keys, weak_keys("boilerplate")) & ~self.preferred

    @cached_property
    def generic(self) -> Array:
        """Which terms fit any topic, such as "new" or 研究. Boilerplate does too."""
        generic: Array = among(self.keys, weak_keys("generic")) & ~self.preferred
        return generic | self.boilerplate

    @cached_property
    def forms(self) -> Array:
        """For each term, the row in `corpus.forms` of its first occurrence."""
        forms: Array = self.corpus.tokens[self.places[self.firsts]]
        return forms

    @cached_property
    def firsts(self) -> Array:
        """For each term, its first token."""
        firsts = np.empty(len(self.keys), np.int64)
        firsts[self.terms[::-1]] = np.arange(len(self) - 1, -1, -1)
        return firsts

    def pieces(self, start: int, end: int) -> list[str]:
        """The tokens from `start` up to `end` as written, and between them the gaps."""
        return self.corpus.pieces(self.places[start], self.places[end - 1] + self.widths[end - 1])

    def text(self, start: int, end: int) -> str:
        """The same as one string."""
        return "".join(self.pieces(start, end))

    def label(self, start: int, end: int) -> str:
        """The same in the case of a heading, where that is English."""
        text = self.text(start, end)
        return as_heading(text) if self.corpus.language_codes[0] in ("en", "zh") else text

    def _without_repeated(self, rows: Array | None) -> "Tokens":
        """The same tokens, with barriers in place of the text that these hits repeat."""
        sections = owners(self.bounds)
        is_word = (self.roles == Role.CONTENT).take(self.terms)
        if rows is not None and len(rows) < len(self.corpus):  # the others are exact copies
            is_word &= np.isin(np.arange(len(self.corpus)), rows).take(sections // SECTIONS)
        words = np.flatnonzero(is_word)
        sections = sections.take(words)
        clauses = np.cumsum(self.gaps >= Kind.PAUSE, dtype=np.int32).take(words) + sections
        repeated = words[repeated_words(self.keys.take(self.terms.take(words)), sections, clauses)]
        if not len(repeated):
            return self
        terms = self.terms.copy()
        terms[repeated] = END_FORM
        return replace(self, terms=terms)

    def _after(self, gap: int) -> Array:
        """Which tokens are a barrier, or follow one or a gap of at least this `Kind`."""
        barrier = (self.roles == Role.BARRIER).take(self.terms)
        after: Array = (self.gaps >= gap) | barrier
        after[1:] |= barrier[:-1]
        after[:1] = True
        return after

    def _renumbered(self) -> "Tokens":
        """One number for each role and key in use, in that order: the same for any input order."""
        used = np.zeros(len(self.keys), bool)
        used[self.terms] = True
        used = np.flatnonzero(used)
        # One sort orders by role and then by key, with the role in the key's three highest bits.
        ranks = self.keys[used] >> 3
        ranks |= self.roles[used].astype(np.uint64) << 61
        order = ranks.argsort()
        starts, used = run_starts(ranks[order]), used[order]
        numbers = np.empty(len(self.keys), np.int32)
        numbers[used] = owners(np.append(starts, len(used)))
        preferred = np.zeros(len(starts), bool)
        preferred[numbers[used[self.preferred[used]]]] = True
        each = numbers.take(self.terms), self.gaps, self.bounds, self.places, self.widths
        first = used[starts]
        return Tokens(*each, self.keys[first], self.roles[first], preferred, self.corpus)


def _classify(corpus: Corpus, query: Sequence[str]) -> tuple[Array, Array]:
    """The term key and the role of each form."""
    forms = corpus.forms
    keys, spellings, kinds = forms["term"].copy(), forms["spelling"].copy(), forms["kind"].copy()
    languages, codes = forms["language"], corpus.language_codes
    stop = kinds == Kind.PARTICLE
    for number in np.flatnonzero(np.bincount(languages)).tolist():
        # The main language's list holds for all: a short text may have been taken for English.
        theirs = slice(None) if [CODES[number]] == codes[:1] else languages == number
        stop[theirs] |= among(spellings[theirs], stop_keys(CODES[number]))
    # In capitals, "WHO" and "IT" are names, unless the whole text shouts.
    stop &= ~_acronyms(corpus, stop)
    roles = np.zeros(len(forms), np.uint8)
    roles[(kinds == Kind.NUMBER) | ((kinds == Kind.WORD) & (forms["size"] == 1))] = Role.SYMBOL
    if query:
        roles[among(keys, term_keys(query, codes))] = Role.QUERY
    roles[stop] = Role.STOP
    roles[kinds <= Kind.END] = Role.BARRIER
    return keys, roles


def _acronyms(corpus: Corpus, stop: Array) -> Array:
    """Which forms are stop words in capitals, thrice or more and more often than not."""
    forms = corpus.forms
    capitals = np.flatnonzero(stop & (forms["capitals"] == 2))
    acronyms = np.zeros(len(forms), bool)
    if len(capitals):
        counts = np.bincount(corpus.tokens, minlength=len(forms))
        for form in capitals[counts[capitals] >= 3].tolist():
            everywhere = counts[forms["spelling"] == forms["spelling"][form]].sum()
            acronyms[form] = 2 * counts[form] > everywhere
    return acronyms


def _collapse(corpus: Corpus, entries: Entries) -> tuple[Array, Array]:
    """Each token's form and width, once every occurrence of an entry has become one token.

    Its first token takes the form `len(corpus.forms) + entry` and the occurrence's width, and the
    others take width 0. Of occurrences that overlap, the longer or else the earlier wins.
    """
    forms, widths = corpus.tokens.copy(), np.ones(len(corpus.tokens), np.int32)
    taken = np.zeros(len(forms), bool)
    for starts, ends, found in entries.find(corpus):
        before = offsets(taken)
        free = before[ends] == before[starts]
        free[1:] &= starts[1:] >= ends[:-1]
        starts, ends = starts[free], ends[free]
        taken[spans(starts, ends)] = True
        widths[spans(starts, ends)] = 0
        forms[starts], widths[starts] = len(corpus.forms) + found[free], ends - starts
    return forms, widths
