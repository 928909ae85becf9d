"""The default labeller: picks for each group one or two of its best names that no other has."""

from collections.abc import Iterator

import numpy as np

from searchclust.arrays import Array
from searchclust.features import Features, Role
from searchclust.folders.labels.field_scores import field_candidates, with_fields
from searchclust.folders.labels.fields import in_script_of
from searchclust.folders.labels.groups import Candidate, Groups
from searchclust.folders.labels.noun_phrases import NounPhrases
from searchclust.folders.labels.phrase_scores import phrase_candidates
from searchclust.folders.labels.request import Label, LabelRequest
from searchclust.text import SECTIONS, fold, is_unspaced

# A longer phrase replaces a name that it contains ("Machine Translation", "Translation") if it has
# this much of that name's share of the hits, and of its score, and no more than so many words.
_LONGER_SHARE, _LONGER_SCORE, _LONGER_WORDS = 0.6, 0.42, 3
# Snippets say too little for one phrase to be trusted, so they get a second one, if it has this
# much of the first one's score. For longer hits it is more often noise, and changes more easily.
_SECOND_SCORE = 0.2
_LEAST_KNOWN = 0.5  # of the words, for fields to be used; with fewer, hits only seem to be English
_MOST_WORDS = 6  # in two phrases together
_ROOT = 4  # letters that "parser" and "parsing" share
_OPENINGS = 12  # places in a hit from which a label of last resort is tried
_OPENING_WORDS = 3


def noun_phrase_labels(request: LabelRequest) -> list[Label | None]:
    """Keeps a clusterer's own labels, unless a preferred label fits, and finds the others."""
    texts = list(request.given)
    if not all(texts) or request.features.tokens.preferred.any():
        texts = _Chooser(request).labels()
    return [Label(text) if text else None for text in texts]


def _candidates(groups: Groups, phrases: NounPhrases) -> list[list[Candidate]]:
    """For each group, its possible names, the best first."""
    lists = phrase_candidates(groups, phrases)
    if phrases.known_share >= _LEAST_KNOWN:
        lists = list(map(with_fields, lists, field_candidates(groups)))
    return [sorted(names, key=lambda name: -name.score) for names in lists]


class _Chooser:
    """Hands out names, and remembers which are taken."""

    def __init__(self, request: LabelRequest) -> None:
        self._request = request
        self._phrases = NounPhrases.of(request.features.tokens)
        self._lists: list[list[Candidate]] = [[] for _ in request.given]
        if self._phrases:
            self._lists = _candidates(Groups(request), self._phrases)
        tokens = request.features.tokens
        self._query = frozenset(tokens.keys[tokens.roles == Role.QUERY].tolist())
        above = (part for label in request.above for part in (label, *label.split(", ")))
        self._used_texts = {"other", *map(fold, above)}
        self._used_terms = set[frozenset[int]]()

    def labels(self) -> list[str | None]:
        request, lists = self._request, self._lists
        labels = [
            None if names and names[0].preferred else given
            for given, names in zip(request.given, lists, strict=True)
        ]
        self._used_texts.update(fold(label) for label in labels if label)
        # When two groups want one name, it goes to the one that it fits better, or is much larger.
        sizes = request.membership.sum(axis=1).tolist()
        claims = [
            names[0].score * size**0.5 if names else 0
            for names, size in zip(lists, sizes, strict=True)
        ]
        waiting = sorted(
            (n for n, label in enumerate(labels) if not label), key=lambda n: -claims[n]
        )
        firsts = {}
        for group in waiting:
            if found := self._first(group):
                firsts[group] = found
                labels[group] = self._use(*found)
            else:
                labels[group] = self._last_resort(group)
        # Second phrases come afterwards, so that none takes another group's first.
        if request.snippets:
            for group, (first, text) in firsts.items():
                if found := self._second(group, first, text):
                    labels[group] = f"{text}, {self._use(*found)}"
        return labels

    def _first(self, group: int) -> tuple[Candidate, str] | None:
        """A group's best free name, or a longer phrase around it that nearly as many hits hold."""
        names = self._lists[group]
        found = next(self._free(group, names), None)
        if not found or found[0].preferred or found[0].field:
            return found
        best = found[0]
        longer = [
            name
            for name in names
            if name.terms > best.terms
            and len(name.terms) <= _LONGER_WORDS
            and name.share >= _LONGER_SHARE * best.share
            and name.score >= _LONGER_SCORE * best.score
        ]
        return next(self._free(group, longer), found)

    def _second(self, group: int, first: Candidate, text: str) -> tuple[Candidate, str] | None:
        names = [
            name
            for name in self._lists[group]
            if name.score >= _SECOND_SCORE * first.score and name.terms & first.terms <= self._query
        ]
        return next((found for found in self._free(group, names) if _adds_to(text, found[1])), None)

    def _free(self, group: int, names: list[Candidate]) -> Iterator[tuple[Candidate, str]]:
        """Those names that no group has yet and the filters allow, each with its text."""
        filters, members = self._request.filters, self._request.membership[group]
        for name in names:
            if not self._phrases or name.terms - self._query in self._used_terms:
                continue
            if not name.field:
                text = self._phrases.text(name.phrase, members)
            elif name.terms <= self._query:
                continue
            else:  # not from the hits, so the user's lexicon has not been applied to it
                text = filters.mended(in_script_of(self._request.features.tokens, name.field))
            if text and fold(text) not in self._used_texts and filters.allows(text):
                yield name, text

    def _use(self, name: Candidate, text: str) -> str:
        self._used_terms.add(name.terms - self._query)
        self._used_texts.add(fold(text))
        return text

    def _last_resort(self, group: int) -> str | None:
        request = self._request
        for text in _openings(request.features, request.membership[group]):
            if fold(text) not in self._used_texts and request.filters.allows(text):
                self._used_texts.add(fold(text))
                return text
        return None


def _adds_to(first: str, second: str) -> bool:
    """Whether two phrases are short enough together, and do not say the same thing twice."""
    words, others = first.lower().split(), second.lower().split()
    if len(words) + len(others) > _MOST_WORDS:
        return False
    if is_unspaced(first):
        return first not in second and second not in first
    if any(_same_root(mine, other) for mine in words for other in others):
        return False
    initials, other_initials = ("".join(word[0] for word in some) for some in (words, others))
    return initials not in others and other_initials not in words  # "Machine Translation, MT"


def _same_root(one: str, other: str) -> bool:
    root = min(len(one), len(other), _ROOT)
    return one != other and root > 2 and one[:root] == other[:root]


def _openings(features: Features, members: Array) -> Iterator[str]:
    """For hits that share no phrase: the first telling words of the most typical one."""
    tokens, rows = features.tokens, np.flatnonzero(members)
    if not len(rows):
        return
    vectors = features.vectors[rows]
    row = rows[(vectors @ vectors.sum(axis=0)).argmax()]
    low, high = tokens.bounds[row * SECTIONS], tokens.bounds[(row + 1) * SECTIONS]
    terms = tokens.terms[low:high]
    telling = (tokens.roles[terms] == Role.CONTENT) & ~tokens.generic[terms]
    for start in (low + np.flatnonzero(telling)[:_OPENINGS]).tolist():
        end = start + 1
        while end < start + _OPENING_WORDS and telling[end - low] and not tokens.starts_clause[end]:
            end += 1
        text = tokens.label(start, end)
        if len(text) > 1 or is_unspaced(text):
            yield text
