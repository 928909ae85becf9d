"""From a clusterer's groups to folders: what the core does once, for every algorithm."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from searchclust.arrays import Array
from searchclust.features import Features
from searchclust.folders.dividing import LEAST_TO_DIVIDE, parts_of, repeat_earlier, restates_query
from searchclust.folders.labels import Label, LabelFilter, LabelRequest, label_groups
from searchclust.folders.labels.renaming import Renamer
from searchclust.folders.membership import MembershipScores, with_newcomers
from searchclust.folders.method import Method
from searchclust.folders.notes import Note
from searchclust.plugin import Group
from searchclust.result import Folder
from searchclust.search.hits import Hit
from searchclust.settings import Grouping
from searchclust.text import term_keys

LEAST_HITS = 3  # fewer are quicker to read than to group
_LEVELS = 2
_EASY_TO_SCAN = 14  # folders on a level; the core adds none of its own beyond these
_LEAST_COPIES = 3  # of a text that is like no other, for them to be a folder


@dataclass(frozen=True)
class FolderBuilder:
    """Files the hits of one search. Features have one row for each distinct text."""

    method: Method
    grouping: Grouping
    copies: dict[int, list[Hit]]
    """For the rank of each row, all the hits with its text."""
    filters: LabelFilter
    earlier: Sequence[Collection[str]] | None = None
    """When hits are regrouped, the ids in each folder that they were chosen from, if known."""
    renamer: Renamer | None = None
    notes: list[Note] = field(default_factory=list)
    """What the reader should know about the top level. `folders` adds to it."""

    def folders(
        self,
        features: Features,
        groups: Sequence[Group] = (),
        above: tuple[str, ...] = (),
        prefix: str = "",
    ) -> list[Folder]:
        """The folders for these hits, below those labelled `above`; `groups` if they are known."""
        sample, most = features, self.grouping.max_folders
        divided = np.zeros(features.size, bool)
        if not groups:
            method = self.method.for_sub_folders() if above else self.method
            if features.size > method.clusterer.max_hits:  # the rows are in a random order
                sample = features.subset(np.arange(method.clusterer.max_hits))
            groups = _run(method, sample)
        if not above:
            usual_count = max(len(groups), _EASY_TO_SCAN)
            groups, divided[: sample.size] = self._with_parts(sample, groups)
            most = (most or usual_count) if divided.any() else most
        copies = np.array([len(self.copies[rank]) for rank in features.ranks.tolist()])
        groups = [*groups, *self._repeated_texts(groups, copies[: sample.size])]
        groups, membership = _largest_first(groups, copies, sample.size if above else None)
        crowded_out = membership[most or len(groups) :].any(axis=0)
        groups, membership = groups[:most], membership[:most]

        given = [group.label for group in groups]
        labeller, in_sample = self.method.default_labeller, membership[:, : sample.size]
        labels = label_groups(labeller, sample, in_sample, given, self.filters, above)
        if features.embeddings:  # these can group hits that have no words to tell them apart
            labels = [label or Label(f"Group {prefix}{n}") for n, label in enumerate(labels, 1)]
        named = [(group, label) for group, label in zip(groups, labels, strict=True) if label]
        if not named:
            if not above:
                self.notes.append(Note("no_labels") if groups else self._why_no_groups(sample))
            return []
        membership = membership[np.array([label is not None for label in labels])]
        if not above and sample is not features:
            counts = {"sample": int(copies[: sample.size].sum()), "hits": int(copies.sum())}
            self.notes.append(Note("sampled", counts))

        # Hits that lost their group, or were not in the sample, join the folder that fits them.
        force = self.grouping.place_all and not above
        waiting = force | crowded_out | divided | (np.arange(features.size) >= sample.size)
        newcomers = np.flatnonzero(waiting & ~membership.any(axis=0))
        membership = with_newcomers(features, membership, newcomers, force=force)

        scores = MembershipScores(features, membership)
        order = np.argsort(-(membership @ copies), kind="stable")
        folders = [
            self._folder(f"{prefix}{number}", scores, n, above, *named[n])
            for number, n in enumerate(order.tolist(), 1)
        ]
        # New names come last, so that a labeller cannot change what is in any folder.
        if self.renamer and (len(folders) > 1 or not above):
            given = [folder.label for folder in folders]
            request = LabelRequest(features, membership[order], given, above, self.filters)
            for folder, label in zip(folders, self.renamer.labels(request), strict=True):
                folder.label, folder.summary = label
        return folders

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

    def _folder(
        self,
        id_: str,
        scores: MembershipScores,
        number: int,
        above: tuple[str, ...],
        group: Group,
        label: Label,
    ) -> Folder:
        features, rows = scores.features, np.flatnonzero(scores.membership[number])
        # Each hit in rank order, with the place of its text among `rows`.
        ranks = enumerate(features.ranks[rows].tolist())
        ranked = sorted((hit.rank, n, hit) for n, rank in ranks for hit in self.copies[rank])
        _, places, hits = zip(*ranked, strict=True)

        def strengths() -> list[float]:
            """The clusterer's own where it gave them, else the fit beside the best member's."""
            by_row = np.zeros(features.size)
            if group.strengths is None or not np.isin(rows, group.members).all():
                fits = scores.fits[number]
                by_row[:] = fits / max(fits[rows].max(), 1e-6)
            if group.strengths is not None:
                by_row[group.members] = group.strengths
            return list(by_row[rows[list(places)]].clip(0.01, 1).round(3).tolist())

        def words() -> list[list[str]]:
            by_row = scores.words(rows)
            return [by_row[place] for place in places]

        def children() -> list[Folder]:
            divide = len(rows) >= LEAST_TO_DIVIDE and len(above) + 1 < _LEVELS
            if not self.grouping.sub_folders or not (group.children or divide):
                return []
            # The folder's own name is shared by its hits, so it is treated as the query is.
            name, corpus = self.filters.analyzer.words(label.text), features.tokens.corpus
            named = np.isin(features.tokens.keys, term_keys(name, corpus.language_codes))
            inner = features.subset(rows, named)
            known = _renumbered(group.children, rows)
            folders = self.folders(inner, known, (*above, label.text), f"{id_}.")
            return folders if known or len(folders) > 1 else []

        return Folder(id_, label.text, list(hits), strengths, words, children, label.summary)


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


def _renumbered(groups: Sequence[Group], rows: Array) -> list[Group]:
    """The same groups in features that have only these `rows`."""
    return [
        Group(rows.searchsorted(g.members), g.strengths, g.label, _renumbered(g.children, rows))
        for g in groups
    ]
