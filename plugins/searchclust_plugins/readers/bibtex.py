"""BibTeX and BibLaTeX."""

import logging
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from searchclust import Document, hookimpl
from searchclust.errors import LimitError
from searchclust.reading import Reader, Source, starts_like
from searchclust.reading.catalogue import papers
from searchclust.reading.values import keywords_of
from searchclust_plugins.readers import tex

_IS_BIBTEX = starts_like(
    r"(?i)(%.*\n\s*|scopus\s+export date.*\n\s*)*+"
    r"@(\w+ ?\{.*,\s*[\w-]+\s*=|string|comment|preamble)"
)
_FIELDS = {
    "title": ["title", "booktitle"],
    "text": ["abstract"],
    "year": ["year", "date"],
    "venue": ["journal", "journaltitle", "booktitle", "school", "institution"],
    "volume": ["volume"],
    "issue": ["number", "issue"],
    "pages": ["pages"],
    "publisher": ["publisher"],
    "isbn": ["isbn"],
    "issn": ["issn"],
    "genre": ["type"],
    "language": ["language"],
}
_KEYWORDS = ("author_keywords", "keywords", "keyword", "keywords-plus")
_NOTES = ("annote", "annotation")
_LONGEST_EXPANSION = 20_000
_INHERITED = ("year", "date", "booktitle", "publisher")
_NO_KEY = re.compile(r"(?i)@(?!string)\w+\{(?=\s*[\w-]+\s*=)")  # as Wanfang writes entries
_GROUP = re.compile(r"\{(?!\\)(?:[^{}]|\{[^{}]*\})+\}")  # braces keep an organisation's name whole
_LINK = re.compile(r"\\href\{[^{}]*\}")
_DOLLAR = re.compile(r"(?<!\\)\$")
_PIECE = re.compile(r"(?<!\\)[{}\"#]")
# Databases leave these bare, meaning the characters themselves.
_BARE = re.compile(r"(?<!\\)([%&#]|\$(?= ?\d[\d,.]*(?:[\s;)/]|[,.]?$))|~(?= ?\d)(?<![^\s(]~))")


def read(source: Source) -> Iterator[Document]:
    return papers(source, _records(source))


def _records(source: Source) -> Iterator[tuple[str, dict[str, Any]]]:
    from bibtexparser import entrypoint, model

    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)  # its failures are reported below
    macros: dict[str, str] = {}
    entries = []
    text = _NO_KEY.sub(r"\g<0>,", source.text())
    for block in entrypoint.parse_string(text, parse_stack=[]).blocks:
        place = f"line {(block.start_line or 0) + 1}"
        # Scopus repeats both keys and fields, which loses nothing that is needed here.
        while isinstance(block, model.ParsingFailedBlock) and block.ignore_error_block:
            block = block.ignore_error_block
        if isinstance(block, model.String):
            macros[block.key.lower()] = _expand(block.value, macros)
        elif isinstance(block, model.Entry):
            fields = {field.key.lower(): _expand(field.value, macros) for field in block.fields}
            entries.append((place, block, fields))
        elif isinstance(block, model.ParsingFailedBlock):
            source.skip(place, "a malformed entry; check its braces and commas")
    by_key = {entry.key: fields for _, entry, fields in entries}
    for place, entry, fields in entries:
        parent = by_key.get(fields.get("crossref", ""), {}) if "crossref" in fields else {}
        inherited = {name: parent[name] for name in _INHERITED if name in parent}
        yield place, _values(inherited | fields) | {"id": entry.key, "type": entry.entry_type}


def _values(fields: dict[str, str]) -> dict[str, Any]:
    from bibtexparser.middlewares.names import split_multiple_persons_names

    names = split_multiple_persons_names(fields.get("author") or fields.get("editor", ""))
    return {
        **{
            role: _plain(next(filter(None, map(fields.get, sources)), ""))
            for role, sources in _FIELDS.items()
        },
        **{name: re.sub(r"\\url|[\\{}]", "", fields.get(name, "")) for name in ("url", "doi")},
        "authors": [_plain(name) for name in names if name != "others"],
        "group_authors": [_plain(name) for name in names if _GROUP.fullmatch(name)],
        "notes": [_plain(fields[name]) for name in _NOTES if name in fields],
        "keywords": [
            word for name in _KEYWORDS for word in keywords_of(_plain(fields.get(name, "")))
        ],
    }


def _expand(value: str, macros: dict[str, str]) -> str:
    """A field's text, from pieces in braces or quotes and names of macros, joined by #."""
    pieces, start, depth, quoted = [], 0, 0, False
    for mark in _PIECE.finditer(value):
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        quoted ^= mark[0] == '"' and not depth
        if mark[0] == "#" and not (depth or quoted):
            pieces.append(value[start : mark.start()].strip())
            start = mark.end()
    pieces.append(value[start:].strip())
    texts = [p[1:-1] if p.startswith(("{", '"')) else macros.get(p.lower(), p) for p in pieces]
    if sum(map(len, texts)) > max(len(value), _LONGEST_EXPANSION):
        raise LimitError(f"its macros expand past the limit of {_LONGEST_EXPANSION:,} characters")
    return "".join(texts)


def _plain(latex: str) -> str:
    text = " ".join(latex.split())
    if "\\" in text or "$" in text:  # the converter is slow, and most values have no need of it
        marked = _BARE.sub(_literal, _LINK.sub("", text))
        if len(_DOLLAR.findall(marked)) % 2:  # money, then, not mathematics
            marked = _DOLLAR.sub(_literal, marked)
        with suppress(Exception):  # it fails in many ways on faulty LaTeX, which is then kept
            return " ".join(tex.to_text(marked).split())
    text = re.sub(r"(?<=[^\s(])~", " ", text).replace("{", "").replace("}", "")
    return text.replace("---", "—").replace("--", "–").replace("``", "“").replace("''", "”")


def _literal(mark: re.Match[str]) -> str:
    return r"{\textasciitilde}" if mark[0] == "~" else f"\\{mark[0]}"


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("bibtex", read, (".bib", ".bibtex"), "BibTeX and BibLaTeX", _IS_BIBTEX)]
