"""The noun phrases of the hits, and how well each reads as a name, whichever folder it names."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import islice

import numpy as np

from searchclust.arrays import Array, offsets
from searchclust.features import Role, Tokens
from searchclust.features.phrases import LONGEST, repeats
from searchclust.folders.labels.grammar import Grammar, plurals
from searchclust.folders.labels.word_classes import WordClass

# Factors on a phrase's worth.
_BY_WORDS = np.array([1, 1, 1.7, 1.6, 1.2], np.float32)  # by its number of words, from 0
_ENDS_IN_HEADING = 1.15
_ONE_VAGUE_WORD, _VAGUE_WORDS = 0.03, 0.2  # "Results"; "Experimental Results"
_VAGUE_AND_QUERY = 0.6  # "Attention Mechanism" is a fair name for some hits of "attention"
_WITH_QUERY = 1.3  # such a phrase says how its hits bear on the query: "Gender Bias" for "bias"
_STUTTER = 0.2  # if its first word comes again
_BOILERPLATE = 0.1  # for each such word
_SAME_NEIGHBOUR = 0.15  # if the same word always stands beside it

_HEADING_SHARE = 0.3  # of a term's occurrences: "engineering" is a heading, and "engine" is not
_ACRONYM = 4  # letters at most
_READ = 24  # occurrences that are read to find how a phrase is usually written
_PLURAL_VOTES = 4  # a librarian writes "Cars", even if the hits mostly say "car"
_CASE_VOTES = 4.0  # and "Law" and "XML", even if they mostly say "LAW" and "xml"


@dataclass(frozen=True)
class NounPhrases:
    """Phrases of up to four words, each in two hits or more. Inflections count as one phrase."""

    tokens: Tokens
    terms: Array
    """Phrases × 4: the terms of each, padded with -1."""
    worth: Array
    """For each phrase, how well it reads as a name. A plain noun has about 0.5."""
    heading: Array
    """For each phrase, whether it is one word that names a subject, such as "rugby"."""
    starts: Array
    """The token at which each occurrence begins: phrase by phrase, and then in order."""
    fits: Array
    """For each occurrence, how well its words serve as a noun phrase there."""
    bounds: Array
    """Where each phrase's occurrences begin in `starts` and `fits`."""
    classes: Array
    """The `WordClass` of each token."""

    @classmethod
    def of(cls, tokens: Tokens) -> "NounPhrases | None":
        """None if no two hits share a word."""
        grammar = Grammar(tokens)
        runs = repeats(tokens, np.flatnonzero(grammar.may_start), grammar.breaks)
        by_length = list(islice(runs, LONGEST))
        if not by_length:
            return None
        starts = np.concatenate([found for found, _ in by_length])
        fits = np.concatenate([grammar.fits(found, n) for n, (found, _) in enumerate(by_length, 1)])
        counts = np.concatenate([bounds[1:] - bounds[:-1] for _, bounds in by_length])
        lengths = np.repeat(np.arange(len(by_length)) + 1, [len(b) - 1 for _, b in by_length])
        bounds, ends = offsets(counts), starts + lengths.repeat(counts)
        terms = tokens.terms.take(starts[bounds[:-1], None] + np.arange(LONGEST), mode="clip")
        terms[np.arange(LONGEST) >= lengths[:, None]] = -1

        def mean(values: Array) -> Array:
            """From a value for each occurrence, one for each phrase."""
            means: Array = np.add.reduceat(values, bounds[:-1], dtype=np.float32) / counts
            return means

        last_is_heading = mean(grammar.classes.take(ends - 1) == WordClass.HEADING) > _HEADING_SHARE
        heading = last_is_heading & (lengths == 1)
        same_neighbour = np.maximum(
            _same_neighbour(grammar.word_before.take(starts), bounds),
            _same_neighbour(grammar.word_here.take(ends), bounds),
        )
        # How far it stands as a complete phrase, and is not cut out of a longer one.
        whole = mean(grammar.as_start.take(starts) * grammar.as_next.take(ends))
        whole[last_is_heading] *= _ENDS_IN_HEADING
        whole[heading] = 1  # "Hockey" is a whole name even in "hockey team"
        whole *= 1 - (1 - _SAME_NEIGHBOUR) * same_neighbour**2
        # Code and tables repeat a word where prose would not: "decimal import decimal".
        whole[(terms[:, 1:] == terms[:, :1]).any(axis=1)] *= _STUTTER
        worth = mean(fits) * whole * _informativeness(tokens, terms, grammar.classes)
        return cls(tokens, terms, worth, heading, starts, fits, bounds, grammar.classes)

    @property
    def known_share(self) -> float:
        """The share of the occurrences that begin with a known English or Chinese word."""
        return np.count_nonzero(self.classes.take(self.starts)) / len(self.starts)

    def text(self, phrase: int, members: Array) -> str:
        """A phrase as the hits that `members` marks most often write it, where it is a noun."""
        tokens, (low, high) = self.tokens, self.bounds[phrase : phrase + 2].tolist()
        length = LONGEST - self.terms[phrase].tolist().count(-1)
        found = low + np.flatnonzero(members.take(tokens.hits.take(self.starts[low:high])))
        found = found[:: len(found) // _READ + 1]
        starts = self.starts.take(found)
        # Inflection and letter case show best in the last word, and a hyphen in the gap before it.
        places = tokens.places.take(starts + (length - 1))
        forms, gaps = tokens.corpus.tokens.take(places), tokens.corpus.gaps.take(places)
        votes = self.fits.take(found) ** 3
        # Capitals are right for a short unknown word. Elsewhere they are mostly shouting.
        table, unknown = tokens.corpus.forms, not self.classes[starts[0] + length - 1]
        acronym = unknown and table["size"][forms[0]] <= _ACRONYM
        votes[table["capitals"][forms] == 2] *= _CASE_VOTES if acronym else 1 / _CASE_VOTES
        if length == 1:
            votes[plurals(tokens.corpus, forms)] *= _PLURAL_VOTES
        ways = list(zip(forms.tolist(), (gaps * (length > 1)).tolist(), strict=True))
        totals = defaultdict[tuple[int, int], float](float)
        for way, vote in zip(ways, votes.tolist(), strict=True):
            totals[way] += vote
        start = int(starts[ways.index(max(totals, key=totals.__getitem__))])
        return tokens.label(start, start + length)


def _same_neighbour(neighbours: Array, bounds: Array) -> Array:
    """For each phrase, the chance that two of its occurrences have the same neighbour (not -1).

    Near 1, the phrase is a piece of a longer term, as "vector machine" is. Each occurrence is
    compared with the next one only, which estimates the chance without counting all pairs.
    """
    same = np.zeros(len(neighbours), bool)
    same[1:] = (neighbours[1:] == neighbours[:-1]) & (neighbours[1:] >= 0)
    same[bounds[:-1]] = False
    pairs = bounds[1:] - bounds[:-1] - 1
    chance: Array = np.add.reduceat(same, bounds[:-1], dtype=np.float32) / pairs
    return chance


def _informativeness(tokens: Tokens, terms: Array, classes: Array) -> Array:
    """A factor for each phrase, by how many of its words say something. `classes` is by token."""
    content, classes = tokens.roles == Role.CONTENT, classes.take(tokens.firsts)
    vague = (classes == WordClass.VAGUE) | (tokens.generic & (classes != WordClass.HEADING))
    vague &= ~tokens.preferred
    kinds = np.zeros((4, len(content) + 1), np.uint8)  # the last column stands for the padding
    kinds[:, :-1] = (
        content & ~vague,
        content & vague,
        tokens.roles == Role.QUERY,
        tokens.boilerplate,
    )
    telling, vague, asked, boilerplate = kinds.take(terms.T, axis=1).sum(axis=1)
    weak = np.where(asked, _VAGUE_AND_QUERY, np.where(vague > 1, _VAGUE_WORDS, _ONE_VAGUE_WORD))
    weak *= (vague > 0) & (boilerplate == 0)
    factors: Array = np.where(telling, _BOILERPLATE**boilerplate, weak)
    factors *= _BY_WORDS.take(telling + vague + asked) * np.where(asked, _WITH_QUERY, 1)
    return factors
