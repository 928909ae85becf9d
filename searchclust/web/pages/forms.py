"""Turns what a form sent into the address of a page.

A form carries the whole state of its page in one hidden field, `was`, so it cannot forget a part.
"""

import re

from starlette.datastructures import QueryParams

from searchclust.web.pages.state import PageState

_FIELDS = {"title": "title", "author": "authors", "venue": "venue", "keyword": "keywords"}
_WORD = re.compile(r'[^\s"“”＂,;，；、]+')


def submitted(sent: QueryParams) -> PageState | None:
    """The state that a form asks for, or None if these parameters are a state already."""
    own = {"was", "pick", "from", "to"}
    if own.isdisjoint(sent):
        return None
    state = PageState.parse(sent.get("was", ""))
    rest = [(name, value) for name, value in sent.multi_items() if name not in own]
    if "was" not in sent:  # an address that was written by hand
        state = PageState.of(rest)
    elif rest:
        choices = dict(rest)
        query = choices.pop("q", state["q"])
        state = state.with_query(query).with_choices(**choices)
    if "pick" in sent:
        return state.regrouped(sent.getlist("pick"))
    if "from" in sent or "to" in sent:
        return state.replacing("year", _years(sent))
    return state


def advanced_search(sent: QueryParams) -> PageState:
    """The search that the advanced form describes. Words are quoted, so none is an operator."""

    def words(name: str) -> list[str]:
        return [f'"{word}"' for word in _WORD.findall(sent.get(name, "")) if re.search(r"\w", word)]

    def phrase(name: str) -> str:
        return " ".join(word.strip('"') for word in words(name))

    clauses = words("all")
    if phrase("phrase"):
        clauses.append(f'"{phrase("phrase")}"')
    if words("any"):
        clauses.append(f"({' OR '.join(words('any'))})")
    clauses += [f"{field}:{word}" for name, field in _FIELDS.items() for word in words(name)]
    if words("none"):
        clauses = [*(clauses or ["*"]), *(f"NOT {word}" for word in words("none"))]
    state = PageState.parse(sent.get("was", ""))
    state = state.with_query(" ".join(clauses) or state["q"]).but(sort=sent.get("sort"))
    return state.replacing("year", _years(sent)) if "from" in sent else state


def _years(sent: QueryParams) -> str:
    first, last = (sent.get(end, "").strip() for end in ("from", "to"))
    return f"{first}..{last}" if first or last else ""
