"""Small inputs with known answers, for the tests of clusterers."""

import numpy as np

from searchclust import Features
from searchclust.testing import planted_topics

# The index words of nine books on investing: a widely used worked example of LSI.
INVESTING = [
    "the guide to stock market investing",
    "investing for dummies",
    "the book of investing in the stock market",
    "the book of value investing",
    "value investing",
    "rich dads guide to investing for the rich",
    "investing in real estate",
    "stock investing for dummies",
    "rich dads on real estate investing",
]


def planted(language="en", each=12):
    """Features of hits on four clear topics, and each row's topic as a number."""
    documents = planted_topics(language, each=each)
    topics = np.unique([document["label"] for document in documents], return_inverse=True)[1]
    return Features.of(documents), topics


def blobs(centres, each, spread, seed=0):
    """Points around each centre, and the centre of each."""
    labels = np.arange(len(centres)).repeat(each)
    points = np.array(centres, float)[labels]
    return points + np.random.default_rng(seed).normal(0, spread, points.shape), labels


def sets_of(groups):
    return {frozenset(np.asarray(group.members).tolist()) for group in groups}


def classes_of(labels):
    """A partition in a form that ignores the names of its clusters, and leaves out -1."""
    labels = np.asarray(labels)
    return {frozenset(np.flatnonzero(labels == n).tolist()) for n in np.unique(labels[labels >= 0])}
