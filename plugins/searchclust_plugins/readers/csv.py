"""Tables as text, with any usual separator."""

from collections.abc import Iterator

from searchclust import Document, hookimpl
from searchclust.reading import Reader, Source
from searchclust.reading.tables import delimited_rows, has_header, table_documents


def read(source: Source) -> Iterator[Document]:
    return table_documents(source, delimited_rows(source))


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("csv", read, (".csv", ".tsv", ".tab"), "CSV and TSV tables", has_header)]
