"""HTBC (袁晓峰): a hit joins the class of words that holds most of its topic vector."""

from typing import Annotated

import numpy as np

from searchclust import Clusterer, Features, Group, Options, about, hookimpl
from searchclust.arrays import Array
from searchclust_plugins.numerics.naming import label_of
from searchclust_plugins.numerics.options import FolderCount
from searchclust_plugins.numerics.partitions import MOST_CHOSEN, best_partition
from searchclust_plugins.numerics.space import hit_cosines
from searchclust_plugins.numerics.weights import topical

_MOST_WORDS = 800  # the commonest, from which topics are built
_SPARE_CLASSES = 50  # beyond those that may become folders
_MEANING = 0.7  # in judging how many classes suit the hits


class HtbcOptions(Options, frozen=True):
    k: FolderCount = None
    min_hits: Annotated[int, about("Drop words in fewer hits as rare.", ge=1, le=100)] = 2
    title_weight: Annotated[float, about("What a word in a title counts for.", ge=1, le=20)] = 5
    topic_threshold: Annotated[
        float, about("A topic word weighs over this share of the hit's heaviest.", ge=0, lt=1)
    ] = 0.2
    class_threshold: Annotated[
        float, about("The normalised mutual information at which a word joins a seed.", gt=0, le=1)
    ] = 0.1
    training_size: Annotated[
        int, about("Learn word classes from this many indexed documents.", ge=10, le=20_000)
    ] = 1000


def cluster(features: Features, options: HtbcOptions) -> list[Group]:
    words = feature_words(features, options.min_hits)
    topics = topic_vectors(features, words, options)
    if not topics.any():
        return []
    weights = topics.sum(axis=0)
    training = training_corpus(features, words, weights, options.training_size)
    information = mutual_information(training)
    classes = information * (information >= options.class_threshold)  # one around each word
    seeds = seed_words(classes, weights, (options.k or MOST_CHOSEN) + _SPARE_CLASSES)

    filings = _filings(classes[seeds] @ topics.T, options.k)
    labels = best_partition(filings, hit_cosines(features, _MEANING))
    groups = []
    for label in np.unique(labels[labels >= 0]).tolist():
        members, seed = np.flatnonzero(labels == label), seeds[label]
        # The class is named by the words in it that most reflect these hits' topic.
        marks = np.zeros(len(features.frequencies))
        marks[words] = classes[seed] ** 0.5 * topics[members].sum(axis=0) ** 2 / weights.clip(1e-9)
        groups.append(Group(members, label=label_of(features, marks, members)))
    return groups


def feature_words(features: Features, min_hits: int) -> Array:
    """The nouns and verbs that are not rare, the commonest first."""
    telling = features.nouns_and_verbs & topical(features)
    words = np.flatnonzero(telling & (features.frequencies >= min_hits))
    return words[np.argsort(-features.frequencies[words], kind="stable")[:_MOST_WORDS]]


def topic_vectors(features: Features, words: Array, options: HtbcOptions) -> Array:
    """Hits × words: the TF-IDF weights that pass the threshold, as shares of each hit's total."""
    collection = features.collection
    counts = features.counts + (options.title_weight - 1) * features.title_counts
    holders = collection.frequencies(features.term_keys[words]).clip(1)
    weights = np.log1p(counts[:, words].toarray()) * np.log(collection.size / holders)
    weights *= weights > options.topic_threshold * weights.max(axis=1, keepdims=True, initial=0)
    shares: Array = weights / weights.sum(axis=1, keepdims=True).clip(1e-9)
    return shares.astype(np.float32)


def training_corpus(features: Features, words: Array, weights: Array, size: int) -> Array:
    """Documents × words, of ones: what a search of the collection for the words finds first."""
    holds = features.collection.occurrences(features.term_keys[words])
    relevance = holds @ weights
    found = np.argsort(-relevance, kind="stable")[: min(size, np.count_nonzero(relevance))]
    documents: Array = holds[found].toarray()
    return documents


def mutual_information(holds: Array) -> Array:
    """Words × words: pointwise information over its greatest possible value, so at most 1."""
    size, both = len(holds) + 1, holds.T @ holds
    alone, met = both.diagonal().clip(1), both.clip(0.5)
    information: Array = np.log(met * size / np.outer(alone, alone)) / np.log(size / met)
    information *= both / (both + 1)  # one meeting of two rare words proves little
    np.fill_diagonal(information, 1)
    return information


def seed_words(classes: Array, weights: Array, most: int) -> Array:
    """Take, again and again, the free word whose class would claim most of the free weight."""
    seeds, free = list[int](), weights.copy()
    while len(seeds) < most and free.any():
        seeds.append(int((classes @ free * np.sqrt(free)).argmax()))
        free[classes[seeds[-1]] > 0] = 0
    return np.array(seeds)


def _filings(held: Array, k: int | None) -> Array:
    """Each hit's class, with ever fewer classes: those that win the fewest hits are dropped.

    `held` is classes × hits: how much of each topic vector a class holds.
    """
    alive, filings, most = np.arange(len(held)), [], k or MOST_CHOSEN
    while True:
        winners = np.where(held[alive].any(axis=0), held[alive].argmax(axis=0), -1)
        if len(alive) <= most:
            filings.append(np.where(winners < 0, -1, alive[winners]))
        if len(alive) <= (k or 2):
            return np.array(filings[::-1])
        won = np.bincount(winners + 1, minlength=len(alive) + 1)[1:]
        dropped = max(1, (len(alive) - most) // 3)
        alive = alive[np.sort(np.argsort(-won, kind="stable")[:-dropped])]


@hookimpl
def searchclust_clusterers() -> list[Clusterer]:
    summary = "A folder for each class of words that go together in the collection."
    return [Clusterer("htbc", cluster, HtbcOptions, summary, max_hits=2000)]
