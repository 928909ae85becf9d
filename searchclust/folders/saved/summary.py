"""A row of facts for each saved folder, as a review's table of themes has them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from searchclust.arrays import Array
from searchclust.document import Document
from searchclust.features import Tokens
from searchclust.folders.membership import affinity
from searchclust.folders.saved.record import title_of
from searchclust.folders.saved.space import HitSpace
from searchclust.folders.saved.view import View
from searchclust.result import OTHER
from searchclust.text import key

_WORDS, _TYPICAL = 6, 3
_SAMPLE = 300  # hits of each folder, from which its words and typical papers are taken
_SPELLINGS = 30  # occurrences of a word that are read
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")


@dataclass(frozen=True)
class Paper:
    id: str
    title: str


@dataclass(frozen=True)
class SummaryRow:
    """`path` is the labels from the top level down. `count` includes sub-folders' hits."""

    id: str
    label: str
    path: str
    count: int
    new: int
    missing: int
    first_year: int | None
    median_year: int | None
    last_year: int | None
    words: list[str]
    typical: list[Paper]

    @property
    def years(self) -> str:
        ends = dict.fromkeys(str(year) for year in (self.first_year, self.last_year) if year)
        return "–".join(ends)


def summary(view: View) -> list[SummaryRow]:
    """Each folder, followed by its sub-folders; and Other last, if it has hits."""
    outline, new = view.outline, set(view.new)
    years = {hit.id: _year(hit.document) for hit in view.result.hits}

    def rows(parent: str | None) -> Iterator[SummaryRow]:
        folders = outline.children[parent]
        groups = [*(outline.hits[id_] for id_ in folders), outline.own[parent]]
        described = _described(view, groups) if folders or parent is None else []
        for id_, ids, (words, typical) in zip([*folders, None], groups, described, strict=False):
            if id_ is None and (parent or not ids):
                return
            known = sorted(filter(None, map(years.get, ids)))
            first, median, last = (known[n] if known else None for n in (0, len(known) // 2, -1))
            label = outline.folders[id_].label if id_ else "Other"
            counts = len(ids), len(new.intersection(ids)), len(view.missing.intersection(ids))
            path = outline.path(id_) if id_ else label
            yield SummaryRow(
                id_ or OTHER, label, path, *counts, first, median, last, words, typical
            )
            yield from rows(id_) if id_ else ()

    return list(rows(None))


def _described(view: View, groups: Sequence[list[str]]) -> list[tuple[list[str], list[Paper]]]:
    """For each group, the words that set it apart from the others, and its most typical papers."""
    samples = [sorted(ids, key=key)[:_SAMPLE] for ids in groups]
    space = HitSpace(view.snapshot, (id_ for ids in samples for id_ in ids), view.words)
    if not space.rows:
        return [([], []) for _ in groups]
    membership = np.zeros((len(groups), len(space.rows)), bool)
    for own, ids in zip(membership, samples, strict=True):
        own[space.rows_of(ids)] = True
    described = []
    for own, fits in zip(membership, affinity(space.features, membership), strict=True):
        rows = np.flatnonzero(own)
        best = rows[np.argsort(-fits[rows], kind="stable")[:_TYPICAL]].tolist()
        documents = (space.matches.documents[row] for row in best)
        papers = [Paper(document.id, title_of(document)) for document in documents]
        described.append((_distinctive(space, rows), papers))
    return described


def _distinctive(space: HitSpace, rows: Array) -> list[str]:
    """Words by p log(p / q), where p and q are the shares of hits with them here and elsewhere."""
    features = space.features
    if not len(rows):
        return []
    inside = np.bincount(features.tfidf[rows].indices, minlength=len(features.frequencies))
    here = inside / len(rows)
    elsewhere = (features.frequencies - inside + 1) / (features.size - len(rows) + 20)
    scores = here * np.log(here.clip(1e-9) / elsewhere) * (inside >= min(len(rows), 2))
    scores[features.tokens.generic[: len(scores)]] = 0
    best = np.argsort(-scores, kind="stable")[:_WORDS].tolist()
    return [_commonest_spelling(features.tokens, term) for term in best if scores[term] > 0]


def _commonest_spelling(tokens: Tokens, term: int) -> str:
    """Titles capitalise any word, so they count only for a word that no text has."""
    places = np.flatnonzero(tokens.terms == term)
    places = places[np.argsort(tokens.in_title[places], kind="stable")[:_SPELLINGS]]
    places = places[tokens.in_title[places] == tokens.in_title[places[0]]]
    return Counter(tokens.text(n, n + 1) for n in places.tolist()).most_common(1)[0][0]


def _year(document: Document) -> int | None:
    found = _YEAR.search(" ".join(document.values("year") or document.values("date")))
    return int(found[0]) if found else None
