"""The templates, and the filters through which documents' text and links reach them."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import groupby
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from searchclust.document import Document

Spans = Iterable[tuple[int, int]]
_WEB_ADDRESS = re.compile(r"(?:https?|ftp)://[^\s\x00-\x1f]", re.IGNORECASE)
_DOI = re.compile(r"10\.\d{4,9}/\S+")
_OPENING = 80
_TAGS = [Markup("{}"), Markup("<mark>{}</mark>"), Markup('<mark class="why">{}</mark>')]


def render(template: str, **context: Any) -> str:
    return _environment().get_template(template).render(context)


def marked(text: str, asked: Spans = (), telling: Spans = ()) -> Markup:
    """Escaped text, with the query's words and a folder's words marked in two ways."""
    kinds = bytearray(len(text))
    for kind, spans in ((2, telling), (1, asked)):
        for start, end in spans:
            kinds[start:end] = bytes([kind]) * len(kinds[start:end])
    pieces, start = [], 0
    for kind, run in groupby(kinds):
        end = start + len(list(run))
        pieces.append(_TAGS[kind].format(text[start:end]))
        start = end
    return Markup().join(pieces)


def heading(document: Document) -> str:
    """Its title or, if it has none, its first words."""
    opening = " ".join(document.text[: 4 * _OPENING].split())
    opening = opening if len(opening) <= _OPENING else f"{opening[:_OPENING]}…"
    return document.title if document.title.strip() else opening or document.id


def link(document: Document) -> str | None:
    """Where it is on the web. Other schemes, such as javascript:, are never linked."""
    if _WEB_ADDRESS.match(url := (document.url or "").strip()):
        return url
    doi = next(filter(_DOI.fullmatch, document.values("doi")), None)
    return doi and f"https://doi.org/{quote(doi)}"


def brief_fields(document: Document) -> list[str]:
    """The first few short fields, for a document with no author, year or venue."""
    texts = ((name, ", ".join(document.values(name)[:4])) for name in document.fields)
    return [f"{name}: {text}" for name, text in texts if 0 < len(text) <= _OPENING][:3]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("searchclust.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update({f.__name__: f for f in (heading, link, brief_fields, counted)})
    environment.filters["number"] = "{:,}".format
    return environment
