"""What a reader yields, and how one is chosen for a file."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial

from searchclust.document import Document
from searchclust.plugin import Reader
from searchclust.reading.source import STANDARD_INPUT, Source

VAGUE_SUFFIXES = ("", ".txt", ".xml")
"""Many formats share these, so the content decides."""


class Paper(Document, frozen=True):
    """A bibliographic record. It is merged with other records of the same paper."""


@dataclass(frozen=True)
class Withdrawn:
    """Says that the `Paper` with this id was deleted, unless its `datestamp` field is later.

    Two catalogues may use the same number, so give the `title` too if it is known.
    """

    id: str
    datestamp: str = ""
    title: str = ""


Record = Document | Withdrawn


def starts_like(pattern: str) -> Callable[[str], object]:
    """A `recognise` that matches a regular expression after any leading white space."""
    compiled = cache(partial(re.compile, pattern))  # not until a file is read
    return lambda head: compiled().match(head.lstrip())


def choose_reader(source: Source, readers: Mapping[str, Reader]) -> Reader | None:
    """The reader for a file, by its suffix and its content."""
    suffix = source.suffix
    owners = [reader for reader in readers.values() if suffix in reader.suffixes]
    # A reader that cannot recognise its format takes the suffix's word for it.
    trusting = [reader for reader in owners if reader.recognise is None]
    is_settled = trusting and suffix not in VAGUE_SUFFIXES
    for reader in owners if is_settled else [*owners, *readers.values()]:
        if reader.recognise and reader.recognise(source.head):
            return reader
    if suffix == ".xml":
        return None
    if owners:
        return (trusting or owners)[0]
    if source.is_binary or source.head.lstrip().startswith("<?xml"):
        return None
    return readers.get("lines" if source.label == STANDARD_INPUT else "text")
