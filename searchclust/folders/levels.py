"""The labelled groups of one level of folders: what the core does once, for every algorithm."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from searchclust.arrays import Array
from searchclust.features import Features
from searchclust.folders.banning import keep_unrelated
from searchclust.folders.dividing import parts_of, repeat_earlier, restates_query
from searchclust.folders.labels import Label, LabelFilter, label_groups
from searchclust.folders.method import Method
from searchclust.folders.notes import Note
from searchclust.plugin import Group
from searchclust.search.hits import Hit
from searchclust.settings import Grouping

LEAST_HITS = 3  # fewer are quicker to read than to group
_EASY_TO_SCAN = 14  # folders on a level; the core adds none of its own beyond these
_LEAST_COPIES = 3  # of a text that is like no other, for them to be a folder


class Level(NamedTuple):
    """Groups with a label each, the largest first."""

    groups: list[Group]
    labels: list[Label]
    membership: Array
    """Groups × rows: true where a row is in a group."""
    waiting: Array
    """The rows that lost their group or were not in the sample, and may join one that fits."""


@dataclass(frozen=True)
class LevelFinder:
    """Groups and labels the hits of one search. Features have one row for each distinct text."""

    method: Method
    grouping: Grouping
    copies: dict[int, list[Hit]]
    """For the rank of each row, all the hits with its text."""
    filters: LabelFilter
    earlier: Sequence[Collection[str]] | None = None
    """When hits are regrouped, the ids in each folder that they were chosen from, if known."""
    unbanned: Features | None = None
    """If labels are banned, the top level's features with the banned phrases left in."""
    notes: list[Note] = field(default_factory=list)
    """What the reader should know about the top level. `level` adds to it."""

    def level(
        self,
        features: Features,
        groups: Sequence[Group] = (),
        above: tuple[str, ...] = (),
        prefix: str = "",
    ) -> Level:
        """The level below the folders labelled `above`; from `groups`, if they are known."""
        sample, most = features, self.grouping.max_folders
        if not groups:
            method = self.method.for_sub_folders() if above else self.method
            if features.size > method.clusterer.max_hits:  # the rows are in a random order
                sample = features.subset(np.arange(method.clusterer.max_hits))
            groups = _run(method, sample)
        waiting = np.arange(features.size) >= sample.size
        if not above:
            usual_count = max(len(groups), _EASY_TO_SCAN)
            groups, waiting[: sample.size] = self._with_parts(sample, groups)
            most = (most or usual_count) if waiting[: sample.size].any() else most
            if self.unbanned:
                groups, waiting = self._beside_unbanned(self.unbanned, features, groups)
        copies = self.copy_counts(features)
        groups = [*groups, *self._repeated_texts(groups, copies[: sample.size])]
        groups, membership = _largest_first(groups, copies, sample.size if above else None)
        waiting |= membership[most or len(groups) :].any(axis=0)
        groups, membership = groups[:most], membership[:most]

        given = [group.label for group in groups]
        labeller, in_sample = self.method.default_labeller, membership[:, : sample.size]
        labels = label_groups(labeller, sample, in_sample, given, self.filters, above)
        if features.embeddings:  # these can group hits that have no words to tell them apart
            labels = [label or Label(f"Group {prefix}{n}") for n, label in enumerate(labels, 1)]
        named = [n for n, label in enumerate(labels) if label]
        if not above and not named:
            self.notes.append(Note("no_labels") if groups else self._why_no_groups(sample))
        elif not above and sample is not features:
            counts = {"sample": int(copies[: sample.size].sum()), "hits": int(copies.sum())}
            self.notes.append(Note("sampled", counts))
        groups = [groups[n] for n in named]
        return Level(groups, [*filter(None, labels)], membership[named], waiting)

    def copy_counts(self, features: Features) -> Array:
        """How many hits each row stands for."""
        return np.array([len(self.copies[rank]) for rank in features.ranks.tolist()])

    def _beside_unbanned(
        self, unbanned: Features, features: Features, groups: Sequence[Group]
    ) -> tuple[list[Group], Array]:
        """The groups that there would be with no ban, but for those that a ban concerns."""
        finder = replace(self, filters=self.filters.without_bans(), unbanned=None, notes=[])
        before = finder.level(unbanned)
        pairs = zip(before.groups, before.labels, strict=True)
        labelled = [replace(group, label=label.text) for group, label in pairs]
        groups, freed = keep_unrelated(labelled, groups, unbanned, features, self.filters)
        return groups, before.waiting | freed

    def _with_parts(self, features: Features, groups: Sequence[Group]) -> tuple[list[Group], Array]:
        """Replaces groups that say nothing new by their parts. Also gives the rows of those."""
        divided = np.zeros(features.size, bool)
        # The user's own number of folders, or fields to group by, are taken at their word.
        if self.grouping.fields or self.method != self.method.for_sub_folders():
            return list(groups), divided
        repeats = [False] * len(groups)
        if self.earlier is not None:
            ids = [self.copies[rank][0].id for rank in features.ranks.tolist()]
            earlier = np.array([[id_ in own for id_ in ids] for own in map(set, self.earlier)])
            repeats = repeat_earlier(groups, earlier)
        finer: list[Group] = []
        for group, repeated in zip(groups, repeats, strict=True):
            divide = repeated or restates_query(features, group)
            parts = parts_of(features, group, partial(_run, self.method)) if divide else []
            divided[group.members] |= bool(parts)
            finer += parts or [group]
        if self.grouping.max_folders and len(finer) > self.grouping.max_folders:  # no room
            return list(groups), np.zeros(features.size, bool)
        if groups and all(repeats) and not divided.any():
            self.notes.append(Note("nothing_finer"))
        return finer, divided

    def _repeated_texts(self, groups: Sequence[Group], copies: Array) -> list[Group]:
        """A group for each much copied text that is in no other, if it is among the largest."""
        alone = copies >= _LEAST_COPIES
        if not alone.any():
            return []
        for group in groups:
            alone[group.members] = False
        rows = np.flatnonzero(alone)
        if not self.grouping.fields:  # by a field, each of its values is a folder
            sizes = [*(copies[group.members].sum() for group in groups), *copies[rows]]
            largest = np.argsort(np.negative(sizes), kind="stable")[:_EASY_TO_SCAN] - len(groups)
            rows = rows[largest[largest >= 0]]
        return [Group([row]) for row in rows.tolist()]

    def _why_no_groups(self, features: Features) -> Note:
        if features.size < LEAST_HITS:
            return Note("too_few_hits", {"least": LEAST_HITS})
        if not features.tokens.content_terms:
            return Note("no_words")
        return Note("no_groups", {"algorithm": self.method.clusterer.name})


def _run(method: Method, features: Features) -> list[Group]:
    enough = features.size >= LEAST_HITS and features.tokens.content_terms
    return method.run(features) if enough else []


def _largest_first(
    groups: Sequence[Group], copies: Array, parent_size: int | None
) -> tuple[list[Group], Array]:
    """The distinct groups of two hits or more, and their membership (groups × rows).

    A group that holds all the `parent_size` rows of its parent is left out too.
    """
    membership = np.zeros((len(groups), len(copies)), bool)
    for row, group in zip(membership, groups, strict=True):
        row[group.members] = True
    sizes, distinct = membership @ copies, dict[bytes, int]()
    for n in np.argsort(-sizes, kind="stable").tolist():
        if sizes[n] > 1 and not (parent_size and membership[n].sum() == parent_size):
            distinct.setdefault(membership[n].tobytes(), n)
    kept = list(distinct.values())
    return [groups[n] for n in kept], membership[kept]
