"""Builds the tree of topics, with no more than a sample of the text in memory at once.

A large topic is divided by k-means over a vector for each document, and its parts are named from
a sample. A small one is grouped as the hits of a search are. Samples have a fixed size and the
number of topics grows as the collection does, so the time is linear in it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
import numpy as np

from searchclust.arrays import Array
from searchclust.backend import Snapshot
from searchclust.features import Features
from searchclust.folders.browse.space import Centres, embed
from searchclust.folders.browse.tree import Topic, TopicTree
from searchclust.folders.method import Method
from searchclust.folders.pipeline import group, parse_grouping
from searchclust.lazy import cached_property
from searchclust.plugin import Clusterer, Group
from searchclust.registry import Registry
from searchclust.result import Folder
from searchclust.text import key

_LEAF = 60  # documents that a reader will page through
_SMALL = 400  # documents that are grouped as the hits of a search are
_TO_LABEL, _TO_LABEL_TOP = 1000, 3000  # the samples that name a topic's parts, and the top level
_PARTS = (3, 4, 5, 6, 7, 8, 10, 12, 15, 18)  # the numbers of parts that k-means tries
_DEEPEST = 8  # levels
# Raise the number whenever trees are stored, grouped or labelled differently, so that a tree
# which an earlier release cached is built again.
_CACHE_NAME = "topics-2"


def topic_tree(snapshot: Snapshot, plugins: Registry) -> TopicTree:
    """The tree for this state of the index, built on first use."""

    def build() -> bytes:
        return msgspec.json.encode(_TreeBuilder(snapshot, plugins)())

    def load() -> TopicTree:
        return msgspec.json.decode(snapshot.cached(_CACHE_NAME, build), type=TopicTree)

    return snapshot.memo.get(TopicTree, load)


class _Part(NamedTuple):
    """A topic before it is divided: its documents, and how strongly each belongs."""

    label: str
    rows: Array
    strengths: Array


class _TreeBuilder:
    def __init__(self, snapshot: Snapshot, plugins: Registry) -> None:
        self.snapshot, self.method = snapshot, Method.choose(plugins=plugins)
        choices = {"sub_folders": False, "max_folders": _PARTS[-1]}
        self.grouping = parse_grouping(choices, snapshot.settings)
        # In the order of their hashes, any first few are a fair sample, however they were added.
        self.ids = sorted((id_ for batch in snapshot.scan() for id_ in batch.ids), key=key)
        self.listed: list[str] = []
        self.strengths: list[float] = []

    def __call__(self) -> TopicTree:
        everything = _Part("", np.arange(len(self.ids)), np.ones(len(self.ids)))
        return TopicTree(self._topic("", everything, ()), self.listed, self.strengths)

    @cached_property
    def vectors(self) -> Array:
        return embed(self.snapshot, self.ids)

    @cached_property
    def placeable(self) -> Array:
        """A document with no known word is near no centre, and stays in Other."""
        return np.asarray(self.vectors.any(axis=1))

    def _topic(self, id_: str, whole: _Part, labels: tuple[str, ...]) -> Topic:
        """Builds a topic, and lists its documents: those of each part, then the rest."""
        start, parts = len(self.listed), self._divide(whole.rows, labels)
        topics = [
            self._topic(f"{id_}.{number}".lstrip("."), part, (*labels, part.label))
            for number, part in enumerate(sorted(parts, key=lambda part: -len(part.rows)), 1)
        ]
        filed = [part.rows for part in parts]
        rest = np.flatnonzero(~np.isin(whole.rows, np.concatenate(filed) if filed else []))
        rest = rest[np.argsort(-whole.strengths[rest], kind="stable")]
        self.listed += [self.ids[row] for row in whole.rows[rest].tolist()]
        self.strengths += whole.strengths[rest].astype(float).clip(0.01, 1).round(3).tolist()
        return Topic(id_, whole.label, start, len(self.listed), topics)

    def _divide(self, rows: Array, labels: tuple[str, ...]) -> list[_Part]:
        if labels and (len(rows) <= _LEAF or len(labels) == _DEEPEST):
            return []
        parts = self._as_hits(rows, labels) if len(rows) <= _SMALL else []
        if len(parts) < 2 and len(rows) > 2 * _LEAF:  # too many to page through, even on one topic
            parts = self._by_centres(rows, labels)
        return parts if len(parts) > 1 or not labels else []

    def _as_hits(self, rows: Array, labels: tuple[str, ...]) -> list[_Part]:
        """Parts from the default algorithm. A document goes to its strongest folder only."""
        folders = self._folders(rows, self.method, labels)
        strengths = np.zeros((len(folders) + 1, len(rows)))
        for own, folder in zip(strengths[1:], folders, strict=True):
            fits = dict(zip((hit.id for hit in folder.hits), folder.strengths, strict=True))
            own[:] = [fits.get(self.ids[row], 0) for row in rows.tolist()]
        return _parts(folders, rows, strengths.argmax(axis=0) - 1, strengths.max(axis=0))

    def _by_centres(self, rows: Array, labels: tuple[str, ...]) -> list[_Part]:
        """Parts from k-means, named by a sample of their documents."""
        rows = rows[self.placeable[rows]]
        if len(rows) < _PARTS[-1]:
            return []
        centres = Centres(self.vectors, rows, _PARTS)
        sample = rows[: _TO_LABEL if labels else _TO_LABEL_TOP]
        ids = [self.ids[row] for row in sample.tolist()]
        part_numbers = dict(zip(ids, centres.nearest(sample)[0].tolist(), strict=True))
        folders = self._folders(sample, _fixed_groups(part_numbers), labels)
        if not folders:
            return []
        centres.keep(
            [part_numbers[folder.hits[0].id] for folder in folders]
        )  # those that got a name
        return _parts(folders, rows, *centres.nearest(rows))

    def _folders(self, rows: Array, method: Method, above: tuple[str, ...]) -> list[Folder]:
        snapshot, taken = self.snapshot, {label.casefold() for label in above}
        shared = snapshot.analyzer.words(" ".join(above))
        matches = snapshot.fetch([self.ids[row] for row in rows.tolist()], shared)
        setting = method, self.grouping, snapshot.analyzer, snapshot.collection
        encoded = bool(snapshot.settings.encoder)
        return group(
            "", matches, *setting, lambda label: label.casefold() in taken, encoded=encoded
        ).folders


def _fixed_groups(part_numbers: dict[str, int]) -> Method:
    """A method that returns these groups, so that the pipeline only has to label them."""

    def settled(features: Features, _: object) -> list[Group]:
        numbers = np.array([part_numbers[document.id] for document in features.documents])
        return [Group(np.flatnonzero(numbers == number)) for number in np.unique(numbers)]

    return Method.choose(Clusterer("topics", settled, max_hits=len(part_numbers)))


def _parts(folders: Sequence[Folder], rows: Array, part_numbers: Array, fits: Array) -> list[_Part]:
    parts = (
        _Part(f.label, rows[part_numbers == n], fits[part_numbers == n])
        for n, f in enumerate(folders)
    )
    return [part for part in parts if len(part.rows)]
