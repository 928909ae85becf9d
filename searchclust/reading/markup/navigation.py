"""Tells a web page's menus, banners and footers from its content."""

import re
from collections.abc import Mapping
from enum import Enum, auto


class Region(Enum):
    MAIN = auto()
    NAVIGATION = auto()
    """The page says that it is navigation."""
    MARGIN = auto()
    """A footer or a sidebar of the whole page."""
    HEADER = auto()
    """The head of the whole page: a site's banner or, if it has the main heading, the article's."""
    MAYBE_MENU = auto()
    """Its name is used for menus, but also for content."""


_LONGEST_FOOTER = 1000
"""Characters outside links. A longer region is content if it has most of the page's prose."""
_NAVIGATION_ROLES = ("navigation", "search", "menu", "menubar", "toolbar")
_MARGIN_ROLES = ("banner", "contentinfo", "complementary", "dialog", "alertdialog")
# A class or an id such as "footer", "site-footer" or "navFooter", but not "has-footer".
_PREFIX = r"(?:^|\s)(?:(?:site|page|main|top|bottom|left|right|global|primary|nav)[-_]?)?"
_MARGIN_NAME = re.compile(
    rf"{_PREFIX}(?:footer|sidebar|masthead|navheader|navbar|breadcrumbs?"
    r"|cookies?[-_]?(?:banner|notice|consent|bar))(?:\s|$)"
)
_MENU_NAME = re.compile(
    r"nav|menu|header|footer|sidebar|breadcrumb|pagina|pager|related|share|social|\btoc\b"
)


def region_kind(tag: str, attributes: Mapping[str, str], in_content: bool) -> Region | None:
    """What part of a page an element is, by its tag, its ARIA role or its name.

    Inside an article, a section or the main part, a footer or an aside belongs to the content.
    """
    role = attributes.get("role", "")
    if tag == "main" or role == "main":
        return Region.MAIN
    if tag == "nav" or role in _NAVIGATION_ROLES:
        return Region.NAVIGATION
    if tag == "body" or role.startswith(("doc-", "note")):  # such as footnotes
        return None
    names = f"{attributes.get('class', '')} {attributes.get('id', '')}".lower()
    is_margin = tag in ("footer", "aside") or role in _MARGIN_ROLES or _MARGIN_NAME.search(names)
    if is_margin and not in_content:
        return Region.MARGIN
    if tag == "header" and not in_content:
        return Region.HEADER
    if is_margin or tag == "header" or (tag in ("div", "ul", "table") and _MENU_NAME.search(names)):
        return Region.MAYBE_MENU
    return None


def is_navigation(kind: Region, characters: int, linked: int, unlinked_on_page: int) -> bool:
    """Judge a region by its characters, of which `linked` are in links."""
    is_likely = kind is not Region.MAYBE_MENU or 2 * linked > characters
    # A tag that was never closed, or a misleading name, can put the whole article in a region.
    holds_the_prose = characters - linked > max(_LONGEST_FOOTER, unlinked_on_page / 2)
    return is_likely and not holds_the_prose
