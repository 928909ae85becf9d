"""Builds a long text together with the places where its pages and sections start."""

from msgspec.structs import replace

from searchclust.document import MAX_DOCUMENT_CHARACTERS, Anchor
from searchclust.errors import LimitError

PARAGRAPH_BREAK = "\n\n"


class AnchoredText:
    """Add paragraphs in reading order, and say before one when a page or a section starts there.

    `str()` gives the text, and `Source.document` takes the whole in place of a string.
    """

    def __init__(self) -> None:
        self.anchors: list[Anchor] = []
        self._pieces: list[str] = []
        self._length = 0
        self._place = Anchor(0)
        self._has_moved = False

    def __str__(self) -> str:
        return "".join(self._pieces)

    def __len__(self) -> int:
        return self._length

    def start_page(self, number: int, fragment: str | None = None) -> None:
        """What follows is on this page or slide, counted from 1. The heading carries over."""
        self._move(page=number, fragment=fragment or None)

    def start_section(self, heading: str, fragment: str | None = None) -> None:
        """What follows is under this heading. With no fragment, a link leads to its page if any.

        The heading is not added to the text.
        """
        page_fragment = self._place.fragment if self._place.page else None
        self._move(heading=" ".join(heading.split()) or None, fragment=fragment or page_fragment)

    def start_target(self, fragment: str) -> None:
        """What follows has a link of its own, as an entry of a glossary has."""
        self._move(fragment=fragment)

    def add_heading(self, heading: str, fragment: str | None = None) -> None:
        """Start a section, and add its heading as a paragraph."""
        self.start_section(heading, fragment)
        self.add(heading)

    def add(self, text: str, separator: str = PARAGRAPH_BREAK) -> None:
        """Add a paragraph or, with another separator, more of the last one."""
        if not (text := text.strip()):
            return
        if self._pieces:
            self._pieces.append(separator)
            self._length += len(separator)
        if self._has_moved:
            self.anchors.append(replace(self._place, start=self._length))
            self._has_moved = False
        self._pieces.append(text)
        self._length += len(text)
        if self._length > MAX_DOCUMENT_CHARACTERS:
            raise LimitError(f"it is over the limit of {MAX_DOCUMENT_CHARACTERS:,} characters")

    def _move(self, **changes: int | str | None) -> None:
        place = replace(self._place, **changes)
        self._has_moved |= place != self._place
        self._place = place
