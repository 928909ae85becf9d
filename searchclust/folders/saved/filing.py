"""Files hits into the saved folders, one level at a time."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import chain

import numpy as np

from searchclust.arrays import Array
from searchclust.backend import Snapshot
from searchclust.folders.saved.draft import Draft
from searchclust.folders.saved.record import Outline
from searchclust.folders.saved.scoring import NOWHERE, Examples, choose
from searchclust.folders.saved.space import HitSpace
from searchclust.text import key

# How much a hit counts as an example of its folder, by who filed it.
_WEIGHTS = {"person": 4, "search": 1, "example": 0.5}
_LABEL_WEIGHT = 4  # of a label that a person wrote, taken as one more example
# Time and memory grow as the square of the hits that are compared, so both kinds are bounded.
_BATCH, _EXAMPLES, _LEAST_EXAMPLES = 2000, 600, 10
_FEW_EXAMPLES = 8  # for each folder on average; with fewer, the hits are read thoroughly
_SEEDS = 8  # hits that stand in as the examples of a folder that has only a label
_NEAR_LABEL = 0.3  # the least likeness of a seed to its label
_NEAR_BEST = 0.5  # and the least share of the best seed's
_FIT_TO_LEAVE = 0.8  # that a hit needs in a new folder, to leave the one that it is in
_MOST_RIVALS = 100  # sub-folders that a new folder is compared with

Choice = tuple[str, float]  # a folder, and the hit's strength in it


class Filer:
    """Learns from the draft as it is now, less the `undecided` hits, and files into it."""

    def __init__(
        self, snapshot: Snapshot, draft: Draft, words: Sequence[str], undecided: Collection[str]
    ) -> None:
        self._snapshot, self._draft, self._words = snapshot, draft, words
        decided = {id_: member for id_, member in draft.members.items() if id_ not in undecided}
        self._outline, self._members = Outline(draft.folders, decided), decided
        self._excluded = [id_ for id_, member in decided.items() if member.excluded]

    def file(
        self, ids: Sequence[str], parent: str | None = None, space: HitSpace | None = None
    ) -> None:
        """Each hit goes as far down as it fits. `space` is that of the level above."""
        if not (folders := self._outline.children[parent]):
            return
        choices, space = self._choices(ids, folders, self._kept_out(parent), space)
        arrivals = defaultdict[str, list[str]](list)
        for id_, (folder, fit) in choices.items():
            self._draft.file(id_, [folder], "example", fit)
            arrivals[folder].append(id_)
        for folder, own in arrivals.items():
            self.file(own, folder, space)

    def gather(self, ids: Sequence[str], parent: str | None, wanted: Collection[str]) -> None:
        """Moves only those hits that fit one of the `wanted` folders best."""
        siblings, kept_out = self._outline.children[parent], self._kept_out(parent)
        homes = {id_: set(each.folders) - {parent} for id_, each in self._members.items()}

        def moving(ids: Sequence[str], folders: Sequence[str]) -> dict[str, Choice]:
            choices, _ = self._choices(ids, folders, kept_out)
            return {
                id_: (folder, fit)
                for id_, (folder, fit) in choices.items()
                if folder in wanted and (fit >= _FIT_TO_LEAVE or not homes.get(id_))
            }

        moves = moving(ids, siblings)
        # A narrow new folder easily beats a broad one, so it must also beat the hit's sub-folder.
        rivals = Counter(folder for id_ in moves for folder in sorted(homes.get(id_, ()), key=str))
        if deep := {id_ for id_ in moves if homes.get(id_, set()).difference(siblings)}:
            narrow = [folder for folder, _ in rivals.most_common(_MOST_RIVALS) if folder]
            sure = moving(list(moves), list(dict.fromkeys([*sorted(wanted), *narrow])))
            moves = {id_: move for id_, move in moves.items() if id_ in sure or id_ not in deep}
        for id_, (folder, fit) in moves.items():
            self._draft.file(id_, [folder], "example", fit)

    def _kept_out(self, parent: str | None) -> list[str]:
        """The hits that a person has put in none of the folders below this one."""
        unfiled = self._outline.own[parent] + (self._excluded if parent is None else [])
        return [id_ for id_ in unfiled if self._members[id_].filed_by == "person"]

    def _choices(
        self,
        ids: Sequence[str],
        folders: Sequence[str],
        kept_out: list[str],
        space: HitSpace | None = None,
    ) -> tuple[dict[str, Choice], HitSpace | None]:
        """The choice for each hit that fits a folder, and the last space that was used.

        The `space` that is given serves if it has all the hits that are needed.
        """
        outline, choices = self._outline, dict[str, Choice]()
        # If all the members are taken, one space serves every level below too.
        takes_all = sum(len(outline.hits[folder]) for folder in folders) <= _EXAMPLES
        most = _EXAMPLES if takes_all else max(_EXAMPLES // len(folders), _LEAST_EXAMPLES)
        members = [self._sample(outline.hits[folder], most) for folder in folders]
        kept_out = self._sample(kept_out, most)
        entries = (outline.folders[id_] for top in folders for id_ in (top, *outline.below(top)))
        labels = list(dict.fromkeys(entry.label for entry in entries if entry.named_by_person))
        has_few = sum(map(len, members)) < _FEW_EXAMPLES * len(folders)
        count = -(-len(ids) // _BATCH)
        for batch in (ids[start::count] for start in range(count)):
            needed = [*chain(*members), *kept_out, *batch]
            if space is None or not space.asked.keys() >= set(needed):
                space = HitSpace(self._snapshot, needed, self._words, labels, thorough=has_few)
            if not len(rows := space.rows_of(batch)):
                continue
            examples, seeds = self._examples(space, folders, members, kept_out, rows)
            chosen, fits = choose(space, examples, rows)
            strengths = fits.astype(float).clip(0.01, 1).round(3)
            found = zip(rows.tolist(), chosen.tolist(), strengths.tolist(), strict=True)
            by_row = {row: (folders[n], fit) for row, n, fit in found if n != NOWHERE} | seeds
            choices |= {space.matches.ids[row]: choice for row, choice in by_row.items()}
        return choices, space

    def _sample(self, ids: list[str], most: int) -> list[str]:
        """A person's latest corrections first, and then any."""

        def order(id_: str) -> tuple[int, int]:
            member = self._members[id_]
            return -member.revision if member.filed_by == "person" else 1, key(id_)

        return ids if len(ids) <= most else sorted(ids, key=order)[:most]

    def _examples(
        self,
        space: HitSpace,
        folders: Sequence[str],
        members: Sequence[list[str]],
        kept_out: list[str],
        candidates: Array,
    ) -> tuple[Examples, dict[int, Choice]]:
        """Also gives the rows that were taken as seeds, each with its folder and strength."""
        weights = np.zeros((space.features.size, len(folders)), np.float32)
        corrections = np.zeros((len(weights), len(folders) + 1), bool)
        corrections[space.rows_of(kept_out), -1] = True
        seeds: dict[int, Choice] = {}
        for n, (folder, ids) in enumerate(zip(folders, members, strict=True)):
            filers = [self._members[id_].filed_by for id_ in ids if id_ in space.rows]
            rows, entry = space.rows_of(ids), self._draft.folders[folder]
            weights[rows, n] = [_WEIGHTS[filer] for filer in filers]
            corrections[rows, n] = [filer == "person" for filer in filers]
            if entry.named_by_person:
                label = space.label_rows[entry.label]
                if not len(rows):
                    rows = _seeds(space, label, candidates)
                    weights[rows, n] = 1
                    seeds |= dict.fromkeys(rows.tolist(), (folder, 1.0))
                if len(rows) and space.features.vectors[label].any():
                    weights[label, n] = min(_LABEL_WEIGHT, weights[:, n].sum() / 2)
        for row, (folder, _) in seeds.items():  # a seed no longer speaks for its earlier folder
            weights[row] *= np.array(folders) == folder
        return Examples(weights, corrections), seeds


def _seeds(space: HitSpace, label: int, candidates: Array) -> Array:
    """The candidates that are most like a label, and all with its words in their titles."""
    features, counts = space.features, space.features.title_counts
    # The pretrained vectors alone also know a label's synonyms and translations.
    by_meaning = features.pretrained_hits[candidates] @ features.pretrained_hits[label]
    usual = np.median(features.pretrained_hits @ features.pretrained_hits[label])
    likeness = space.likeness(candidates, np.array([label]))[:, 0] + by_meaning - usual
    terms = counts.indices[counts.indptr[label] : counts.indptr[label + 1]]
    in_title = (counts[candidates][:, terms] > 0).sum(axis=1) == max(len(terms), 1)
    scores = np.where(likeness >= _NEAR_LABEL, likeness, 0) * (1 + in_title / 2)
    is_best = scores >= max(np.sort(scores)[-_SEEDS:].min(), _NEAR_BEST * scores.max())
    seeds: Array = candidates[(is_best | in_title) & (scores > 0)]
    return seeds
