"""Finds a user's banned, preferred and synonymous phrases in analysed text."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from searchclust.arrays import Array, locate
from searchclust.features.hashing import run_hashes
from searchclust.settings import Lexicon
from searchclust.text import SECTIONS, Analyzer, Corpus
from searchclust.text.corpus import HOLE_KEY


@dataclass(frozen=True)
class Entries:
    """The phrases of a lexicon. Each, wherever it stands in a hit, becomes one token.

    Phrases are matched by their atoms (words, or single characters in a script without spaces),
    so it does not matter how a Chinese text was cut. Each array has an entry for each phrase.
    """

    hashes: Array  # of its atoms
    sizes: Array  # in atoms
    terms: Array  # the key of its term, which synonyms share
    banned: Array  # true for the user's stop words too
    preferred: Array

    def find(self, corpus: Corpus) -> Iterator[tuple[Array, Array, Array]]:
        """For each size of phrase, longest first: its occurrences in the corpus.

        They come as three arrays: the first token, the token after the last, and the entry.
        """
        split = corpus.atoms()
        atoms, firsts = split.keys, split.firsts
        for size in np.unique(self.sizes[self.sizes > 0])[::-1].tolist():
            entries = np.flatnonzero(self.sizes == size)
            entries = entries[self.hashes[entries].argsort(kind="stable")]
            # Windows are found by their ends, because a token's atoms may start with a hole.
            ends = np.flatnonzero(firsts >= size)
            places, found = locate(
                self.hashes[entries], run_hashes(atoms, firsts[ends] - size, size)
            )
            ends, entries = ends[found], entries[places[found]]
            starts = firsts.searchsorted(firsts[ends] - size, "right") - 1
            # A match that starts in the middle of a token does not count.
            inside = firsts[ends] - size - firsts[starts]
            whole = (inside == 0) | ((inside == 1) & (atoms[firsts[starts]] == HOLE_KEY))
            yield starts[whole], ends[whole], entries[whole]


@lru_cache(maxsize=32)
def entries_of(lexicon: Lexicon, analyzer: Analyzer, language: str) -> Entries | None:
    """The lexicon's entries for hits in a language, if it has any."""
    banned = [part for label in lexicon.banned_labels for part in label.split(", ")]
    synonyms = [phrase for group in lexicon.synonyms for phrase in group]
    lists = [[*banned, *lexicon.stop_words], lexicon.preferred_labels, synonyms]
    if not any(lists):
        return None
    corpus = analyzer.phrases([phrase for phrases in lists for phrase in phrases], language)
    split = corpus.atoms()
    atoms, firsts = split.keys, split.firsts
    # Each phrase is the title of one document of this corpus.
    starts = firsts[corpus.bounds[:-1:SECTIONS]]
    sizes = firsts[corpus.bounds[1::SECTIONS] - 1] - starts
    hashes = np.zeros(len(sizes), np.uint64)
    for size in np.unique(sizes[sizes > 0]).tolist():
        hashes[sizes == size] = run_hashes(atoms, starts[sizes == size], size)
    listed = np.split(hashes, np.cumsum([len(phrases) for phrases in lists])[:-1])
    terms = hashes.copy()
    for group in np.split(listed[2], np.cumsum([len(group) for group in lexicon.synonyms])):
        if len(group):  # sets that share a phrase become one
            joined = np.isin(terms, terms[np.isin(hashes, group)])
            terms[joined] = terms[joined][0]
    is_banned, is_preferred = (np.isin(hashes, some) for some in listed[:2])
    return Entries(hashes, sizes, terms, is_banned, is_preferred)
