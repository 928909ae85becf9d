"""What the templates need to show a search's results, or a topic of the collection."""

from typing import Any

from searchclust.errors import NotFoundError
from searchclust.folders.browse import TopicTree
from searchclust.result import Result
from searchclust.search.hits import Ranking
from searchclust.settings import MAX_HITS
from searchclust.web import pictures, views
from searchclust.web.page_state import VERSUS, PageState
from searchclust.web.searching import hits_in, result_of
from searchclust.web.served import ServedSnapshot
from searchclust.web.views import Node, Page, Reasons

_MOST_TO_CHART = 10_000  # counting the years reads the documents


def results_screen(latest: ServedSnapshot, state: PageState) -> dict[str, Any]:
    def href(id_: str) -> str:
        return str(state.but(folder=id_))

    result = result_of(latest, state)
    rival = result_of(latest, state, versus=True) if state[f"{VERSUS}algorithm"] else None
    nodes = views.folder_nodes(result, href)
    rival_nodes = views.folder_nodes(rival, href, VERSUS) if rival else []
    trail = [node for node in views.walk(nodes + rival_nodes) if node.leads_to(state["folder"])]
    chosen = trail[-1] if trail else None
    if state["folder"] != (chosen.id if chosen else ""):
        raise NotFoundError(f"This result has no folder {state['folder']!r}.")
    owner = rival if rival and state["folder"].startswith(VERSUS) else result
    folder = state["folder"].removeprefix(VERSUS)
    hits = hits_in(owner, folder)

    why = None
    if chosen and folder != "other":
        words = dict(zip((hit.id for hit in hits), owner.folder(folder).words, strict=True))
        why = Reasons(latest.snapshot().analyzer, chosen.label, words)
    if sign := {"newest": -1, "oldest": 1}.get(state["sort"]):
        years = {hit.id: views.year_of(hit.document) for hit in hits}
        hits = sorted(hits, key=lambda hit: (not years[hit.id], sign * (years[hit.id] or 0)))
    page = Page.of(len(hits), state.page)
    screen: dict[str, Any] = {
        "result": result,
        "rival": rival,
        "nodes": nodes,
        "rival_nodes": rival_nodes,
        "trail": trail,
        "chosen": chosen,
        "page": page,
        "cards": views.cards(hits[page.span], nodes + rival_nodes, why),
        "bars": pictures.year_bars(pictures.years_of(hits)),
        "more": _more_hits(result),
        "facets": {} if state["gather"] else result.facets,
    }
    if state["view"] == "treemap":
        screen["tiles"] = pictures.treemap(_innermost_level(nodes, trail))
    if state["view"] == "map":
        points = latest.remember(
            (state.grouping, "map"),
            lambda: pictures.positions(result),
            lambda points: points.nbytes,
        )
        screen["map"] = pictures.hit_map(result.hits, points, nodes, chosen)
    return screen


def topics_screen(latest: ServedSnapshot, tree: TopicTree, state: PageState) -> dict[str, Any]:
    snapshot, topics = latest.snapshot(), tree.trail(state["folder"])
    nodes = views.topic_nodes(topics, lambda id_: str(state.but(folder=id_)))
    trail = [node for node in views.walk(nodes) if node.leads_to(state["folder"])]
    ids = tree.ids_in(topics[-1]) if trail or not nodes else []
    page = Page.of(len(ids), state.page)
    why = Reasons(snapshot.analyzer, " ".join(node.label for node in trail)) if trail else None
    level = trail[-1].children if trail else nodes
    return {
        "total": tree.root.size,
        "nodes": nodes,
        "trail": trail,
        "chosen": trail[-1] if trail else None,
        "topics": len(topics[-1].topics),
        "tiles": pictures.treemap(level),
        "page": page,
        "cards": views.cards(Ranking(snapshot.fetch(ids[page.span])).hits(), [], why),
        "bars": latest.remember(
            state["folder"], lambda: _topic_bars(latest, ids), lambda bars: 200 * len(bars)
        ),
    }


def _more_hits(result: Result) -> int | None:
    """How many hits to offer next, if there are more."""
    more = min(result.total, 5 * len(result.hits), MAX_HITS)
    return more if more > len(result.hits) else None


def _innermost_level(nodes: list[Node], trail: list[Node]) -> list[Node]:
    return next((node.children for node in reversed(trail) if node.children), nodes)


def _topic_bars(latest: ServedSnapshot, ids: list[str]) -> list[pictures.Bar]:
    if len(ids) > _MOST_TO_CHART:
        return []
    return pictures.year_bars(pictures.years_of(Ranking(latest.snapshot().fetch(ids)).hits()))
