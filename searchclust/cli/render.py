"""A result as lines of text. A terminal gets colour, and lines that fit its width."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median_low
from typing import TYPE_CHECKING

from searchclust.cli.terminal import cells, counted, fitted, styled, table

if TYPE_CHECKING:
    from searchclust import Folder, Hit, Result
    from searchclust.backend import Facets
    from searchclust.search.passages import Passage

BEST_HITS = 2
OTHER = "Other"
_INDENT = " " * 6
_NEAR = "≈ "  # before a near match
_OPENING = 70  # characters


def heading(result: Result) -> list[str]:
    """How many of the matches were grouped, and any mended query."""
    shown, about = len(result.hits), f" for “{result.query}”" if result.query else ""
    found = counted(result.total, *(("match", "matches") if result.query else ("document",)))
    first = "best" if all(a.score >= b.score for a, b in pairwise(result.hits)) else "first"
    line = f"The {first} {shown:,} of {found}{about}" if shown < result.total else found + about
    if result.exact < result.total:
        line += f" ({result.exact:,} with every word, {result.total - result.exact:,} near)"
    if result.folders:
        line += f", in {counted(len(result.folders), 'folder')} ({result.algorithm})"
    lines = [styled(line, bold=True)]
    if result.suggestion:
        lines.append(f"Did you mean: {styled(result.suggestion, fg='yellow')}")
    return lines + [styled(note.message, dim=True) for note in result.notes]


def tree(result: Result, top: int) -> list[str]:
    """Every folder with its count, its `top` best hits and its sub-folders, and then Other."""
    lines, width = [] if top else [""], len(str(len(result.folders)))
    stem = " " * (width + 1)
    for folder in result.folders:
        lines += [""] * bool(top)
        lines.append(
            " " * (width - len(folder.id)) + folder_line(folder.id, folder.label, len(folder.hits))
        )
        if folder.summary:
            lines.append(stem + styled(fitted(folder.summary, len(stem), lines=2), dim=True))
        lines += _titles(
            _best(folder)[:top] if top else [], stem + ("│ " if folder.folders else "  ")
        )
        lines += _branches(folder, stem)
    if result.other:
        lines += [""] * bool(top)
        lines.append(stem + folder_line("", OTHER, len(result.other)))
        lines += _titles(result.other[:top], stem + "  ")
    return lines


def opened(folder: Folder | None, hits: Sequence[Hit], top: int | None) -> list[str]:
    """A folder's hits, each with how strongly and why it belongs. No folder means Other."""
    if folder is None:
        return ["", folder_line("", OTHER, len(hits)), *listing(hits[:top])]
    lines = ["", folder_line(folder.id, folder.label, len(hits))]
    lines += [styled(folder.summary, dim=True)] if folder.summary else []
    lines += _branches(folder, " " * (len(folder.id) + 1))
    reasons = zip(folder.strengths[:top], folder.words, strict=False)
    return lines + listing(hits[:top], [f"{s:.2f}  {', '.join(words)}" for s, words in reasons])


def listing(hits: Sequence[Hit], reasons: Sequence[str] = ()) -> list[str]:
    """Hits in full, numbered by their rank."""
    lines = []
    for n, hit in enumerate(hits):
        name, marks = _name(hit)
        near = "" if hit.exact else styled(_NEAR, dim=True)
        lines += ["", f"{hit.rank + 1:>4}. {near}{_marked(name, marks, bold=True)}"]
        if hit.snippet and hit.snippet != name:
            lines.append(_INDENT + _snippet(hit))
        facts = [_few(hit.document.values(name)) for name in ("authors", "year", "venue")]
        places = [passage for passage in hit.passages if passage.page or passage.heading]
        address = None if any(place.url for place in places) else hit.passages[0].url
        lines.append(
            _INDENT + styled(" · ".join(filter(None, [*facts, hit.id, address])), dim=True)
        )
        lines += [_INDENT + styled(_place(passage), dim=True) for passage in places]
        if reasons:
            lines.append(_INDENT + styled(f"strength {reasons[n]}", fg="green"))
    return lines


