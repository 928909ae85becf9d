"""Names each group with one or two phrases that tell its hits from the others."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from searchclust.arrays import Array
from searchclust.features import Features, Role
from searchclust.folders.labels.candidates import Candidate, Candidates
from searchclust.folders.labels.filters import LabelFilter
from searchclust.text import SECTIONS, fold, is_unspaced

_MOST_WORDS = 6
_SECOND = 0.45  # of the first phrase's score
_AMPLE = 0.8  # a first phrase in this share of the hits needs no second
_ROOT = 4  # letters that "parser" and "parsing" share
_OPENINGS = 12


class Label(NamedTuple):
    text: str
    keys: frozenset[int] = frozenset()  # of its content words, if it is from the hits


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
    if any(given) and features.tokens.preferred.any():
        fitting = Candidates(features, membership).preferred()
        given = [None if fits else text for text, fits in zip(given, fitting, strict=True)]
    labels: list[Label | None] = []
    texts, word_sets = {"other", *map(fold, taken)}, set[frozenset[int]]()
    for text in (filters.mended(text) if text else "" for text in given):
        labels.append(Label(text) if text and fold(text) not in texts else None)
        texts.add(fold(text))
    if all(labels):
        return labels

    def usable(part: Label | Candidate) -> bool:
        fresh = part.keys not in word_sets and fold(part.text) not in texts
        return fresh and filters.allows(part.text)

    candidates = Candidates(features, membership)
    for group in [group for group, label in enumerate(labels) if not label]:
        parts = _phrases(candidates.of(group), partial(candidates.read, group=group), usable)
        parts = parts or [*filter(usable, _openings(features, membership[group]))][:1]
        if parts:
            keys = frozenset[int]().union(*(part.keys for part in parts))
            labels[group] = Label(", ".join(part.text for part in parts), keys)
            word_sets.update(part.keys for part in parts)
            texts.update(fold(part.text) for part in parts)
    return labels


def _phrases(
    queue: list[Candidate],
    read: Callable[[Candidate], Candidate],
    usable: Callable[[Candidate], bool],
) -> list[Label]:
    """The best phrase and, if it leaves many hits out, a good second one."""
    chosen: list[Candidate] = []
    while queue and not (chosen and queue[0].score < _SECOND * chosen[0].score):
        best = queue.pop(0)
        if not best.text:  # reading can only lower a score, so most are never read
            queue = sorted([read(best), *queue], key=lambda candidate: -candidate.score)
        elif usable(best) and (not chosen or _adds_to(chosen[0], best)):
            chosen.append(best)
            if len(chosen) == 2 or best.share >= _AMPLE:
                break
    return [Label(candidate.text, candidate.keys) for candidate in chosen]


def _adds_to(first: Candidate, second: Candidate) -> bool:
    words, others = first.text.lower().split(), second.text.lower().split()
    if len(words) + len(others) > _MOST_WORDS or not first.keys.isdisjoint(second.keys):
        return False
    if is_unspaced(first.text):
        return first.text not in second.text and second.text not in first.text
    if any(_akin(mine, other) for mine in words for other in others):
        return False
    return "".join(word[0] for word in words) not in others  # "Machine Translation, MT"


def _akin(one: str, other: str) -> bool:
    root = min(len(one), len(other), _ROOT)
    return one != other and root > 2 and one[:root] == other[:root]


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
    for start in (low + np.flatnonzero(telling)[:_OPENINGS]).tolist():
        end = start + 1
        while end < start + 3 and telling[end - low] and not tokens.starts_clause[end]:
            end += 1
        text = tokens.label(start, end)
        if len(text) > 1 or is_unspaced(text):
            yield Label(text, frozenset(tokens.keys[tokens.terms[start:end]].tolist()))
