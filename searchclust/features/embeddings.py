"""Embeddings of whole hits, from an encoder or from the caller, and how much they count."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from searchclust.arrays import Array, unit_rows
from searchclust.errors import InputError
from searchclust.features.centring import centred_cosines, centred_vectors
from searchclust.lazy import cached_property

# The embeddings' share of the similarity, for hits of these mean numbers of tokens. A snippet's
# embedding is mostly about the query, so it counts less.
_TOKENS, _SHARES = (40, 120), (0.15, 0.35)
# The caller's vectors decide alone if they measure something other than the words do. That shows
# in a low correlation with the words' cosines, or in groups sharper than a text model ever gives.
_UNRELATED, _RELATED = 0.15, 0.35  # correlations
_BLURRED, _SHARP = 0.6, 0.75  # the median cosine of a hit's second-nearest neighbour
SAMPLE = 500  # the most hits that are compared to find that out
MAX_DIMENSIONS = 16_384


@dataclass(frozen=True)
class Embeddings:
    """`rows` is hits × dimensions, with unit rows or zeros. `share` is from 0 to 1."""

    rows: Array
    share: float

    @classmethod
    def of_texts(cls, rows: Array, mean_tokens: float) -> "Embeddings":
        return cls(rows, float(np.interp(mean_tokens, _TOKENS, _SHARES)))

    def as_callers(self, by_words: Array) -> "Embeddings":
        """The same with the share that a caller's own vectors get.

        `by_words` is the similarity of the first `SAMPLE` hits by their words.
        """
        if len(by_words) < 3:
            return Embeddings(self.rows, 1)
        sample = self.rows[:SAMPLE]
        cosines, pairs = centred_cosines(sample @ sample.T), np.triu_indices(len(sample), 1)
        both = np.array([cosines[pairs], by_words[pairs]])
        own, other = unit_rows(both - both.mean(axis=1, keepdims=True))
        neighbour = np.median(np.partition(cosines, -3, axis=1)[:, -3])
        share = max(
            np.interp(own @ other, (_UNRELATED, _RELATED), (1, self.share)),
            np.interp(neighbour, (_BLURRED, _SHARP), (self.share, 1)),
        )
        return Embeddings(self.rows, float(share))

    def take(self, rows: Array) -> "Embeddings":
        return Embeddings(self.rows[rows], self.share)

    def mixed_cosines(self, cosines: Array) -> Array:
        """Hits × hits: (1 - share) × `cosines` + share × the centred cosines of the embeddings."""
        mixed: Array = (1 - self.share) * cosines + self.share * self._cosines
        return mixed

    def mixed_vectors(self, vectors: Array) -> Array:
        """Unit rows: `vectors` beside the centred embeddings, so that products mix likewise."""
        parts = (1 - self.share) ** 0.5 * vectors, self.share**0.5 * centred_vectors(self.rows)
        return unit_rows(np.hstack(parts))

    @cached_property
    def _cosines(self) -> Array:
        return centred_cosines(self.rows @ self.rows.T)


def checked_vectors(given: Any, count: int) -> Array:
    """The caller's vectors for `count` documents, as a dense matrix with unit rows."""
    wanted = f"vectors must have one row of numbers for each of the {count:,} documents"
    try:
        if len(getattr(given, "shape", ())) == 2 and given.shape[1] > MAX_DIMENSIONS:
            raise InputError(f"vectors may have at most {MAX_DIMENSIONS:,} dimensions.")
        rows = np.asarray(_dense(given), np.float32, order="C")
    except (TypeError, ValueError):
        raise InputError(f"{wanted}, all of one length.") from None
    if not count and not rows.size:
        return np.zeros((0, 1), np.float32)
    if rows.ndim != 2 or len(rows) != count or not rows.size:
        raise InputError(f"{wanted}, not the shape {rows.shape}.")
    for position in np.flatnonzero(~np.isfinite(rows).all(axis=1))[:1].tolist():
        raise InputError(f"Row {position + 1} (position {position}) of vectors holds NaN or inf.")
    largest = np.abs(rows).max(axis=1, keepdims=True)  # so that tiny rows become unit rows too
    return unit_rows(rows / np.where(largest, largest, 1))


def _dense(given: Any) -> Any:
    if hasattr(given, "toarray"):  # SciPy
        return given.toarray()
    if hasattr(given, "detach"):  # PyTorch
        return given.detach().cpu().float().numpy()
    for method in "to_list", "to_pylist":  # a column of lists in pandas, Polars or Arrow
        if len(getattr(given, "shape", [0])) == 1 and hasattr(given, method):
            return getattr(given, method)()
    return given
