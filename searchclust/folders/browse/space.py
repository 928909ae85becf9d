"""A short vector for every document of a collection, and groups of such vectors."""

from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from searchclust.arrays import Array, unit_rows
from searchclust.backend import Snapshot
from searchclust.encoders.stored import stored_embeddings
from searchclust.features import Collection, Tokens
from searchclust.features.matrices import count_pairs, with_values
from searchclust.features.pretrained import form_vectors

_BATCH = 2000  # documents whose vectors are worked on at once
_TO_SEED, _TO_FIT = 1000, 10_000  # the samples from which centres are seeded, and then fitted
_ROUNDS = 10  # of k-means
_LEAST_SHARE = 0.005  # of the sample, for a group to keep its centre
_PRETRAINED_DIMENSIONS = 128  # the most important ones
_PRETRAINED_WEIGHT = 0.8  # beside 1 for the space that was learned from the collection
_ENCODED_DIMENSIONS, _ENCODED_WEIGHT = 128, 1.0  # the same for an encoder's embeddings
_LEAST_TO_CENTRE = 200  # documents in one language, for their mean to be language and not subject


def embed(snapshot: Snapshot, ids: list[str]) -> Array:
    """Documents × dimensions; zeros for a document with no known word.

    A row has a part in the learned space, which knows the collection's own terms, and a part in
    the pretrained one, which puts translations together. An encoder adds a third.
    """
    learned = snapshot.collection or Collection.learn(snapshot.fetch(ids[: 2 * _BATCH]).corpus())
    width = len(learned.centre)
    vectors = np.zeros((len(ids), width + _PRETRAINED_DIMENSIONS), np.float16)
    languages, rows = np.zeros(len(ids), np.intp), {id_: row for row, id_ in enumerate(ids)}
    for batch in snapshot.scan():
        found = np.array([rows.get(id_, -1) for id_ in batch.ids], np.intp)
        listed = found >= 0  # an engine's live index may have gained documents since
        if listed.any():
            tokens = Tokens.of(batch.corpus())
            parts = _learned(tokens, learned), _PRETRAINED_WEIGHT * _pretrained(tokens)
            vectors[found[listed]] = np.hstack(parts)[listed]
            languages[found[listed]] = tokens.corpus.languages[listed]
    _align_languages(vectors[:, :width], vectors[:, width:], languages)
    return np.hstack([vectors, _encoded(snapshot, rows)]) if snapshot.settings.encoder else vectors


def _encoded(snapshot: Snapshot, rows: dict[str, int]) -> Array:
    """The stored embeddings, along the principal axes of a sample of them."""
    sample = stored_embeddings(snapshot.fetch(list(rows)[:_BATCH]).documents)
    if sample is None:
        return np.zeros((len(rows), 0), np.float16)
    axes = np.linalg.eigh(sample.T @ sample)[1][:, -_ENCODED_DIMENSIONS:]
    vectors = np.zeros((len(rows), axes.shape[1]), np.float16)
    for batch in snapshot.scan():
        if (stored := stored_embeddings(batch.documents)) is not None:
            vectors[[rows[id_] for id_ in batch.ids]] = _ENCODED_WEIGHT * unit_rows(stored @ axes)
    return vectors


def _learned(tokens: Tokens, learned: Collection) -> Array:
    """Unit rows: the sum of each document's terms' vectors, by (1 + log count) × idf."""
    content, keys = tokens.terms < tokens.content_terms, tokens.keys[: tokens.content_terms]
    shape = len(tokens.corpus), len(keys)
    counts = count_pairs(tokens.hits[content], tokens.terms[content], shape)
    idf = np.log(1 + learned.size / np.maximum(learned.frequencies(keys), 1))
    weights = ((1 + np.log(counts.data)) * idf[counts.indices]).astype(np.float32)
    return unit_rows(with_values(counts, weights) @ learned.vectors(keys))


