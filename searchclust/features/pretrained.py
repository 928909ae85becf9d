"""The word vectors that come with the installation: one space for all languages.

The table has a row for each of its entries, which are folded words and pieces of words. A word
that is no entry is cut into entries. tools/distil_vectors.py builds the table.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache
from itertools import islice, pairwise
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from searchclust.arrays import Array, among, offsets, row_lengths, unit_rows
from searchclust.text import Corpus, Kind, Strings, fold, is_unspaced, key
from searchclust.text.languages import NUMBERS

FOLDER = Path(__file__).with_name("vectors")
LONGEST_PIECE = 16  # the most characters in a piece that is looked for inside a word
_MIDDLE_CODE = 7.5  # the 4-bit codes 0 to 15 stand for -7.5 to 7.5 steps
_STEP = 0.335  # in standard deviations; 16 such steps round a normal variable best
_LONGEST_WORD = 120  # characters; the rest of a longer word is ignored
_LONGEST_MATCHED = 30  # characters; a longer word is not offered as like a query's word
_TELLING_PIECE = 5  # characters; a shorter piece of a word counts for less
_LATER_PIECE = 0.7  # the weight of a piece that does not start its word
_PIECE = np.dtype([("row", "<i4"), ("weight", "<f4")])
_MOST_CUT_WORDS = 50_000  # that are remembered: about 10 MB of real words

_cut_words: dict[str, bytes] = {}


@dataclass(frozen=True)
class Table:
    """Entries in the order of their keys. Each field is a file, which is mapped and not read."""

    keys: Array
    """Entries, sorted: `key(fold(word))`, as in a corpus's `forms["spelling"]`."""
    codes: Array
    """Entries × half the dimensions. Byte j has dimension j in its low four bits, and dimension
    j + half in its high four."""
    row_steps: Array
    column_steps: Array
    text: Array
    """The entries' spellings: with `bounds`, the two arrays of a `Strings`."""
    bounds: Array

    @classmethod
    def of(cls, spellings: Sequence[str], vectors: Array) -> "Table":
        """A table of these rows (spellings × an even number), each value rounded to four bits."""
        keys = np.array([key(spelling) for spelling in spellings], np.uint64)
        order = keys.argsort()
        column_steps = unit_rows(vectors).std(axis=0)
        scaled = vectors[order] / column_steps
        row_steps = (_STEP * row_lengths(scaled) / len(column_steps) ** 0.5).astype(np.float16)
        codes = (scaled / row_steps[:, None] + _MIDDLE_CODE).round().clip(0, 15).astype(np.uint8)
        low, high = np.hsplit(codes, 2)
        words = Strings.of([spellings[n].encode() for n in order.tolist()])
        bounds = words.bounds.astype(np.int32)
        return cls(keys[order], low | high << 4, row_steps, column_steps, words.data, bounds)

    @property
    def dimensions(self) -> int:
        return len(self.column_steps)

    def find(self, keys: Array) -> tuple[Array, Array]:
        """The row of each key, and whether it is there at all."""
        # Keys are found in so large a table more quickly if they come in order.
        order, rows = keys.argsort(), np.empty(len(keys), np.intp)
        rows[order] = self.keys[:-1].searchsorted(keys.take(order))
        return rows, self.keys.take(rows) == keys

    def words(self, rows: Array) -> list[str]:
        """The folded spellings of these entries."""
        return Strings(self.text, self.bounds).take(np.asarray(rows)).tolist()

    def vectors(self, rows: Array) -> Array:
        """Rows × dimensions, float32: (code - 7.5) × the row's step × the column's step."""
        codes = self.codes.take(rows, axis=0)
        # Counting in half steps keeps this in bytes, which is quicker, until the last two lines.
        halves = np.hstack([(codes & 15) * 2, (codes >> 4) * 2]).view(np.int8) - 15
        vectors: Array = halves * (self.column_steps / 2)
        vectors *= self.row_steps.take(rows).astype(np.float32)[:, None]
        return vectors


@cache
def table() -> Table:
    files = (FOLDER / f"{field.name}.npy" for field in fields(Table))
    return Table(*(np.asarray(np.load(file, mmap_mode="r")) for file in files))


def word_vectors(words: Sequence[str]) -> Array:
    """Words × dimensions, float32, the most important dimensions first.

    Words of like meaning point the same way, in any language and letter case. A row's length
    says how telling the word is, and is about 1 for a rare one. It is 0 if nothing is known.
    """
    rows, found = table().find(np.array([key(fold(word)) for word in words], np.uint64))
    vectors, unknown = table().vectors(rows), np.flatnonzero(~found)
    if len(unknown):
        vectors[unknown] = _from_pieces([words[n] for n in unknown.tolist()])
    return vectors


