"""Decides which column is the title, the text and so on, and builds documents accordingly."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from searchclust.document import Document
from searchclust.errors import InputError
from searchclust.reading.column_names import (
    ABSTRACTS,
    LOOSE,
    NOT_PROSE,
    NOT_TITLE,
    PROSE,
    QUESTION_AND_ANSWER,
    ROLES,
    role_of,
    usual_name,
)
from searchclust.reading.reader import Paper
from searchclust.reading.values import (
    doi_of,
    id_of,
    isbns_of,
    keywords_of,
    line_of,
    names_of,
    prose_of,
    squeeze,
    title_of,
    year_of,
)

_CLEANERS: dict[str, Callable[[Any], Any]] = {
    "id": id_of,
    "title": title_of,
    "text": prose_of,
    "url": line_of,
    "authors": names_of,
    "year": year_of,
    "venue": title_of,
    "keywords": keywords_of,
    "doi": doi_of,
    "isbn": isbns_of,
}
_PROSE_WORDS = 8
"""A column of unknown name is searched if some value in it has this many words."""
_LOWER_CASE_WORDS = 3
"""Or this many in lower case, which names and titles lack, while its values do not repeat."""
_DISTINCT_TITLES = 0.8
"""At least this share of a column's values must differ for it to be taken as the title."""
_WORD = re.compile(r"(?<!\S)[^\W\d_]+(?:[-'’][^\W\d_]+)*(?![^\s,:(（])")


class _Step(NamedTuple):
    """How one column fills its role."""

    role: str
    column: str
    clean: Callable[[Any], Any]
    stays: bool  # as a field too
    joins: bool  # its value is added to that of an earlier column


class Layout:
    """The roles of some columns. Where several could play one, the first with a value does.

    `chosen` are the user's choices. If no name tells where the text is, `samples` do: it
    is the column with the most words, if one of its values has at least `fewest_words`.
    """

    def __init__(
        self,
        columns: Sequence[str],
        chosen: Mapping[str, str],
        samples: Sequence[Mapping[str, Any]] = (),
        kind: type[Document] | None = None,
        fewest_words: int = 1,
    ) -> None:
        given = {role: find_columns(name, columns) for role, name in chosen.items()}
        free = [column for column in columns if not any(column in g for g in given.values())]
        known = sorted((found, column) for column in free if (found := role_of(column)))
        roles = {role: [column for (r, _), column in known if r == role] for role in ROLES} | given
        others = [column for column in free if not role_of(column)]
        guessed: list[str] = []
        if not (roles["text"] or "text" in given):
            roles |= _guess_text(others, samples, bool(roles["title"]), fewest_words)
            guessed = roles["text"]
        self._kind = kind or (Paper if _is_bibliographic(roles) else Document)
        kept = guessed[1:]
        if roles["text"] and not (roles["title"] or "title" in given):
            before_text = columns[: columns.index(roles["text"][0])]
            unused = [name for name in others if name in before_text and name not in guessed]
            roles["title"] = [name for name in unused if _holds_titles(name, samples)][:1]
            kept += roles["title"]
        if not (self._kind is Paper or "venue" in given):  # "source" is a venue only among papers
            roles["venue"] = [name for name in roles["venue"] if usual_name(name) not in LOOSE]
        self.roles = {role: names for role, names in roles.items() if names}
        self._steps = [
            _Step(
                role,
                name,
                _CLEANERS[role],
                stays=usual_name(name) in LOOSE or name in kept,
                joins=role in given or role in ("keywords", "isbn") or name in guessed,
            )
            for role, names in self.roles.items()
            for name in names
        ]

    @property
    def has_words(self) -> bool:
        """Whether there is a title or a text to search."""
        return "title" in self.roles or "text" in self.roles

    def document(self, record: dict[str, Any]) -> Document:
        """Take the roles' values out of a record, whose rest becomes the fields."""
        found: dict[str, Any] = {}
        for role, name, clean, stays, joins in self._steps:
            if name not in record or (role in found and not joins):
                continue
            value = record[name]
            if cleaned := clean(value):
                found[role] = _join(found[role], cleaned) if role in found else cleaned
            if (cleaned and not stays) or not value:
                del record[name]
        own = found.pop("id", ""), found.pop("title", ""), found.pop("text", "")
        url = found.pop("url", None)
        if len(found.get("isbn", ())) == 1:
            found["isbn"] = found["isbn"][0]
        record.update(found)
        return self._kind(*own, url, record)