def _pretrained(tokens: Tokens) -> Array:
    """Unit rows: the sum of the pretrained vectors of each document's words, by √count."""
    content, corpus = tokens.terms < tokens.content_terms, tokens.corpus
    forms, columns = np.unique(corpus.tokens[tokens.places[content]], return_inverse=True)
    counts = count_pairs(tokens.hits[content], columns, (len(corpus), len(forms)))
    words = form_vectors(corpus, forms)[:, :_PRETRAINED_DIMENSIONS]
    return unit_rows(with_values(counts, np.sqrt(counts.data)) @ words)


def _align_languages(learned: Array, pretrained: Array, languages: Array) -> None:
    """Moves documents that are not in the main language to where their translations would be.

    Each large language is shifted to the main one's mean in the pretrained space. A ridge
    regression, fitted on the main language, then gives the learned part from the pretrained one.
    """
    placed = pretrained.any(axis=1)
    counts = np.bincount(languages[placed], minlength=1)
    main = counts.argmax()
    if counts[main] == counts.sum():
        return
    sample = np.flatnonzero(placed & (languages == main))[:_TO_FIT]
    known, wanted = pretrained[sample].astype(np.float32), learned[sample].astype(np.float32)
    mean, learned_mean = known.mean(axis=0), wanted.mean(axis=0)
    known -= mean
    mapping = np.linalg.solve(known.T @ known + np.eye(len(mean)), known.T @ wanted)
    for language in np.flatnonzero(counts).tolist():
        rows = np.flatnonzero(placed & (languages == language))
        if language != main:
            if len(rows) >= _LEAST_TO_CENTRE:
                pretrained[rows] += mean - pretrained[rows[:_TO_FIT]].mean(0, np.float32)
            learned[rows] = (pretrained[rows] - mean) @ mapping + learned_mean


class Centres:
    """Spherical k-means, on rows that are in a random order.

    Ward's tree of a sample gives the seeds, and the silhouette their number.
    """

    def __init__(self, vectors: Array, rows: Array, counts: Sequence[int]) -> None:
        self._vectors = vectors
        self._mean = vectors[rows[:_TO_FIT]].mean(axis=0, dtype=np.float32)
        points = self._points(rows[:_TO_FIT])
        tree = linkage(points[:_TO_SEED], "ward")
        cuts = (fcluster(tree, count, "maxclust") for count in counts)
        fitted = (_fit(points, _means(points[:_TO_SEED], cut)) for cut in cuts)
        self._centres = max(fitted, key=lambda centres: _silhouette(points, centres))

    def keep(self, numbers: list[int]) -> None:
        """Drops all but these centres, and numbers them in this order."""
        self._centres = self._centres[numbers]

    def nearest(self, rows: Array) -> tuple[Array, Array]:
        """The nearest centre of each row, and its cosine."""
        batches = np.array_split(rows, len(rows) // _BATCH + 1)
        cosines = np.vstack([self._points(batch) @ self._centres.T for batch in batches])
        return cosines.argmax(axis=1), cosines.max(axis=1)

    def _points(self, rows: Array) -> Array:
        return unit_rows(self._vectors[rows] - self._mean)


def _means(points: Array, groups: Array) -> Array:
    """The mean of each group that is more than a few strays."""
    numbers, sizes = np.unique(groups, return_counts=True)
    members = groups == numbers[sizes > _LEAST_SHARE * len(groups), None]
    means: Array = members.astype(np.float32) @ points / members.sum(axis=1, dtype="f4")[:, None]
    return means


def _fit(points: Array, centres: Array) -> Array:
    """Unit centres after rounds of moving each to the mean of its nearest points."""
    for _ in range(_ROUNDS):
        centres = _means(points, (points @ unit_rows(centres).T).argmax(axis=1))
    return unit_rows(centres)


def _silhouette(points: Array, centres: Array) -> float:
    """The mean of 1 - a/b, for a point's mean distances to its own group and to the next."""
    # For unit rows, the mean cosine with a group's members is the product with their mean.
    distances = np.sort(1 - points @ _means(points, (points @ centres.T).argmax(axis=1)).T)
    if distances.shape[1] < 2:
        return -1
    return float(np.mean(1 - distances[:, 0] / np.maximum(distances[:, 1], 1e-6)))
