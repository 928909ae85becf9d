"""Latent semantic indexing: hits and terms share the space of a truncated SVD."""

from typing import Annotated, Literal

import numpy as np

from searchclust import Clusterer, Features, Group, Options, about, hookimpl
from searchclust.arrays import Array, unit_rows
from searchclust.features import Matrix, with_unit_rows
from searchclust_plugins.numerics.kmeans import kmeans
from searchclust_plugins.numerics.naming import label_of
from searchclust_plugins.numerics.options import FolderCount
from searchclust_plugins.numerics.partitions import best_partition, counts_to_try, groups_of
from searchclust_plugins.numerics.space import centred_cosines, gram_of, principal_axes
from searchclust_plugins.numerics.weights import (
    GlobalWeight,
    LocalWeight,
    index_terms,
    topical,
    weighted,
)


class LsiOptions(Options, frozen=True):
    k: FolderCount = None
    dimensions: Annotated[
        int, about("Singular values kept. Fewer give broader topics.", ge=2, le=300)
    ] = 25
    local_weight: Annotated[LocalWeight, about("How a word's count in a hit is damped.")] = "log"
    global_weight: Annotated[GlobalWeight, about("How a word's spread counts.")] = "idf"
    normalize: Annotated[bool, about("Give long and short hits an equal say.")] = True
    grouping: Annotated[
        Literal["cosine", "signs"],
        about("K-means by cosine, or a folder for each pattern of signs after the first axis."),
    ] = "cosine"


def term_matrix(features: Features, options: LsiOptions) -> Matrix:
    """Hits × terms: a local weight times a global weight."""
    matrix = weighted(index_terms(features), options.local_weight, options.global_weight)
    return with_unit_rows(matrix, matrix.data) if options.normalize else matrix


def decompose(matrix: Matrix, dimensions: int) -> tuple[Array, Array, Array]:
    """The truncated SVD: a row for each hit, the singular values, and a row for each term."""
    values, hits = principal_axes(gram_of(matrix), dimensions)
    return hits, values, matrix.T @ (hits / values)


def space(features: Features, options: LsiOptions) -> Array:
    hits, values, _ = decompose(term_matrix(features, options), options.dimensions)
    return unit_rows(hits * values)


def cluster(features: Features, options: LsiOptions) -> list[Group]:
    matrix = term_matrix(features, options)
    hits, values, terms = decompose(matrix, options.dimensions)
    points = unit_rows(hits * values)
    cosines = centred_cosines(features.with_embeddings(gram_of(points)))
    if options.grouping == "signs":
        # The first axis tells only how many common words a hit has. Zero sides with the majority.
        signs = np.sign((hits[:, 1:] * np.sqrt(len(hits))).round(1))
        minority = signs * np.where(signs.sum(axis=0) < 0, -1, 1) < 0
        labels = np.unique(minority, axis=0, return_inverse=True)[1]
    else:
        labels = best_partition(kmeans(cosines, counts_to_try(len(hits), options.k)), cosines)
    groups, telling = [], topical(features)
    for group in groups_of(labels, cosines):
        members = np.asarray(group.members)
        # Terms lie in the same space: those farthest out in the cluster's direction name it.
        reach = terms @ (points[members].mean(axis=0) - points.mean(axis=0) / 2)
        inside = np.bincount(matrix[members].indices, minlength=len(reach))
        beyond_chance = inside / features.frequencies.clip(1) - len(members) / len(points)
        reach *= telling * (inside > 1) * beyond_chance.clip(0)
        groups.append(Group(members, label=label_of(features, reach, members)))
    return groups


@hookimpl
def searchclust_clusterers() -> list[Clusterer]:
    summary = "Latent semantic indexing: folders along the main patterns of words in the hits."
    return [Clusterer("lsi", cluster, LsiOptions, summary, space=space)]
