"""The templates, and the filters through which documents' text and links reach them."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import groupby
from typing import Any
from urllib.parse import quote, urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from searchclust.document import Document
from searchclust.web.translation import LANGUAGES, catalogue

Spans = Iterable[tuple[int, int]]
_WEB_ADDRESS = re.compile(r"(?:https?|ftp)://[^\s\x00-\x1f]", re.IGNORECASE)
_DOI = re.compile(r"10\.\d{4,9}/\S+")
_OPENING = 80
_TAGS = [Markup("{}"), Markup("<mark>{}</mark>"), Markup('<mark class="why">{}</mark>')]


def render(template: str, language: str, **context: Any) -> str:
    return environment(language).get_template(template).render(context)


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


def brief_fields(document: Document) -> list[tuple[str, str]]:
    """The first few short fields, for a document with no author, year or venue."""
    texts = ((name, ", ".join(document.values(name)[:4])) for name in document.fields)
    return [(name, text) for name, text in texts if 0 < len(text) <= _OPENING][:3]


def shortened(text: str, most: int) -> str:
    """Cuts from the middle, since long names such as those of venues often begin alike."""
    if len(text) <= most:
        return text
    start, end = text[: most // 3 + 1], text[-2 * most // 3 :]
    return f"{start.rsplit(' ', 1)[0]} … {end.split(' ', 1)[-1]}"


def document_href(id: str, query: str = "", at: int | None = None) -> str:
    """The link to a document's page, from the home page. `at` is a place in its text."""
    href = f"document?{urlencode({'id': id} | ({'q': query} if query else {}))}"
    return href if at is None else f"{href}&at={at}#match"


@cache
def environment(language: str) -> Environment:
    """Templates call `_` and `ngettext` with values for `{name}`. Whole numbers get commas."""
    messages = catalogue(language)

    def filled(text: str, values: dict[str, Any]) -> Markup:
        shown = {name: f"{v:,}" if isinstance(v, int) else v for name, v in values.items()}
        return Markup(text).format(**shown)

    def gettext(text: str, **values: Any) -> Markup:
        return filled(messages.translations.gettext(text), values)

    def ngettext(one: str, many: str, n: int, **values: Any) -> Markup:
        return filled(messages.translations.ngettext(one, many, n), values | {"n": n})

    made = Environment(
        loader=PackageLoader("searchclust.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    made.globals.update(_=gettext, ngettext=ngettext, language=language, languages=LANGUAGES)
    made.globals.update(document_href=document_href)
    made.filters.update({f.__name__: f for f in (heading, link, brief_fields, shortened)})
    made.filters.update(number="{:,}".format, translate=messages.translate)
    return made
