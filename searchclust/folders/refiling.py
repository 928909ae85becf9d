"""Lets embeddings correct the groups of any algorithm, even one that looks only at phrases."""

from collections.abc import Sequence

import numpy as np

from searchclust.arrays import Array, unit_rows
from searchclust.plugin import Group

_ROUNDS = 10
_CLEAR_FIT = 0.5  # the cosine with a group's centre at which a hit in no group joins it


def refiled(groups: Sequence[Group], vectors: Array, share: float) -> list[Group]:
    """The groups after each hit has left those that it fits much worse than its best one.

    `vectors` is hits × dimensions. A hit stays where its cosine with the group's centre is at
    least `share` of its best such cosine, so with a share of 1 this is k-means from these groups.
    """
    before = np.zeros((len(groups), len(vectors)), bool)
    for row, group in zip(before, groups, strict=True):
        row[group.members] = True
    members = before
    for _ in range(_ROUNDS if groups else 0):
        fits = unit_rows(members.astype(np.float32) @ vectors) @ vectors.T
        best = fits.max(axis=0)
        kept = members & ((fits >= share * best) | (best <= 0))
        moving = np.flatnonzero(~kept.any(axis=0) & (members.any(axis=0) | (best >= _CLEAR_FIT)))
        kept[fits.argmax(axis=0)[moving], moving] = True
        if (kept == members).all():
            break
        members = kept
    rows = zip(groups, before, members, strict=True)
    return [_changed(group, old, new) for group, old, new in rows if new.any()]


def _changed(group: Group, old: Array, new: Array) -> Group:
    """A group keeps its label while most of its hits are those that the label was chosen for."""
    if (old == new).all():
        return group
    label = group.label if 2 * (old & new).sum() > new.sum() else None
    return Group(np.flatnonzero(new), label=label, children=_within(group.children, new))


def _within(groups: Sequence[Group], kept: Array) -> list[Group]:
    parts = ((g, np.asarray(g.members)[kept[g.members]]) for g in groups)
    return [Group(rows, None, g.label, _within(g.children, kept)) for g, rows in parts if len(rows)]
