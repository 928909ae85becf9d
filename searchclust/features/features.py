"""The read-only, lazy view of the hits that a clusterer is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from searchclust.arrays import Array
from searchclust.document import Document, DocumentLike
from searchclust.features.centring import centred_vectors
from searchclust.features.collection import Collection
from searchclust.features.embedder import HitEmbedder
from searchclust.features.embeddings import Embeddings
from searchclust.features.matrices import Matrix, count_pairs, with_unit_rows
from searchclust.features.phrases import Phrases
from searchclust.features.tokens import Tokens
from searchclust.integrations.documents import as_documents
from searchclust.lazy import cached_property
from searchclust.text import Analyzer, Kind
from searchclust.text.chinese import part_of_speech
from searchclust.text.languages import CODES

MANY_HITS = 3000  # from so many, large arrays are computed again rather than kept
_TITLE_WEIGHT = 2  # how many times a word in a title counts in `tfidf`
_OWN_DIMENSIONS = 24  # of a space that is learned from the hits alone


@dataclass(frozen=True)
class Features:
    """Hits are rows and content words are columns. Each property is computed on first use."""

    tokens: Tokens
    ranks: Array
    """Each hit's place in the ranking, from 0. The rows' own order does not depend on it."""
    _ranked: Callable[[int], Document]
    _learned: Collection | None = None
    embeddings: Embeddings | None = None
    """From an encoder or the caller. `vectors` and `similarity` include them."""

    @classmethod
    def of(cls, documents: Sequence[DocumentLike], query: str = "") -> "Features":
        """Features with a row for each document as given, to try out or test a clusterer."""
        checked, analyzer = list(as_documents(documents)), Analyzer()
        words = analyzer.words(query)
        tokens = Tokens.of(analyzer.excerpts(checked, words), words)
        return cls(tokens, np.arange(len(checked)), checked.__getitem__)

    def subset(self, rows: Array, ignored: Array | None = None) -> "Features":
        """The features of some hits alone, with the `ignored` terms treated as the query is."""
        tokens = self.tokens.take(rows, ignored)
        embeddings = self.embeddings and self.embeddings.take(rows)
        return Features(tokens, self.ranks[rows], self._ranked, self._learned, embeddings)

    def free_memory(self) -> None:
        """Drops the arrays that were computed for a large set. They come back if asked for."""
        if self.size >= MANY_HITS:
            for owner in self, self.tokens:
                for name in vars(owner).copy().keys() - {field.name for field in fields(owner)}:
                    vars(owner).pop(name, None)

    @property
    def size(self) -> int:
        """The number of hits."""
        return len(self.ranks)

    @cached_property
    def documents(self) -> list[Document]:
        """The hits themselves, with their fields."""
        return [self._ranked(rank) for rank in self.ranks.tolist()]

    @cached_property
    def language(self) -> str:
        """The code of the language that most content words are in."""
        languages = self.tokens.corpus.forms["language"][self._forms]
        return CODES[np.bincount(languages, minlength=1).argmax()]

    @cached_property
    def terms(self) -> list[str]:
        """Each content word as it is first written. Inflections and synonyms share a column."""
        return self.tokens.corpus.surfaces.take(self._forms).tolist()

    @property
    def term_keys(self) -> Array:
        """The keys by which `collection` knows the terms."""
        return self.tokens.keys[: self.tokens.content_terms]

    @cached_property
    def nouns_and_verbs(self) -> Array:
        """Which terms are nouns or verbs, by jieba's tags. Outside Chinese, all count as such."""
        kinds = self.tokens.corpus.forms["kind"][self._forms]
        chinese, mask = np.flatnonzero(kinds == Kind.UNSPACED), np.ones(len(kinds), bool)
        # Names, abbreviations, set phrases and unknown words are nearly always nouns.
        mask[chinese] = [part_of_speech(self.terms[n])[0] in "nvjlx" for n in chinese.tolist()]
        return mask

    @cached_property
    def counts(self) -> Matrix:
        """Hits × terms, sparse: how often each occurs."""
        return self._count(self._content)

    @cached_property
    def title_counts(self) -> Matrix:
        """The same for titles alone."""
        content = self._content
        return self._count(content[self.tokens.in_title[content]])

    @cached_property
    def frequencies(self) -> Array:
        """How many hits hold each term."""
        return np.bincount(self._weighted.indices, minlength=self.tokens.content_terms)

    @cached_property
    def idf(self) -> Array:
        """For each term, log(1 + hits / hits that hold it)."""
        idf: Array = np.log(1 + self.size / np.maximum(self.frequencies, 1)).astype(np.float32)
        return idf

    @cached_property
    def tfidf(self) -> Matrix:
        """Hits × terms, sparse, with unit rows: (1 + log count) × idf. Titles count twice."""
        counts = self._weighted
        return with_unit_rows(counts, (1 + np.log(counts.data)) * self.idf[counts.indices])

    @cached_property
    def phrases(self) -> Phrases:
        """The phrases of up to four words that two hits or more share."""
        return Phrases.of(self.tokens)

    @cached_property
    def collection(self) -> Collection:
        """The indexed collection's statistics or, with no index, those of the hits."""
        return self._learned or Collection.of_tokens(self.tokens, _OWN_DIMENSIONS)

    @cached_property
    def word_vectors(self) -> Array:
        """Terms × dimensions: close for words of like meaning. A word that is unknown is zeros."""
        return self._embedder.word_vectors()

    @cached_property
    def vectors(self) -> Array:
        """Hits × dimensions, dense, with unit rows: what sets each hit apart from the others."""
        own = centred_vectors(self.uncentred_vectors())
        return self.embeddings.mixed_vectors(own) if self.embeddings else own

    @cached_property
    def similarity(self) -> Array:
        """Hits × hits, from -1 to 1, by words and meaning together. Unrelated hits are near 0."""
        return self.with_embeddings(self._embedder.similarity())

    def with_embeddings(self, cosines: Array) -> Array:
        """Hits × hits: an algorithm's own cosines, mixed with those of any `embeddings`."""
        return self.embeddings.mixed_cosines(cosines) if self.embeddings else cosines

    def text_vectors(self, terms: Array) -> Array:
        """Vectors like the hits' own for short texts, each a row of terms padded with -1."""
        own = self._embedder.text_vectors(terms)
        return np.pad(own, [(0, 0), (0, self.embeddings.rows.shape[1])]) if self.embeddings else own

    def pretrained_vectors(self, terms: Array) -> Array:
        """Terms × dimensions in the installed table's space. A telling word has a long row."""
        return self._embedder.pretrained_vectors(terms)

    @cached_property
    def pretrained_hits(self) -> Array:
        """Hits × dimensions in the same space, with unit rows and nothing taken away."""
        return self._embedder.by_view[0]

    def uncentred_vectors(self) -> Array:
        """Hits × dimensions: `vectors` from the words alone, with what all hits share left in."""
        # An embedder keeps several arrays of this size, which a large set cannot spare.
        embedder = self._embedder if self.size < MANY_HITS else replace(self)._embedder
        return embedder.uncentred_vectors()

    @cached_property
    def _embedder(self) -> HitEmbedder:
        return HitEmbedder(self.tokens, self._learned)

    @property
    def _content(self) -> Array:
        """The places of the tokens that are content words."""
        return np.flatnonzero(self.tokens.terms < self.tokens.content_terms)

    @cached_property
    def _weighted(self) -> Matrix:
        """`counts`, with the words of titles counted `_TITLE_WEIGHT` times."""
        content = self._content
        titles = content[self.tokens.in_title[content]]
        return self._count(np.concatenate([content, *[titles] * (_TITLE_WEIGHT - 1)]))

    @property
    def _forms(self) -> Array:
        return self.tokens.forms[: self.tokens.content_terms]

    def _count(self, places: Array) -> Matrix:
        shape = self.size, self.tokens.content_terms
        return count_pairs(self.tokens.hits[places], self.tokens.terms[places], shape)
