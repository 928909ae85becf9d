"""The result that a page's state stands for. It is kept, so that opening a folder is quick."""

from typing import Any

from searchclust.folders.browse import TopicTree
from searchclust.result import Result
from searchclust.search.hits import Hit
from searchclust.settings import DEFAULT_ALGORITHM, DEFAULT_HITS
from searchclust.web.page_state import VERSUS, PageState
from searchclust.web.parsing import check_options, read_filters
from searchclust.web.served import ServedSnapshot


def result_of(latest: ServedSnapshot, state: PageState, *, versus: bool = False) -> Result:
    """With `versus`, the same hits as the second algorithm groups them."""
    state, index = state.grouping, latest.index
    choices = _choices(state, versus)
    check_options(choices["algorithm"], choices["refine"], choices["options"], index.plugins)
    if state["gather"]:
        ids = _gathered(latest, state)
        return latest.remember(
            (state, versus), lambda: index.cluster(ids, state["q"], **choices), _size
        )
    hits, filters = state["hits"] or str(DEFAULT_HITS), read_filters(state.all("filter"))
    return latest.remember(
        (state, versus),
        lambda: index.search(state.query, hits=hits, filters=filters, **choices),
        _size,
    )


def hits_in(result: Result, folder: str) -> list[Hit]:
    if not folder:
        return result.hits
    return result.other if folder == "other" else result.folder(folder).hits


def _size(result: Result) -> int:
    return 40_000 * (len(result.hits) + 1)


def _choices(state: PageState, versus: bool) -> dict[str, Any]:
    side = VERSUS * versus
    algorithm, refine = state[f"{side}algorithm"] or DEFAULT_ALGORITHM, state[f"{side}refine"]
    options = state.options(f"{side}{algorithm}.")
    for name, value in state.options(f"{side}{refine}.").items() if refine else ():
        options[f"{refine}.{name}"] = value
    return {
        "algorithm": algorithm,
        "refine": refine or None,
        "options": options,
        "banned_labels": state.all("ban"),
        "max_folders": state["max_folders"] or None,
        "place_all": state["place_all"] or False,
    }


def _gathered(latest: ServedSnapshot, state: PageState) -> list[str]:
    """The documents of the chosen folders, which are topics if there was no search before."""
    before, folders = state.before_gather, set(state["gather"].split(","))
    if before.query or before["gather"]:
        result = result_of(latest, before)
        chosen = {hit.id for folder in sorted(folders) for hit in hits_in(result, folder)}
        return [hit.id for hit in result.hits if hit.id in chosen]
    tree = latest.topics
    assert isinstance(tree, TopicTree)
    ids = (id_ for folder in sorted(folders) for id_ in tree.ids_in(tree.trail(folder)[-1]))
    return list(dict.fromkeys(ids))
