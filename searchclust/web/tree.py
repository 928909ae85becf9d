"""Folders and topics as one kind of tree, for the pages and the report alike."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace

from xxhash import xxh3_64_hexdigest

from searchclust.folders.browse import Topic, TopicTree
from searchclust.result import OTHER, Folder, Result

_COLOURS = 12
_DIGITS = 6  # of each of the two digests in a reference


@dataclass(frozen=True, eq=False)
class Node:
    """A folder or a topic, with the ids of its hits.

    Its `id` is only a position, which another folder may take when the index changes. So links
    name it by its `reference`: the id, "~", a digest of its labels and a digest of its hits.
    """

    id: str
    label: str
    ids: Sequence[str]
    children: list["Node"]
    reference: str = ""
    summary: str | None = None

    @property
    def count(self) -> int:
        return len(self.ids)

    @property
    def is_other(self) -> bool:
        return self.id.endswith(OTHER)

    @property
    def is_top(self) -> bool:
        return not self.id.rpartition(".")[0][-1:].isdecimal()

    @property
    def colour(self) -> str:
        """A CSS class. A sub-folder has that of its top folder."""
        top = next(filter(str.isdecimal, self.id.split(".")), None)
        return f"c{(int(top) - 1) % _COLOURS}" if top else "grey"

    def shared_with(self, other: "Node") -> int:
        return len(set(self.ids).intersection(other.ids))

    def leads_to(self, id: str) -> bool:
        return f"{id}.".startswith(f"{self.id}.")


def folder_nodes(result: Result, prefix: str = "") -> list[Node]:
    """A result's folders, with an Other at each level. Each id starts with `prefix`."""

    def level(parent: Result | Folder, above: tuple[str, ...]) -> list[Node]:
        folders = [*parent.folders, parent.other_folder] if parent.folders else []
        nodes = []
        for folder in filter(lambda folder: folder.hits, folders):
            labels, ids = (*above, folder.label), [hit.id for hit in folder.hits]
            node = _node(prefix + folder.id, labels, ids, level(folder, labels))
            nodes.append(replace(node, summary=folder.summary))
        return nodes

    return level(result, (prefix,))


def topic_nodes(tree: TopicTree) -> list[Node]:
    """The collection's topics, with an Other at each level."""

    def level(parent: Topic, above: tuple[str, ...]) -> list[Node]:
        topics = [*parent.topics, parent.other] if parent.topics else []
        labelled = ((topic, (*above, topic.label)) for topic in topics if topic.size)
        return [
            _node(topic.id, labels, tree.ids_in(topic), level(topic, labels))
            for topic, labels in labelled
        ]

    return level(tree.root, ())


def walk(nodes: Sequence[Node]) -> Iterator[Node]:
    for node in nodes:
        yield node
        yield from walk(node.children)


def trail_to(nodes: Sequence[Node], id: str) -> list[Node]:
    """The nodes from the top level down to the one with this id. Empty if there is none."""
    for node in nodes:
        if node.id == id:
            return [node]
        if node.leads_to(id) and (below := trail_to(node.children, id)):
            return [node, *below]
    return []


def narrowed(nodes: Sequence[Node], keep: Container[str], open_id: str = "") -> list[Node]:
    """The tree with only these hits. Empty nodes go, unless they lead to the open one."""
    kept = []
    for node in nodes:
        ids = [id_ for id_ in node.ids if id_ in keep]
        if ids or node.leads_to(open_id):
            kept.append(replace(node, ids=ids, children=narrowed(node.children, keep, open_id)))
    return kept


def near_trail(nodes: Sequence[Node], open_id: str) -> list[Node]:
    """The part of a deep tree that is worth sending: one level below each node in view."""
    return [
        replace(node, children=near_trail(node.children, open_id))
        if node.leads_to(open_id)
        else replace(node, children=[replace(child, children=[]) for child in node.children])
        for node in nodes
    ]


def id_in(reference: str) -> str:
    return reference.partition("~")[0]


def locate(nodes: Sequence[Node], reference: str) -> Node | None:
    """The node that a reference was made for: one with the same labels, else the same hits.

    A bare id, such as "2.1", stands for whatever is at that position.
    """
    id_, _, digests = reference.partition("~")
    at_position = next(iter(trail_to(nodes, id_)[-1:]), None)
    if not digests or (at_position and at_position.reference == reference):
        return at_position
    for part in (slice(-2 * _DIGITS, -_DIGITS), slice(-_DIGITS, None)):
        for node in walk(nodes):
            if node.reference[part] == digests[part]:
                return node
    return None


def has_changed(node: Node, reference: str) -> bool:
    """Whether its labels or its hits differ from those that the reference was made for."""
    return not node.reference.endswith(reference.partition("~")[2])


def _node(id: str, labels: tuple[str, ...], ids: Sequence[str], children: list[Node]) -> Node:
    digests = (xxh3_64_hexdigest("\0".join(texts).encode())[:_DIGITS] for texts in (labels, ids))
    return Node(id, labels[-1], ids, children, f"{id}~{''.join(digests)}")
