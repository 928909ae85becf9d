"""Tells the tags in a text from what only looks like tags, such as "a<b" or "the <title> tag"."""

import re
from html import unescape

from searchclust.reading.markup.html import BLOCK_TAGS

# Every attribute has a value, which sets a tag apart from the middle of "a<b and c>d".
TAG = re.compile(
    r"<(?P<end>/?)(?:[a-zA-Z]\w{0,15}:)?(?P<name>[a-zA-Z][\w-]{0,30})"
    r"""(?:\s+[\w:.-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+?))*\s*(?P<empty>/?)>"""
)
VOID_TAGS = frozenset({"br", "hr", "img", "wbr", "source", "col", "input"})
# JATS, which Crossref and publishers use, has names of its own.
_BREAKING_TAGS = BLOCK_TAGS | {"br", "td", "th", "sec", "title", "list-item", "abstracttext"}
_FORMATTING_TAGS = (_BREAKING_TAGS - {"title"}) | {
    *("a", "abbr", "b", "big", "cite", "code", "em", "font", "i", "mark", "q", "s", "small"),
    *("span", "strong", "sub", "sup", "tbody", "thead", "tt", "u"),
    *("abstract", "bold", "disp-formula", "ext-link", "inf", "inline-formula", "italic", "list"),
    *("math", "monospace", "named-content", "sc", "scp", "sec", "styled-content", "subscript"),
    *("superscript", "tex-math", "underline", "uri", "xref"),
}
_ENTITY = re.compile(r"&(?:[a-zA-Z]\w{1,30}|#\d{1,7}|#[xX][\da-fA-F]{1,6});")
_CODE_SPAN = re.compile(r"`[^`\n]+`|```.+?```", re.DOTALL)


def without_tags(text: str) -> str:
    """A record's value without its HTML or JATS, and with its entities as characters.

    A tag is markup if it is closed, and either is one of the usual formatting tags, has a namespace
    or lies inside one that is markup. Blocks become paragraphs.
    """
    if "&" in text:
        # Some databases escape their tags, and then escape the result again.
        text = _ENTITY.sub(_character, _ENTITY.sub(_character, text))
    if "<" not in text or not (tags := _markup_tags(text)):
        return text
    pieces: list[str] = []
    start = 0
    for tag in tags:
        name = tag["name"].lower()
        pieces += text[start : tag.start()], "\0" * (name in _BREAKING_TAGS)
        start = tag.end()
    blocks = "".join([*pieces, text[start:]]).split("\0")
    return "\n\n".join(filter(None, map(str.strip, blocks)))


def _character(entity: re.Match[str]) -> str:
    """`unescape` alone would find "&not" in "&notes;"."""
    character = unescape(entity[0])
    return character if len(character) <= 2 else entity[0]


def _markup_tags(text: str) -> list[re.Match[str]]:
    found = []
    unclosed: dict[str, list[re.Match[str]]] = {}
    for tag in TAG.finditer(_CODE_SPAN.sub(lambda code: " " * len(code[0]), text)):
        name = tag["name"].lower()
        if tag["empty"] or name in VOID_TAGS:
            found.append(tag)
        elif not tag["end"]:
            unclosed.setdefault(name, []).append(tag)
        elif unclosed.get(name):
            found += unclosed[name].pop(), tag
    return sorted(found, key=re.Match.start)
