"""A search whose hits are passages, so that one book gives folders of its parts."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import msgspec
import numpy as np

from searchclust.arrays import Array, spans
from searchclust.backend import Facets, Matches, Snapshot, commonest
from searchclust.document import Document
from searchclust.errors import NotFoundError
from searchclust.query import date_order, sort_date, tree
from searchclust.search.expansion import LikeWord, like_words
from searchclust.search.facets import facet_values
from searchclust.search.hits import Findings, with_near_matches
from searchclust.search.matches import Computed
from searchclust.search.passage_matching import holders
from searchclust.search.passage_scores import score_passages
from searchclust.search.passages import Marker, Passage
from searchclust.search.question import Question
from searchclust.search.ranking import CANDIDATES, Search, find, wants_near_matches
from searchclust.search.relevance import relevance
from searchclust.settings import MAX_HITS
from searchclust.text import Corpus
from searchclust.text.passages import passage_spans

_ID = re.compile(r"(?s)(?P<document>.*)#passage-(?P<number>[1-9]\d{0,8})")


@dataclass(frozen=True)
class _Passages:
    """Some passages of the `documents`: for each, its document's place and its number there."""

    documents: Matches
    places: Array
    numbers: Array

    def take(self, chosen: Array) -> "_Passages":
        return _Passages(self.documents, self.places[chosen], self.numbers[chosen])

    def corpus(self) -> Corpus:
        """Each passage as a text without a title, which would hold a book's passages together."""
        whole = self.documents.whole().take(self.places)

        def cut(corpus: Corpus, places: Array) -> Corpus:
            rows, (bounds, starts, ends, _) = whole.rows[places], corpus.passages
            passages, ones = bounds[rows] + self.numbers[places], np.ones(len(rows), np.int64)
            return corpus.with_texts(rows, starts[passages], ends[passages], ones, bare=True)

        return whole.gather(cut)


def find_passages(snapshot: Snapshot, search: Search) -> Matches:
    """The passages of the matching documents that match by themselves, or nearly do."""
    documents = find(snapshot, replace(search, limit=MAX_HITS, sort="best", filters=()))
    search = replace(search, question=search.question.or_words(documents.words))
    like = like_words(search.question.words, snapshot) if wants_near_matches(search, 0) else []
    passages, scores = _candidates(documents, search.question, like)
    is_exact = is_match = np.ones(len(scores), bool)
    if search.question.words and len(scores):
        is_exact, is_match, scores = _judged(snapshot, search, like, passages.corpus(), scores)
    if search.filters:
        passes = snapshot.which([tree.all_of(*search.filters)], documents.ids)[0]
        is_match = is_match & passes[passages.places]
    order = np.flatnonzero(is_match)
    order = order[np.argsort(-scores[order], kind="stable")]
    if search.sort != "best":
        dates = np.array([sort_date(document) for document in documents.documents])
        order = order[date_order(dates[passages.places[order]], search.sort).argsort(kind="stable")]
    first = order[: search.limit]
    matches = replace(
        _as_matches(passages.take(first), scores[first].tolist()),
        total=len(order),
        facets=partial(_facets, documents, passages.places[order]),
        suggestion=documents.suggestion,
    )
    return with_near_matches(matches, lambda: int(is_exact[order].sum()), is_exact[first].tolist)


def _judged(
    snapshot: Snapshot, search: Search, like: Sequence[LikeWord], corpus: Corpus, scores: Array
) -> tuple[Array, Array, Array]:
    """For passages in the order of their `scores`: which are exact, which match, and new scores."""
    question, holds = search.question, partial(holders, corpus, snapshot.analyzer)
    is_exact = holds(tree.all_of(question.exact, *question.plain))
    is_match = is_exact.copy()
    if search.match == "any" and question.plain:
        is_match = holds(tree.all_of(tree.any_of(*question.plain), *question.constraints))
    best = np.flatnonzero(is_match)[:CANDIDATES]
    if wants_near_matches(search, int(is_match.sum())):
        others = np.flatnonzero(~is_match & holds(tree.all_of(*question.constraints)))
        best = np.append(best, others)[:CANDIDATES]
    if len(best):
        no_names = np.zeros((len(best), len(question.words)), bool)
        learned = snapshot.collection
        judged = relevance(corpus.take(best), question, like, no_names, is_exact[best], learned)
        is_match[best] |= judged.is_relevant
        scores = judged.scores.min() - 1 / (1 + scores)
        scores[best] = judged.scores
    return is_exact, is_match, scores


