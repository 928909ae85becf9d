"""The steps from a query to its matches in order.

1. The backend finds the documents that hold every word, and ranks them by BM25.
2. If those are few, it also finds the best of those with some of the words, or with like words.
3. The best of both are scored again, by `relevance`. Near matches stop where relevance does.
4. Filters and another order apply last, so that they change neither scores nor near matches.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Literal

import numpy as np

from searchclust.arrays import Array
from searchclust.backend import Matches, Snapshot, Sort
from searchclust.encoders.searching import EncodedQuery, closeness
from searchclust.query import tree
from searchclust.search.best_passages import BestPassages
from searchclust.search.clues import clues_for
from searchclust.search.expansion import LikeWord, like_words
from searchclust.search.hits import Findings, with_near_matches
from searchclust.search.matches import chosen, joined
from searchclust.search.passages import Marker, Passage
from searchclust.search.question import Question
from searchclust.search.relevance import relevance
from searchclust.search.suggestion import suggest
from searchclust.text import LONG_TEXT
from searchclust.text.passages import passage_spans

Match = Literal["auto", "all", "any"]

CANDIDATES = 200  # how many documents are scored again, and so the most near matches
FEW = 50  # fewer exact matches than this are joined by near ones


@dataclass(frozen=True)
class Search:
    """`within` limits where matches are sought. `filters` narrow them afterwards."""

    question: Question
    limit: int
    match: Match = "auto"
    sort: Sort = "best"
    filters: tuple[tree.Query, ...] = ()
    within: tuple[tree.Query, ...] = ()
    encode: Callable[[Question], EncodedQuery | None] = lambda _: None  # by the index's encoder


@dataclass(frozen=True)
class _Ranked:
    """The first matches in order, and what it takes to narrow them down."""

    matches: Matches
    query: tree.Query  # matches them all, and those past the limit
    near: frozenset[str] = frozenset()
    like: Sequence[LikeWord] = ()
    rescored: Sequence[int] = ()  # the first matches' places among the `candidates`
    candidates: BestPassages | None = None


def find(snapshot: Snapshot, search: Search) -> Matches:
    """The first `limit` matches, with their `Findings`."""
    question = search.question
    exact = matching = tree.all_of(question.exact, *search.within)
    if search.match == "any" and question.plain:
        matching = tree.all_of(tree.any_of(*question.plain), *question.constraints, *search.within)

    if not question.words:
        filtered = tree.all_of(matching, *(tree.Boost(each, 0) for each in search.filters))
        ranked = _Ranked(snapshot.search(filtered, search.limit, search.sort), filtered)
    elif search.filters or search.sort != "best":
        ranked = _narrowed(snapshot, search, _by_relevance(snapshot, search, matching, CANDIDATES))
    else:
        ranked = _by_relevance(snapshot, search, matching, max(search.limit, CANDIDATES))

    first = chosen(ranked.matches, np.arange(min(search.limit, len(ranked.matches.ids))))
    known = (ranked.candidates, ranked.rescored[: search.limit]) if ranked.candidates else None
    matches = presented(first, question, ranked.like, known)
    matches = replace(matches, suggestion=partial(suggest, question, snapshot, matches))
    if matching is exact and not ranked.near:
        return matches

    def exact_hits() -> Sequence[bool]:
        if ranked.near:
            return [id_ not in ranked.near for id_ in first.ids]
        return list(snapshot.which([exact], first.ids)[0].tolist())

    filtered = tree.all_of(exact, *search.filters)
    return with_near_matches(matches, lambda: snapshot.count([filtered])[0], exact_hits)


def presented(
    matches: Matches,
    question: Question,
    like: Sequence[LikeWord] = (),
    known: tuple[BestPassages, Sequence[int]] | None = None,
) -> Matches:
    """The matches with the words to mark, and excerpts and snippets from their best passages.

    `known` has the best passages of some documents, and the first matches' places among those.
    """
    words = question.words_to_mark([*matches.words, *(each.text for each in like)])
    marker = cache(lambda: Marker(matches.whole().corpora, words))

    @cache
    def best() -> BestPassages:
        found = BestPassages(matches.whole(), question.or_words(words), like)
        if known:
            found.learn_from(*known)
        return found

    numbers = cache(lambda: best().numbers().tolist())

    @cache
    def passages(rank: int) -> list[Passage]:
        document = matches.documents[rank]
        spans = passage_spans(document)
        own = numbers()[rank] if len(spans) > 1 else [0]
        return [Passage.of(document, spans[n], marker()) for n in own if 0 <= n < len(spans)]

    findings = Findings(lambda ranks: best().for_snippets(ranks), passages)
    return replace(
        matches, words=words, corpus=lambda: best().for_grouping(words), findings=findings
    )


def _by_relevance(snapshot: Snapshot, search: Search, matching: tree.Query, depth: int) -> _Ranked:
    question = search.question
    found = snapshot.search(tree.Ranked(matching, clues_for(question)), depth)
    sure = min(len(found.ids), CANDIDATES)  # the first so many match, whatever they score next
    rest = np.arange(sure, len(found.ids))  # matches too, but they are not scored again
    like: Sequence[LikeWord] = ()
    if wants_near_matches(search, found.total):
        like = like_words(question.words, snapshot)
        if like or question.runs or len(question.words) > 1 or question.constraints:
            limits = tree.all_of(*question.constraints, *search.within)
            wider = tree.Ranked(limits, clues_for(question, like), needs_clue=True)
            found = joined(found, snapshot.search(wider, CANDIDATES))
    candidates = chosen(found, np.arange(min(len(found.ids), CANDIDATES)))
    size = len(candidates.ids)
    if not size or (size == sure and (question.is_one_word or not question.plain)):
        # BM25 ranks one word as well as anything, and leaves all its senses among the hits.
        # Likewise it favours no side of a query that is all operators and phrases.
        return _Ranked(found, matching)

    best = BestPassages(candidates.whole(), question, like)
    # A book holds the words of almost any question somewhere, which says nothing of one passage.
    is_exact = (np.arange(size) < sure) & (best.documents.text_lengths <= LONG_TEXT)
    scores, is_relevant = relevance(
        best.for_ranking(),
        question,
        like,
        _in_catalogue(snapshot, question, candidates.ids),
        is_exact & (search.match != "any"),
        snapshot.collection,
        closeness(search.encode(question), candidates.documents),
    )
    order = np.argsort(-scores, kind="stable")
    order = order[(order < sure) | is_relevant[order]]
    near = frozenset(found.ids[place] for place in order[order >= sure].tolist())
    query = tree.any_of(matching, tree.OneOf(tree.ID, tuple(near))) if near else matching
    matches = replace(
        chosen(found, np.append(order, rest)),
        scores=scores[order].tolist()
        + [_below(scores.min(), found.scores[n]) for n in rest.tolist()],
        total=found.total + len(near),
        facets=partial(snapshot.facets, query) if near else found.facets,
    )
    return _Ranked(matches, query, near, like if near else (), order.tolist(), best)


def wants_near_matches(search: Search, exact: int) -> bool:
    """A query that also has quotes, fields or operators is loosened only if it finds nothing."""
    few = 1 if search.question.constraints else FEW
    return search.match == "auto" and bool(search.question.plain) and exact < few


def _narrowed(snapshot: Snapshot, search: Search, ranked: _Ranked) -> _Ranked:
    """The matches that pass the filters, in the order asked for, with the scores they had."""
    query = tree.Ranked(tree.all_of(ranked.query, *search.filters), clues_for(search.question))
    is_best_first = search.sort == "best"
    # Every match that was scored again must be listed, wherever the first stage puts it.
    found = snapshot.search(query, max(search.limit, CANDIDATES), search.sort)
    if ranked.rescored:
        top = ranked.matches
        ranks = {id_: rank for rank, id_ in enumerate(top.ids[: len(ranked.rescored)])}
        floor = top.scores[len(ranks) - 1]
        scores = [
            top.scores[ranks[id_]] if id_ in ranks else _below(floor, score)
            for id_, score in zip(found.ids, found.scores, strict=True)
        ]
        found = replace(found, scores=scores)
        if is_best_first:
            order = np.argsort([ranks.get(id_, len(ranks)) for id_ in found.ids], kind="stable")
            found = chosen(found, order)
    return replace(ranked, matches=found, candidates=None)


def _below(floor: float, score: float) -> float:
    """A score of the first stage on a scale that keeps its order, and stays under `floor`."""
    return float(floor) - 1 / (1 + score)


def _in_catalogue(snapshot: Snapshot, question: Question, ids: Sequence[str]) -> Array:
    """Documents × words: whether the word is in the document's authors, file name or the like."""
    held = np.zeros((len(ids), len(question.words)), bool)
    if named := [n for n, word in enumerate(question.words) if word.in_catalogue]:
        queries = [tree.any_of(*question.words[n].in_catalogue) for n in named]
        held[:, named] = snapshot.which(queries, ids).T
    return held
