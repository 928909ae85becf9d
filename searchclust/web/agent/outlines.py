"""Results as short plain text, since whatever an agent reads takes room in its context."""

import json
from collections.abc import Iterator, Sequence

from searchclust.result import Folder
from searchclust.search.hits import Hit
from searchclust.search.passages import Passage

LONGEST_REPLY = 7000  # characters
# Hits in each folder, and characters of each snippet. The first that fits in a reply is used.
_DETAIL = ((3, 140), (3, 80), (2, 80), (2, 0), (1, 0), (0, 0))
_PAGE, _SNIPPET = 15, 240  # hits of an open folder, and characters of each one's snippet
_TITLE = 100
_ROOM_FOR_ENDING = 200
_TO_READ = 4000  # characters of a document in one reply


def outline(heading: Sequence[str], folders: Sequence[Folder], ending: str) -> str:
    """Folders, each with as many of its first hits as a reply has room for."""
    for hits, snippet in _DETAIL:
        lines = list(heading)
        for folder in folders:
            lines += ["", folder_line(folder)]
            lines += [_hit_line(hit, snippet) for hit in folder.hits[:hits]]
        if len(kept := _fitting(lines)) == len(lines):
            break
    else:
        kept.append("There are more folders than fit here.")
    return "\n".join([*kept, "", ending])


def listing(heading: Sequence[str], hits: Sequence[Hit], offset: int) -> str:
    """A page of hits, and where the next one starts."""
    top = _fitting(heading, LONGEST_REPLY // 2)
    lines = _fitting([*top, *(_hit_line(hit, _SNIPPET) for hit in hits[offset : offset + _PAGE])])
    end = offset + max(len(lines) - len(top), 1)
    if offset >= len(hits):
        return "\n".join([*lines, f"There are {len(hits):,} hits, so none at this offset."])
    more = f" For more, pass offset={end}." if end < len(hits) else ""
    return "\n".join([*lines, "", f"Hits {offset + 1} to {end} of {len(hits):,}.{more}"])


def reading(title: str, text: str, passages: Sequence[Passage], start: int) -> str:
    """The text from the passage that holds `start`, up to the end of some later passage."""
    first = next((passage for passage in passages if passage.end > start), passages[-1])
    ends = [p.end for p in passages if first.end <= p.end <= first.start + _TO_READ]
    begin = first.start if ends else start  # a passage too long for one reply is read in parts
    end = max(ends, default=begin + _TO_READ)
    lines = [shortened(title, 3 * _TITLE), *_place(first), shortened(first.url or "", 500)]
    more = f"For more, pass start={end}." if text[end:].strip() else "That is the end."
    ending = f"Characters {begin} to {min(end, len(text))} of {len(text)}. {more}"
    return "\n".join([*filter(None, lines), "", text[begin:end], "", ending])


def folder_line(folder: Folder) -> str:
    summary = f": {folder.summary}" if folder.summary else ""
    return f"[{folder.id}] {folder.label} ({len(folder.hits):,}){summary}"


def shortened(text: str, length: int) -> str:
    """On one line, so that a document's text cannot pass for a line of the outline."""
    line = " ".join(text[: 4 * length].split())
    return line if len(line) <= length else f"{line[: length - 1]}…"


def _hit_line(hit: Hit, snippet: int) -> str:
    best = next(iter(hit.passages), None)
    where = f"id={json.dumps(hit.id, ensure_ascii=False)}"
    where += f" start={best.start}" if best and best.start else ""
    facts = [*hit.document.values("year")[:1], *(_place(best) if best and best.start else ())]
    facts += [] if hit.exact else ["near match"]
    line = f"- {where} {shortened(hit.title or hit.snippet, _TITLE + snippet * (not hit.title))}"
    line += f" ({shortened(', '.join(facts), _TITLE)})" if facts else ""
    if snippet and hit.title and hit.snippet:
        # A short excerpt must still hold the query's word, so it starts just before that.
        skipped = hit.snippet.rfind(
            " ", 0, max(hit.marks[0][0] - snippet // 3, 0) if hit.marks else 0
        )
        line += f": {'…' * (skipped > 0)}{shortened(hit.snippet[skipped + 1 :], snippet)}"
    return line


def _place(passage: Passage) -> Iterator[str]:
    if passage.page:
        yield f"page {passage.page}"
    if passage.heading:
        yield shortened(passage.heading, _TITLE)


def _fitting(lines: Sequence[str], room: int = LONGEST_REPLY - _ROOM_FOR_ENDING) -> list[str]:
    """The first lines that fit."""
    kept = []
    for line in lines:
        if (room := room - len(line) - 1) < 0:
            break
        kept.append(line)
    return kept
