"""What the fields of a MARC record mean."""

import re
from collections.abc import Container
from typing import Any
from unicodedata import normalize

from searchclust.reading.values import year_of

Fields = list[tuple[str, list[tuple[str, str]]]]
"""Tags with their subfields, each a code and a value. The leader has the tag "LDR". It and the
control fields have one subfield, with no code."""

# For each value: its tags, and the codes of the subfields that are joined to make it.
_MARC_21 = {
    "title": ("245", "abnp"),
    "text": ("520 505", "abt"),
    "authors": ("100 110 111 700 710 711", "ab"),
    "group_authors": ("110 111 710 711", "ab"),
    "date": ("260 264", "c"),
    "venue": ("773", "t"),
    "keywords": ("600 610 611 630 648 650 651 653 655", "atvxyz"),
    "doi": ("024", "a"),
    "publisher": ("260 264", "b"),
    "isbn": ("020", "az"),
    "issn": ("022", "a"),
    "language": ("041", "a"),
}
# China's CNMARC has the same tags.
_UNIMARC = {
    "title": ("200", "aehi"),
    "text": ("330 327", "a"),
    "authors": ("700 701 702 710 711 712", "ab"),
    "group_authors": ("710 711 712", "ab"),
    "date": ("210 214", "d"),
    "venue": ("461", "t"),
    "keywords": ("600 601 602 605 606 607 608 610", "ajxyz"),
    "doi": ("017", "a"),
    "publisher": ("210 214", "c"),
    "isbn": ("010", "az"),
    "issn": ("011", "a"),
    "language": ("101", "a"),
}
_ONE_PER_SUBFIELD = ("keywords", "isbn", "language")
# UNIMARC leaves the punctuation between subfields to the program.
_UNIMARC_SEPARATORS = {"title": ": ", "authors": ", ", "group_authors": ", "}
# The marks that cataloguers put between elements. An initial keeps its full stop.
_TRAILING_MARKS = re.compile(r"(?:[\s,;:/=]|(?<!\b[A-Z])(?<!\.)\.){1,8}$")
_SORTING_MARKS = re.compile("[\x88\x89\x98\x9c]|<<|>>")  # around an article that sorting skips


def is_deleted(fields: Fields) -> bool:
    return _control(fields, "LDR")[5:6] == "d"


def is_unimarc(tags: Container[str]) -> bool:
    return "200" in tags and "245" not in tags


def values(fields: Fields) -> dict[str, Any]:
    by_tag: dict[str, list[list[tuple[str, str]]]] = {}
    for tag, parts in fields:
        # An 880 field repeats the one that its $6 names, in the original script.
        linked = dict(parts).get("6", "")[:3] if tag == "880" else tag
        by_tag.setdefault(linked, []).append(parts)
    unimarc = is_unimarc(by_tag)
    found: dict[str, Any] = {}
    for name, (tags, codes) in (_UNIMARC if unimarc else _MARC_21).items():
        groups = [
            [_clean(value) for code, value in parts if code and code in codes]
            for tag in tags.split()
            for parts in by_tag.get(tag, ())
        ]
        if name in _ONE_PER_SUBFIELD:
            groups = [[value] for group in groups for value in group]
        separator = _UNIMARC_SEPARATORS.get(name, " ") if unimarc else " "
        texts = (separator.join(group) for group in groups if group)
        tidy = texts if name == "text" else (_TRAILING_MARKS.sub("", text) for text in texts)
        found[name] = list(dict.fromkeys(filter(None, tidy)))
    if unimarc and not found["authors"]:  # then only the title page names them
        found["authors"] = [_clean(value) for code, value in by_tag["200"][0] if code == "f"]
    fixed, date = _control(fields, "008"), found.pop("date")
    return found | {
        "id": _control(fields, "001"),
        "datestamp": _control(fields, "005"),
        "title": " = ".join(found["title"]).replace(" : ", ": "),
        "url": [value for parts in by_tag.get("856", ()) for code, value in parts if code == "u"],
        "year": year_of(fixed[7:11]) or year_of(date),
        "publisher": found["publisher"][:1],
        "language": fixed[35:38].strip(" |") or found["language"][:1],
    }


def _control(fields: Fields, wanted: str) -> str:
    return next((parts[0][1] for tag, parts in fields if tag == wanted and parts), "")


def _clean(value: str) -> str:
    return normalize("NFC", _SORTING_MARKS.sub("", value).strip())
