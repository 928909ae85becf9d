"""All that a page shows follows from its URL's parameters; links are changes to them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from searchclust.errors import LimitError, OptionError
from searchclust.settings import DEFAULT_ALGORITHM, DEFAULT_HITS, MAX_HITS
from searchclust.web.limits import MAX_REGROUPINGS
from searchclust.web.parsing import read_value

VERSUS = "vs."  # marks the options and the folders of the second algorithm
_DEFAULTS = {("algorithm", DEFAULT_ALGORITHM), ("hits", str(DEFAULT_HITS)), ("page", "1")}
_DISPLAY = ("folder", "page", "sort", "view", "format")  # these change no folder


@dataclass(frozen=True)
class PageState:
    """Order matters in one way: what follows a `gather` applies only from that regrouping on."""

    pairs: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, pairs: Iterable[tuple[str, str]]) -> "PageState":
        state = cls(tuple(pair for pair in pairs if pair[1].strip() and pair not in _DEFAULTS))
        if len(state.all("gather")) > MAX_REGROUPINGS:
            raise LimitError(f"Folders can be regrouped at most {MAX_REGROUPINGS} times in a row.")
        return state

    def __str__(self) -> str:
        """The link, from the home page."""
        return f"./?{self.query_string}" if self.pairs else "./"

    def __getitem__(self, name: str) -> str:
        return dict(self.pairs).get(name, "")

    def all(self, name: str) -> list[str]:
        return [value for each, value in self.pairs if each == name]

    @property
    def query_string(self) -> str:
        return urlencode(self.pairs, safe=",")

    @property
    def query(self) -> str:
        """Filters with no query apply to every document."""
        return self["q"] or "*" * bool(self["filter"])

    @property
    def page(self) -> int:
        if not (self["page"] or "1").isdecimal() or not 0 < float(self["page"] or 1) <= MAX_HITS**2:
            raise OptionError(f"A page is a whole number from 1, not {self['page']!r}.")
        return int(self["page"] or 1)

    @property
    def grouping(self) -> "PageState":
        """The part that decides the hits and their folders."""
        return self.but(**dict.fromkeys(_DISPLAY))

    @property
    def before_gather(self) -> "PageState":
        last = max(place for place, (name, _) in enumerate(self.pairs) if name == "gather")
        return PageState(self.pairs[:last])

    def settled(self) -> "PageState":
        """Turns the ticked folders or the range of years that a form sent into one parameter."""
        if self["pick"]:
            return self.but(pick=None).plus("gather", ",".join(self.all("pick")))
        if self["from"] or self["to"]:
            kept = (pair for pair in self.pairs if pair[0] not in ("from", "to"))
            kept = (pair for pair in kept if pair[0] != "filter" or not pair[1].startswith("year="))
            return PageState.of(kept).plus("filter", f"year={self['from']}..{self['to']}")
        return self

    def options(self, prefix: str) -> dict[str, Any]:
        """Options carry their plugin's name, so that those of one never reach another."""
        own = [(name, text) for name, text in self.pairs if name.startswith(prefix)]
        return {name.removeprefix(prefix): read_value(text) for name, text in own}

    def but(self, **changes: object) -> "PageState":
        """With these parameters replaced; None removes one. Any change goes back to page 1."""
        kept = [pair for pair in self.pairs if pair[0] not in {"page", *changes}]
        return PageState.of(
            [*kept, *((name, str(v)) for name, v in changes.items() if v is not None)]
        )

    def plus(self, name: str, value: str) -> "PageState":
        """With one more ban, filter or regrouping. The folders change, so none stays open."""
        state = self.but(folder=None, **{"gather": None} if name == "filter" else {})
        return PageState.of([*state.pairs, (name, value)])

    def minus(self, name: str, value: str) -> "PageState":
        """Without one, and without the regroupings that were made on top of it."""
        place = self.pairs.index((name, value))
        later = [p for p in self.pairs[place:] if p[0] != "gather" and p != (name, value)]
        return PageState((*self.pairs[:place], *later)).but(folder=None)
