r"""Completes what a reader is typing, from the labels of topics, authors and titles.

The candidates are one block of bytes, which the index keeps, so nothing is decoded to search it:

    keys of labels \0 keys of authors \0 keys of titles \0 texts

A key is a line of the form " folded words\t<where its text starts among the texts>". Each kind's
keys are in order of merit, so the first ones that a substring search finds are the best.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, chain, islice, zip_longest
from typing import NamedTuple

from searchclust.backend import Snapshot
from searchclust.folders.browse import Topic, topic_tree
from searchclust.registry import Registry
from searchclust.text import fold, is_unspaced

_KINDS = ("label", "author", "title")
_LONGEST = 200  # characters of a candidate, or of what was typed
_CONSIDERED = 50  # matches of each kind; of these, those that start as typed come first
_BETWEEN_WORDS = re.compile(r"[\s!-/:-@\[-`{-~\x00-\x1f‐-‟、-〃《-】]+")
_QUOTES = re.compile('["“”„＂]')


class Completion(NamedTuple):
    """`kind` is "label", "author" or "title", and `query` searches for it."""

    text: str
    kind: str
    query: str


def complete(snapshot: Snapshot, plugins: Registry, typed: str, most: int = 8) -> list[Completion]:
    """Candidates that hold the typed words, of which the last may be unfinished.

    The first call for a state of the index reads every document, and builds its topics.
    """
    block = snapshot.cached("completions", lambda: _candidates(snapshot, plugins))
    if not (words := _folded(typed[:_LONGEST])):
        return []
    # Words of Chinese and the like are not divided by spaces, so they may start anywhere.
    wanted = (words if is_unspaced(words[0]) else f" {words}").encode(errors="replace")
    bounds = [0]
    for _ in _KINDS:
        bounds.append(block.index(b"\0", bounds[-1]) + 1)
    of_each_kind = []
    for kind, start, end in zip(_KINDS, bounds, bounds[1:], strict=False):
        found = islice(_matches(block, wanted, start, end), max(most, _CONSIDERED))
        places = [bounds[-1] + at for _, at in sorted(found, key=lambda match: not match[0])[:most]]
        texts = [block[place : block.index(b"\n", place)].decode() for place in places]
        of_each_kind.append([Completion(text, kind, _query(kind, text)) for text in texts])
    in_turn = filter(None, chain(*zip_longest(*of_each_kind)))
    return sorted(islice(in_turn, most), key=lambda each: _KINDS.index(each.kind))


def _matches(block: bytes, wanted: bytes, start: int, end: int) -> Iterator[tuple[bool, int]]:
    """For each key that holds `wanted`: whether it starts so, and where its text starts."""
    while (found := block.find(wanted, start, end)) >= 0:
        first = max(block.rfind(b"\n", start, found) + 1, start)
        start = block.index(b"\n", found) + 1
        yield found <= first + 1, int(block[block.index(b"\t", found) : start])


def _query(kind: str, text: str) -> str:
    """A label's words in lower case, so that none is an operator; the others as phrases."""
    if kind == "label":
        return text.replace(",", "").lower()
    phrase = f'"{_QUOTES.sub(" ", text).strip()}"'
    return f"authors:{phrase}" if kind == "author" else phrase


def _candidates(snapshot: Snapshot, plugins: Registry) -> bytes:
    labels, authors, titles = Counter[str](), Counter[str](), Counter[str]()
    for topic in _topics_below(topic_tree(snapshot, plugins).root):
        for phrase in topic.label.split(", "):
            labels[phrase] += topic.size
    for batch in snapshot.scan():
        for document in batch.documents:
            authors.update(document.values("authors"))
            titles.update(document.values("title"))

    sections, texts = [], list[bytes]()
    written = 0
    for counts in (labels, authors, titles):
        by_key: dict[str, bytes] = {}
        for text in sorted(counts, key=lambda text: (-counts[text], len(text), text)):
            if len(text) <= _LONGEST:
                line = " ".join(text.split()) + "\n"
                by_key.setdefault(_folded(text), line.encode(errors="replace"))
        *starts, written = accumulate(map(len, by_key.values()), initial=written)
        keys = (f" {key}\t{start}\n" for key, start in zip(by_key, starts, strict=True))
        sections.append("".join(keys).encode(errors="replace"))
        texts += by_key.values()
    return b"\0".join([*sections, b"".join(texts)])


def _topics_below(topic: Topic) -> Iterator[Topic]:
    for inner in topic.topics:
        yield inner
        yield from _topics_below(inner)


def _folded(text: str) -> str:
    return _BETWEEN_WORDS.sub(" ", fold(text)).strip()
