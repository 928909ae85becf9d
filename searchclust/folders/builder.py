"""Makes `Folder`s of the groups of a level. Sub-folders are found when they are first read."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from searchclust.arrays import Array
from searchclust.features import Features
from searchclust.folders.dividing import LEAST_TO_DIVIDE
from searchclust.folders.labels import Label, LabelRequest
from searchclust.folders.labels.renaming import Renamer
from searchclust.folders.levels import LevelFinder
from searchclust.folders.membership import MembershipScores, with_newcomers
from searchclust.plugin import Group
from searchclust.result import Folder
from searchclust.text import term_keys

_LEVELS = 2


@dataclass(frozen=True)
class FolderBuilder:
    """Files the hits of one search."""

    finder: LevelFinder
    renamer: Renamer | None = None

    def folders(
        self,
        features: Features,
        groups: Sequence[Group] = (),
        above: tuple[str, ...] = (),
        prefix: str = "",
    ) -> list[Folder]:
        """The folders for these hits, below those labelled `above`; `groups` if they are known."""
        level = self.finder.level(features, groups, above, prefix)
        if not level.groups:
            return []
        force = self.finder.grouping.place_all and not above
        newcomers = np.flatnonzero((level.waiting | force) & ~level.membership.any(axis=0))
        membership = with_newcomers(features, level.membership, newcomers, force=force)

        scores = MembershipScores(features, membership)
        order = np.argsort(-(membership @ self.finder.copy_counts(features)), kind="stable")
        folders = [
            self._folder(f"{prefix}{number}", scores, n, above, level.groups[n], level.labels[n])
            for number, n in enumerate(order.tolist(), 1)
        ]
        # New names come last, so that a labeller cannot change what is in any folder.
        if self.renamer and (len(folders) > 1 or not above):
            given: list[str | None] = [folder.label for folder in folders]
            request = LabelRequest(features, membership[order], given, above, self.finder.filters)
            for folder, label in zip(folders, self.renamer.labels(request), strict=True):
                folder.label, folder.summary = label
        return folders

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
        ranked = sorted((hit.rank, n, hit) for n, rank in ranks for hit in self.finder.copies[rank])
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
            if not self.finder.grouping.sub_folders or not (group.children or divide):
                return []
            # The folder's own name is shared by its hits, so it is treated as the query is.
            name, corpus = self.finder.filters.analyzer.words(label.text), features.tokens.corpus
            named = np.isin(features.tokens.keys, term_keys(name, corpus.language_codes))
            features.free_memory()
            inner = features.subset(rows, named)
            known = _renumbered(group.children, rows)
            folders = self.folders(inner, known, (*above, label.text), f"{id_}.")
            return folders if known or len(folders) > 1 else []

        return Folder(id_, label.text, list(hits), strengths, words, children, label.summary)


def _renumbered(groups: Sequence[Group], rows: Array) -> list[Group]:
    """The same groups in features that have only these `rows`."""
    return [
        Group(rows.searchsorted(g.members), g.strengths, g.label, _renumbered(g.children, rows))
        for g in groups
    ]
