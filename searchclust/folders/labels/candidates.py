"""The phrases that could name each group, the most promising first."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from searchclust.arrays import Array, unit_rows
from searchclust.features import Features
from searchclust.folders.labels.wording import shapes, wording

_CANDIDATES = 12
_SHARE_POWER = 0.6
_LEAST_CLOSENESS = 0.1
_VARIANTS = 12  # occurrences read to find how a phrase is usually written


class Candidate(NamedTuple):
    """`score` is an upper bound until the phrase has been read."""

    score: float
    share: float  # of the group's hits that hold it
    phrase: int
    keys: frozenset[int] = frozenset()  # of its content words
    text: str = ""


class Candidates:
    """Scores all phrases by counts, the best few by meaning, and only as many as need be by eye."""

    def __init__(self, features: Features, membership: Array) -> None:
        self._membership, self._phrases = membership, features.phrases
        members, (holders, bounds) = membership.astype(np.float32), self._phrases.holders
        inside = np.zeros((len(members), 0), np.float32)
        if len(holders):
            inside = np.add.reduceat(members.T.take(holders, axis=0), bounds[:-1]).T
        shares = inside / members.sum(axis=1, keepdims=True)
        precision = inside / (bounds[1:] - bounds[:-1] + np.float32(0.5))
        scores = (inside > 1) * shares**_SHARE_POWER * precision
        scores *= shapes(self._phrases)
        groups = np.arange(len(members))[:, None]
        best = np.argsort(-scores, axis=1)[:, :_CANDIDATES]
        scores = scores[groups, best]
        if best.size:
            vectors = features.text_vectors(self._phrases.terms[best.ravel()])
            centres = unit_rows(members @ features.vectors)
            closeness = np.einsum("gcd,gd->gc", vectors.reshape(*best.shape, -1), centres)
            scores *= (np.maximum(closeness, 0) + _LEAST_CLOSENESS) ** 2
        self._columns = scores.tolist(), shares[groups, best].tolist(), best.tolist()

    def of(self, group: int) -> list[Candidate]:
        rows = zip(*(column[group] for column in self._columns), strict=True)
        return sorted((Candidate(*row) for row in rows if row[0] > 0), reverse=True)

    def preferred(self) -> list[bool]:
        """For each group, whether its best phrase is one that the user prefers."""
        best = (self.of(group)[:1] for group in range(len(self._membership)))
        terms, preferred = self._phrases.terms, self._phrases.tokens.preferred
        return [any(preferred[terms[each.phrase, 0]] for each in some) for some in best]

    def read(self, candidate: Candidate, group: int) -> Candidate:
        """The candidate with its text and its true score."""
        tokens, length = self._phrases.tokens, int(self._phrases.lengths[candidate.phrase])
        start = self._usual(candidate.phrase, length, group)
        terms = tokens.terms[start : start + length]
        keys = frozenset(tokens.keys[terms[terms < tokens.content_terms]].tolist())
        score = candidate.score * wording(tokens.pieces(start, start + length))
        return candidate._replace(score=score, keys=keys, text=tokens.label(start, start + length))

    def _usual(self, phrase: int, length: int, group: int) -> int:
        """An occurrence, in the group's hits, of the phrase as it is most often written there."""
        phrases, tokens = self._phrases, self._phrases.tokens
        starts = phrases.starts[phrases.bounds[phrase] : phrases.bounds[phrase + 1]]
        starts = starts[self._membership[group][tokens.hits[starts]]]
        starts = starts[:: len(starts) // _VARIANTS + 1]
        # Inflection and case show best in the last word.
        forms = tokens.corpus.tokens[tokens.places[starts + (length - 1)]].tolist()
        return int(starts[forms.index(Counter(forms).most_common(1)[0][0])])
