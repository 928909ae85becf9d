"""Gives each hit one folder, and picks the best few hits from across the folders."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from searchclust.result import Folder
    from searchclust.search.hits import Hit


def best_folders(folders: Sequence[Folder]) -> dict[int, Folder]:
    """By rank, the folder that each filed hit belongs to most strongly. A tie goes to the first."""
    homes = {hit.rank: folder for folder in reversed(folders) for hit in folder.hits}
    if len(homes) < sum(len(folder.hits) for folder in folders):  # some folders overlap
        strongest: dict[int, float] = {}
        for folder in folders:
            for rank, strength in strengths_by_rank(folder).items():
                if strength > strongest.get(rank, 0):
                    strongest[rank], homes[rank] = strength, folder
    return homes


def strengths_by_rank(folder: Folder) -> dict[int, float]:
    return dict(zip((hit.rank for hit in folder.hits), folder.strengths, strict=True))


def spread(hits: Sequence[Hit], homes: Mapping[int, Folder]) -> list[Hit]:
    """All the hits in rounds: each folder's best, then each folder's second best, and so on.

    `homes` gives by rank the folder of each hit that has one. Within a round the engine's order
    holds. Other counts as one more folder.
    """
    taken: dict[Folder | None, int] = {}
    rounds = []
    for hit in hits:
        home = homes.get(hit.rank)
        taken[home] = taken.get(home, 0) + 1
        rounds.append(taken[home])
    return [hits[n] for n in sorted(range(len(hits)), key=rounds.__getitem__)]
