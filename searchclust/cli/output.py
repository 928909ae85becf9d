"""Prints a result, or one folder of it, in the format that the user asked for."""

import sys
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import click

from searchclust.cli import render
from searchclust.cli.flags import bundle
from searchclust.cli.terminal import counted, show, styled, write, write_json
from searchclust.errors import NotFoundError

if TYPE_CHECKING:
    from searchclust import Result

FORMATS = ("text", "json", "csv", "html", "ris", "bibtex")


@dataclass(frozen=True)
class Output:
    format: str = "text"
    folder: str | None = None
    top: int | None = None
    facets: bool = False
    facet: str | None = None
    hint: bool = True

    def show(self, result: "Result") -> None:
        # With no hits there is nothing to open, and the heading says so.
        part = _narrowed(result, self.folder) if self.folder and result.hits else result
        if self.facet:
            self._show_facet(result, self.facet)
        elif self.format == "json":
            write_json(part.to_dict())
        elif self.format == "text":
            show(self._lines(result, part))
        else:
            write(_as_file(part, self.format, is_folder=part is not result))

    def _show_facet(self, result: "Result", wanted: str) -> None:
        field, _, containing = wanted.partition("=")
        counts = result.facet(field, containing, self.top)
        if self.format == "json":
            write_json([{"value": value, "count": count} for value, count in counts])
        else:
            show(render.heading(result) + render.facet_values(field, counts))

    def _lines(self, result: "Result", part: "Result") -> list[str]:
        folder = part.folders[0] if part.folders and part is not result else None
        lines: list[str] = []
        if part is result and result.folders:
            lines += render.tree(result, render.BEST_HITS if self.top is None else self.top)
        elif part is result:
            lines += render.listing(result.hits[: self.top])
        else:
            lines += render.opened(folder, part.hits, self.top)
        if self.facets:
            lines += render.facets(folder.facets if folder else result.facets)
        if self.hint and part is result and result.folders and sys.stdout.isatty():
            lines += ["", styled("Add --folder 1 to open the first folder.", dim=True)]
        return render.heading(result) + lines  # last, since opening sub-folders may add a note


output_options = bundle(
    "output",
    Output,
    click.Option(
        ["--format"],
        type=click.Choice(FORMATS, case_sensitive=False),
        default="text",
        help="RIS and BibTeX give the hits as references.  [default: text]",
    ),
    click.Option(
        ["--folder"], metavar="ID", help='Open one folder, by its number or label, or "other".'
    ),
    click.Option(
        ["--top"],
        type=click.IntRange(0),
        metavar="N",
        help=f"Hits to print for each folder.  [default: {render.BEST_HITS}; all of an open one]",
    ),
    click.Option(["--facets"], is_flag=True, help="Print the commonest values of the fields."),
    click.Option(
        ["--facet"],
        metavar="FIELD[=TEXT]",
        help="List all of a field's values among the matches, or those that contain the text.",
    ),
)


def _narrowed(result: "Result", name: str) -> "Result":
    try:
        folder = result.folder(name)
    except NotFoundError:
        count = counted(len(result.folders), "folder")
        raise NotFoundError(f"There is no folder {name!r}; this result has {count}.") from None
    return replace(result, hits=folder.hits, folders=[] if folder.id == "other" else [folder])


def _as_file(result: "Result", format: str, *, is_folder: bool) -> str:
    if format == "html":
        from searchclust.web.report import to_html

        return to_html(result)
    from searchclust import formats

    if format == "csv":
        return formats.to_csv(result, once=is_folder)
    documents = [hit.document for hit in result.hits]
    return formats.to_ris(documents) if format == "ris" else formats.to_bibtex(documents)
