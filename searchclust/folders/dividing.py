"""Replaces a group by its parts, when as a whole it would tell the reader nothing new."""

from collections.abc import Callable, Sequence

import numpy as np

from searchclust.arrays import Array, unit_rows
from searchclust.features import Features, Role
from searchclust.plugin import Group

LEAST_TO_DIVIDE = 20  # texts; fewer are quicker to read than to open in parts
_TOO_MANY_TO_SCAN = 70  # texts
_MOST, _STILL_MOST = 0.6, 0.45  # of the hits: for a group to be divided, and for a part of it
_SAME_SUBJECT = 0.47  # the cosine of a group's centre with that of the other hits
_ROUNDS = 3  # the most times that one group is divided
_SAME_HITS = 0.7  # the Jaccard overlap from which a group repeats an earlier folder


def restates_query(features: Features, group: Group, share: float = _MOST) -> bool:
    """Whether a group is simply what was searched for, as "Summaries" is for "summarization".

    Such a group is large, has this `share` of the hits, and is on the same subject as the rest. The
    commonest sense of an ambiguous query has most of the hits too, but is unlike the rest.
    """
    size = len(group.members)
    if not max(_TOO_MANY_TO_SCAN, share * features.size) <= size:
        return False
    if group.label or not (features.tokens.roles == Role.QUERY).any():
        return False
    inside = np.isin(np.arange(features.size), group.members)
    own, rest = unit_rows(np.array([inside, ~inside], np.float32) @ features.uncentred_vectors())
    return size == features.size or bool(own @ rest >= _SAME_SUBJECT)


def repeat_earlier(groups: Sequence[Group], earlier: Array) -> list[bool]:
    """Which groups of a regrouping only bring back one of the folders that were chosen for it.

    `earlier` is folders × hits. If it has no rows, the folders are not known. One or two large
    groups are then taken to be them.
    """
    if not len(earlier):
        return [len(groups) <= 2 and len(group.members) >= LEAST_TO_DIVIDE for group in groups]

    def overlap(group: Group) -> float:
        shared = earlier[:, group.members].sum(axis=1)
        return float((shared / (earlier.sum(axis=1) + len(group.members) - shared)).max())

    return [overlap(group) >= _SAME_HITS for group in groups]


def parts_of(
    features: Features, group: Group, run: Callable[[Features], list[Group]], rounds: int = _ROUNDS
) -> list[Group]:
    """The groups that `run` finds inside a group, if it finds two or more.

    A part that still restates the query is divided in turn.
    """
    rows = np.unique(group.members)
    parts = list(group.children) or [
        Group(rows[part.members], part.strengths, part.label)
        for part in run(features.subset(rows))
        if 1 < len(part.members) < len(rows)
    ]
    if len(parts) < 2:
        return []
    finer: list[Group] = []
    for part in parts:
        again = rounds > 1 and restates_query(features, part, _STILL_MOST)
        finer += (again and parts_of(features, part, run, rounds - 1)) or [part]
    return finer
