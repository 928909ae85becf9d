"""Decides which column is the title, the text and so on, and builds documents accordingly."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from searchclust.document import Document
from searchclust.errors import InputError
from searchclust.reading.column_names import (
    ABSTRACTS,
    LOOSE,
    QUESTION_AND_ANSWER,
    ROLES,
    role_of,
    usual_name,
)
from searchclust.reading.reader import Paper
from searchclust.reading.values import (
    doi_of,
    id_of,
    keywords_of,
    line_of,
    names_of,
    squeeze,
    text_of,
    year_of,
)

_CLEANERS: dict[str, Callable[[Any], Any]] = {
    "id": id_of,
    "title": line_of,
    "text": text_of,
    "url": line_of,
    "authors": names_of,
    "year": year_of,
    "venue": line_of,
    "keywords": keywords_of,
    "doi": doi_of,
}
_PROSE_WORDS = 8


class Layout:
    """The roles of some columns. Where several could play one, the first with a value does.

    `chosen` are the user's choices. If no name tells where the text is, `samples` do.
    """

    def __init__(
        self,
        columns: Sequence[str],
        chosen: Mapping[str, str],
        samples: Sequence[Mapping[str, Any]] = (),
        kind: type[Document] | None = None,
    ) -> None:
        given = {role: find_columns(name, columns) for role, name in chosen.items()}
        free = [column for column in columns if not any(column in g for g in given.values())]
        known = sorted((found, column) for column in free if (found := role_of(column)))
        roles = {role: [column for (r, _), column in known if r == role] for role in ROLES} | given
        self._kind = kind or (Paper if _is_bibliographic(roles) else Document)
        if not (self._kind is Paper or "venue" in given):  # "source" is a venue only among papers
            roles["venue"] = [name for name in roles["venue"] if usual_name(name) not in LOOSE]
        if not (roles["text"] or "text" in given or (roles["title"] and roles["authors"])):
            others = [column for column in free if not role_of(column)]
            roles["text"] = _wordiest(others, samples, _PROSE_WORDS if roles["title"] else 1)
            if not roles["title"]:
                roles |= _question_and_answer(others, roles["text"])
        self.roles = {role: names for role, names in roles.items() if names}
        self._steps = [
            (role, name, _CLEANERS[role], usual_name(name) in LOOSE, role in given)
            for role, names in self.roles.items()
            for name in names
        ]

    def document(self, record: dict[str, Any]) -> Document:
        """Take the roles' values out of a record, whose rest becomes the fields."""
        found: dict[str, Any] = {}
        for role, name, clean, stays, joins in self._steps:
            if name not in record or (role in found and not (joins or role == "keywords")):
                continue
            value = record[name]
            if cleaned := clean(value):
                found[role] = _join(found[role], cleaned) if role in found else cleaned
            if (cleaned and not stays) or not value:
                del record[name]
        own = found.pop("id", ""), found.pop("title", ""), found.pop("text", "")
        url = found.pop("url", None)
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
    is_dated_work = roles["title"] and roles["year"] and (has_abstract or roles["authors"])
    return bool(roles["doi"] or is_dated_work)


def _wordiest(columns: list[str], samples: Sequence[Mapping[str, Any]], least: int) -> list[str]:
    """The column with the most words, if it has at least this many in some record."""

    def words(column: str) -> list[int]:
        texts = [text for row in samples if isinstance(text := row.get(column), str)]
        # Two Han characters make a word, and each takes two bytes more than a letter.
        extra = [(len(text.encode()) - len(text)) // 4 for text in texts]
        return [len(text.split()) + more for text, more in zip(texts, extra, strict=True)]

    best = max(columns, key=lambda column: sum(words(column)), default=None)
    return [best] if best is not None and max(words(best), default=0) >= least else []


def _question_and_answer(columns: list[str], wordiest: list[str]) -> dict[str, list[str]]:
    """Both must be searchable, unless the prose is in a third column."""
    for names in QUESTION_AND_ANSWER:
        pair = find_columns(names, columns)
        if len(pair) == 2 and set(wordiest) <= set(pair):
            return {"title": pair[:1], "text": pair[1:]}
    return {}


def _join(first: Any, second: Any) -> Any:
    if isinstance(first, list):
        return list(dict.fromkeys(first + second))
    return f"{first}\n{second}" if isinstance(first, str) else first
