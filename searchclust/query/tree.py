"""What a query means. A `field` of None stands for title, text and keywords together."""

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from searchclust.text import KEYWORDS, TEXT, TITLE, fold

SECTION_FIELDS = {"title": TITLE, "text": TEXT, "keywords": KEYWORDS}
ID = "id"  # matched whole and as written: by `Word`, `OneOf`, `Pattern` and `Everything`
URL = "url"  # a metadata field like any other
BOOSTS = {"title": 2.0, "text": 1.0, "keywords": 1.5}
INSIDE_WEIGHT = 0.05  # of a Chinese word found by its characters, beside the whole word's 1
# Beside other words these are `And.optional`, and then are not marked in snippets.
SMALL_WORDS = frozenset(
    "a an the am is are was were do does did what which who whom whose when where why how "  # noqa: SIM905
    "的 了 是 吗 呢 什么 什么是 为什么 怎么 怎样 如何 哪些".split()
)


@dataclass(frozen=True)
class Word:
    """One token in any inflection; in a metadata field, in this spelling only.

    In a script without spaces it is also found inside longer words, with `INSIDE_WEIGHT`.
    A `plain` word was typed with no quotes, field or operator. Backends need not care.
    """

    field: str | None
    text: str
    plain: bool = dataclasses.field(default=False, compare=False)


@dataclass(frozen=True)
class Phrase:
    """The atoms of a text in order, each at most `slop` places after the one before."""

    field: str | None
    text: str
    slop: int = 1
    plain: bool = dataclasses.field(default=False, compare=False)


@dataclass(frozen=True)
class Pattern:
    """Words whose folded spelling fits a glob with `*` and `?`."""

    field: str | None
    glob: str


@dataclass(frozen=True)
class Fuzzy:
    """Words whose folded spelling is within `distance` edits, and shares `prefix` letters."""

    field: str | None
    spelling: str
    distance: int
    prefix: int = 0


@dataclass(frozen=True)
class Range:
    """A metadata field's values by `ranges.as_number` or `as_text`, or a section's folded words."""

    field: str | None
    low: float | str | None
    high: float | str | None
    with_low: bool = True
    with_high: bool = True


@dataclass(frozen=True)
class OneOf:
    """Documents with one of these whole values in a field, in any letter case, or these ids."""

    field: str
    values: tuple[str, ...]


@dataclass(frozen=True)
class Everything:
    """All documents, or those with a value in the field."""

    field: str | None = None


@dataclass(frozen=True)
class And:
    """Documents that match all `required`. The `optional` only add to their scores."""

    required: tuple["Query", ...]
    optional: tuple["Query", ...] = ()


@dataclass(frozen=True)
class Or:
    """With no alternatives, this matches nothing."""

    alternatives: tuple["Query", ...]


@dataclass(frozen=True)
class Not:
    excluded: "Query"


@dataclass(frozen=True)
class Boost:
    query: "Query"
    factor: float


@dataclass(frozen=True)
class Clue:
    """A sign that a document is relevant, and how much it counts.

    The `text` is sought as a whole word in any inflection ("term"), in just this "spelling", or
    as "characters" of a script without spaces, wherever they stand. Its BM25F score is multiplied
    by `weight`. With a metadata `field`, or if it is `flat`, each holder gains just the weight.
    """

    text: str
    kind: Literal["term", "spelling", "characters"] = "term"
    weight: float = 1
    also: tuple[str, ...] = ()  # other spellings of a term or a spelling, which count as it does
    field: str | None = None
    flat: bool = False


@dataclass(frozen=True)
class Ranked:
    """What `query` matches, scored by the sum of the `clues` alone.

    Of a long text, only the passage in which the terms score most counts. With `needs_clue`, a
    document that has no clue is no match.
    """

    query: "Query"
    clues: tuple[Clue, ...]
    needs_clue: bool = False


Leaf = Word | Phrase | Pattern | Fuzzy | Range | OneOf | Everything
Inexact = Pattern | Fuzzy | Range
Query = Leaf | And | Or | Not | Boost | Ranked
NOTHING = Or(())


def is_metadata(field: str | None) -> bool:
    return field is not None and field not in SECTION_FIELDS


def is_small(query: Query) -> bool:
    return isinstance(query, Word) and fold(query.text) in SMALL_WORDS


def all_of(*parts: Query) -> Query:
    if not parts:
        return Everything()
    return parts[0] if len(parts) == 1 else And(parts)


def any_of(*parts: Query) -> Query:
    return parts[0] if len(parts) == 1 else Or(parts)


def sought(query: Query) -> Iterator[Word | Phrase | Inexact]:
    """What a query looks for in the text: the leaves that are marked, and kept out of labels."""
    match query:
        case And(required, optional):
            for part in (*required, *(part for part in optional if not is_small(part))):
                yield from sought(part)
        case Or(alternatives):
            for part in alternatives:
                yield from sought(part)
        case Boost(inner) | Ranked(inner):
            yield from sought(inner)
        case Word() | Phrase() | Pattern() | Fuzzy() | Range() if not is_metadata(query.field):
            yield query
