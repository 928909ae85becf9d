"""Folders as a tree of HTML for a notebook. It needs no script, and its size is bounded."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from searchclust.result import Folder, Result
    from searchclust.search.hits import Hit

_HITS_SHOWN = 5  # in each folder
_HITS_WITHOUT_FOLDERS = 10
_FOLDERS_SHOWN = 30  # on each level
_LEVELS = 2
_LONGEST_LINE = 120


def result_html(result: Result) -> str:
    counted = f"{result.total:,} hits"
    if len(result.hits) < result.total:
        counted = f"{len(result.hits):,} of {counted}"
    heading = f"<b>{_text(result.query)}</b>: {counted}" if result.query else counted
    if result.folders:
        body = _folders(result.folders, _LEVELS)
        body += folder_html(result.other_folder) if result.other else ""
    else:
        body = _hits(result.hits, _HITS_WITHOUT_FOLDERS)
    notes = "".join(f"<p><i>{escape(note.message)}</i></p>" for note in result.notes)
    # These classes stop a notebook from reading two dollar signs as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore"><p>{heading}</p>{notes}{body}</div>'


def folder_html(folder: Folder, levels: int = _LEVELS, *, is_open: bool = False) -> str:
    summary = f"<p>{escape(folder.summary)}</p>" if folder.summary else ""
    inner = _folders(folder.folders, levels - 1) if levels > 1 else ""
    return (
        f'<details class="tex2jax_ignore mathjax_ignore"{" open" if is_open else ""}>'
        '<summary style="display:list-item;cursor:pointer">'
        f"<b>{_text(folder.label)}</b> ({len(folder.hits):,})</summary>"
        f'<div style="margin-left:1.5em">{summary}{inner}{_hits(folder.hits, _HITS_SHOWN)}</div>'
        "</details>"
    )


def _folders(folders: Sequence[Folder], levels: int) -> str:
    shown = "".join(folder_html(folder, levels) for folder in folders[:_FOLDERS_SHOWN])
    more = len(folders) - _FOLDERS_SHOWN
    return shown + (f"<p>and {more:,} more folders</p>" if more > 0 else "")


def _hits(hits: Sequence[Hit], most: int) -> str:
    items = [_hit(hit) for hit in hits[:most]]
    if len(hits) > most:
        items.append(f"<i>and {len(hits) - most:,} more</i>")
    return f"<ul>{''.join(f'<li>{item}</li>' for item in items)}</ul>"


def _hit(hit: Hit) -> str:
    name = _text(hit.title or hit.document.text or hit.id)
    if hit.url and hit.url.lower().startswith(("http://", "https://")):
        return f'<a href="{escape(hit.url)}" target="_blank" rel="noreferrer">{name}</a>'
    return name


def _text(text: str) -> str:
    return escape(text if len(text) <= _LONGEST_LINE else f"{text[:_LONGEST_LINE]}…")
