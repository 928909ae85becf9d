"""A ranking that needs no index, as a pickle holds it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from searchclust.backend import Matches
from searchclust.search.hits import Findings, Ranking
from searchclust.text import Analyzer


def reduce_ranking(ranking: Ranking) -> tuple[Callable[..., Ranking], tuple[Any, ...]]:
    """Does all the work that a ranking leaves until it is read, and gives that as plain data."""
    matches = ranking.matches
    passages = [ranking.findings.passages(rank) for rank in range(len(matches.ids))]
    known = {
        "exact": ranking.exact,
        "exact_hits": list(ranking.exact_hits),
        "snippets": list(ranking.snippets),
        "titles": list(ranking.titles),
    }
    listed = map(list, (matches.ids, matches.scores, matches.documents, matches.words, passages))
    return _restored, (matches.total, known, *listed)


def _restored(total: int, known: dict[str, Any], *listed: list[Any]) -> Ranking:
    ids, scores, documents, words, passages = listed
    corpus = partial(Analyzer().excerpts, documents, words)
    findings = Findings(lambda ranks: corpus().take(ranks), passages.__getitem__)
    ranking = Ranking(Matches(ids, scores, total, documents, words, corpus, findings=findings))
    vars(ranking).update(known)
    return ranking
