"""From a clusterer's groups to folders: what the core does once, for every algorithm."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from searchclust.arrays import Array
from searchclust.features import Features
from searchclust.folders.labels import Label, LabelFilter, label_groups
from searchclust.folders.membership import MembershipScores, with_newcomers
from searchclust.folders.method import Method
from searchclust.folders.notes import Note
from searchclust.plugin import Group
from searchclust.result import Folder
from searchclust.search.hits import Hit
from searchclust.settings import Grouping

LEAST_HITS = 3  # fewer are quicker to read than to group
_LEAST_TO_DIVIDE = 20
_LEVELS = 2


@dataclass(frozen=True)
class FolderBuilder:
    """Files the hits of one search.

    Features have one row for each distinct text; `copies` maps its rank to all hits with it.
    """

    method: Method
    grouping: Grouping
    copies: dict[int, list[Hit]]
    filters: LabelFilter
    notes: list[Note] = field(default_factory=list)  # about the top level

    def folders(
        self,
        features: Features,
        groups: Sequence[Group] = (),
        above: tuple[str, ...] = (),
        prefix: str = "",
    ) -> list[Folder]:
        """The folders for these hits, below those labelled `above`; `groups` if they are known."""
        sample = features
        if not groups:
            method = self.method.for_sub_folders() if above else self.method
            if features.size > method.clusterer.max_hits:  # the rows are as if shuffled
                sample = features.subset(np.arange(method.clusterer.max_hits))
            if sample.size >= LEAST_HITS and sample.tokens.content_terms:
                groups = method.run(sample)
        weights = np.array([len(self.copies[rank]) for rank in features.ranks.tolist()])
        groups, membership, crowded_out = self._worth_showing(groups, weights, sample.size, above)
        if not groups:
            if not above:
                self.notes.append(self._why_no_groups(sample))
            return []

        given = [group.label for group in groups]
        labels = label_groups(sample, membership[:, : sample.size], given, self.filters, above)
        named = [(group, label) for group, label in zip(groups, labels, strict=True) if label]
        membership = membership[np.array([label is not None for label in labels])]

        if not above and not named:
            self.notes.append(Note("no_labels"))
        elif not above and sample is not features:
            counts = {"sample": int(weights[: sample.size].sum()), "hits": int(weights.sum())}
            self.notes.append(Note("sampled", counts))

        force = self.grouping.place_all and not above
        waiting = force | crowded_out | (np.arange(features.size) >= sample.size)
        newcomers = np.flatnonzero(waiting & ~membership.any(axis=0))
        membership = with_newcomers(features, membership, newcomers, force=force)

        belonging = MembershipScores(features, membership)
        order = np.argsort(-(membership @ weights), kind="stable")
        return [
            self._folder(f"{prefix}{number}", belonging, n, above, *named[n])
            for number, n in enumerate(order.tolist(), 1)
        ]

    def _why_no_groups(self, features: Features) -> Note:
        if features.size < LEAST_HITS:
            return Note("too_few_hits", {"least": LEAST_HITS})
        if not features.tokens.content_terms:
            return Note("no_words")
        return Note("no_groups", {"algorithm": self.method.clusterer.name})

    def _worth_showing(
        self, groups: Sequence[Group], weights: Array, sampled: int, above: tuple[str, ...]
    ) -> tuple[list[Group], Array, Array]:
        """The distinct groups of two hits or more, largest first, and the rows of any too many."""
        membership = np.zeros((len(groups), len(weights)), bool)
        for row, group in zip(membership, groups, strict=True):
            row[group.members] = True
        # Many copies of a text that is like no other are a topic by themselves.
        repeated = np.flatnonzero((weights[:sampled] > 2) & ~membership[:, :sampled].any(axis=0))
        groups = [*groups, *(Group([row]) for row in repeated.tolist())]
        membership = np.vstack([membership, repeated[:, None] == np.arange(len(weights))])

        sizes, distinct = membership @ weights, dict[bytes, int]()
        for n in np.argsort(-sizes, kind="stable").tolist():
            repeats_parent = above and membership[n, :sampled].all()
            if sizes[n] > 1 and not repeats_parent:
                distinct.setdefault(membership[n].tobytes(), n)
        order = list(distinct.values())
        kept = order[: self.grouping.max_folders]
        crowded_out = np.asarray(membership[order[len(kept) :]].any(axis=0))
        return [groups[n] for n in kept], membership[kept], crowded_out

    def _folder(
        self,
        id_: str,
        belonging: MembershipScores,
        number: int,
        above: tuple[str, ...],
        group: Group,
        label: Label,
    ) -> Folder:
        features, rows = belonging.features, np.flatnonzero(belonging.membership[number])
        ranks = enumerate(features.ranks[rows].tolist())
        ranked = sorted((hit.rank, n, hit) for n, rank in ranks for hit in self.copies[rank])
        _, places, hits = zip(*ranked, strict=True)

        def strengths() -> list[float]:
            by_row = np.zeros(features.size)
            if group.strengths is None or not np.isin(rows, group.members).all():
                fits = belonging.fits[number]
                by_row[:] = fits / max(fits[rows].max(), 1e-6)
            if group.strengths is not None:
                by_row[group.members] = group.strengths
            return list(by_row[rows[list(places)]].clip(0.01, 1).round(3).tolist())

        def words() -> list[list[str]]:
            by_row = belonging.words(rows)
            return [by_row[place] for place in places]

        def children() -> list[Folder]:
            divide = len(rows) >= _LEAST_TO_DIVIDE and len(above) + 1 < _LEVELS
            if not self.grouping.sub_folders or not (group.children or divide):
                return []
            inner = features.subset(
                rows, np.isin(features.tokens.keys, np.fromiter(label.keys, "u8"))
            )
            known = _renumbered(group.children, rows)
            folders = self.folders(inner, known, (*above, label.text), f"{id_}.")
            return folders if known or len(folders) > 1 else []

        return Folder(id_, label.text, list(hits), strengths, words, children)


def _renumbered(groups: Sequence[Group], rows: Array) -> list[Group]:
    return [
        Group(rows.searchsorted(g.members), g.strengths, g.label, _renumbered(g.children, rows))
        for g in groups
    ]
