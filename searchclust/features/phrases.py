"""Phrases that several hits share."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from searchclust.arrays import Array, owners, run_starts
from searchclust.features.matrices import Matrix, count_pairs
from searchclust.features.tokens import Role, Tokens
from searchclust.lazy import cached_property

LONGEST = 4


def repeats(tokens: Tokens, starts: Array, breaks: Array) -> Iterator[tuple[Array, Array]]:
    """The runs of tokens that two hits or more share: of length one, then two, and so on.

    Runs begin at `starts` and take in no later token that `breaks` marks. For each length, gives
    where every occurrence begins, ordered by run and then by place, and the bounds of each run.
    """
    size, width = len(tokens), len(tokens.keys)
    runs, length = tokens.terms.take(starts).astype(np.int64), 1
    while len(starts):
        # `runs` numbers each distinct run. One sort orders by that, and then by place.
        runs, starts = np.divmod(np.sort(runs * size + starts), size)
        firsts = run_starts(runs)
        sizes = np.append(firsts[1:], len(runs)) - firsts
        shared = tokens.hits[starts[firsts]] != tokens.hits[starts[firsts + sizes - 1]]
        starts, bounds = starts[shared.repeat(sizes)], np.append(0, sizes[shared].cumsum())
        if len(starts):
            yield starts, bounds
        # Only a shared run can begin a longer shared one, so only those take a next token.
        going = ~breaks.take(starts + length)
        starts = starts[going]
        runs = owners(bounds)[going] * np.int64(width) + tokens.terms.take(starts + length)
        length += 1


@dataclass(frozen=True)
class Phrases:
    """Phrases of up to four words that could name a folder, each in at least two hits.

    None crosses punctuation, starts or ends in a stop word, or is only the query or digits.
    """

    tokens: Tokens
    lengths: Array
    starts: Array  # the token at which each occurrence begins, phrase by phrase
    bounds: Array

    @classmethod
    def of(cls, tokens: Tokens) -> "Phrases":
        roles = tokens.roles.take(tokens.terms)
        content = np.append(0, (roles == Role.CONTENT).cumsum())
        breaks = tokens.starts_clause
        lengths, starts, sizes = [np.zeros(0, int)], [np.zeros(0, int)], [np.zeros(1, int)]
        shared = repeats(tokens, np.flatnonzero(roles <= Role.SYMBOL), breaks)
        for length, (found, bounds) in zip(range(1, LONGEST + 1), shared, strict=False):
            first, counts = found[bounds[:-1]], bounds[1:] - bounds[:-1]
            good = roles[first + length - 1] <= Role.SYMBOL
            good &= content[first + length] > content[first]
            starts.append(found[good.repeat(counts)])
            sizes.append(counts[good])
            lengths.append(np.full(len(sizes[-1]), length))
        bounds = np.concatenate(sizes).cumsum()
        return cls(tokens, np.concatenate(lengths), np.concatenate(starts), bounds)

    def __len__(self) -> int:
        return len(self.lengths)

    @cached_property
    def counts(self) -> Matrix:
        """Phrases × hits: how often each occurs in each."""
        shape = len(self), int(self.tokens.hits[-1]) + 1
        return count_pairs(owners(self.bounds), self.tokens.hits[self.starts], shape)

    @cached_property
    def terms(self) -> Array:
        """Phrases × 4: the terms of each, padded with -1."""
        steps = np.arange(LONGEST)
        terms = self.tokens.terms.take(self.starts[self.bounds[:-1], None] + steps, mode="clip")
        return np.where(steps < self.lengths[:, None], terms, -1)

    def text(self, phrase: int) -> str:
        """A phrase as it is first written, in the case of a heading."""
        start = self.starts[self.bounds[phrase]]
        return self.tokens.label(start, start + self.lengths[phrase])