def find_columns(wanted: str, columns: Sequence[str]) -> list[str]:
    """The column of this name in any spelling, or else several that it joins with commas."""
    if wanted in columns:
        return [wanted]
    names = {squeeze(column): column for column in columns}
    parts = [wanted] if squeeze(wanted) in names else wanted.split(",")
    return [names[squeeze(part)] for part in parts if squeeze(part) in names]


def require_columns(chosen: Mapping[str, str], columns: Sequence[str]) -> None:
    for role, wanted in chosen.items():
        for name in [wanted] if wanted in columns else wanted.split(","):
            if not find_columns(name, columns):
                raise InputError(f"no column {name!r} for the {role}; it has {', '.join(columns)}")


def describe(layouts: Iterable[Layout], spellings: Mapping[str, str]) -> str:
    """Which columns were chosen, in words. `spellings` are their names in the file."""
    roles: dict[str, dict[str, None]] = {role: {} for role in ROLES}
    for layout in layouts:
        for role, names in layout.roles.items():
            roles[role] |= dict.fromkeys(f'"{spellings.get(name) or name}"' for name in names)
    return "; ".join(f"{role} from {', '.join(names)}" for role, names in roles.items() if names)


def _is_bibliographic(roles: Mapping[str, list[str]]) -> bool:
    """Rows with the user's own ids and texts are no export, and must never be merged."""
    has_abstract = any(usual_name(name) in ABSTRACTS for name in roles["text"])
    has_own_ids = any(usual_name(name) in ("id", None) for name in roles["id"])
    if has_own_ids and roles["text"] and not has_abstract:
        return False
    is_work = has_abstract or roles["authors"] or not roles["text"]
    return bool(roles["doi"] or (roles["title"] and roles["year"] and is_work))


def _guess_text(
    columns: list[str], samples: Sequence[Mapping[str, Any]], has_title: bool, fewest_words: int
) -> dict[str, list[str]]:
    """The columns that hold prose, the wordiest first. Without a title, any words will do."""
    words = {column: [_count_words(row.get(column)) for row in samples] for column in columns}
    longest = {column: max(counts, default=0) for column, counts in words.items()}
    ranked = sorted(columns, key=lambda column: -sum(words[column]))
    prose = [
        column
        for column in ranked
        if (PROSE.fullmatch(squeeze(column)) and not _holds_numbers(column, samples))
        or (
            (longest[column] >= _PROSE_WORDS or _holds_short_prose(column, samples))
            and not NOT_PROSE.search(squeeze(column))
        )
    ]
    if has_title:
        return {"text": prose}
    wordiest = [column for column in ranked[:1] if longest[column] >= fewest_words]
    for names in QUESTION_AND_ANSWER:
        pair = find_columns(names, columns)
        if len(pair) == 2 and set(wordiest) <= set(pair):  # unless the prose is in a third column
            return {"title": pair[:1], "text": pair[1:]}
    return {"text": list(dict.fromkeys(wordiest + prose))}


def _holds_short_prose(column: str, samples: Sequence[Mapping[str, Any]]) -> bool:
    """True of "Boils fast but leaks". A column of categories may read so too, but it repeats."""
    values = [value for row in samples if (value := row.get(column)) and isinstance(value, str)]
    most = max((sum(map(str.islower, value.split())) for value in values), default=0)
    return most >= _LOWER_CASE_WORDS and len(set(values)) == len(values) > 1


def _holds_titles(column: str, samples: Sequence[Mapping[str, Any]]) -> bool:
    """True of a glossary's terms. Categories repeat, and codes such as "q17" are no words."""
    values = [value for row in samples if (value := row.get(column)) and isinstance(value, str)]
    names = {value for value in values if _WORD.search(value)}
    are_distinct = len(names) >= max(2, _DISTINCT_TITLES * len(values))
    return are_distinct and not NOT_TITLE.search(squeeze(column))


def _holds_numbers(column: str, samples: Sequence[Mapping[str, Any]]) -> bool:
    """A column named "Comments" may only count them."""
    values = [str(value) for row in samples if (value := row.get(column)) not in (None, "")]
    return bool(values) and not any(map(str.isalpha, "".join(values)))


def _count_words(value: Any) -> int:
    if not isinstance(value, str):
        return 0
    # Two Han characters make a word, and each takes two bytes more than a letter.
    return len(value.split()) + (len(value.encode(errors="replace")) - len(value)) // 4


def _join(first: Any, second: Any) -> Any:
    if isinstance(first, list):
        return list(dict.fromkeys(first + second))
    return f"{first}\n{second}" if isinstance(first, str) else first
