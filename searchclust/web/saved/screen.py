"""What the template needs to show saved folders."""

from dataclasses import asdict, dataclass, replace
from typing import Any
from urllib.parse import urlencode

from starlette.requests import Request

from searchclust.errors import NotFoundError
from searchclust.folders.saved import SavedFolders
from searchclust.folders.saved.searching import matching
from searchclust.folders.saved.view import View
from searchclust.result import OTHER
from searchclust.web import pictures, tree
from searchclust.web.cards import cards
from searchclust.web.pages.screens import Paging
from searchclust.web.pages.state import PageState
from searchclust.web.tree import Node

_WHOLE_TREE = 300  # folders. Of more, only those near the open one are sent.
_MOST_DATED = 2000  # hits that are read to draw their years


@dataclass(frozen=True)
class Address:
    """`folder` is an id that lasts. `show` is "new", "missing", "excluded" or "summary".

    `find` is a query that narrows the list of hits.
    """

    name: str = ""
    folder: str = ""
    show: str = ""
    find: str = ""
    page: int = 1

    @classmethod
    def of(cls, request: Request) -> "Address":
        sent = request.query_params
        name, folder, show, find = (sent.get(key, "") for key in ("name", "folder", "show", "find"))
        return cls(name, folder, show, find.strip(), PageState.of(sent.multi_items()).page)

    def __str__(self) -> str:
        """The link, from the home page."""
        pairs = {key: value for key, value in asdict(self).items() if value not in ("", 1)}
        return f"saved?{urlencode(pairs)}"

    def but(self, **changes: Any) -> "Address":
        """Any change goes back to page 1."""
        blanked: dict[str, Any] = {key: value or "" for key, value in changes.items()}
        return replace(replace(self, page=1), **blanked)


def screen(saved: SavedFolders, address: Address, *, is_editing: bool) -> dict[str, Any]:
    view = saved.view
    nodes = _nodes(view, None, "", with_empty=is_editing)
    trail = _trail(view, nodes, address.folder) if address.folder else []
    inside = trail[-1].ids if trail else view.outline.hits[None]
    kinds = {"new": view.new, "missing": view.missing, "excluded": view.excluded}
    ids = view.excluded if address.show == "excluded" else list(inside)
    if address.show in ("new", "missing"):
        ids = list(filter(set(kinds[address.show]).__contains__, ids))
    if address.find:
        ids = matching(view.snapshot, address.find, ids)
    level = [node for node in (trail[-1].children if trail else nodes) if node.count]
    # For readers the front page is a picture of the folders, as that of the topics is.
    lists = address.show != "summary" and bool(is_editing or trail or address.find or not level)
    paging = Paging.of(len(ids) if lists else 0, address.page)
    hits = view.hits(ids[slice(*paging.span)] if lists else [])
    dated = view.snapshot.fetch(ids).documents if trail and len(ids) <= _MOST_DATED else ()
    every, open_id = list(tree.walk(nodes)), trail[-1].id if trail else ""
    new = set(view.new)
    return {
        "saved": saved,
        "address": address,
        "href": lambda node: address.but(folder=node.reference, show=None),
        "nodes": nodes if len(every) <= _WHOLE_TREE else tree.near_trail(nodes, open_id),
        "trail": trail,
        "chosen": trail[-1] if trail else None,
        "everything": len(view.outline.hits[None]),
        "total": len(ids),
        "counts": {kind: len(own) for kind, own in kinds.items()},
        "new_in": {node.id: len(new.intersection(node.ids)) for node in every if new},
        "paths": {id_: view.outline.path(id_) for id_ in view.outline.below(None)},
        "tiles": [] if is_editing or address.show or address.find else pictures.treemap(level),
        "bars": pictures.year_bars((year, 1) for each in dated for year in each.values("year")),
        "paging": paging,
        "hits": hits,
        "cards": cards(hits, nodes, saved.query),
        "rows": saved.summary() if address.show == "summary" else [],
        "is_editing": is_editing,
    }


def _nodes(view: View, parent: str | None, prefix: str, *, with_empty: bool) -> list[Node]:
    """A node's `id` is its place in the tree, and its `reference` the folder's own id."""
    outline, nodes = view.outline, []
    shown = [id_ for id_ in outline.children[parent] if with_empty or outline.hits[id_]]
    for number, id_ in enumerate(shown, 1):
        children = _nodes(view, id_, f"{prefix}{number}.", with_empty=with_empty)
        label, summary = outline.folders[id_].label, outline.folders[id_].summary
        nodes.append(Node(f"{prefix}{number}", label, outline.hits[id_], children, id_, summary))
    # An editor always has a top-level Other to drop hits on.
    if (nodes and outline.own[parent]) or (with_empty and parent is None):
        reference = f"{parent}.{OTHER}" if parent else OTHER
        nodes.append(Node(prefix + OTHER, "Other", outline.own[parent], [], reference))
    return nodes


def _trail(view: View, nodes: list[Node], folder: str) -> list[Node]:
    """An Other that has been emptied gives way to its parent."""
    id_ = view.folder_id(folder.removesuffix(f".{OTHER}"))
    by_reference = {node.reference: node for node in tree.walk(nodes)}
    if node := by_reference.get(folder) or by_reference.get(id_ or OTHER):
        return tree.trail_to(nodes, node.id)
    if id_ is None:
        return []
    raise NotFoundError(f"There is no folder {folder!r} in {view.record.name!r}.")
