"""All that a page shows follows from its address's parameters. Links are changes to them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode

from searchclust.errors import LimitError, OptionError
from searchclust.settings import DEFAULT_ALGORITHM, DEFAULT_HITS, MAX_HITS
from searchclust.web.limits import MAX_REGROUPINGS
from searchclust.web.parsing import read_condition, read_filters, read_value, write_condition

VERSUS = "vs."  # marks the options and the folders of the second algorithm
_DEFAULTS = {
    ("algorithm", DEFAULT_ALGORITHM),
    ("hits", str(DEFAULT_HITS)),
    ("match", "auto"),
    ("page", "1"),
    ("sort", "best"),
}
_SCOPE = ("q", "within", "filter", "require", "gather")  # which documents there are
_DISPLAY = ("folder", "only", "page", "sort", "view")  # these change no folder
_FOR_ONE_REPLY = ("lang", "changed", "format", "seen")


class Condition(NamedTuple):
    """A filter as a page shows it: some `values` of a field, or else the `ends` of a range."""

    field: str
    values: list[str]
    ends: tuple[str, str] | None = None

    @classmethod
    def read(cls, text: str) -> "Condition":
        try:
            [(field, wanted)] = read_condition(text).items()
        except OptionError:  # the error page shows it too, so that it can be removed
            field, _, value = text.partition("=")
            return cls(field, [value])
        if isinstance(wanted, list):
            return cls(field, list(map(str, wanted)))
        return cls(field, [], (wanted["from"] or "", wanted["to"] or ""))


@dataclass(frozen=True)
class PageState:
    """The parameters, in any order. Those that are not listed here are choices of grouping.

    q, within        the query, and the topics that it is searched in
    filter, require  conditions on the matches: filters on one field are alternatives
    gather           a regrouping: the ticked folders, ";", and the choices that had made them
    folder           the open folder or topic
    only             conditions on the hits that are shown, which leave the folders as they are
    sort, view, page how the hits are shown
    """

    pairs: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, pairs: Iterable[tuple[str, str]]) -> "PageState":
        """Without blanks and defaults, so that one page has one address."""
        given = (pair for pair in pairs if pair[1].strip() and pair[0] not in _FOR_ONE_REPLY)
        return cls(tuple(pair for pair in given if pair not in _DEFAULTS))

    @classmethod
    def parse(cls, query_string: str) -> "PageState":
        return cls.of(parse_qsl(query_string))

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
    def is_browsing(self) -> bool:
        """Whether the page shows the collection's topics, and not folders of hits."""
        return not (self["q"] or self["gather"])

    @property
    def needs_topics(self) -> bool:
        return not self["q"] or bool(self["within"])

    @property
    def page(self) -> int:
        if not (self["page"] or "1").isdecimal() or not 0 < float(self["page"] or 1) <= MAX_HITS**2:
            raise OptionError(f"A page is a whole number from 1, not {self['page']!r}.")
        return int(self["page"] or 1)

    @property
    def filters(self) -> list[dict[str, Any]]:
        """The conditions on the matches, as the library takes them."""
        filters = [read_filters(self.all("filter")), *map(read_condition, self.all("require"))]
        return list(filter(None, filters))

    @property
    def grouping(self) -> "PageState":
        """The part that decides the hits and their folders."""
        return self._where(lambda name, _: name not in _DISPLAY)

    @property
    def choices(self) -> "PageState":
        """The part that says how hits are found and grouped, but not among which documents."""
        return self._where(lambda name, _: name not in _DISPLAY + _SCOPE)

    @property
    def without_choices(self) -> "PageState":
        return self._where(lambda name, _: name in _DISPLAY + _SCOPE)

    @property
    def regroupings(self) -> list[tuple["PageState", list[str]]]:
        """For each regrouping, the state in which its folders were ticked, and their references."""
        if len(self.all("gather")) > MAX_REGROUPINGS:
            raise LimitError(f"Folders can be regrouped at most {MAX_REGROUPINGS} times in a row.")
        scope = self._where(lambda name, _: name in _SCOPE and name != "gather")
        steps = []
        for step in self.all("gather"):
            references, _, choices = step.partition(";")
            before = PageState(scope.pairs + PageState.parse(choices).choices.pairs)
            steps.append((before, references.split(",")))
            scope = PageState((*scope.pairs, ("gather", step)))
        return steps

    @property
    def before_regrouping(self) -> "PageState":
        last = max(place for place, (name, _) in enumerate(self.pairs) if name == "gather")
        return self._changed_to(PageState(self.pairs[:last] + self.pairs[last + 1 :]))

    @property
    def unfiltered(self) -> "PageState":
        return self.but(filter=None, require=None, only=None, within=None, match=None)

    def options(self, prefix: str) -> dict[str, Any]:
        """Options carry their plugin's name, so that those of one never reach another."""
        own = [(name, text) for name, text in self.pairs if name.startswith(prefix)]
        return {name.removeprefix(prefix): read_value(text) for name, text in own}

    def but(self, /, **changes: object) -> "PageState":
        """With these parameters replaced; None removes one. Any change goes back to page 1."""
        kept = self._where(lambda name, _: name != "page" and name not in changes)
        added = [(name, str(value)) for name, value in changes.items() if value is not None]
        return PageState.of([*kept.pairs, *added])

    def plus(self, name: str, value: str) -> "PageState":
        return self._changed_to(PageState((*self.pairs, (name, value))))

    def minus(self, name: str, value: str) -> "PageState":
        return self._changed_to(self._where(lambda *pair: pair != (name, value)))

    def with_choices(self, /, **choices: str) -> "PageState":
        return self._changed_to(self.but(**choices))

    def with_query(self, query: str) -> "PageState":
        """A new search. An open topic becomes the place to search in, and the reverse."""
        if query.strip() == self["q"].strip():
            return self
        within = self["within"] if self["q"] else self["folder"]
        if not self["q"] and self["gather"]:
            within = ",".join(self.regroupings[0][1])
        conditions = (("require" if name == "only" else name, value) for name, value in self.pairs)
        fresh = PageState(tuple(conditions)).but(q=None, gather=None, folder=None, within=None)
        if query.strip():
            return PageState((("q", query), *fresh.but(within=within).pairs))
        return fresh.but(gather=within) if "," in within else fresh.but(folder=within)

    def regrouped(self, references: Iterable[str]) -> "PageState":
        """With the documents of these folders grouped afresh."""
        made_by = self.choices._where(lambda name, _: not name.startswith(VERSUS))
        step = f"{','.join(references)};{made_by.query_string}".rstrip(";")
        return self.plus("gather", step)

    @property
    def condition_name(self) -> str:
        """Which parameter narrows what this page lists: "only" where the folders must stay."""
        holds_hits = self["gather"] or self["only"] or (self["q"] and self["folder"])
        return "only" if holds_hits else "require"

    def conditions_on(self, field: str) -> list[tuple[str, str]]:
        """The parameters that narrow this page's list by a field, and can be changed from it."""
        names = ("only",) if self.condition_name == "only" else ("filter", "require")
        return [pair for pair in self.pairs if pair[0] in names and pair[1].startswith(f"{field}=")]

    def values_of(self, field: str) -> list[str]:
        """The values that those conditions name."""
        conditions = (Condition.read(text) for _, text in self.conditions_on(field))
        return [value for condition in conditions for value in condition.values]

    def conditions(self) -> list[tuple[str, str, Condition]]:
        """Every condition, after the name and the text of its parameter."""
        pairs = (pair for pair in self.pairs if pair[0] in ("filter", "require", "only"))
        return [(name, text, Condition.read(text)) for name, text in pairs]

    def has_chosen(self, field: str, value: str) -> bool:
        return any(each.field == field and value in each.values for *_, each in self.conditions())

    def range_of(self, field: str) -> tuple[str, str]:
        """The ends of the latest range on a field. An open end is blank."""
        ranges = [each.ends for *_, each in self.conditions() if each.field == field and each.ends]
        return ranges[-1] if ranges else ("", "")

    def narrowed(self, field: str, wanted: list[str] | str) -> "PageState":
        """Lists only those of its hits that have one of these values, or one in a range."""
        condition, name = write_condition(field, wanted), self.condition_name
        plain = not isinstance(read_value(condition.partition("=")[2]), list)
        if name == "require" and plain and not self.conditions_on(field):
            name = "filter"
        return self.plus(name, condition)

    def replacing(self, field: str, wanted: list[str] | str) -> "PageState":
        """The same, in place of any earlier conditions on that field."""
        earlier = self.conditions_on(field)
        state = self._where(lambda *pair: pair not in earlier)
        if not wanted:
            return self._changed_to(state)
        if self.condition_name == "only":  # even if the earlier ones were all that made it so
            return state.plus("only", write_condition(field, wanted))
        return state.narrowed(field, wanted)

    def _where(self, keep: Callable[[str, str], bool]) -> "PageState":
        return PageState(tuple(pair for pair in self.pairs if keep(*pair)))

    def _changed_to(self, new: "PageState") -> "PageState":
        """The open folder closes if the folders will be made again. Topics never are."""
        same = sorted(self.grouping.pairs) == sorted(new.grouping.pairs)
        stays = same or (self.is_browsing and new.is_browsing)
        return new.but() if stays else new.but(folder=None)
