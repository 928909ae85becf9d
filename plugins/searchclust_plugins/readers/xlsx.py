"""Spreadsheets, including the web pages and text that databases save as .xls."""

from collections.abc import Iterator
from typing import Any
from zipfile import is_zipfile

from searchclust import Document, hookimpl
from searchclust.document import value_text
from searchclust.errors import InputError
from searchclust.reading import Reader, Source
from searchclust.reading.markup import Page
from searchclust.reading.tables import Row, delimited_rows, names_its_columns, table_documents


def read(source: Source) -> Iterator[Document]:
    if source.is_binary:
        return _read_workbook(source)
    if source.head.lstrip().startswith("<"):
        if not (rows := Page(source.text()).rows):
            raise InputError("it is markup with no HTML table, not a spreadsheet")
        return table_documents(source, enumerate(rows, 1))
    if source.suffix != ".xls":
        raise InputError("it is damaged, or no spreadsheet")
    return table_documents(source, delimited_rows(source))


def _read_workbook(source: Source) -> Iterator[Document]:
    from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

    if is_zipfile(source.path):
        with source.archive():  # refuses one that expands past the limits
            pass
    with source.open() as stream:
        try:
            workbook = CalamineWorkbook.from_filelike(stream)
        except PasswordError:
            raise InputError("it is encrypted") from None
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    shown = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if len(shown) > 1:  # a sheet with no known column, beside others, holds notes about them
        tables = [n for n in shown if names_its_columns(_rows(workbook, n), source.columns)]
        shown = tables or shown
    if others := [sheet.name for sheet in sheets if sheet.name not in shown]:
        source.note(f"passed over sheets that are hidden or name no column: {', '.join(others)}")
    for name in shown:
        try:
            yield from table_documents(source, _rows(workbook, name), sheet=name)
        except InputError as error:
            source.skip(f"sheet {name}", str(error))


def _rows(workbook: Any, name: str) -> Iterator[Row]:
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
    rows = sheet.iter_rows() if sheet.height else ()
    return enumerate((list(map(value_text, row)) for row in rows), 1)


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("xlsx", read, (".xlsx", ".xlsm", ".xls", ".ods"), "Spreadsheets")]
