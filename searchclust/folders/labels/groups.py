"""The groups of one level as their possible names are measured against them."""

from typing import NamedTuple

import numpy as np

from searchclust.arrays import Array, unit_rows
from searchclust.folders.labels.language import label_language
from searchclust.folders.labels.request import LabelRequest

PRECISION_POWER = 0.7  # how much it matters that few other hits have a name
CLOSENESS_WEIGHT = 5.0  # a name's score is multiplied by exp(this × its closeness)
_DEVIATION_WEIGHT = 0.5  # how much a name's closeness loses by being uneven
_CENTRING = 0.8  # how much of what all groups have in common is taken from the hits' vectors


class Candidate(NamedTuple):
    """A possible name for a group: a noun phrase of its hits, or a field."""

    score: float
    share: float
    """Of the group's hits, those that hold the phrase or belong to the field."""
    terms: frozenset[int]
    """The keys of its words, stop words aside."""
    phrase: int = -1
    """A phrase's number among the `NounPhrases`."""
    preferred: bool = False
    field: str = ""
    """A field's name."""


class Groups:
    """What is worked out once about the groups of a request."""

    def __init__(self, request: LabelRequest) -> None:
        self.request, tokens = request, request.features.tokens
        self.members = request.membership.astype(np.float32)
        """Groups × hits: 1 for a member."""
        self.sizes = np.maximum(self.members.sum(axis=1, keepdims=True), 1)
        """Groups × 1."""
        self.others = request.features.size - self.sizes
        """Groups × 1: the number of hits outside each."""
        languages = tokens.hit_languages
        self.language = label_language(tokens, languages, request.filters.query)
        self.in_language = languages == self.language
        """Which hits are in the language that labels should be in."""
        hits, self._weights = request.features.pretrained_hits, self.members / self.sizes
        common = self._weights.mean(axis=0) @ hits * (len(self.members) > 1)
        self._hits = unit_rows(hits - np.float32(_CENTRING) * common)

    def closeness(self, vectors: Array) -> Array:
        """Groups × names, from the names' unit vectors (groups × names × dimensions).

        It is the mean cosine of a name with its group's hits, less half their standard deviation:
        a subject is near every hit, while an example is near only some.
        """
        flat = vectors.reshape(-1, vectors.shape[2])
        cosines = (flat @ self._hits.T).reshape(*vectors.shape[:2], -1)
        weights = self._weights[:, :, None]
        mean, square = (cosines @ weights)[..., 0], (cosines**2 @ weights)[..., 0]
        closeness: Array = mean - _DEVIATION_WEIGHT * np.sqrt(np.maximum(square - mean**2, 0))
        return closeness
