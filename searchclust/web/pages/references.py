"""Finds the folders that an address names, even if the index has changed since it was made."""

from collections.abc import Sequence

from searchclust.errors import NotFoundError
from searchclust.web import tree
from searchclust.web.pages.controls import check_controls
from searchclust.web.pages.grouping import nodes_of, topics_of
from searchclust.web.pages.state import VERSUS, PageState
from searchclust.web.served import ServedSnapshot
from searchclust.web.tree import Node


def brought_up_to_date(served: ServedSnapshot, state: PageState) -> tuple[PageState, set[str]]:
    """The state with each reference as it is now, and what became of any: "changed" or "gone".

    A folder that is gone is left out, never replaced by the one that has its position.
    """
    fates = set[str]()

    def current(nodes: Sequence[Node], references: list[str]) -> list[str]:
        found = []
        for reference in references:
            if node := tree.locate(nodes, reference):
                found.append(node.reference)
                fates.update(["changed"] if tree.has_changed(node, reference) else [])
            elif "~" in reference:
                fates.add("gone")
            else:
                raise NotFoundError(f"There is no folder {reference!r}.")
        return found

    check_controls(state, served.index.plugins)
    new = state.but(gather=None, folder=None)
    if state["within"]:
        topics = current(topics_of(served).children, state["within"].split(","))
        new = new.but(within=",".join(topics))

    for step, (before, references) in zip(state.all("gather"), state.regroupings, strict=True):
        check_controls(before, served.index.plugins)
        before = PageState(new.grouping.without_choices.pairs + before.choices.pairs)
        if not (ticked := current(nodes_of(served, before), references)):
            break
        new = new.plus("gather", ",".join(ticked) + "".join(step.partition(";")[1:]))

    if folder := state["folder"]:
        side = VERSUS if folder.startswith(VERSUS) and state[f"{VERSUS}algorithm"] else ""
        nodes = topics_of(served).children if new.is_browsing else nodes_of(served, new, side)
        new = new.but(folder="".join(current(nodes, [folder])))
    return new.but(page=state.page), fates
