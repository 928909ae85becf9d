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
from searchclust.query import UNDATED, sort_date, tree
from searchclust.search.facets import facet_values
from searchclust.search.hits import Findings
from searchclust.search.matches import Computed
from searchclust.search.passage_scores import score_passages
from searchclust.search.passages import Marker, Passage
from searchclust.search.question import Question
from searchclust.search.ranking import CANDIDATES, FEW, Search, find
from searchclust.search.relevance import relevance
from searchclust.settings import MAX_HITS
from searchclust.text import SECTIONS, Analyzer, Corpus, is_unspaced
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
    question = search.question.or_words(documents.words)
    passages, scores = _candidates(documents, question)
    is_exact = is_match = np.ones(len(scores), bool)
    if question.words and len(scores):
        corpus = passages.corpus()
        holds = partial(_holds, corpus, snapshot.analyzer, documents.words)
        is_exact = is_match = holds(tree.all_of(question.exact, *question.plain))
        if search.match == "any" and question.plain:
            is_match = holds(tree.all_of(tree.any_of(*question.plain), *question.constraints))
        pool = np.flatnonzero(is_match)[:CANDIDATES]
        if (
            search.match == "auto"
            and question.plain
            and len(pool) < (1 if question.constraints else FEW)
        ):
            near = np.flatnonzero(~is_match & holds(tree.all_of(*question.constraints)))
            pool = np.append(pool, near)[:CANDIDATES]
        if len(pool):
            nowhere = np.zeros((len(pool), len(question.words)), bool)
            judged = relevance(
                corpus.take(pool), question, nowhere, is_exact[pool], snapshot.collection
            )
            is_match = is_match.copy()
            is_match[pool] |= judged.is_relevant & (search.match == "auto")
            scores = judged.scores.min() - 1 / (1 + scores)
            scores[pool] = judged.scores
    if search.filters:
        is_match = (
            is_match
            & snapshot.which([tree.all_of(*search.filters)], documents.ids)[0][passages.places]
        )
    order = np.flatnonzero(is_match)
    order = order[np.argsort(-scores[order], kind="stable")]
    if search.sort != "best":
        dates = np.array([sort_date(document) for document in documents.documents], float)
        dates = np.where(dates == UNDATED, np.inf, -dates if search.sort == "newest" else dates)
        order = order[np.argsort(dates[passages.places[order]], kind="stable")]
    first = order[: search.limit]
    matches = _as_matches(passages.take(first), scores[first].tolist())
    assert matches.findings
    findings = replace(
        matches.findings,
        exact_total=lambda: int(is_exact[order].sum()),
        exact_hits=is_exact[first].tolist,
    )
    facets = partial(_facets, documents, passages.places[order])
    return replace(
        matches, total=len(order), facets=facets, findings=findings, suggestion=documents.suggestion
    )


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


def _candidates(documents: Matches, question: Question) -> tuple[_Passages, Array]:
    """The passages that hold anything sought, the best first. With no words, all in order."""
    whole, found = documents.whole(), [np.zeros((3, 0))]
    for corpus, places in whole.by_corpus():
        rows = whole.rows[places]
        if question.words:
            owner, numbers, scores = score_passages(corpus, rows, question)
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


def _holds(corpus: Corpus, analyzer: Analyzer, words: Sequence[str], query: tree.Query) -> Array:
    """Which passages have what the query seeks in the text. The rest held for their documents."""
    inner = partial(_holds, corpus, analyzer, words)
    match query:
        case tree.And(required):
            return np.asarray(np.all([inner(part) for part in required], axis=0))
        case tree.Or(alternatives) if any(tree.sought(query)):
            in_text = [inner(part) for part in alternatives if any(tree.sought(part))]
            return np.asarray(np.any(in_text, axis=0))
        case tree.Boost(part):
            return inner(part)
        case tree.Word(None | "text", text) if not is_unspaced(text):
            return _holders(
                corpus,
                np.flatnonzero(corpus.asked(np.arange(len(corpus.forms)), [text])[corpus.tokens]),
            )
        case tree.Word(None | "text", text) | tree.Phrase(None | "text", text):
            return _holders_of_phrase(corpus, analyzer, text, getattr(query, "slop", 1))
    return np.ones(len(corpus), bool)


def _holders(corpus: Corpus, tokens: Array) -> Array:
    holders = np.zeros(len(corpus), bool)
    holders[corpus.bounds[::SECTIONS].searchsorted(tokens, "right") - 1] = True
    return holders


def _holders_of_phrase(corpus: Corpus, analyzer: Analyzer, text: str, slop: int) -> Array:
    atoms, holders = corpus.atoms(), np.zeros(len(corpus), bool)
    keys = atoms.keys
    for language in corpus.language_codes:
        first, *rest = analyzer.phrases([text], language).atoms().keys[:-SECTIONS]
        ends = np.flatnonzero(keys == first)
        for atom in rest:
            places = np.flatnonzero(keys == atom)
            before = np.append(-slop - 1, ends)[ends.searchsorted(places)]
            ends = places[places - before <= slop]
        holders |= _holders(corpus, atoms.firsts.searchsorted(ends, "right") - 1)
    return holders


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
        findings=Findings(corpus, lambda rank: [passage(rank)]),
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
