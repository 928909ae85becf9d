"""Markdown as text. HTML in it is markup where it is complete, and otherwise only mentioned."""

import re
from collections import Counter
from functools import cache
from html import escape
from typing import Any

from searchclust.reading.anchored import AnchoredText
from searchclust.reading.markup.html import BLOCK_TAGS, UNSEEN_TAGS, Page
from searchclust.reading.markup.tags import VOID_TAGS

_ANY_TAG = re.compile(r"<!--|<(/?)([a-zA-Z][\w:.-]*)([^<>]*)>")
_END_TAG = re.compile(r"</([a-zA-Z][\w:.-]*)\s*>")
# A parser takes all that follows one of these, up to its end tag, for its content.
_SWALLOWING_TAGS = (UNSEEN_TAGS - {"rt", "rp"}) | {"textarea", "xmp", "plaintext"}


def add_markdown(text: AnchoredText, markdown: str) -> str:
    """Add Markdown's paragraphs and headings to a text. Gives the heading that could be a title."""
    html = _parser().render(markdown.replace("\xa0", " "))
    page = Page(html)
    page.add_to(text)
    return page.text.partition("\n")[0] if re.match(r"<h\d>", html) else page.heading


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import html_block

    def complete_html_block(state: Any, first: int, last: int, silent: bool) -> bool:
        tag = _ANY_TAG.match(state.src, state.bMarks[first] + state.tShift[first])
        return bool(tag and _starts_html(tag, state.env)) and html_block(state, first, last, silent)

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.block.ruler.at(
        "html_block", complete_html_block, {"alt": ["paragraph", "reference", "blockquote"]}
    )
    parser.core.ruler.push("mentioned_tags", _show_mentioned_tags)
    return parser


def _starts_html(tag: re.Match[str], known: dict[str, Any]) -> bool:
    """Whether a line that starts with a tag is HTML. `known` is kept for the whole document."""
    source = tag.string
    if "last_ends" not in known:
        # An end tag in backticks is only mentioned.
        ends = (end for end in _END_TAG.finditer(source) if not source.startswith("`", end.end()))
        known["last_ends"] = {end[1].lower(): end.start() for end in ends}
        known["last_ends"]["!--"] = source.rfind("-->")
    name = (tag[2] or "!--").lower()
    is_closed = known["last_ends"].get(name, -1) >= tag.start()
    return is_closed or (name not in _SWALLOWING_TAGS and _needs_no_end(tag))


def _needs_no_end(tag: re.Match[str]) -> bool:
    return bool(tag[2]) and (tag[2].lower() in VOID_TAGS or tag[3].endswith("/") or "=" in tag[3])


def _show_mentioned_tags(state: Any) -> None:
    """Turn the tags that are not complete into text."""
    for block in state.tokens:
        if block.type == "html_block":
            block.content = _escape_unclosed(block.content)
        inline = [token for token in block.children or () if token.type == "html_inline"]
        tags = [(token, _ANY_TAG.fullmatch(token.content)) for token in inline]
        counts = Counter((tag[1], tag[2].lower()) for _, tag in tags if tag)
        for token, tag in tags:
            if tag:
                name = tag[2].lower()
                is_paired = counts["/", name] and (counts["", name] or name in BLOCK_TAGS)
                if name in _SWALLOWING_TAGS or not (is_paired or _needs_no_end(tag)):
                    token.type = "text"


def _escape_unclosed(html: str) -> str:
    closed = {name.lower() for name in _END_TAG.findall(html)}

    def shown(tag: re.Match[str]) -> str:
        if not tag[2]:
            return tag[0] if tag.start() < last_comment_end else escape(tag[0])
        return escape(tag[0]) if tag[2].lower() in _SWALLOWING_TAGS - closed else tag[0]

    last_comment_end = html.rfind("-->")
    return _ANY_TAG.sub(shown, html)
