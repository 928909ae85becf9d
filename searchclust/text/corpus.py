"""Analysed documents as integer arrays: what an index stores and features are made from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from searchclust.arrays import Array, among, offsets, owners, places_of, spans
from searchclust.lazy import cached_property
from searchclust.text.forms import END, OPENS_HEADING, Kind, describe, key, term_keys
from searchclust.text.languages import CODES
from searchclust.text.normalize import fold, is_unspaced
from searchclust.text.strings import Strings

TITLE, TEXT, KEYWORDS = range(3)
SECTIONS = 3
# Every table of forms starts with these two.
END_FORM, ELLIPSIS_FORM = 0, 1
HOLE = "、"
HOLE_KEY = key(HOLE)
LONG_TEXT = 400  # tokens; a longer text is ranked by its best passage

_BLOCK = 20  # an excerpt is made of blocks of this many tokens
_BLOCKS = np.array([3, 12, 3])  # and has at most this many for each section


class Atoms(NamedTuple):
    """`stream` holds rows of the `table` of keys; `firsts` says where each token starts in it."""

    table: Array
    stream: Array
    firsts: Array

    @property
    def keys(self) -> Array:
        keys: Array = self.table[self.stream]
        return keys


class Characters(NamedTuple):
    """Form `forms[n]` is spelt `codes[bounds[n] : bounds[n + 1]]`: a zero, then its code points."""

    forms: Array
    codes: Array
    bounds: Array


class Passages(NamedTuple):
    """Document `n` has the passages from `bounds[n]` up to `bounds[n + 1]`, and at least one.

    A passage is the tokens from its start up to its end. Some open with a heading.
    """

    bounds: Array
    starts: Array
    ends: Array
    open_with_heading: Array


@dataclass(frozen=True)
class Corpus:
    """Each document is a title, a text and keywords; each of these sections ends in `END_FORM`.

    `tokens` and `gaps` (the gap before each token) are rows of `forms` and `surfaces`, so the
    text can be shown again without being tokenised again.
    """

    tokens: Array
    gaps: Array
    bounds: Array  # where each section starts
    languages: Array  # of each document
    forms: Array
    surfaces: Strings

    def __len__(self) -> int:
        return len(self.languages)

    @classmethod
    def empty(cls) -> "Corpus":
        """No documents, and only the two forms that every corpus starts with."""
        nothing, bounds = np.zeros(0, np.int32), np.zeros(1, np.int64)
        return cls(nothing, nothing, bounds, np.zeros(0, np.uint8), *describe([END, " … "], "en"))

    @classmethod
    def concat(cls, parts: Sequence["Corpus"]) -> "Corpus":
        """Several corpora as one, with each form listed once."""
        if len(parts) == 1:
            return parts[0]
        forms = np.concatenate([part.forms for part in parts])
        _, first, inverse = np.unique(forms["key"], return_index=True, return_inverse=True)
        order = first.argsort()  # keeps the two fixed forms in front
        renumbered = order.argsort().astype(np.int32)[inverse]
        tables = np.split(renumbered, offsets(np.array([len(p.forms) for p in parts]))[1:-1])
        return cls(
            np.concatenate([table[p.tokens] for table, p in zip(tables, parts, strict=True)]),
            np.concatenate([table[p.gaps] for table, p in zip(tables, parts, strict=True)]),
            offsets(np.concatenate([np.diff(part.bounds) for part in parts])),
            np.concatenate([part.languages for part in parts]),
            forms.take(first[order]),
            Strings.concat(part.surfaces for part in parts).take(first[order]),
        )

    def take(self, rows: Array) -> "Corpus":
        """These documents, whole, in this order."""
        starts, ends = self._sections(rows)
        places = spans(starts, ends)
        return self._compact(rows, self.tokens[places], self.gaps[places], offsets(ends - starts))

    def excerpts(self, chosen: Array | None, words: Sequence[str] = ()) -> "Corpus":
        """Some documents or all, long ones cut to their start and the passages around `words`."""
        rows = np.arange(len(self)) if chosen is None else chosen
        starts, ends = self._sections(rows)
        blocks = -((starts - ends + 1) // _BLOCK)  # rounded up, without the closing token
        allowed = np.tile(_BLOCKS, len(rows))
        if (blocks <= allowed).all():
            return self if chosen is None else self.take(rows)
        # Each section's blocks, then its closing token as a block of its own.
        first = offsets(blocks + 1)
        section = owners(first)
        number = np.arange(len(section)) - first[section]
        closing = number == blocks[section]
        lows = np.minimum(starts[section] + number * _BLOCK, ends[section] - 1)
        highs = np.minimum(lows + _BLOCK, ends[section] - 1) + closing

        # A section keeps the blocks that are worth most: its closing token, then those with a word
        # of the query (3), its first three (2), and the neighbours of those with a word (1 each).
        long = np.flatnonzero((blocks > allowed)[section])
        worth = np.where(closing, 9, 2 * (number < 3))
        if words:
            asked = self._blocks_with(lows[long], highs[long], section[long], words)
            worth[long] += 3 * asked + np.roll(asked, 1) + np.roll(asked, -1)
        order = np.lexsort((-worth, section))
        kept = np.sort(order[number <= allowed[section]])

        places = spans(lows[kept], highs[kept])
        gaps = self.gaps[places]
        kept_bounds = offsets(highs[kept] - lows[kept])
        gaps[kept_bounds[1:-1][np.diff(kept) > 1]] = ELLIPSIS_FORM
        bounds = kept_bounds[offsets(np.minimum(blocks, allowed) + 1)]
        return self._compact(rows, self.tokens[places], gaps, bounds)

    def pieces(self, start: int, end: int) -> list[str]:
        """The tokens from `start` up to `end` as written, and between them the gaps."""
        pairs = zip(self.gaps[start:end].tolist(), self.tokens[start:end].tolist(), strict=True)
        return [self.surfaces[form] for pair in pairs for form in pair][1:]

    def text(self, start: int, end: int) -> str:
        return "".join(self.pieces(start, end))

    def asked(self, forms: Array, words: Sequence[str]) -> Array:
        """Which of these forms are one of the words, in any inflection."""
        return among(self.forms["term"][forms], term_keys(words, self.language_codes))

    def holding(self, forms: Array, words: Sequence[str]) -> Array:
        """Which of these forms hold, or are much of, a word of a script without spaces."""
        found = np.zeros(len(self.forms), bool)
        if unspaced := [fold(word) for word in words if is_unspaced(word)]:
            distinct = np.unique(forms[self.forms["kind"][forms] >= Kind.UNSPACED])
            found[distinct] = [
                any(word in part or (len(part) > 1 and part in word) for word in unspaced)
                for part in map(fold, self.surfaces.take(distinct).tolist())
            ]
        held: Array = found[forms]
        return held

    def atoms(self) -> "Atoms":
        """The stream that phrases are matched in.

        An atom is a word's term or, in a script without spaces, one character, so that a match
        does not depend on where the segmenter cut. A `HOLE` stands between two keywords, and for
        punctuation between two characters, so that no phrase matches across it.
        """
        kinds = self.forms["kind"]
        unspaced = kinds >= Kind.UNSPACED
        has_keyword_gaps = (kinds[END_FORM + 1 :] == Kind.END).any()
        if not unspaced.any() and not has_keyword_gaps:
            return Atoms(self.forms["term"], self.tokens, np.arange(len(self.tokens) + 1))
        # The table has a hole before each form's atoms. A token takes it only where one is due.
        _, codes, bounds = self.characters
        sizes = np.full(len(self.forms), 2)
        sizes[unspaced] = np.diff(bounds)
        first = offsets(sizes)
        table = np.repeat(self.forms["term"], sizes)
        distinct, numbers = np.unique(codes, return_inverse=True)
        keys = np.array([key(chr(code)) for code in distinct.tolist()], np.uint64)
        table[np.repeat(unspaced, sizes)] = keys[numbers]
        table[first[:-1]] = HOLE_KEY
        within, gaps = unspaced[self.tokens], kinds[self.gaps]
        parted = (within & np.roll(within, 1) & (gaps >= Kind.PAUSE)) | (gaps == Kind.END)
        starts, ends = first[self.tokens] + ~parted, first[self.tokens + 1]
        return Atoms(table, spans(starts, ends), offsets(ends - starts))

    @cached_property
    def characters(self) -> "Characters":
        """The folded characters of the forms in scripts without spaces."""
        forms = np.flatnonzero(self.forms["kind"] >= Kind.UNSPACED)
        # All are folded in one call. Each then has a zero before it, in place of after it.
        text = fold("\0" + self.surfaces.take(forms).data.tobytes().decode())
        codes = np.frombuffer(text.encode("utf-32-le"), "<u4")
        return Characters(forms, codes[:-1], np.flatnonzero(codes == 0))

    @cached_property
    def passages(self) -> "Passages":
        """The passages of all the documents' texts, in order."""
        breaks = self.forms["breaks"]
        places = places_of(breaks > 0, self.gaps) if breaks.any() else np.zeros(0, np.int64)
        marks = breaks[self.gaps[places]]
        counts = marks % OPENS_HEADING  # over one where passages without a word come between
        starts = np.concatenate([self.bounds[TEXT::SECTIONS], places.repeat(counts)])
        headings = np.concatenate(
            [np.zeros(len(self), bool), (marks >= OPENS_HEADING).repeat(counts)]
        )
        order = starts.argsort(kind="stable")
        starts, bounds = starts[order], np.append(np.flatnonzero(order < len(self)), len(order))
        ends = np.roll(starts, -1)
        ends[bounds[1:] - 1] = self.bounds[TEXT + 1 :: SECTIONS] - 1
        return Passages(bounds, starts, ends, headings[order])

    def text_lengths(self, rows: Array) -> Array:
        """The number of tokens in these documents' texts."""
        sections = rows * SECTIONS + TEXT
        lengths: Array = self.bounds[sections + 1] - self.bounds[sections] - 1
        return lengths

    def with_texts(
        self, rows: Array, starts: Array, ends: Array, counts: Array, *, bare: bool = False
    ) -> "Corpus":
        """Some documents, with only the tokens from each of `starts` up to `ends` for their text.

        `counts` says how many of those stretches each document has. A row may come twice. `bare`
        leaves out titles and keywords.
        """
        lows, highs = (edge.reshape(-1, SECTIONS) for edge in self._sections(rows))
        if bare:
            lows = highs - 1
        # A document is its title, its stretches, the token that closes its text, and its keywords.
        first = offsets(counts + 3)
        title, closing, keywords = first[:-1], first[1:] - 2, first[1:] - 1
        own = spans(title + 1, closing)
        begins, stops = np.empty((2, first[-1]), np.int64)
        begins[title], stops[title] = lows[:, TITLE], highs[:, TITLE]
        begins[own], stops[own] = starts, ends
        begins[closing], stops[closing] = highs[:, TEXT] - 1, highs[:, TEXT]
        begins[keywords], stops[keywords] = lows[:, KEYWORDS], highs[:, KEYWORDS]
        places, at = spans(begins, stops), offsets(stops - begins)
        gaps, joints = self.gaps[places], np.append(own, closing)
        gaps[at[joints[begins[joints] != stops[joints - 1]]]] = ELLIPSIS_FORM
        bounds = np.append(np.stack([at[title], at[title + 1], at[keywords]], 1).ravel(), at[-1])
        return self._compact(rows, self.tokens[places], gaps, bounds)

    def unstemmed(self) -> "Corpus":
        """The same text with spellings for terms: "Manning" is no inflection of "Man"."""
        forms = self.forms.copy()
        forms["term"] = forms["spelling"]
        return replace(self, forms=forms)

    def fingerprints(self) -> Array:
        """A number for each document, equal for those with the same words in the same order."""
        starts = self.bounds[:-1:SECTIONS]
        spellings = self.forms["spelling"].take(self.tokens)
        # A sum of hashes, one for each word with the word before it, so that order counts.
        pairs = spellings * (np.roll(spellings, 1) | np.uint64(1)) + (spellings >> np.uint64(7))
        return np.add.reduceat(pairs, starts) if len(self) else pairs

    @cached_property
    def language_codes(self) -> list[str]:
        """The documents' languages, the commonest first."""
        counts = np.bincount(self.languages)
        return [CODES[n] for n in np.argsort(-counts, kind="stable").tolist() if counts[n]]

    def _sections(self, rows: Array) -> tuple[Array, Array]:
        sections = (rows[:, None] * SECTIONS + np.arange(SECTIONS)).ravel()
        return self.bounds[sections], self.bounds[sections + 1]

    def _blocks_with(
        self, lows: Array, highs: Array, sections: Array, words: Sequence[str]
    ) -> Array:
        """Which blocks hold one of the words: whole, or else inside a longer word."""
        tokens, block = self.tokens[spans(lows, highs)], owners(offsets(highs - lows))
        holds = np.zeros(len(lows), bool)
        holds[block[self.asked(tokens, words)]] = True
        lost = (np.bincount(sections, holds) == 0)[sections]
        if lost.any() and any(map(is_unspaced, words)):
            holds[block[lost[block]][self.holding(tokens[lost[block]], words)]] = True
        return holds

    def _compact(self, rows: Array, tokens: Array, gaps: Array, bounds: Array) -> "Corpus":
        used = np.zeros(len(self.forms), bool)
        used[: ELLIPSIS_FORM + 1] = used[tokens] = used[gaps] = True
        kept = np.flatnonzero(used)
        renumbered = np.empty(len(used), np.int32)
        renumbered[kept] = np.arange(len(kept))
        forms, surfaces = self.forms.take(kept), self.surfaces.take(kept)
        tokens, gaps = renumbered.take(tokens), renumbered.take(gaps)
        return Corpus(tokens, gaps, bounds, self.languages[rows], forms, surfaces)
