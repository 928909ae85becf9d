"""Spreadsheets, including the web pages and text that databases save as .xls."""

from collections.abc import Iterator
from zipfile import is_zipfile

from searchclust import Document, hookimpl
from searchclust.document import value_text
from searchclust.errors import InputError
from searchclust.reading import Reader, Source
from searchclust.reading.markup import Page
from searchclust.reading.tables import delimited_rows, table_documents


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
    for sheet in sheets:
        if sheet.visible != SheetVisibleEnum.Visible:
            source.note(f"passed over the hidden sheet {sheet.name}")
            continue
        cells = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
        rows = (list(map(value_text, row)) for row in cells.iter_rows()) if cells.height else ()
        try:
            yield from table_documents(source, enumerate(rows, 1), sheet=sheet.name)
        except InputError as error:
            source.skip(f"sheet {sheet.name}", str(error))


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("xlsx", read, (".xlsx", ".xlsm", ".xls", ".ods"), "Spreadsheets")]
