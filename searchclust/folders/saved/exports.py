"""Saved folders as files for a reference manager, a spreadsheet, a browser or another index."""

from collections.abc import Container, Iterable
from dataclasses import replace

import msgspec

from searchclust.document import Document
from searchclust.errors import OptionError
from searchclust.folders.saved.record import trail
from searchclust.folders.saved.summary import SummaryRow, summary
from searchclust.folders.saved.view import View
from searchclust.formats import to_bibtex, to_csv, to_ris
from searchclust.formats.table import csv_text
from searchclust.result import Folder
from searchclust.search.hits import Hit

FORMATS = ("json", "summary", "csv", "ris", "bibtex", "html")
MISSING = "Missing from the index"
_SUMMARY_COLUMNS = (
    *("folder", "label", "path", "count", "new", "missing"),
    *("first_year", "median_year", "last_year", "words", "typical_papers", "typical_ids"),
)


class _Tagged(View):
    """Each document has its folder's label, and those of the folders above, as keywords."""

    def document(self, hit: Hit) -> Document:
        document, folders = hit.document, self.record.folders
        own = (
            id_ for folder in self.record.members[hit.id].folders for id_ in trail(folders, folder)
        )
        labels = [folders[id_].label for id_ in own] or ["Other"]
        labels += [MISSING] * (hit.id in self.missing)
        keywords = list(dict.fromkeys([*document.values("keywords"), *labels]))
        return msgspec.structs.replace(document, fields=document.fields | {"keywords": keywords})


def export(
    view: View, format: str, only: Container[str] | None = None, language: str | None = None
) -> str:
    """All the hits, or `only` those with these ids. `language` is that of the HTML report."""
    if only is not None:
        if format == "json":
            raise OptionError("The JSON file holds all the folders. Choose another format.")
        members = {id_: member for id_, member in view.record.members.items() if id_ in only}
        view = View(msgspec.structs.replace(view.record, members=members), view.snapshot)
    if format == "json":
        return msgspec.json.encode(view.record).decode() + "\n"
    if format == "summary":
        return summary_csv(row for row in summary(view) if row.count or only is None)
    if format not in FORMATS:
        raise OptionError(f"The format must be one of {', '.join(FORMATS)}, not {format!r}.")
    result = _Tagged(view.record, view.snapshot).result
    if format == "csv":
        return to_csv(result, once=True)
    if format == "html":
        from searchclust.web.report import to_html

        named = replace(result, query=result.query or view.record.name)
        return to_html(replace(named, folders=numbered(result.folders)), language)
    return (to_ris if format == "ris" else to_bibtex)(hit.document for hit in result.hits)


def summary_csv(rows: Iterable[SummaryRow]) -> str:
    def cells(row: SummaryRow) -> list[object]:
        years = (year or "" for year in (row.first_year, row.median_year, row.last_year))
        titles, ids = [paper.title for paper in row.typical], [paper.id for paper in row.typical]
        lists = map("; ".join, (row.words, titles, ids))
        return [row.id, row.label, row.path, row.count, row.new, row.missing, *years, *lists]

    return csv_text([_SUMMARY_COLUMNS, *map(cells, rows)])


def numbered(folders: list[Folder], prefix: str = "") -> list[Folder]:
    """The same folders with ids that tell their places, such as "2.1", as a search's do."""
    renumbered = []
    for number, folder in enumerate(folders, 1):
        renumbered.append(replace(folder, id=f"{prefix}{number}"))
        renumbered[-1].folders = numbered(folder.folders, f"{prefix}{number}.")
    return renumbered
