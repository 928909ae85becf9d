"""Names each group with one or two phrases that tell its hits from the others."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from searchclust.arrays import Array, unit_rows
from searchclust.features import Features, Role
from searchclust.labels.filters import LabelFilter
from searchclust.labels.wording import shapes, wording
from searchclust.text import SECTIONS, fold, is_unspaced

_CANDIDATES = 12
_MOST_WORDS = 6
_SECOND = 0.45  # of the first phrase's score
_AMPLE = 0.8  # a first phrase in this share of the hits needs no second
_VARIANTS = 12  # occurrences read to find how a phrase is usually written


class Label(NamedTuple):
    text: str
    keys: frozenset[int] = frozenset()  # of its content words, if it is from the hits


class _Candidate(NamedTuple):
    score: float
    share: float
    words: int
    label: Label


def label_groups(
    features: Features,
    membership: Array,
    given: Sequence[str | None],
    filters: LabelFilter,
    taken: Sequence[str] = (),
) -> list[Label | None]:
    """A label for each group, unlike the others and those `taken`; None if nothing will do.

    Earlier groups choose first.
    """
    labels: list[Label | None] = []
    texts, term_sets = {fold(text) for text in taken}, set[frozenset[int]]()
    for text in (filters.mended(text) if text else "" for text in given):
        labels.append(Label(text) if text and fold(text) not in texts else None)
        texts.add(fold(text))
    if all(labels):
        return labels

    def usable(label: Label) -> bool:
        fresh = label.keys not in term_sets and fold(label.text) not in texts
        return fresh and filters.allows(label.text)

    phrases = _Phrasebook(features, membership)
    for group in [group for group, label in enumerate(labels) if not label]:
        parts = _best(c for c in phrases.candidates(group) if usable(c.label))
        parts = parts or [*filter(usable, _openings(features, membership[group]))][:1]
        if parts:
            terms = frozenset[int]().union(*(part.keys for part in parts))
            labels[group] = Label(", ".join(part.text for part in parts), terms)
            term_sets.update(part.keys for part in parts)
            texts.update(fold(part.text) for part in parts)
    return labels


def _best(candidates: Iterator[_Candidate]) -> list[Label]:
    ranked = sorted(candidates, key=lambda candidate: -candidate.score)
    if not ranked:
        return []
    first = ranked[0]
    for second in ranked[1:] if first.share < _AMPLE else ():
        short = first.words + second.words <= _MOST_WORDS
        apart = first.label.keys.isdisjoint(second.label.keys)
        if short and apart and second.score >= _SECOND * first.score:
            return [first.label, second.label]
    return [first.label]


class _Phrasebook:
    """Scores all phrases for all groups by counts, then the best few by meaning and wording."""

    def __init__(self, features: Features, membership: Array) -> None:
        self._features, self._membership = features, membership
        self._phrases = phrases = features.phrases
        members = membership.astype(np.float32)
        holds = phrases.counts.sign()
        inside = (holds @ members.T).T
        shares = inside / members.sum(axis=1, keepdims=True).clip(1)
        scores = (inside > 1) * shares**0.7 * (inside / (np.diff(holds.indptr) + 0.5))
        useful = np.flatnonzero(scores.any(axis=0))
        scores = scores[:, useful] * (shapes(phrases, useful) if len(useful) else 1)
        best = np.argsort(-scores, axis=1, kind="stable")[:, :_CANDIDATES]
        groups = np.arange(len(members))[:, None]
        self._best, self._scores = useful[best], scores[groups, best]
        self._shares = shares[groups, self._best]
        if self._best.size:
            vectors = features.text_vectors(phrases.terms[self._best.ravel()])
            centres = unit_rows(members @ features.vectors)
            closeness = np.einsum("gcd,gd->gc", vectors.reshape(*best.shape, -1), centres)
            self._scores *= np.maximum(closeness, 0) + 0.1

    def candidates(self, group: int) -> Iterator[_Candidate]:
        phrases, content = self._phrases, self._features.tokens.content_terms
        for phrase, score, share in zip(
            self._best[group].tolist(), self._scores[group], self._shares[group], strict=True
        ):
            if score > 0:
                start, length = self._usual(phrase, group), int(phrases.lengths[phrase])
                tokens = phrases.tokens
                words = [tokens.text(at, at + 1) for at in range(start, start + length)]
                terms = frozenset(
                    int(tokens.keys[t]) for t in phrases.terms[phrase] if 0 <= t < content
                )
                label = Label(tokens.label(start, start + length), terms)
                factor = wording(words, tokens.text(start, start + length))
                yield _Candidate(score * factor, share, len(label.text.split()), label)

    def _usual(self, phrase: int, group: int) -> int:
        """An occurrence in the group's hits of the phrase's commonest wording."""
        phrases, tokens = self._phrases, self._phrases.tokens
        starts = phrases.starts[phrases.bounds[phrase] : phrases.bounds[phrase + 1]]
        starts = starts[self._membership[group, tokens.hits[starts]]]
        starts = starts[:: len(starts) // _VARIANTS + 1].tolist()
        texts = [tokens.text(start, start + phrases.lengths[phrase]) for start in starts]
        counts = Counter(map(str.lower, texts))
        order = [(counts[text.lower()], not text.isupper(), texts.count(text)) for text in texts]
        return int(starts[order.index(max(order))])


def _openings(features: Features, members: Array) -> Iterator[Label]:
    """For hits that share no phrase: the first words of the most typical one."""
    tokens, rows = features.tokens, np.flatnonzero(members)
    if not len(rows):
        return
    vectors = features.vectors[rows]
    row = rows[(vectors @ vectors.sum(axis=0)).argmax()]
    low, high = tokens.bounds[row * SECTIONS], tokens.bounds[(row + 1) * SECTIONS]
    terms = tokens.terms[low:high]
    telling = (tokens.roles[terms] == Role.CONTENT) & ~tokens.generic[terms]
    for start in (low + np.flatnonzero(telling)[:_CANDIDATES]).tolist():
        end = start + 1
        while end < start + 3 and telling[end - low] and not tokens.starts_clause[end]:
            end += 1
        text = tokens.label(start, end)
        if len(text) > 1 or is_unspaced(text):
            yield Label(text, frozenset(tokens.keys[tokens.terms[start:end]].tolist()))
