"""What a labeller is given, and what it gives back."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from searchclust.arrays import Array
from searchclust.document import Document
from searchclust.features import Features
from searchclust.folders.labels.filters import LabelFilter

_SNIPPET = 50  # tokens


class Label(NamedTuple):
    """A folder's name, and perhaps a sentence on what its hits are about."""

    text: str
    summary: str | None = None


@dataclass(frozen=True)
class LabelRequest:
    """The groups of one level, which are labelled together so that their labels differ."""

    features: Features
    membership: Array
    """Groups × hits: true where a hit is in a group."""
    given: list[str | None]
    """For each group, the label so far: its clusterer's if any, and then the default labeller's."""
    above: tuple[str, ...]
    """The labels of the folders that these groups are inside, the outermost first."""
    filters: LabelFilter

    @property
    def query(self) -> str:
        """The words that found the hits, which no label needs to repeat."""
        return " ".join(self.filters.query)

    def examples(self, group: int, most: int) -> list[Document]:
        """Up to `most` hits of a group, spread evenly over the half that is nearest its centre."""
        rows = np.flatnonzero(self.membership[group])
        vectors = self.features.vectors[rows]
        nearest = rows[np.argsort(-(vectors @ vectors.sum(axis=0)), kind="stable")]
        step = max(len(rows) // (2 * most), 1)
        return [self.features.documents[row] for row in nearest[::step][:most].tolist()]

    @property
    def snippets(self) -> bool:
        """Whether the hits are as short as titles or a web engine's snippets."""
        return len(self.features.tokens) <= _SNIPPET * self.features.size
