"""Documents as RIS and BibTeX."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from searchclust.document import Document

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
    ("doi", "DO", "doi"),
    ("url", "UR", "url"),
    ("keywords", "KW", "keywords"),
    ("text", "AB", "abstract"),
)
# What the `type` field may hold, then the type in RIS and in BibTeX, and BibTeX's venue.
_TYPES = (
    ("conf|proceedings|cpaper|会议", "CONF", "inproceedings", "booktitle"),
    ("chap|section|incollection|inbook", "CHAP", "incollection", "booktitle"),
    ("thes|dissertation|硕士|博士|学位", "THES", "phdthesis", "school"),
    ("^book$|图书", "BOOK", "book", "series"),
    ("report|rprt|working paper", "RPRT", "techreport", "institution"),
)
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
        tagged = [("TY", _type(document)[0]), ("ID", _line(document.id))]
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
        _, kind, venue = _type(document)
        lines = [f"@{kind}{{{key}" + (f"-{used[key]}" if used[key] > 1 else "")]
        for field, _, name in _FIELDS:
            if values := _values(document, field):
                lines.append(
                    f"  {venue if field == 'venue' else name} = {{{_latex(field, values)}}}"
                )
        entries.append(",\n".join(lines) + ",\n}\n")
    return "\n".join(entries)


def _type(document: Document) -> tuple[str, str, str]:
    stated = " ".join(document.values("type")).lower()
    for pattern, ris, bibtex, venue in _TYPES:
        if re.search(pattern, stated):
            return ris, bibtex, venue
    return ("JOUR", "article", "journal") if document.values("venue") else ("GEN", "misc", "")


def _key(document: Document) -> str:
    """As people cite it, such as turing1950computing, in the characters that LaTeX takes."""
    author = "".join(document.values("authors")[:1])
    surname = author.partition(",")[0] if "," in author else author.rpartition(" ")[2]
    word = next((word for word in document.title.split() if len(word) > 3), "")
    key = unicodedata.normalize("NFKD", surname + "".join(document.values("year")) + word)
    return re.sub("[^a-z0-9]", "", key.lower())[:40] or "document"


def _latex(field: str, values: list[str]) -> str:
    if field in ("url", "doi"):
        return values[0].translate(_VERBATIM)
    values = [value.translate(_LATEX) for value in values]
    if field == "authors":  # braces keep "Food and Drug Administration" one name
        return " and ".join(f"{{{name}}}" if " and " in name else name for name in values)
    return ("; " if any("," in value for value in values) else ", ").join(values)


def _values(document: Document, field: str) -> list[str]:
    return [line for value in document.values(field) if (line := _line(value))]


def _line(text: str) -> str:
    return _CONTROLS.sub(" ", text).strip()
