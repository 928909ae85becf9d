"""Tells the tags in a text from what only looks like tags, such as "a<b" or "the <title> tag"."""

import re
from html import unescape

from searchclust.reading.markup.html import BLOCK_TAGS

# Every attribute has a value, which sets a tag apart from the middle of "a<b and c>d".
_TAG = re.compile(
    r"<(?P<end>/?)(?P<prefix>[a-zA-Z]\w{0,15}:)?(?P<name>[a-zA-Z][\w-]{0,30})(?P<attributes>"
    r"""(?:\s+[\w:.-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+))*+)\s*(?P<empty>/?)>"""
)
VOID_TAGS = frozenset({"br", "hr", "wbr"})
"""These have neither an end tag nor attributes to show that they are markup."""
# JATS, which Crossref and publishers use, has names of its own.
_BREAKING_TAGS = BLOCK_TAGS | {"br", "td", "th", "sec", "title", "list-item", "abstracttext"}
_FORMATTING_TAGS = (_BREAKING_TAGS - {"title"}) | {
    *("a", "abbr", "b", "big", "cite", "code", "em", "font", "i", "img", "mark", "q", "s"),
    *("small", "span", "strong", "sub", "sup", "tt", "u", "wbr"),
    *("abstract", "bold", "ext-link", "formula", "inf", "inline-formula", "italic", "list"),
    *("math", "monospace", "named-content", "sc", "scp", "styled-content", "subscript"),
    *("superscript", "tex", "tex-math", "underline", "uri", "xref"),
}
_ENTITY = re.compile(r"&(?:amp;)?([a-zA-Z]\w{1,30};|#\d{1,7};|#[xX][\da-fA-F]{1,6};)")
_CODE_SPAN = re.compile(r"`[^`\n]+`")
_UNSEEN = re.compile(r"(?s)<!--(?:(?!<!--).)*?-->|<(script|style)\b(?:(?!<\1).)*?</\1>")
_BEFORE_INDEX = re.compile(r"\n[ \t]*+(?=<(?:jats:)?su[bp]>)")  # where Crossref indents its XML


def without_tags(text: str) -> str:
    """A record's value without its HTML or JATS, and with its entities as characters."""
    if "<" in text and _markup_tags(text):
        return _unescaped(_strip(text))
    if "&" not in text:
        return text
    text = _unescaped(text)  # some databases escape their tags
    return _unescaped(_strip(text)) if "<" in text and _markup_tags(text) else text


def _strip(text: str) -> str:
    """Remove the tags. Blocks become paragraphs."""
    text = _BEFORE_INDEX.sub("", _UNSEEN.sub("", text))
    blocks: list[list[str]] = [[]]
    start = 0
    for tag in _markup_tags(text):
        blocks[-1].append(text[start : tag.start()])
        if tag["name"].lower() in _BREAKING_TAGS:
            blocks.append([])
        start = tag.end()
    blocks[-1].append(text[start:])
    return "\n\n".join(filter(None, ("".join(pieces).strip() for pieces in blocks)))


def _unescaped(text: str) -> str:
    def character(entity: re.Match[str]) -> str:
        # `unescape` alone would find "&not" in "&notes;".
        return found if len(found := unescape(f"&{entity[1]}")) <= 2 else entity[0]

    return _ENTITY.sub(character, text)


def _markup_tags(text: str) -> list[re.Match[str]]:
    """The tags that are complete, provided that one of them is a usual one."""
    found = []
    unclosed: dict[str, list[re.Match[str]]] = {}
    for tag in _TAG.finditer(_CODE_SPAN.sub(lambda code: " " * len(code[0]), text)):
        name = tag["name"].lower()
        if tag["end"]:
            found += [unclosed[name].pop(), tag] if unclosed.get(name) else []
        elif tag["empty"] or name in VOID_TAGS:
            found.append(tag)
        else:
            unclosed.setdefault(name, []).append(tag)
    # HTML lets a paragraph or an item go unclosed, and a text may have been cut short.
    may_be_open = any(map(_is_usual, found)) or text.startswith("<p>")
    for name, tags in unclosed.items():
        if name in _FORMATTING_TAGS:
            found += [t for t in tags if t["attributes"] or (may_be_open and name in ("p", "li"))]
    return sorted(found, key=re.Match.start) if any(map(_is_usual, found)) else []


def _is_usual(tag: re.Match[str]) -> bool:
    return bool(tag["prefix"]) or tag["name"].lower() in _FORMATTING_TAGS
