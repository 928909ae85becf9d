"""Jupyter notebooks: the prose, the code, and what the code printed."""

import re
from collections.abc import Iterator
from typing import Any

from searchclust import Document, hookimpl
from searchclust.errors import InputError
from searchclust.reading import Reader, Source
from searchclust.reading.anchored import AnchoredText
from searchclust.reading.markup import add_markdown
from searchclust.reading.objects import parse_json
from searchclust.reading.values import line_of, names_of

_LONGEST_OUTPUT = 5000
"""Characters that are kept of one output. A training log would drown the rest."""
_COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]")


def read(source: Source) -> Iterator[Document]:
    notebook = parse_json(source.text())
    try:
        # Before version 4, the cells were in worksheets.
        cells = [
            cell for sheet in notebook.get("worksheets", [notebook]) for cell in sheet["cells"]
        ]
        text = AnchoredText()
        headings = [_add_cell(text, cell) for cell in cells]
        facts = notebook.get("metadata", {})
        title = line_of(facts.get("title")) or next(filter(None, headings), "")
    except (AttributeError, KeyError, TypeError):
        raise InputError("it is JSON, but no Jupyter notebook") from None
    if text:
        yield source.document(title, text, authors=names_of(facts.get("authors")))


def _add_cell(text: AnchoredText, cell: dict[str, Any]) -> str:
    """Gives the cell's heading, if it could be a title."""
    content = "".join(cell.get("source") or cell.get("input") or "")
    if cell["cell_type"] in ("markdown", "heading"):
        return add_markdown(text, "# " * (cell["cell_type"] == "heading") + content)
    text.add(content)
    for output in cell.get("outputs", ()):
        text.add(_COLOUR.sub("", _printed(output))[:_LONGEST_OUTPUT])
    return ""


def _printed(output: dict[str, Any]) -> str:
    if "ename" in output:
        return f"{output['ename']}: {output.get('evalue', '')}"
    printed = "".join(output.get("text") or output.get("data", {}).get("text/plain", ""))
    # A picture or a widget has only a stand-in as its text: "<Figure size 640x480>".
    return "" if printed.startswith("<") and printed.endswith(">") else printed


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("notebook", read, (".ipynb",), "Jupyter notebooks")]
