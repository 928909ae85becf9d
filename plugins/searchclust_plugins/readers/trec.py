"""TREC's test collections: many documents in one file, in SGML that no XML parser accepts."""

import re
from collections.abc import Iterator
from html import unescape

from searchclust import Document, hookimpl
from searchclust.reading import Reader, Source, starts_like
from searchclust.reading.catalogue import require_records
from searchclust.reading.values import line_of

_IS_TREC = starts_like(r"(?i)<doc>\s*<docno>")
_ID = re.compile(r"(?is)<docno>([^<]*)</docno>")
_TITLE = re.compile(r"(?is)<(title|headline|head|hl|ti)>((?:(?!<\1>).)*?)</\1>")
_TEXT = re.compile(r"(?is)<text>(.*?)(?:</text>|\Z)")
_TAG = re.compile(r"</?[a-zA-Z]\w*(?:\s+\w+=[^<>]*)?>|<!--[^<>]*-->")


def read(source: Source) -> Iterator[Document]:
    for place, record in require_records(source, _records(source)):
        id_, title = _ID.search(record), _TITLE.search(record)
        # Some collections have no TEXT element. All that is left is then the text.
        text = "\n".join(_TEXT.findall(record)) or _TITLE.sub("", _ID.sub("", record), count=1)
        if id_:
            yield Document(id_[1].strip(), line_of(_plain(title[2])) if title else "", _plain(text))
        else:
            source.skip(place, "it has no DOCNO")


def _records(source: Source) -> Iterator[tuple[str, str]]:
    pieces: list[str] = []
    start = 1
    for number, line in enumerate(source.lines(), 1):
        *ends, rest = re.split("(?i)</doc>", line)
        for end in ends:
            yield f"line {start}", "".join([*pieces, end])
            pieces, start = [], number + 1
        pieces.append(rest)
    if "".join(pieces).strip():
        source.skip(f"line {start}", "its DOC is not closed")


def _plain(sgml: str) -> str:
    return unescape(_TAG.sub(" ", sgml)).strip()


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("trec", read, (".trec", ".sgml"), "TREC documents", _IS_TREC)]
