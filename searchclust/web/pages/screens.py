"""What the templates need to show a search's results, or a topic of the collection."""

from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from xxhash import xxh3_64_hexdigest

from searchclust.settings import MAX_HITS
from searchclust.web import hit_map, pictures, tree
from searchclust.web.cards import Reasons, cards, hit_href
from searchclust.web.limits import MANY_HITS
from searchclust.web.pages import grouping
from searchclust.web.pages.listing import Listing, MatchListing, listing_of, passing
from searchclust.web.pages.state import VERSUS, PageState
from searchclust.web.served import ServedSnapshot
from searchclust.web.tree import Node

HITS_PER_PAGE = 20
_PLACE_BYTES = 250  # for one dot of the map


@dataclass(frozen=True)
class Paging:
    """One page of `total` hits. A `number` past the end gives the last."""

    total: int
    number: int

    @classmethod
    def of(cls, total: int, number: int) -> "Paging":
        return cls(total, min(number, cls(total, number).last))

    @property
    def last(self) -> int:
        return max(-(-self.total // HITS_PER_PAGE), 1)

    @property
    def span(self) -> tuple[int, int]:
        return (self.number - 1) * HITS_PER_PAGE, self.number * HITS_PER_PAGE

    @property
    def nearby(self) -> list[int]:
        numbers = {1, *range(self.number - 2, self.number + 3), self.last}
        return sorted(number for number in numbers if 1 <= number <= self.last)


class Side(NamedTuple):
    """The folders of one algorithm, with only the hits that are shown."""

    prefix: str
    outline: grouping.Outline
    nodes: list[Node]


def results_screen(served: ServedSnapshot, state: PageState) -> dict[str, Any]:
    open_id, listing = tree.id_in(state["folder"]), listing_of(served, state)
    sides = [_side(served, state, "")]
    if state[f"{VERSUS}algorithm"]:
        sides.append(_side(served, state, VERSUS))
    side = sides[-1] if open_id.startswith(VERSUS) else sides[0]
    trail, grouped = tree.trail_to(side.nodes, open_id), side.outline.hits
    everything = listing_of(served, state.but(folder=None)) if trail else listing
    paging = Paging.of(listing.reachable, state.page)
    why = _reasons(served, state, side, trail[-1]) if trail and not trail[-1].is_other else None
    screen: dict[str, Any] = _common(served, state, listing, trail, paging) | {
        "sides": sides,
        "side": side,
        "everything": everything.total,
        "matches": everything.result if isinstance(everything, MatchListing) else None,
        "more": min(everything.reachable, 5 * len(grouped), MAX_HITS),
        "cards": cards(listing.hits(*paging.span), side.nodes, state["q"], why),
        "unfiltered": 0 if grouped else listing_of(served, state.unfiltered).total,
        "tiles": [],
        "map": None,
        "hit_href": partial(hit_href, query=state["q"]),
    }
    if state["view"] == "treemap":
        innermost = next((node.children for node in reversed(trail) if node.children), side.nodes)
        screen["tiles"] = pictures.treemap(innermost)
    if state["view"] == "map" and side.nodes:
        places = _places(served, state, side)
        screen["map"] = hit_map.hit_map(
            passing(grouped, state), places, side.nodes, screen["chosen"]
        )
    return screen


def topics_screen(served: ServedSnapshot, state: PageState) -> dict[str, Any]:
    open_id, listing = tree.id_in(state["folder"]), listing_of(served, state)
    root = grouping.topics_of(served, state)
    trail = tree.trail_to(root.children, open_id)
    level = [node for node in (trail[-1] if trail else root).children if node.count]
    # The front page is a picture of the topics. It lists documents once the reader narrows it.
    lists = bool(trail or state.filters or state["sort"] or not level)
    paging = Paging.of(listing.reachable if lists else 0, state.page)
    label = " ".join(node.label for node in trail if not node.is_other)
    why = Reasons(served.snapshot().analyzer, label) if label else None
    return _common(served, state, listing, trail, paging) | {
        "everything": root.count,
        "nodes": tree.near_trail(root.children, open_id),
        "topics": sum(not node.is_other for node in level),
        "tiles": pictures.treemap(level),
        "cards": cards(listing.hits(*paging.span), why=why) if lists else [],
    }


def fingerprint(served: ServedSnapshot) -> str:
    """Download links carry it, so that a file is never of another state than the page was."""
    return xxh3_64_hexdigest(served.snapshot().version.encode())[:8]


def _common(
    served: ServedSnapshot, state: PageState, listing: Listing, trail: list[Node], paging: Paging
) -> dict[str, Any]:
    facets = {field: values for field, values in listing.facets().items() if values}
    within = [tree.id_in(topic) for topic in state["within"].split(",") if topic]
    topics = grouping.topics_of(served).children if within else []
    return {
        "listing": listing,
        "trail": trail,
        "chosen": trail[-1] if trail else None,
        "href": lambda node: state.but(folder=node.reference),
        "paging": paging,
        "facets": facets,
        "bars": pictures.year_bars(listing.values("year")) if "year" in facets else [],
        "dated": "year" in facets or "date" in facets,
        "within": [tree.trail_to(topics, id_)[-1] for id_ in within],
        "seen": fingerprint(served),
    }


def _side(served: ServedSnapshot, state: PageState, prefix: str) -> Side:
    outline = grouping.outline_of(served, state, prefix)
    if not state["only"]:
        return Side(prefix, outline, outline.nodes)
    shown = {hit.id for hit in passing(outline.hits, state)}
    return Side(prefix, outline, tree.narrowed(outline.nodes, shown, tree.id_in(state["folder"])))


def _reasons(served: ServedSnapshot, state: PageState, side: Side, node: Node) -> Reasons:
    """Each hit's own words need the whole result, so a large one has only those of the label."""
    words = {}
    if len(side.outline.hits) <= MANY_HITS:
        result = grouping.result_of(served, state, side.prefix)
        folder = result.folder(node.id.removeprefix(side.prefix))
        words = dict(zip((hit.id for hit in folder.hits), folder.words, strict=True))
    return Reasons(served.snapshot().analyzer, node.label, words)


def _places(served: ServedSnapshot, state: PageState, side: Side) -> dict[str, list[float]]:
    return served.remember(
        ("map", state.grouping, side.prefix),
        lambda: hit_map.positions(
            grouping.result_of(served, state, side.prefix), side.outline.nodes
        ),
        lambda places: _PLACE_BYTES * len(places),
    )
