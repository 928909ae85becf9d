"""Finds new subjects among the hits that a refresh left in Other."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from searchclust.folders.saved.view import View
from searchclust.result import Folder
from searchclust.text import fold, key

if TYPE_CHECKING:
    from searchclust.index import Index

_LEAST_NEW = 3  # hits
_LEAST_UNFILED = 0.5  # the share of a group's hits that must be in Other
_MOST_UNFILED, _MOST_FILED = 350, 150  # hits that are grouped


@dataclass(frozen=True)
class Proposal:
    """A folder that some hits of Other could have. `ids` are the most typical first."""

    label: str
    ids: list[str]


def proposals(index: Index, view: View) -> list[Proposal]:
    """Other is grouped along with some filed hits, which show what sets its subjects apart."""
    members, outline = view.record.members, view.outline
    present = sorted(set(outline.hits[None]) - view.missing, key=key)
    unfiled = [i for i in present if not members[i].folders and members[i].filed_by != "person"]
    unfiled = sorted(unfiled, key=lambda id_: -members[id_].arrived)[:_MOST_UNFILED]
    if sum(bool(members[id_].arrived) for id_ in unfiled) < _LEAST_NEW:
        return []
    filed = [id_ for id_ in present if members[id_].folders][:_MOST_FILED]
    free, taken = set(unfiled), {fold(outline.folders[id_].label) for id_ in outline.below(None)}

    def proposed(folder: Folder) -> list[Proposal]:
        pairs = sorted(zip(folder.strengths, folder.hits, strict=True), key=lambda pair: -pair[0])
        ids = [hit.id for _, hit in pairs if hit.id in free]
        if sum(bool(members[id_].arrived) for id_ in ids) < _LEAST_NEW:
            return []
        if len(ids) < _LEAST_UNFILED * len(pairs) or fold(folder.label) in taken:
            return [proposal for inner in folder.folders for proposal in proposed(inner)]
        free.difference_update(ids)
        return [Proposal(folder.label, ids)]

    result = index.cluster(unfiled + filed, view.record.search.query)
    return [proposal for folder in result.folders for proposal in proposed(folder)]
