"""How well an index ranks the documents that were judged relevant to some queries."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from math import log2
from statistics import fmean
from typing import Any, NamedTuple

from searchclust.errors import InputError, LimitError, QueryError
from searchclust.index import Index

TOP = 10  # the ranks that nDCG and precision look at


class RankingMeasures(NamedTuple):
    """trec_eval's ndcg_cut_10, map, recall, recip_rank and P_10, each from 0 to 1."""

    ndcg: float
    map: float
    recall: float
    mrr: float
    precision: float


@dataclass(frozen=True)
class RankingScores:
    """The measures of each judged query, by its id, and whatever may explain a low mean."""

    queries: dict[str, RankingMeasures] = field(default_factory=dict)
    empty: list[str] = field(default_factory=list)
    """Queries that found nothing, or were refused. They score 0."""
    refused: dict[str, str] = field(default_factory=dict)
    """Why each refused query could not be run."""
    unjudged: list[str] = field(default_factory=list)
    """Queries that have no judgement. They are left out."""
    missing_queries: list[str] = field(default_factory=list)
    """Ids that have judgements but no query. They are left out."""
    missing_documents: list[str] = field(default_factory=list)
    """Relevant documents that the index does not hold. They count as not found."""

    @property
    def mean(self) -> RankingMeasures:
        return RankingMeasures(*map(fmean, zip(*self.queries.values(), strict=True)))


def ranking_measures(ranked: Sequence[str], grades: Mapping[str, float]) -> RankingMeasures:
    """Score one list of ids, the best first. A document is relevant if its grade is above 0.

    nDCG is Σ grade / log2(rank + 1) over the first ten, divided by that of the best order.
    Average precision is the mean, over all relevant documents, of the precision at each one's
    rank, which is 0 for one that was not found.
    """
    relevant = {id_: grade for id_, grade in grades.items() if grade > 0}
    ranks = [rank for rank, id_ in enumerate(ranked, 1) if id_ in relevant]
    if not ranks:
        return RankingMeasures(0.0, 0.0, 0.0, 0.0, 0.0)
    gain = _discounted([relevant.get(id_, 0) for id_ in ranked])
    return RankingMeasures(
        ndcg=gain / _discounted(sorted(relevant.values(), reverse=True)),
        map=sum(found / rank for found, rank in enumerate(ranks, 1)) / len(relevant),
        recall=len(ranks) / len(relevant),
        mrr=1 / ranks[0],
        precision=sum(rank <= TOP for rank in ranks) / TOP,
    )


def score_ranking(
    index: Index,
    queries: Mapping[str, str],
    qrels: Mapping[str, Mapping[str, float]],
    *,
    hits: int = 100,
    progress: Callable[[int], None] = lambda done: None,
    **choices: Any,
) -> RankingScores:
    """Search for each judged query as it is written, and score its first `hits` hits.

    `queries` maps an id to a query, and `qrels` maps it to the grade of each judged document.
    The other keywords go to `Index.find`.
    """
    judged = judged_queries(queries, qrels)
    scores = RankingScores(
        unjudged=[id_ for id_ in queries if id_ not in judged],
        missing_queries=_ids_without_query(queries, qrels),
        missing_documents=_missing_documents(index, judged),
    )
    for done, (id_, grades) in enumerate(judged.items(), 1):
        try:
            ranked = [hit.id for hit in index.find(queries[id_], hits=hits, **choices).hits]
        except (QueryError, LimitError) as error:
            ranked, scores.refused[id_] = [], str(error)
        if not ranked:
            scores.empty.append(id_)
        scores.queries[id_] = ranking_measures(ranked, grades)
        progress(done)
    return scores


def judged_queries(
    queries: Mapping[str, str], qrels: Mapping[str, Mapping[str, float]]
) -> dict[str, Mapping[str, float]]:
    """The grades for each of the queries that has any. It is an error if none has."""
    by_plain_id = {_plain_id(id_): grades for id_, grades in qrels.items()}
    found = {id_: qrels.get(id_) or by_plain_id.get(_plain_id(id_)) for id_ in queries}
    judged = {id_: grades for id_, grades in found.items() if grades}
    if not judged:
        raise InputError(
            f"No query has a judgement. The queries have ids such as {_some(list(queries))}, "
            f"and the judgements are for {_some(list(qrels))}."
        )
    return judged


def _ids_without_query(queries: Mapping[str, str], qrels: Mapping[str, Any]) -> list[str]:
    known = set(map(_plain_id, queries))
    return [id_ for id_ in qrels if _plain_id(id_) not in known]


def _missing_documents(index: Index, judged: Mapping[str, Mapping[str, float]]) -> list[str]:
    relevant = sorted({id_ for grades in judged.values() for id_ in grades if grades[id_] > 0})
    if not relevant:
        raise InputError("No document is judged relevant: none has a grade above 0.")
    snapshot = index.store.snapshot()
    held = set(snapshot.fetch(relevant).ids)
    if not held:
        first = next((list(batch.ids) for batch in snapshot.scan()), [])
        ours = f"Its ids are such as {_some(first)}." if first else "It is empty."
        raise InputError(
            f"The index holds none of the relevant documents, such as {_some(relevant)}. {ours}"
        )
    return [id_ for id_ in relevant if id_ not in held]


def _discounted(grades: Sequence[float]) -> float:
    return sum(grade / log2(rank + 1) for rank, grade in enumerate(grades[:TOP], 1))


def _plain_id(id_: str) -> str:
    """TREC's topic 051 is 51 in its judgements, and a data frame may save that as 51.0."""
    number = re.fullmatch(r"(\d{1,30})(\.0+)?", str(id_))
    return str(int(number[1])) if number else id_


def _some(ids: Sequence[str]) -> str:
    return ", ".join(f"{id_!r:.40}" for id_ in ids[:3]) or "nothing"
