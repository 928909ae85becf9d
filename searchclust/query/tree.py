"""What a query means. A `field` of None stands for title, text and keywords together."""

from dataclasses import dataclass

from searchclust.text import KEYWORDS, TEXT, TITLE

SECTION_FIELDS = {"title": TITLE, "text": TEXT, "keywords": KEYWORDS}
ID = "id"  # matched whole and as written: by `Word`, `Pattern` and `Everything` alone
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
    """

    field: str | None
    text: str


@dataclass(frozen=True)
class Phrase:
    """The atoms of a text in order, each at most `slop` places after the one before."""

    field: str | None
    text: str
    slop: int = 1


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


Query = Word | Phrase | Pattern | Fuzzy | Range | Everything | And | Or | Not | Boost


def is_metadata(field: str | None) -> bool:
    return field is not None and field not in SECTION_FIELDS
