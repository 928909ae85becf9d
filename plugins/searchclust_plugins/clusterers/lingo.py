"""Lingo (Osiński, Stefanowski and Weiss 2004): find the labels first, and then their hits."""

import math
from typing import Annotated

import numpy as np

from searchclust import Clusterer, Features, Group, Options, about, hookimpl
from searchclust.arrays import Array, run_starts, unit_rows
from searchclust.features import Phrases
from searchclust_plugins.numerics.graphs import component_rows
from searchclust_plugins.numerics.naming import worth_alone
from searchclust_plugins.numerics.options import FolderCount
from searchclust_plugins.numerics.space import gram_of, principal_axes
from searchclust_plugins.numerics.weights import topical

_MOST_TERMS = 500  # the commonest, which make the matrix
_MOST_CHOSEN = 30  # factors, when k is left out
_ROTATIONS = 6  # rounds of quartimax
_USUAL = 0.6  # of the hits that hold a word


class LingoOptions(Options, frozen=True):
    k: FolderCount = None
    desired_cluster_count: Annotated[
        int, about("Aim at a tenth of this, times the root of the number of hits.", ge=1, le=100)
    ] = 15
    quality: Annotated[
        float, about("Take no more factors than give this share of the matrix's norm.", gt=0, le=1)
    ] = 0.8
    phrase_df_threshold: Annotated[int, about("Ignore phrases in fewer hits.", ge=1, le=1000)] = 2
    rotate: Annotated[bool, about("Turn the factors to one topic each (quartimax).")] = True
    frequency_weight: Annotated[
        float, about("Favour labels that many hits hold. 0 goes by cosine alone.", ge=0, le=1)
    ] = 0.25
    label_similarity: Annotated[
        float, about("Of two labels with a greater cosine, only the better stays.", ge=0, le=1)
    ] = 0.5
    assignment_threshold: Annotated[
        float, about("A hit's cosine with a label must be greater for it to join.", ge=0, lt=1)
    ] = 0
    label_share: Annotated[
        float, about("A hit must also hold over this share of the label's weight.", ge=0, lt=1)
    ] = 0.4
    min_cluster_size: Annotated[int, about("Drop folders of fewer hits.", ge=1, le=1000)] = 2
    cluster_merging_threshold: Annotated[
        float, about("Merge two when each covers at least this share of the other.", gt=0, le=1)
    ] = 0.7


def complete_phrases(phrases: Phrases) -> Array:
    """Which phrases are not always part of the same longer one, on either side."""
    firsts, counts = phrases.starts[phrases.bounds[:-1]], np.diff(phrases.bounds)
    complete = np.zeros(len(phrases), int)
    # Phrases that occur equally often, and first share a start or an end, are nested everywhere.
    for anchors in (firsts, firsts + phrases.lengths):
        nests = counts * (len(phrases.tokens) + 1) + anchors
        order = np.lexsort((-phrases.lengths, nests))
        complete[order[run_starts(nests[order])]] += 1
    both: Array = complete == 2
    return both


def cluster(features: Features, options: LingoOptions) -> list[Group]:
    phrases, frequencies = features.phrases, features.frequencies * topical(features)
    holders = np.diff(phrases.counts.indptr)
    usable = complete_phrases(phrases) | (phrases.lengths == 1)
    candidates = np.flatnonzero(usable & (holders >= options.phrase_df_threshold))
    terms = np.argsort(-frequencies, kind="stable")[: min(_MOST_TERMS, (frequencies > 1).sum())]
    if not len(candidates) or not len(terms):
        return []
    hits = unit_rows(features.tfidf[:, terms].toarray())
    factors = abstract_concepts(hits, options)

    # Each factor takes the phrase nearest to it, unless a better label says much the same.
    columns, weights = _phrase_vectors(features, candidates, terms)
    matches = np.abs(np.einsum("pw,pwf->pf", weights, factors[columns]))
    words, holders = phrases.terms[candidates], holders[candidates]
    worth = np.where(words[:, 1] < 0, worth_alone(features.tokens, words[:, 0]) ** 2, 1)
    matches *= (worth * holders**options.frequency_weight)[:, None]
    best = matches.argmax(axis=0)[np.argsort(-matches.max(axis=0), kind="stable")]
    best = _in_usual_phrases(words, holders, best)
    labels = np.zeros((len(best), len(terms)), np.float32)
    np.add.at(labels, (np.arange(len(best))[:, None], columns[best]), weights[best])
    labels = unit_rows(labels)
    distinct = ~np.tril(labels @ labels.T > options.label_similarity - 1e-4, -1).any(axis=1)

    members = labels @ hits.T > options.assignment_threshold
    members &= labels**2 @ np.sign(hits).T > options.label_share
    kept = distinct & (members.sum(axis=1) >= options.min_cluster_size)
    members, names = members[kept].astype(np.float32), candidates[best[kept]]
    covers = members @ members.T >= options.cluster_merging_threshold * members.sum(axis=1)
    return [
        Group(np.flatnonzero(parts @ members), label=phrases.text(names[parts.argmax()]))
        for parts in component_rows(covers & covers.T)
    ]


def abstract_concepts(hits: Array, options: LingoOptions) -> Array:
    """Terms × factors, of unit length: the term matrix's first singular vectors."""
    aim = math.ceil(options.desired_cluster_count / 10 * math.sqrt(len(hits)))
    values, axes = principal_axes(gram_of(hits), options.k or min(aim, _MOST_CHOSEN))
    enough = np.sqrt(np.cumsum(values**2)).searchsorted(options.quality * np.linalg.norm(hits)) + 1
    factors: Array = (hits.T @ (axes / values))[:, : options.k or enough]
    # After the first, a singular vector sets one topic against another, and fits no label well.
    for _ in range(_ROTATIONS if options.rotate else 0):
        left, _, right = np.linalg.svd(factors.T @ (factors * factors * factors))
        factors = factors @ (left @ right)
    return factors


def _in_usual_phrases(words: Array, holders: Array, labels: Array) -> Array:
    """A lone word gives way to the longest phrase that it mostly stands in: "Self-Attention"."""
    around = (words == words[labels, :1, None]).any(axis=2)
    usual = around & (holders > _USUAL * holders[labels, None])
    longest = (usual * (words >= 0).sum(axis=1)).argmax(axis=1)
    return np.where(words[labels, 1] < 0, longest, labels)


def _phrase_vectors(features: Features, phrases: Array, terms: Array) -> tuple[Array, Array]:
    """Phrases × words: where each word is among `terms`, and its idf in a vector of length one."""
    words = features.phrases.terms[phrases]
    columns, weights = np.zeros((2, len(features.tokens.keys) + 1), np.float32)
    columns[terms], weights[terms] = np.arange(len(terms)), features.idf[terms]
    return columns[words].astype(int), unit_rows(weights[words])


@hookimpl
def searchclust_clusterers() -> list[Clusterer]:
    summary = "Labels first: many small, overlapping folders, each named by a phrase."
    return [Clusterer("lingo", cluster, LingoOptions, summary)]
