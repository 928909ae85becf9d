"""Scores folders against known topics, and ranking against judged queries."""

from searchclust.evaluate.cases import Case, collection_cases, holds_topics, topic_cases
from searchclust.evaluate.judged import beir_files, read_qrels, read_queries
from searchclust.evaluate.metrics import adjusted_rand, ari, best_match, coverage
from searchclust.evaluate.ranking import (
    RankingMeasures,
    RankingScores,
    judged_queries,
    ranking_measures,
    score_ranking,
)
from searchclust.evaluate.scores import Scores, score

__all__ = [
    "Case",
    "RankingMeasures",
    "RankingScores",
    "Scores",
    "adjusted_rand",
    "ari",
    "beir_files",
    "best_match",
    "collection_cases",
    "coverage",
    "holds_topics",
    "judged_queries",
    "ranking_measures",
    "read_qrels",
    "read_queries",
    "score",
    "score_ranking",
    "topic_cases",
]
