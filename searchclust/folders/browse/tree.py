"""The tree of topics as it is stored: labels, ids and numbers, and no text."""

import msgspec

from searchclust.errors import NotFoundError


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
        return Topic("other", "Other", start, self.end, [])


class TopicTree(msgspec.Struct, frozen=True):
    """Each document is listed once, with how strongly it belongs to its narrowest topic."""

    root: Topic
    ids: list[str]
    strengths: list[float]

    def trail(self, id: str) -> list[Topic]:
        """The topics from the root down to one such as "2.1" or "other". "" is the root."""
        trail = [self.root]
        while trail[-1].id != id:
            below = [*trail[-1].topics, *([self.root.other] if len(trail) == 1 else [])]
            step = next((topic for topic in below if f"{id}.".startswith(f"{topic.id}.")), None)
            if step is None:
                raise NotFoundError(f"The collection has no topic {id!r}.")
            trail.append(step)
        return trail

    def ids_in(self, topic: Topic) -> list[str]:
        return self.ids[topic.start : topic.end]
