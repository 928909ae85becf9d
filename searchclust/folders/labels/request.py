"""What a labeller is given, and what it gives back."""

from dataclasses import dataclass
from typing import NamedTuple

from searchclust.arrays import Array
from searchclust.features import Features
from searchclust.folders.labels.filters import LabelFilter

_SNIPPET = 50  # tokens


class Label(NamedTuple):
    text: str
    summary: str | None = None


@dataclass(frozen=True)
class LabelRequest:
    """The groups of one level, which are labelled together so that their labels differ."""

    features: Features
    membership: Array
    """Groups × hits: true where a hit is in a group."""
    given: list[str | None]
    """For each group, the label from its clusterer, if it has one that may be shown."""
    above: tuple[str, ...]
    """The labels of the folders that these groups are inside, the outermost first."""
    filters: LabelFilter

    @property
    def snippets(self) -> bool:
        """Whether the hits are as short as titles or a web engine's snippets."""
        return len(self.features.tokens) <= _SNIPPET * self.features.size
