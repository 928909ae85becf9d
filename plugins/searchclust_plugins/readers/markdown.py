"""Markdown, with the YAML front matter that site generators and note apps write."""

import re
from collections.abc import Iterator
from typing import Any

from searchclust import Document, hookimpl
from searchclust.reading import Reader, Source
from searchclust.reading.anchored import AnchoredText
from searchclust.reading.markup import add_markdown
from searchclust.reading.values import keywords_of, names_of, year_of

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.{0,20000}?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)


def read(source: Source) -> Iterator[Document]:
    facts, body = _split_front_matter(source.text())
    text = AnchoredText()
    heading = add_markdown(text, body)
    title = facts.get("title")
    if text or title:
        yield source.document(
            title if isinstance(title, str) else heading,
            text,
            authors=names_of(facts.get("authors") or facts.get("author")),
            year=year_of(facts.get("year") or facts.get("date")),
            keywords=keywords_of(facts.get("keywords") or facts.get("tags")),
        )


def _split_front_matter(text: str) -> tuple[dict[str, Any], str]:
    if not (found := _FRONT_MATTER.match(text)):
        return {}, text
    import yaml

    try:
        facts = yaml.load(found[1], yaml.BaseLoader)  # builds only strings, lists and mappings
    except yaml.YAMLError:
        facts = None
    if not isinstance(facts, dict):  # the dashes were rules, with text between them
        return {}, text
    flat = {key.lower(): value for key, value in facts.items() if _is_flat(value)}
    return flat, text[found.end() :]


def _is_flat(value: Any) -> bool:
    """Aliases can make a nested value vast."""
    return all(isinstance(item, str) for item in value) and not isinstance(value, dict)


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("markdown", read, (".md", ".markdown", ".mdx", ".qmd", ".rmd"), "Markdown")]