def facets(counts: Facets) -> list[str]:
    """A line for each field, with its commonest values."""
    used = max(map(cells, counts), default=0) + 2
    rows = [
        (styled(field, bold=True), fitted(", ".join(f"{v} ({n:,})" for v, n in values), used))
        for field, values in counts.items()
    ]
    return ["", *table(rows)] if rows else []


def facet_values(field: str, counts: Sequence[tuple[str, int]]) -> list[str]:
    """All of one field's values, a line each."""
    return ["", styled(field, bold=True), *(f"{count:>7,}  {value}" for value, count in counts)]


def folder_line(id_: str, label: str, size: int) -> str:
    name = styled(label, fg="cyan", bold="." not in id_)
    return f"{id_} {name} {styled(f'({size:,})', dim=True)}".lstrip()


def _branches(parent: Folder, stem: str) -> Iterator[str]:
    """A folder's sub-folders, and after them its Other."""
    folders = list(parent.folders)
    if folders and parent.other:
        folders.append(parent.other_folder)
    for folder in folders:
        fork, below = ("└ ", "  ") if folder is folders[-1] else ("├ ", "│ ")
        yield styled(stem + fork, dim=True) + folder_line(folder.id, folder.label, len(folder.hits))
        yield from _branches(folder, stem + below)


def _best(folder: Folder) -> list[Hit]:
    """In rank order, but the half that is most typical of the folder comes first."""
    typical = median_low(folder.strengths)
    pairs = zip(folder.hits, folder.strengths, strict=True)
    return [hit for hit, _ in sorted(pairs, key=lambda pair: pair[1] < typical)]


def _titles(hits: Sequence[Hit], stem: str) -> Iterator[str]:
    """A line for each hit, and for one that has pages or headings a link to its best passage."""
    for hit in hits:
        name = " ".join((hit.title or hit.snippet or hit.id).split())
        yield styled(stem, dim=True) + fitted(_NEAR * (not hit.exact) + name, len(stem))
        if hit.document.anchors and (place := _place(hit.passages[0])):
            yield styled(f"{stem}  {place}", dim=True)


def _name(hit: Hit) -> tuple[str, Sequence[tuple[int, int]]]:
    """The title or else the opening words, and the query's words in them."""
    if hit.title:
        return hit.title, hit.title_marks
    opening = " ".join(hit.document.text[: 2 * _OPENING].split())
    if len(opening) > _OPENING:
        opening = opening[:_OPENING].rsplit(" ", 1)[0] + " …"
    return opening or hit.id, hit.passages[0].marks_in(opening)


def _place(passage: Passage) -> str:
    """Never cut to the terminal's width, since a link must be whole to open."""
    heading = " ".join((passage.heading or "").split())[:_OPENING]
    page = f"page {passage.page}" if passage.page else ""
    return " · ".join(filter(None, [page, heading, passage.url]))


def _few(values: Sequence[str]) -> str:
    return "; ".join(values[:3]) + (" et al." if values[3:] else "")


def _snippet(hit: Hit) -> str:
    """The snippet, started late enough for its first marked word to be in view."""
    text, marks = hit.snippet, hit.marks
    if marks and len(fitted(text, len(_INDENT))) < min(marks[0][1] + 10, len(text)):
        cut = max(marks[0][0] - 12, 0)
        cut = text.find(" ", cut, marks[0][0]) + 1 or cut
        text, marks = f"… {text[cut:]}", [(a - cut + 2, b - cut + 2) for a, b in marks]
    return _marked(text, marks)


def _marked(text: str, marks: Sequence[tuple[int, int]], **style: bool) -> str:
    text, pieces, at = fitted(text, len(_INDENT)), [], 0
    for start, end in marks:
        pieces += [styled(text[at:start], **style), styled(text[start:end], fg="yellow", **style)]
        at = end
    return "".join(pieces) + styled(text[at:], **style)
