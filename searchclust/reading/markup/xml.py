"""XML, streamed and without its dangers."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from html.entities import entitydefs
from typing import IO, TYPE_CHECKING, Any

from searchclust.errors import InputError, LimitError
from searchclust.reading.limits import MAX_NESTING
from searchclust.reading.wrapping import unwrap

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_ROOT = re.compile(r"(?s)(?:\s*(?:<!--.*?-->|<[?!][^>\[]*(?:\[.*?\]\s*)?>))*+\s*<(?:\w+:)?([\w-]+)")


def elements(stream: IO[Any], *names: str) -> Iterator[Element]:
    """The outermost elements of these names, each forgotten when the next is asked for.

    Tags lose their namespaces. A file that defines entities is refused.
    """
    from xml.etree.ElementTree import TreeBuilder

    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import DefusedXMLParser, ParseError, iterparse

    parser = DefusedXMLParser(target=TreeBuilder())
    parser.entity.update(entitydefs)  # a DTD is never fetched, but most define those of HTML
    path: list[Element] = []
    within = 0
    try:
        for event, element in iterparse(stream, ("start", "end"), parser):
            if event == "start":
                element.tag = element.tag.rpartition("}")[2]
                within += element.tag in names
                path.append(element)
                if len(path) > MAX_NESTING:
                    raise LimitError(f"its XML is nested over the limit of {MAX_NESTING} levels")
                continue
            path.pop()
            within -= element.tag in names
            if not within:
                if element.tag in names:
                    yield element
                if path:
                    path[-1].remove(element)
    except DefusedXmlException:
        raise LimitError("its XML defines entities, which could expand past any limit") from None
    except ParseError as error:
        raise InputError(f"not valid XML ({error})") from None


def xml_with(pattern: str) -> Callable[[str], object]:
    """A `recognise` for XML whose start holds a regular expression."""
    return lambda head: head.lstrip().startswith("<") and re.search(pattern, head)


def xml_root(head: str) -> str:
    """The name of the first element, without its prefix, or "" if the text is not XML."""
    found = _ROOT.match(head)
    return found[1] if found else ""


def attribute(element: Element | None, name: str) -> str:
    """An attribute in any namespace, or "" if it or the element is missing."""
    pairs = () if element is None else element.items()
    return next((value for key, value in pairs if key.rpartition("}")[2] == name), "")


def texts(element: Element, path: str) -> list[str]:
    """The distinct texts at a path below an element, each on one line."""
    found = (unwrap("".join(match.itertext())) for match in element.iterfind(path))
    return list(dict.fromkeys(filter(None, found)))
