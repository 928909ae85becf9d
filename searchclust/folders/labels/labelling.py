"""Labelling as one replaceable step: groups and features in, labels out."""

from collections.abc import Callable, Sequence

from searchclust.arrays import Array
from searchclust.features import Features
from searchclust.folders.labels.choosing import noun_phrase_labels
from searchclust.folders.labels.filters import LabelFilter
from searchclust.folders.labels.request import Label, LabelRequest
from searchclust.text import fold


def label_groups(
    features: Features,
    membership: Array,
    given: Sequence[str | None],
    filters: LabelFilter,
    above: tuple[str, ...] = (),
    labeller: Callable[[LabelRequest], list[Label | None]] = noun_phrase_labels,
) -> list[Label | None]:
    """A label for each row of `membership` (groups × hits), or None if nothing will do.

    The labels that a clusterer has `given` reach the labeller only if they pass the filters and
    differ from each other and from those `above`.
    """
    if not len(membership):
        return []
    taken, allowed = {"other", *map(fold, above)}, list[str | None]()
    for text in (filters.mended(text) if text else "" for text in given):
        allowed.append(text if text and fold(text) not in taken else None)
        taken.add(fold(text))
    return labeller(LabelRequest(features, membership, allowed, above, filters))
