"""The metadata that a catalogue's search box knows: names, identifiers and dates."""

import re
from functools import lru_cache
from urllib.parse import unquote

import numpy as np

from searchclust.arrays import Array
from searchclust.document import Document
from searchclust.query import ranges
from searchclust.query.syntax import resolve_field

_PLAINLY_FOUND = ("authors", "editors", "doi", "issn", "file")
_DOI = re.compile(r"\b10\.\d{4,9}/")
_DOI_LINK = re.compile(r"(?i)https?://(?:dx\.|www\.)?doi\.org/(10\..+)")
_ISBN = re.compile(r"(?<![\d-])((?:97[89][-‐ ]?)?(?:\d[-‐ ]?){9})[\dXx](?![\d-])")
_ISBN_LABEL = re.compile(r"(?i)^isbn(?:-1[03]:)?")
_SEPARATOR = re.compile(r"(?<=\d)[.,\s](?=\d)|\.(?=\d)")
_DATED = re.compile(r"(?i)year|date|published|issued|created|年|日期|时间")
UNDATED = 0


@lru_cache(maxsize=16)
def plainly_found(fields: tuple[str, ...]) -> list[str]:
    """Those of an index's fields in which plain words are sought, besides the text."""
    return [field for name in _PLAINLY_FOUND if (field := resolve_field(name, fields))]


def doi_in_link(url: str) -> str | None:
    return unquote(found[1]) if (found := _DOI_LINK.fullmatch(url)) else None


def is_identifier(text: str) -> bool:
    return bool(_DOI.search(text) or isbn_word(text))


def holds_isbns(field: str | None) -> bool:
    return field is not None and "isbn" in field.lower()


def isbn_word(text: str) -> str | None:
    """If the text is an ISBN, the one word that stands for all its spellings."""
    found = _ISBN.fullmatch(_ISBN_LABEL.sub("", text).strip(" .,;()"))
    return _isbn_word(found) if found else None


def searchable_text(field: str, value: str) -> str:
    """The text whose words find a value. An index stores these words.

    A number is made one word, so that `rating:4` finds neither 4.5 nor -4. An ISBN gains its
    `isbn_word`.
    """
    if holds_isbns(field):
        return " ".join([value, *map(_isbn_word, _ISBN.finditer(value))])
    if value.isdigit() or not ranges.is_number(value):
        return value
    whole = _SEPARATOR.sub("p", value)
    return re.sub(r"(?=\w)", "m", whole, count=1) if ranges.as_number(value) < 0 else whole


def sort_date(document: Document) -> int:
    """The date that "newest" and "oldest" sort by, as in 20190305, or `UNDATED`.

    A missing month or day is 00. The year field decides, and a date in that year refines it.
    """
    dates = [
        date
        for field in _date_fields(tuple(document.fields))
        for value in document.values(field)[:1]
        if (date := ranges.as_date(value))
    ]
    if not dates:
        return UNDATED
    fullest = next(
        (d for d in dates if len(d) > len(dates[0]) and d.startswith(dates[0])), dates[0]
    )
    return int(fullest.replace("-", "").ljust(8, "0"))


def date_order(dates: Array, sort: str) -> Array:
    """Numbers that are lowest for the `sort_date`s that come first. The undated come last."""
    return np.where(dates == UNDATED, np.inf, -dates if sort == "newest" else dates)


@lru_cache(maxsize=256)
def _date_fields(fields: tuple[str, ...]) -> list[str]:
    """The fields whose names say that they hold a date: `year`, then `date`, then the rest."""
    order = {"year": 0, "date": 1}
    return sorted(
        filter(_DATED.search, fields), key=lambda name: (order.get(name.lower(), 2), name)
    )


def _isbn_word(found: re.Match[str]) -> str:
    # Without the check digit, and with 978 in front, the old and the new form are the same.
    return "isbn" + ("978" + re.sub(r"\D", "", found[1]))[-12:]
