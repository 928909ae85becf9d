"""Formats that give each value a line of its own, after a tag."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from searchclust.document import Document
from searchclust.reading.catalogue import gather, papers
from searchclust.reading.source import Source
from searchclust.reading.wrapping import unwrap

Tags = dict[str, list[str]]


@dataclass(frozen=True)
class TaggedFormat:
    """`line` matches a tag and what follows it, up to the value. Other lines continue a value.

    `fields` gives each field its tags, of which the first that a record has is used; keywords,
    notes, DOIs and ISBNs come from all of theirs. A record starts at the tag `first` (if None, at
    the one that opens the file), and may end at the tag `last`.
    The tags in `lists` have an item a line, where others' lines are wrapped.
    """

    line: str
    first: str | None
    fields: Mapping[str, Collection[str]]
    last: str | None = None
    lists: Collection[str] = ()

    def read(self, source: Source) -> Iterator[Document]:
        records = self.records(source)
        return papers(source, ((place, self.values(tags)) for place, tags in records))

    def records(self, source: Source) -> Iterator[tuple[str, Tags]]:
        """Each record's place, and the values of its tags."""
        match = re.compile(self.line).match
        first, start = self.first, 0
        entries: list[tuple[str, list[str]]] = []
        has_first = False
        for number, line in enumerate(source.lines(), 1):
            found = match(line.lstrip("\ufeff").replace("\xa0", " "))
            if not found:
                if entries:
                    entries[-1][1].append(line)
                continue
            tag = found[1]
            first = first or tag
            if tag == self.last or (tag == first and has_first):
                yield from self._finish(start, entries)
                entries, has_first = [], False
            if tag != self.last:
                start = start if entries else number
                has_first = has_first or tag == first
                entries.append((tag, [found.string[found.end() :]]))
        yield from self._finish(start, entries)

    def values(self, tags: Tags) -> dict[str, list[str]]:
        """A record's values by field."""
        return {
            field: gather(field, [tags[name] for name in names if name in tags])
            for field, names in self.fields.items()
        }

    def _finish(
        self, start: int, entries: list[tuple[str, list[str]]]
    ) -> Iterator[tuple[str, Tags]]:
        tags: Tags = {}
        for tag, lines in entries:
            text = "\n".join(line.strip() for line in lines if line.strip())
            if text:
                parts = text.split("\n") if tag in self.lists else [text]
                tags.setdefault(tag, []).extend(map(unwrap, parts))
        if self.first in tags or any(self.values(tags).values()):  # not just a file's header
            yield f"line {start}", tags