def fetch_passages(snapshot: Snapshot, ids: Sequence[str], words: Sequence[str]) -> Matches | None:
    """The passages that have these hits' ids, or None if they are not the ids of passages."""
    parsed = [_ID.fullmatch(id_) for id_ in ids]
    named = [(found["document"], int(found["number"]) - 1) for found in parsed if found]
    if not ids or len(named) < len(ids):
        return None
    documents = snapshot.fetch(list(dict.fromkeys(document for document, _ in named)), words)
    places = {id_: place for place, id_ in enumerate(documents.ids)}
    sizes = [len(passage_spans(document)) for document in documents.documents]
    for id_, (document, number) in zip(ids, named, strict=True):
        if document not in places or number >= sizes[places[document]]:
            raise NotFoundError(f"The index has no passage {id_!r}.")
    at, numbers = np.array([(places[document], number) for document, number in named]).T
    return _as_matches(_Passages(documents, at, numbers), [0.0] * len(ids))


def _candidates(
    documents: Matches, question: Question, like: Sequence[LikeWord]
) -> tuple[_Passages, Array]:
    """The passages that hold anything sought, the best first. With no words, all in order."""
    whole, found = documents.whole(), [np.zeros((3, 0))]
    for corpus, places in whole.by_corpus():
        rows = whole.rows[places]
        if question.words:
            owner, numbers, scores = score_passages(corpus, rows, question, like)
        else:
            sizes = np.diff(corpus.passages.bounds)[rows]
            owner, numbers = np.arange(len(rows)).repeat(sizes), spans(0 * sizes, sizes)
            scores = np.zeros(len(owner))
        found.append(np.array([places[owner], numbers, scores]))
    places, numbers, scores = np.hstack(found)
    order = np.lexsort((numbers, places, -scores))
    return _Passages(documents, places[order].astype(int), numbers[order].astype(int)), scores[
        order
    ]


def _as_matches(passages: _Passages, scores: list[float]) -> Matches:
    documents, words = passages.documents, passages.documents.words
    pairs = list(zip(passages.places.tolist(), passages.numbers.tolist(), strict=True))
    ids = [f"{documents.ids[place]}#passage-{number + 1}" for place, number in pairs]
    spans_of = cache(lambda place: passage_spans(documents.documents[place]))
    marker, corpus = cache(lambda: Marker(documents.whole().corpora, words)), cache(passages.corpus)

    @cache
    def passage(rank: int) -> Passage:
        place, number = pairs[rank]
        return Passage.of(documents.documents[place], spans_of(place)[number], marker())

    @cache
    def as_document(rank: int) -> Document:
        whole, part = documents.documents[pairs[rank][0]], passage(rank)
        anchor = msgspec.structs.replace(spans_of(pairs[rank][0])[pairs[rank][1]].anchor, start=0)
        title = part.heading or whole.title
        return Document(
            ids[rank], title, part.text, whole.url, whole.fields, whole.source, (anchor,)
        )

    return Matches(
        ids,
        scores,
        len(ids),
        Computed(len(ids), as_document),
        words,
        lambda: corpus().excerpts(None, words),
        findings=Findings(lambda ranks: corpus().take(ranks), lambda rank: [passage(rank)]),
    )


def _facets(documents: Matches, places: Array, fields: Sequence[str], most: int) -> Facets:
    """Each passage counts once for each value of its document."""
    sizes = Counter(places.tolist())
    facets = {}
    for field in fields:
        counts = Counter[str]()
        values = facet_values([documents.documents[place].values(field) for place in sizes])
        for own, size in zip(values, sizes.values(), strict=True):
            counts.update(dict.fromkeys(own, size))
        facets[field] = commonest(counts, most)
    return facets
