"""Saved folders as lines of text. Ids are always shown, since edits name them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from searchclust.cli.render import OTHER, folder_line
from searchclust.cli.terminal import cells, counted, fitted, styled, table

if TYPE_CHECKING:
    from searchclust import Hit
    from searchclust.folders.saved import SavedFolders, SummaryRow


def overview(every: Sequence[SavedFolders]) -> Iterator[str]:
    def row(saved: SavedFolders) -> list[str]:
        about = saved.describe()
        return [
            styled(saved.name, bold=True),
            styled(f"“{saved.query}”" if saved.query else "the collection"),
            f"{counted(about['hits'], 'hit')} in {counted(about['folders'], 'folder')}",
            "published" * about["published"],
        ]

    return table(list(map(row, every)))


def tree(saved: SavedFolders) -> Iterator[str]:
    view = saved.view
    outline, new = view.outline, set(view.new)
    about = f" for “{saved.query}”" if saved.query else ""
    size = f"{counted(len(outline.hits[None]), 'hit')}{about}"
    facts = [f"{size}, in {counted(len(outline.children[None]), 'folder')}"]
    facts += [f"{len(view.excluded):,} excluded"] * bool(view.excluded)
    facts += [f"revision {saved.revision}", *["published"] * saved.published]
    yield styled(f"{saved.name}: {'; '.join(facts)}", bold=True)
    yield ""

    def line(id_: str, label: str, ids: list[str]) -> str:
        counts = (
            (len(new.intersection(ids)), "new"),
            (len(view.missing.intersection(ids)), "missing"),
        )
        notes = ", ".join(f"{count:,} {kind}" for count, kind in counts if count)
        return f"{folder_line(id_, label, len(ids))}  {styled(notes, fg='yellow')}"

    def level(parent: str | None, indent: str) -> Iterator[str]:
        for id_ in outline.children[parent]:
            yield indent + line(id_, outline.folders[id_].label, outline.hits[id_])
            yield from level(id_, indent + "    ")

    yield from level(None, "")
    if outline.own[None]:
        yield line("", OTHER, outline.own[None])
    yield from _proposals(saved)


def hits(saved: SavedFolders, listed: Sequence[Hit]) -> Iterator[str]:
    """Some hits, under the folders that they are in."""
    outline, members = saved.view.outline, saved.view.record.members
    by_folder: dict[str | None, list[Hit]] = {id_: [] for id_ in (*outline.below(None), None)}
    for hit in listed:
        for id_ in members[hit.id].folders or (None,):
            by_folder[id_].append(hit)
    for id_, own in by_folder.items():
        if own:
            label = "Excluded" if members[own[0].id].excluded else OTHER
            yield folder_line(id_ or "", outline.path(id_) if id_ else label, len(own))
            yield from titles(saved, own)
    if not listed:
        yield "No hits."


def titles(saved: SavedFolders, listed: Sequence[Hit]) -> Iterator[str]:
    members = saved.view.record.members
    for hit in listed:
        flags = "".join(f"[{kind}] " for kind in ("missing", "new") if getattr(hit, kind))
        start = f"    {styled(hit.id, dim=True)}  {styled(flags, fg='yellow')}"
        yield start + fitted(hit.title or members[hit.id].title, cells(start))


def refreshed(saved: SavedFolders, new: Sequence[Hit]) -> Iterator[str]:
    yield styled(f"{counted(len(new), 'new hit')}." if new else "Nothing is new.", bold=True)
    if new:
        yield from hits(saved, new)
    if missing := saved.missing:
        yield f"{counted(len(missing), 'hit')} missing from the index."
    yield from _proposals(saved)


def summary(rows: Sequence[SummaryRow]) -> Iterator[str]:
    for row in rows:
        yield f"{folder_line(row.id.removesuffix('other'), row.path, row.count)}  {row.years}"
        yield from [f"    {styled(', '.join(row.words), fg='green')}"] * bool(row.words)
        yield from (f"    {fitted(paper.title, 4)}" for paper in row.typical)


def _proposals(saved: SavedFolders) -> Iterator[str]:
    if proposals := saved.proposals:
        yield ""
        yield "Proposed for hits in Other; `searchclust saved accept NAME LABEL` makes one:"
        yield from (f"    {folder_line('', each.label, len(each.ids))}" for each in proposals)
