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
from searchclust.encoders.searching import closeness
from searchclust.query import tree
from searchclust.search.best_passages import BestPassages
from searchclust.search.clues import clues_for
from searchclust.search.expansion import LikeWord, like_words
from searchclust.search.hits import Findings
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
    encode: Callable[[Question], Array | None] = lambda _: None  # by the index's encoder, if any


@dataclass(frozen=True)
class _Ranked:
    """The matches before filters apply. `best` covers the first of them, or is None."""

    matches: Matches
    query: tree.Query  # matches them all, and those past the limit
    near: frozenset[str] = frozenset()
    like: Sequence[LikeWord] = ()
    best: BestPassages | None = None
    rescored: int = 0  # how many of the first matches have a score of the second stage


def find(snapshot: Snapshot, search: Search) -> Matches:
    """The first `limit` matches, with their `Findings`."""
    question, is_narrowed = search.question, bool(search.filters) or search.sort != "best"
    exact = tree.all_of(question.exact, *search.within)
    matching = exact
    if search.match == "any" and question.plain:
        matching = tree.all_of(tree.any_of(*question.plain), *question.constraints, *search.within)
    if not question.words:
        unscored = (tree.Boost(each, 0) for each in (*search.filters, *search.within))
        own = question.exact if matching is exact else matching
        ranked = _Ranked(
            snapshot.search(tree.all_of(own, *unscored), search.limit, search.sort), matching
        )
    else:
        depth = CANDIDATES if is_narrowed else max(search.limit, CANDIDATES)
        ranked = _by_relevance(snapshot, search, matching, depth)
        if is_narrowed:
            ranked = _narrowed(snapshot, search, ranked)
    first = np.arange(min(search.limit, len(ranked.matches.ids)))
    best = (
        ranked.best.take(first) if ranked.best and len(first) <= len(ranked.best.numbers) else None
    )
    matches = presented(chosen(ranked.matches, first), question, ranked.like, best)
    assert matches.findings
    findings = matches.findings
    if ranked.near or matching is not exact:
        findings = replace(
            findings,
            exact_total=lambda: snapshot.count([tree.all_of(exact, *search.filters)])[0],
            exact_hits=lambda: (
                [id_ not in ranked.near for id_ in matches.ids]
                if matching is exact
                else snapshot.which([exact], matches.ids)[0].tolist()
            ),
        )
    return replace(
        matches, findings=findings, suggestion=partial(suggest, question, snapshot, matches)
    )


def presented(
    matches: Matches,
    question: Question,
    like: Sequence[LikeWord] = (),
    known: BestPassages | None = None,
) -> Matches:
    """The matches with the words to mark, and excerpts and snippets from their best passages."""
    words = question.words_to_mark([*matches.words, *(each.text for each in like)])
    question = question.or_words(words)
    best = cache(lambda: known or BestPassages.find(matches.whole(), question, like))
    marker = cache(lambda: Marker(matches.whole().corpora, words))

    @cache
    def passages(rank: int) -> list[Passage]:
        document = matches.documents[rank]
        spans = passage_spans(document)
        numbers = best().numbers[rank].tolist() if len(spans) > 1 else [0]
        return [Passage.of(document, spans[n], marker()) for n in numbers if 0 <= n < len(spans)]

    return replace(
        matches,
        words=words,
        corpus=lambda: best().for_grouping(words),
        findings=Findings(lambda: best().for_snippets, passages),
    )


def _by_relevance(snapshot: Snapshot, search: Search, matching: tree.Query, depth: int) -> _Ranked:
    question = search.question
    found = snapshot.search(tree.Ranked(matching, clues_for(question)), depth)
    sure = min(len(found.ids), CANDIDATES)  # these are matches, however little they score
    size, like = sure, []
    # A query that also has quotes, fields or operators is loosened only if it finds nothing.
    if (
        search.match == "auto"
        and question.plain
        and found.total < (1 if question.constraints else FEW)
    ):
        like = like_words(question.words, snapshot)
        limits = tree.all_of(*question.constraints, *search.within)
        wider = tree.Ranked(limits, clues_for(question, like), needs_clue=True)
        if like or question.runs or len(question.words) > 1 or question.constraints:
            found = joined(found, snapshot.search(wider, CANDIDATES))
        size = min(len(found.ids), CANDIDATES)
    candidates = chosen(found, np.arange(size))
    if not size or (
        size == sure and question.is_one_word and candidates.whole().longest_text <= LONG_TEXT
    ):
        # BM25 ranks one word as well as anything, and leaves all its senses among the hits.
        return _Ranked(found, matching)

    best = BestPassages.find(candidates.whole(), question, like)
    is_exact = np.arange(size) < sure if search.match != "any" else np.zeros(size, bool)
    judged = relevance(
        best.for_ranking,
        question,
        _in_catalogue(snapshot, question, candidates.ids),
        is_exact,
        snapshot.collection,
        closeness(search.encode(question), candidates.documents),
    )
    order = np.argsort(-judged.scores, kind="stable")
    order = order[(order < sure) | judged.is_relevant[order]]
    near = frozenset(found.ids[place] for place in order[order >= sure].tolist())
    query = tree.any_of(matching, tree.OneOf(tree.ID, tuple(near))) if near else matching
    rest = np.arange(size, len(found.ids) if size == sure else size)
    matches = replace(
        chosen(found, np.append(order, rest)),
        scores=_with_rest(judged.scores[order].tolist(), found.scores[size : size + len(rest)]),
        total=found.total + len(near),
        facets=partial(snapshot.facets, query) if near else found.facets,
    )
    return _Ranked(matches, query, near, like if near else (), best.take(order), len(order))


def _narrowed(snapshot: Snapshot, search: Search, ranked: _Ranked) -> _Ranked:
    """The matches that pass the filters, in the order asked for, with the scores they had."""
    query = tree.Ranked(tree.all_of(ranked.query, *search.filters), clues_for(search.question))
    is_best_first = search.sort == "best"
    # Every match that was scored again must be listed, wherever the first stage puts it.
    found = snapshot.search(query, max(search.limit, CANDIDATES), search.sort)
    if ranked.rescored:
        top = ranked.matches
        ranks = {id_: rank for rank, id_ in enumerate(top.ids[: ranked.rescored])}
        floor = top.scores[ranked.rescored - 1]
        scores = [
            top.scores[ranks[id_]] if id_ in ranks else _below(floor, score)
            for id_, score in zip(found.ids, found.scores, strict=True)
        ]
        found = replace(found, scores=scores)
        if is_best_first:
            order = np.argsort([ranks.get(id_, len(ranks)) for id_ in found.ids], kind="stable")
            found = chosen(found, order)
    return replace(ranked, matches=found, best=None)


def _with_rest(rescored: list[float], rest: Sequence[float]) -> list[float]:
    return rescored + [_below(rescored[-1], score) for score in rest]


def _below(floor: float, score: float) -> float:
    """A score of the first stage on a scale that keeps its order, and stays under `floor`."""
    return floor - 1 / (1 + score)


def _in_catalogue(snapshot: Snapshot, question: Question, ids: Sequence[str]) -> Array:
    """Documents × words: whether the word is in the document's authors, file name or the like."""
    held = np.zeros((len(ids), len(question.words)), bool)
    if named := [n for n, word in enumerate(question.words) if word.in_catalogue]:
        queries = [tree.any_of(*question.words[n].in_catalogue) for n in named]
        held[:, named] = snapshot.which(queries, ids).T
    return held
