"""Gives each hit one folder, and picks the best few hits from across the folders."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from searchclust.result import Folder
    from searchclust.search.hits import Hit

# A hit's strength is divided by its rank to this power, so the 100th loses a fifth to the first.
_RANK_WEIGHT = 0.05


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


def spread(hits: Sequence[Hit], folders: Sequence[Folder]) -> list[Hit]:
    """All the hits: the engine's best, a typical one of each other folder, and then the rest.

    A folder's first hit is often at its edge and about something else, hence a typical one. The
    rest follow in rounds of one from each folder and from Other, in the engine's order.
    """
    homes = best_folders(folders)
    unseen = (folder for folder in folders if folder is not homes.get(0))
    first = dict.fromkeys([*hits[:1], *map(_typical, unseen)])
    taken, rounds = Counter["Folder | None"](), {}
    for hit in hits:
        if hit not in first:
            taken[homes.get(hit.rank)] += 1
            rounds[hit] = taken[homes.get(hit.rank)]
    return [*first, *sorted(rounds, key=rounds.__getitem__)]


def _typical(folder: Folder) -> Hit:
    strengths = strengths_by_rank(folder)
    return max(folder.hits, key=lambda hit: strengths[hit.rank] / (hit.rank + 1) ** _RANK_WEIGHT)
