"""The folders that a page's state stands for. They are kept, so that opening one is quick."""

from dataclasses import dataclass
from typing import Any

from searchclust.result import Result
from searchclust.search.hits import Hit
from searchclust.settings import DEFAULT_ALGORITHM, DEFAULT_HITS
from searchclust.web import tree
from searchclust.web.limits import MANY_HITS
from searchclust.web.pages.state import VERSUS, PageState
from searchclust.web.parsing import check_choices
from searchclust.web.served import ServedSnapshot
from searchclust.web.tree import Node

# What is held for one hit, in bytes, besides its text. Measured on abstracts.
_GROUPED_HIT_BYTES = 40_000
_HIT_BYTES = 5000
_TREE_ENTRY_BYTES = 100


@dataclass(frozen=True)
class Outline:
    """What a page shows of a result. It is far smaller than one, which can divide folders."""

    algorithm: str | None
    hits: list[Hit]
    nodes: list[Node]
    notes: list[str]

    @property
    def folder_count(self) -> int:
        return sum(not node.is_other for node in self.nodes)


def outline_of(served: ServedSnapshot, state: PageState, side: str = "") -> Outline:
    """With `VERSUS` as the `side`, the same hits as the second algorithm groups them."""

    def outline() -> Outline:
        result = result_of(served, state, side)
        nodes, notes = tree.folder_nodes(result, side), [note.message for note in result.notes]
        return Outline(result.algorithm, result.hits, nodes, notes)

    key = "outline", _key(state, side)
    return served.remember(key, outline, lambda made: size_of(made.hits))


def result_of(served: ServedSnapshot, state: PageState, side: str = "") -> Result:
    """The result itself. A large one is made afresh each time, since it is too big to keep."""

    def group() -> Result:
        index, choices = served.index, _choices(state, side)
        check_choices(choices, index.plugins, served.labellers)
        if not state["gather"]:
            return index.search(state["q"], hits=hits_wanted(state), **scope(state), **choices)
        ids, folders = _gathered(served, state)
        return index.cluster(ids, state["q"], finer_than=folders, **choices)

    def size(result: Result) -> int | None:
        return size_of(result.hits, _GROUPED_HIT_BYTES) if len(result.hits) <= MANY_HITS else None

    return served.remember(("result", _key(state, side)), group, size)


def topics_of(served: ServedSnapshot, state: PageState | None = None) -> Node:
    """The whole collection as the root of its topics, less what the state's filters leave out."""
    topics = served.topics
    assert topics, "The request must have waited for them."

    def size(root: Node) -> int:
        return _TREE_ENTRY_BYTES * root.count

    whole = served.remember(
        "topics", lambda: Node("", "", topics.ids, tree.topic_nodes(topics)), size
    )
    if not state or not state.filters:
        return whole

    def passing() -> list[str]:
        return [hit.id for hit in served.index.browse(filters=state.filters).hits]

    key = "passing", repr(state.filters)
    ids = served.remember(key, passing, lambda ids: _TREE_ENTRY_BYTES * len(ids))
    return Node("", "", ids, tree.narrowed(whole.children, set(ids), tree.id_in(state["folder"])))


def nodes_of(served: ServedSnapshot, state: PageState, side: str = "") -> list[Node]:
    """The folders or the topics of a state."""
    if state.is_browsing:
        return topics_of(served, state).children
    return outline_of(served, state, side).nodes


def scope(state: PageState) -> dict[str, Any]:
    """The arguments of `search` and `find` that say which documents match."""
    within = state["folder"] if state.is_browsing else state["within"]
    return {
        "filters": state.filters,
        "within": [tree.id_in(topic) for topic in within.split(",")] if within else None,
        "match": state["match"] or "auto",
        "passages": state["passages"] == "true" and not state.is_browsing,
    }


def hits_wanted(state: PageState) -> int | str:
    text = state["hits"] or DEFAULT_HITS
    return text if text == "all" else int(float(text))


def size_of(hits: list[Hit], each: int = _HIT_BYTES) -> int:
    """An estimate in bytes. The first hits, which a page reads anyway, stand for the rest."""
    lengths = [len(hit.document.text) for hit in hits[:20]]
    return (len(hits) + 1) * (each + sum(lengths) // max(len(lengths), 1))


def _key(state: PageState, side: str) -> tuple[Any, ...]:
    """The first algorithm's folders are the same whichever it is compared with."""
    own = (pair for pair in state.grouping.pairs if side or not pair[0].startswith(VERSUS))
    return side, *sorted(own, key=lambda pair: pair[0])


def _choices(state: PageState, side: str) -> dict[str, Any]:
    algorithm, refine = state[f"{side}algorithm"] or DEFAULT_ALGORITHM, state[f"{side}refine"]
    options = state.options(f"{side}{algorithm}.")
    labeller = state[f"{side}labeller"]
    for plugin in filter(None, (refine, labeller)):
        for name, value in state.options(f"{side}{plugin}.").items():
            options[f"{plugin}.{name}"] = value
    return {
        "algorithm": algorithm,
        "refine": refine or None,
        "labeller": labeller or None,
        "options": options,
        "banned_labels": state.all("ban"),
        "max_folders": state["max_folders"] or None,
        "place_all": state["place_all"] or False,
    }


def _gathered(served: ServedSnapshot, state: PageState) -> tuple[list[str], list[list[str]]]:
    """The hits of the folders that were ticked last, in their earlier order; and those of each."""
    before, references = state.regroupings[-1]
    nodes = nodes_of(served, before)
    folders = [list(tree.trail_to(nodes, tree.id_in(each))[-1].ids) for each in references]
    chosen = dict.fromkeys(id_ for ids in folders for id_ in ids)
    if before.is_browsing:
        return list(chosen), folders
    return [hit.id for hit in outline_of(served, before).hits if hit.id in chosen], folders
