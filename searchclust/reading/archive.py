"""The zip archives that office documents and EPUB books are."""

from __future__ import annotations

from collections.abc import Iterator
from io import BytesIO
from typing import TYPE_CHECKING
from zipfile import ZipFile

from searchclust.errors import InputError
from searchclust.reading.limits import MAX_WHOLE_BYTES, require_size
from searchclust.reading.markup import elements

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element


class Archive(ZipFile):
    """A zip archive whose parts are read within the limits."""

    def __contains__(self, name: str) -> bool:
        return name in self.NameToInfo

    def part(self, name: str) -> bytes:
        if name not in self:
            raise InputError(f"its part {name} is missing")
        size = self.getinfo(name).file_size
        require_size(size, MAX_WHOLE_BYTES)
        with self.open(name) as stream:
            return stream.read(size)  # the stated size may be a lie

    def elements(self, name: str, *tags: str) -> Iterator[Element]:
        """The outermost elements of these names in an XML part, or none if it is missing."""
        if name in self:
            yield from elements(BytesIO(self.part(name)), *tags)

    def element(self, name: str, tag: str) -> Element:
        """The first such element, in a part that must be there."""
        for element in elements(BytesIO(self.part(name)), tag):
            return element
        raise InputError(f"its part {name} has no {tag}")
