"""The tree of topics as it is stored: labels, ids and numbers, and no text."""

from collections.abc import Container
from itertools import accumulate, compress

import msgspec

from searchclust.errors import NotFoundError
from searchclust.result import OTHER


class Topic(msgspec.Struct, frozen=True):
    """Its documents are `start:end` of the tree's ids: those of its sub-topics, then the rest."""

    id: str
    label: str
    start: int
    end: int
    topics: list["Topic"]

    @property
    def size(self) -> int:
        return self.end - self.start

    @property
    def other(self) -> "Topic":
        """The documents that are in none of its sub-topics."""
        start = self.topics[-1].end if self.topics else self.start
        return Topic(f"{self.id}.{OTHER}".lstrip("."), "Other", start, self.end, [])


class TopicTree(msgspec.Struct, frozen=True):
    """Each document is listed once, with how strongly it belongs to its narrowest topic."""

    root: Topic
    ids: list[str]
    strengths: list[float]

    def trail(self, id: str) -> list[Topic]:
        """The topics from the root down to one such as "2.1" or "2.other". "" is the root."""
        trail = [self.root]
        while trail[-1].id != id:
            last = trail[-1]
            below = [] if last.id.endswith(OTHER) else [*last.topics, last.other]
            step = next((topic for topic in below if f"{id}.".startswith(f"{topic.id}.")), None)
            if step is None:
                raise NotFoundError(f"The collection has no topic {id!r}.")
            trail.append(step)
        return trail

    def ids_in(self, topic: Topic) -> list[str]:
        return self.ids[topic.start : topic.end]

    def only(self, keep: Container[str]) -> "TopicTree":
        """The same topics, ids and labels with only these documents. Empty topics are left out."""
        kept = [id_ in keep for id_ in self.ids]
        before = list(accumulate(kept, initial=0))  # how many are kept before each place

        def narrowed(topic: Topic) -> Topic:
            topics = [inner for inner in map(narrowed, topic.topics) if inner.size]
            return Topic(topic.id, topic.label, before[topic.start], before[topic.end], topics)

        ids, strengths = list(compress(self.ids, kept)), list(compress(self.strengths, kept))
        return TopicTree(narrowed(self.root), ids, strengths)
