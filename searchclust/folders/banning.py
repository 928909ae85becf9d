"""Confines the effect of a banned label to the folders that it concerns.

A ban cuts a phrase out of the hits. Grouping them afresh could then change any folder, since a
clusterer's choices depend on each other. So the hits are grouped both with and without the phrase.
"""

from collections.abc import Sequence

import numpy as np

from searchclust.arrays import Array
from searchclust.features import Features, Role
from searchclust.folders.labels import LabelFilter
from searchclust.plugin import Group

_HELD_TOGETHER = 0.5  # a phrase in more than this share of a group may be what made the group
_ENOUGH = 10  # free hits that make a group, even if most of their new group's hits are not free


def keep_unrelated(
    before: Sequence[Group],
    after: Sequence[Group],
    unbanned: Features,
    features: Features,
    filters: LabelFilter,
) -> tuple[list[Group], Array]:
    """The groups to show, and which rows were in a group that is not kept.

    The labelled groups from `before` the ban stay, unless a banned phrase is in their label or in
    most of their hits. The hits that are then free go by the groups from `after` it.
    """
    cut = _barriers(features) > _barriers(unbanned)
    kept, freed, free = [], np.zeros(features.size, bool), np.ones(features.size, bool)
    for group in before:
        if filters.bans(group.label or "") or cut[group.members].mean() > _HELD_TOGETHER:
            freed[group.members] = True
        else:
            kept.append(group)
            free[group.members] = False
    if not kept:
        return list(after), freed
    new = []
    for group in after:
        members = np.asarray(group.members)
        own = free[members]
        if freed[members[own]].any() and own.sum() >= min(len(members) / 2, _ENOUGH):
            new.append(group if own.all() else Group(members[own], label=group.label))
    new.sort(key=lambda group: -len(group.members))
    return [*new[: max(len(before), len(after)) - len(kept)], *kept], freed


def _barriers(features: Features) -> Array:
    """How many tokens of each hit are barriers, as a banned phrase becomes one."""
    tokens = features.tokens
    is_barrier = (tokens.roles == Role.BARRIER).take(tokens.terms)
    return np.bincount(tokens.hits[is_barrier], minlength=features.size)