def form_vectors(corpus: Corpus, forms: Array, worth_cutting: Array | None = None) -> Array:
    """`word_vectors` for these rows of `corpus.forms`, without reading the known words' text.

    Cutting an unknown word takes far longer than finding a known one. If there is a mask
    `worth_cutting`, with an entry for each of `forms`, the unknown words outside it get zeros.
    """
    rows, found = table().find(corpus.forms["spelling"][forms])
    vectors, unknown = table().vectors(rows), np.flatnonzero(~found)
    vectors[unknown] = 0
    unknown = unknown[corpus.forms["kind"][forms[unknown]] >= Kind.WORD]
    if worth_cutting is not None:
        unknown = unknown[worth_cutting[unknown]]
    if len(unknown):
        vectors[unknown] = _from_pieces(corpus.surfaces.take(forms[unknown]).tolist())
    return vectors


def forms_with_vectors(corpus: Corpus) -> Array:
    """The forms that can be like a query's word: one for each spelling that has a good vector.

    The table holds English words whole, so one that it lacks is a name or a slip.
    Words of other languages are put together from pieces.
    """
    forms = corpus.forms
    is_known = among(forms["spelling"], table().keys) | (forms["language"] != NUMBERS["en"])
    chosen = np.flatnonzero(
        is_known & (forms["kind"] >= Kind.WORD) & (forms["size"] <= _LONGEST_MATCHED)
    )
    firsts: Array = chosen[np.unique(forms["spelling"][chosen], return_index=True)[1]]
    return firsts


def _from_pieces(words: list[str]) -> Array:
    """Words × dimensions: the weighted sum of the entries that each is cut into."""
    words = [word[:_LONGEST_WORD] for word in words]
    known = {word: _cut_words.get(word, b"") for word in words}
    if new := [word for word, record in known.items() if not record]:
        fresh = dict(zip(new, _weighted_pieces([fold(word) for word in new]), strict=True))
        if len(_cut_words) + len(fresh) > _MOST_CUT_WORDS:
            _cut_words.clear()
        _cut_words.update(islice(fresh.items(), _MOST_CUT_WORDS))
        known |= fresh
    records = [known[word] for word in words]
    pieces = np.frombuffer(b"".join(records), _PIECE)
    bounds = offsets(np.fromiter(map(len, records), np.int64, len(records))) // _PIECE.itemsize
    entries = pieces["weight"].copy(), np.arange(len(pieces)), bounds
    vectors: Array = csr_array(entries, (len(words), len(pieces))) @ table().vectors(pieces["row"])
    return vectors


def _weighted_pieces(spellings: list[str]) -> list[bytes]:
    """For each spelling, the bytes of its `_PIECE` records.

    In a script without spaces each piece is a word, and counts fully. Elsewhere a short piece
    says little, a later one is often just an ending, and a very long word is seldom a word.
    """
    words, rows, starts, sizes = _cut(spellings)
    weights = np.minimum(sizes / _TELLING_PIECE, 1) * np.where(starts, _LATER_PIECE, 1)
    weights *= np.minimum(LONGEST_PIECE / np.bincount(words, sizes)[words], 1)
    weights[np.fromiter(map(is_unspaced, spellings), bool, len(spellings))[words]] = 1
    pieces = np.empty(len(rows), _PIECE)
    pieces["row"], pieces["weight"] = rows, weights
    data, bounds = pieces.tobytes(), words.searchsorted(np.arange(len(spellings) + 1))
    return [data[start:end] for start, end in pairwise((bounds * _PIECE.itemsize).tolist())]


def _cut(spellings: list[str]) -> Array:
    """Cuts each spelling from the left, always taking the longest entry that fits.

    Returns 4 × pieces, in the spellings' order: the spelling's number, the piece's row in the
    table, its start and its size. A character that begins no entry is skipped.
    """
    pieces, waiting = [], [(word, 0) for word, spelling in enumerate(spellings) if spelling]
    while waiting:  # each round looks up the next piece of every word at once
        rests = [spellings[word][start : start + LONGEST_PIECE] for word, start in waiting]
        keys = [key(rest[:size]) for rest in rests for size in range(len(rest), 0, -1)]
        rows, found = (a.tolist() for a in table().find(np.array(keys, np.uint64)))
        found.append(True)  # so that the search below always ends
        unfinished, first = [], 0
        for (word, start), rest in zip(waiting, rests, strict=True):
            longest = found.index(True, first)
            size = len(rest) - (longest - first)
            if size > 0:
                pieces.append((word, rows[longest], start, size))
            if start + max(size, 1) < len(spellings[word]):
                unfinished.append((word, start + max(size, 1)))
            first += len(rest)
        waiting = unfinished
    return np.array(sorted(pieces), np.int64).reshape(-1, 4).T
