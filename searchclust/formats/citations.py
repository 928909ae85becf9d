"""Documents as RIS and BibTeX."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from searchclust.document import Document, has_only_notes

# A field, its RIS tag and its BibTeX name.
_FIELDS = (
    ("title", "TI", "title"),
    ("authors", "AU", "author"),
    ("year", "PY", "year"),
    ("venue", "T2", "journal"),
    ("volume", "VL", "volume"),
    ("issue", "IS", "number"),
    ("pages", "SP", "pages"),
    ("publisher", "PB", "publisher"),
    ("isbn", "SN", "isbn"),
    ("issn", "SN", "issn"),
    ("doi", "DO", "doi"),
    ("url", "UR", "url"),
    ("keywords", "KW", "keywords"),
    ("text", "AB", "abstract"),
    ("notes", "N1", "annote"),
)


class _Type(NamedTuple):
    """A kind of work: its names in RIS and in BibTeX, and what BibTeX calls its venue."""

    ris: str
    bibtex: str
    venue: str


_ARTICLE = _Type("JOUR", "article", "journal")
_CONFERENCE_PAPER = _Type("CONF", "inproceedings", "booktitle")
_MASTERS_THESIS = _Type("THES", "mastersthesis", "school")
_BOOK = _Type("BOOK", "book", "series")
_OTHER = _Type("GEN", "misc", "howpublished")
# By what the `type` and `genre` fields may say. The first that matches is taken.
_STATED_TYPES = {
    r"conf|proceedings|cpaper|会议": _CONFERENCE_PAPER,
    r"chap|section|incollection|inbook": _Type("CHAP", "incollection", "booktitle"),
    r"master|mathesis|\bm\.?(sc|a|s|phil)\b|硕士|碩士": _MASTERS_THESIS,
    r"\b(phd)?thes|dissertation|博士|学位": _Type("THES", "phdthesis", "school"),
    r"^(edited.)?book\b(?! review)|monograph|图书": _BOOK,
    r"^(tech|technical |research )?report|rprt|working paper": _Type(
        "RPRT", "techreport", "institution"
    ),
    r"jour|期刊": _ARTICLE,
}
_MEETING = re.compile(r"(?i)^proc(eedings\b|\.)|conference|workshop|symposium|会议|论文集|年会")
_JOURNAL_OF_PROCEEDINGS = re.compile(r"(?i)^proc\S* (of the )?(nat\S* acad|r\S* soc|ieee$)")
_ORGANISATION = re.compile(
    r"(?i)\b(and|of|for|organi[sz]ation|association|society|institute|university|group|committee"
    r"|consortium|collaboration|council|agency|commission|foundation|network|team|inc|ltd)\b"
)
_HAN = re.compile(r"[\u3400-\u9fff]")
_CONTROLS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_"}
    | {"\\": r"{\textbackslash}", "{": r"{\textbraceleft}", "}": r"{\textbraceright}"}
    | {"~": r"{\textasciitilde}", "^": r"{\textasciicircum}"}
)
_VERBATIM = str.maketrans({"{": "%7B", "}": "%7D", "\\": "%5C"})


def to_ris(documents: Iterable[Document]) -> str:
    lines = []
    for document in documents:
        kind = _type(document)
        tagged = [("TY", kind.ris), ("ID", _line(document.id))]
        if kind == _MASTERS_THESIS:
            tagged.append(("M3", "Master's thesis"))
        for field, tag, _ in _FIELDS:
            values = _values(document, field)
            if field == "pages" and values:
                tagged += zip(("SP", "EP"), re.split("[-–]+", values[0], maxsplit=1), strict=False)
            else:
                tagged += [(tag, value) for value in values]
        lines += [f"{tag}  - {value}\n" for tag, value in tagged if value] + ["ER  - \n\n"]
    return "".join(lines)


def to_bibtex(documents: Iterable[Document]) -> str:
    entries = []
    used: Counter[str] = Counter()
    for document in documents:
        key = _key(document)
        used[key] += 1
        kind = _type(document)
        lines = [f"@{kind.bibtex}{{{key}" + (f"-{used[key]}" if used[key] > 1 else "")]
        for field, _, name in _FIELDS:
            if values := _values(document, field):
                label = kind.venue if field == "venue" else name
                lines.append(f"  {label} = {{{_latex(document, field, values)}}}")
        entries.append(",\n".join(lines) + ",\n}\n")
    return "\n".join(entries)


def _type(document: Document) -> _Type:
    """The stated type, or else the one that the venue or an ISBN suggests."""
    stated = " ".join(
        value
        for field in ("type", "document_type", "item_type", "genre")
        for value in document.values(field)
    ).lower()
    for pattern, kind in _STATED_TYPES.items():
        if re.search(pattern, stated):
            return kind
    if not (venue := " ".join(document.values("venue"))):
        return _BOOK if document.values("isbn") else _OTHER
    is_meeting = _MEETING.search(venue) and not _JOURNAL_OF_PROCEEDINGS.match(venue)
    return _CONFERENCE_PAPER if is_meeting and not document.values("issue") else _ARTICLE


def _key(document: Document) -> str:
    """As people cite it, such as turing1950computing. Other scripts are romanised."""
    from anyascii import anyascii

    author = "".join(document.values("authors")[:1])
    if _is_organisation(document, author):
        surname = author.partition(" ")[0]
    elif _HAN.match(author):
        surname = author[0]
    else:
        surname = author.partition(",")[0] if "," in author else author.rpartition(" ")[2]
    words = (document.title or document.text[:100]).split()
    word = next((word for word in words if len(word) > 3 or _HAN.match(word)), "".join(words[:1]))
    key = surname + "".join(document.values("year")) + (word[:4] if _HAN.match(word) else word)
    return re.sub("[^a-z0-9]", "", anyascii(key).lower())[:40] or "document"


def _is_organisation(document: Document, name: str) -> bool:
    return name in document.values("group_authors") or bool(_ORGANISATION.search(name))


def _latex(document: Document, field: str, values: list[str]) -> str:
    if field in ("url", "doi"):
        return values[0].translate(_VERBATIM)
    escaped = [value.translate(_LATEX) for value in values]
    if field == "authors":
        # Braces keep "World Health Organization" from becoming "Organization, W."
        names = zip(values, escaped, strict=True)
        return " and ".join(f"{{{e}}}" if _is_organisation(document, n) else e for n, e in names)
    if field == "keywords" and any("," in value for value in values):
        return "; ".join(escaped) + ";" * (len(values) == 1)
    return ", ".join(escaped)


def _values(document: Document, field: str) -> list[str]:
    if field == "text" and document.anchors:  # a full text, whose abstract if any comes first
        values = [document.text[: document.anchors[0].start]]
    elif field == "text" and has_only_notes(document):
        values = []
    else:
        values = document.values(field)
    return [line for value in values if (line := _line(value))]


def _line(text: str) -> str:
    return _CONTROLS.sub(" ", text).strip()
