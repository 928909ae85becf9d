"""How well folders agree with known classes. Both are collections of ids, and may overlap."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from math import comb
from typing import NamedTuple

Sets = Sequence[Collection[Hashable]]


class Match(NamedTuple):
    precision: float
    recall: float
    f: float


def best_match(classes: Sets, folders: Sets) -> Match:
    """Each class is scored against the folder with its best F, and weighs as much as it is big."""
    found = [set(folder) for folder in folders if len(folder)]
    wanted = [set(members) for members in classes if len(members)]
    size, sums = sum(map(len, wanted)), [0.0, 0.0, 0.0]
    for members in wanted if found else ():
        best = max((_match(members, folder) for folder in found), key=lambda match: match.f)
        sums = [sum_ + len(members) / size * part for sum_, part in zip(sums, best, strict=True)]
    return Match(*sums)


def ari(classes: Sets, folders: Sets) -> float:
    """The adjusted Rand index over the ids that have a class: 1 if perfect, near 0 by chance.

    An id in no folder stands alone. One in several counts for its first or for its smallest,
    whichever rule gives the higher index.
    """
    truth = _first_holders(classes)

    def with_priority(ordered: Sets) -> float:
        homes = _first_holders(ordered)
        given = [homes.get(id_, -1 - n) for n, id_ in enumerate(truth)]
        return adjusted_rand(list(truth.values()), given)

    return max(with_priority(folders), with_priority(sorted(folders, key=len)))


def adjusted_rand(first: Sequence[Hashable], second: Sequence[Hashable]) -> float:
    """Hubert and Arabie's index of two labellings of the same items.

    Of all pairs of items, some share a label in `one` labelling, some in the `other`, and some in
    `both`. With chance = one · other / pairs, it is (both - chance) / ((one + other) / 2 - chance).
    """
    both = _pairs_with_one_label(zip(first, second, strict=True))
    one, other = _pairs_with_one_label(first), _pairs_with_one_label(second)
    pairs = comb(len(first), 2)
    if one == other == both:
        return 1.0
    return 2 * (both * pairs - one * other) / ((one + other) * pairs - 2 * one * other)


def coverage(folders: Sets, size: int) -> float:
    """The share of `size` hits that are in some folder."""
    return len(set().union(*folders)) / size if size else 0.0


def _match(wanted: set[Hashable], found: set[Hashable]) -> Match:
    both = len(wanted & found)
    return Match(both / len(found), both / len(wanted), 2 * both / (len(found) + len(wanted)))


def _first_holders(sets: Sets) -> dict[Hashable, int]:
    """For each id, the number of the first set that holds it."""
    return {id_: n for n, members in reversed(list(enumerate(sets))) for id_ in members}


def _pairs_with_one_label(labels: Iterable[Hashable]) -> int:
    return sum(comb(count, 2) for count in Counter(labels).values())
