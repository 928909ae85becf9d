"""Labelling as one replaceable step: groups and features in, labels out."""

from collections.abc import Sequence

from searchclust.arrays import Array
from searchclust.features import Features
from searchclust.folders.labels.filters import LabelFilter
from searchclust.folders.labels.request import Label, LabelRequest
from searchclust.plugin import Labeller
from searchclust.text import fold


def label_groups(
    labeller: Labeller,
    features: Features,
    membership: Array,
    given: Sequence[str | None],
    filters: LabelFilter,
    above: tuple[str, ...] = (),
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
    request = LabelRequest(features, membership, allowed, above, filters)
    return list(labeller.label(request, labeller.options()))
