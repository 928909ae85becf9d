"""HTML, Markdown and XML, and the tags that turn up inside other text."""

from searchclust.reading.markup.html import Page
from searchclust.reading.markup.markdown import add_markdown
from searchclust.reading.markup.tags import without_tags
from searchclust.reading.markup.xml import attribute, elements, texts, xml_root, xml_with

__all__ = [
    "Page",
    "add_markdown",
    "attribute",
    "elements",
    "texts",
    "without_tags",
    "xml_root",
    "xml_with",
]
