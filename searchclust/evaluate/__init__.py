"""Scores algorithms against documents whose topics are known."""

from searchclust.evaluate.cases import Case, collection_cases, holds_topics, topic_cases
from searchclust.evaluate.metrics import adjusted_rand, ari, best_match, coverage
from searchclust.evaluate.scores import Scores, score

__all__ = [
    "Case",
    "Scores",
    "adjusted_rand",
    "ari",
    "best_match",
    "collection_cases",
    "coverage",
    "holds_topics",
    "score",
    "topic_cases",
]
