"""Parquet files, whose columns are recognised as those of any table."""

from collections.abc import Iterator

from searchclust import Document, hookimpl
from searchclust.errors import InputError, OptionError
from searchclust.integrations.tables import PARQUET_SUFFIXES, read_parquet
from searchclust.reading import Reader, Source
from searchclust.reading.tables import row_documents


def read(source: Source) -> Iterator[Document]:
    with source.open() as stream:
        try:
            table = read_parquet(stream)
        except OptionError as error:  # pyarrow is missing, which must not stop other files
            raise InputError(str(error)) from None
        rows = row_documents(table.names or [], table.plain_rows(), source.columns, source.note)
        for number, document in enumerate(rows, 1):
            if document.title or document.text:
                yield document
            else:
                source.skip(f"row {number}", "no title or text")


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("parquet", read, PARQUET_SUFFIXES, "Parquet tables")]
