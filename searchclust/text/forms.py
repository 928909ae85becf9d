"""A form is a word as written, or the gap between two words. This module describes each once."""

import re
import struct
import threading
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache

import numpy as np
import Stemmer
from xxhash import xxh3_64_intdigest

from searchclust.arrays import Array
from searchclust.text.languages import LANGUAGES, NUMBERS, language_of
from searchclust.text.normalize import ACCENTS, HIRAGANA, SOUTHEAST_ASIAN, fold, is_unspaced
from searchclust.text.strings import Strings


class Kind:
    """Gaps come first, from the closest to the widest; then the kinds of token.

    These are plain numbers, as NumPy would widen an array to compare it with an enum.
    """

    TIGHT = 0  # inside "COVID-19" or "B&B"
    LINK = 1  # inside an address
    SPACE = 2
    PAUSE = 3
    SENTENCE = 4
    END = 5  # the gap between two keywords, and the token that closes each section of a document
    NUMBER = 6
    WORD = 7
    UNSPACED = 8  # Chinese and the like
    PARTICLE = 9  # a run of hiragana, which is mostly grammar


# Keys are stable hashes, so no vocabulary has to be shared between segments or processes.
FORM = np.dtype(
    [
        ("key", "<u8"),  # of the form itself
        ("spelling", "<u8"),  # of its folded spelling
        ("term", "<u8"),  # of its stem
        ("size", "<u4"),  # in characters
        ("kind", "u1"),
        ("language", "u1"),
        ("capitals", "u1"),  # of a word: 0 none, 1 the first letter, 2 others too
        ("breaks", "u1"),  # of a gap: how many passages start in it, plus `OPENS_HEADING`
    ]
)
OPENS_HEADING = 128
_pack = struct.Struct("<QQQIBBBB").pack

# Control characters stand in for what the tokeniser's one regular expression cannot see: the end
# of a section, a cut between two words with no space, a "_" that parts words, and a "+" or "#"
# that belongs to one.
END, SEAM, UNDERSCORE, _PLUS, _SHARP = RESERVED = "\x00", "\x01", "\x02", "\x03", "\x04"
# These stand in a gap: before a passage, before one that a heading opens, and between keywords.
NEW_PASSAGE, NEW_HEADING, NEW_KEYWORD = "\x05", "\x06", "\x07"
# Ranges are quicker to test than \w, so the likeliest letters come first.
LETTER = (
    rf"[a-zA-Z0-9{END}{_PLUS}{_SHARP}\u4e00-\u9fa5{ACCENTS}"
    rf"\u0900-\u0963\u0966-\u0dff{SOUTHEAST_ASIAN}\u3099\u309a\w]"
)

_TAIL = re.compile(r"(?:\+(?<=[A-Za-z]\+)\+|#(?<=[A-Za-z]#))(?![A-Za-z])")
_HIDE = str.maketrans("+#", _PLUS + _SHARP)
_WORD = re.compile(LETTER)
_PARTICLE = re.compile(f"[{HIRAGANA}]")
_BLANK = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]+")
_SENTENCE = re.compile(r"[.!?…。！？؟।]|\n[\s>]*\n")
_LONGEST_GAP = 8
# These two bound the bytes that the caches of words can take.
_LONGEST_CACHED = 40
_MOST_CACHED = 200_000
_LONGEST_STEMMED = 200  # some stemmers take quadratic time


def key(text: str) -> int:
    """The 64-bit number that stands for a string."""
    return xxh3_64_intdigest(text.encode("utf-8", "replace"))


def stem(word: str, context: str = "en") -> str:
    """The term for a word in a text of the `context` language."""
    return (_cached_stem if len(word) <= _LONGEST_CACHED else _stem_in)(word, context)


def _stem_in(word: str, context: str) -> str:
    spelling = fold(word)
    return _stem(word, spelling, language_of(spelling, context))


_cached_stem = lru_cache(maxsize=1 << 13)(_stem_in)  # a search asks for each word's many times


def term_keys(words: Iterable[str], languages: Iterable[str]) -> Array:
    """The sorted keys of the terms that these words have in any of these languages."""
    keys = {key(stem(word, language)) for language in languages for word in words}
    return np.array(sorted(keys), np.uint64)


def describe(pieces: Sequence[str], language: str) -> tuple[Array, Strings]:
    """The `FORM` record of each piece of text, and what to show for it."""
    records = map(_records(language).__getitem__, pieces)
    forms, shown = np.frombuffer(b"".join(records), FORM), list(pieces)
    for gap in np.flatnonzero(forms["kind"] <= Kind.END).tolist():
        shown[gap] = _gap(shown[gap])[1]
    return forms, Strings.from_text(restored("\0".join([*shown, ""])))


def with_tails(text: str) -> str:
    """The text with letters that stand in for the tails of "C++" and "C#"."""
    return _TAIL.sub(lambda tail: tail[0].translate(_HIDE) + SEAM, text)


def restored(text: str) -> str:
    """Undoes `with_tails`."""
    return text.replace(_PLUS, "+").replace(_SHARP, "#")


class _Records(dict[str, bytes]):
    """The `FORM` record of each piece of text in one language, made when it is first asked for."""

    def __init__(self, context: str) -> None:
        self._context = context

    def __missing__(self, piece: str) -> bytes:
        record = _record(piece, self._context)
        if len(piece) <= _LONGEST_CACHED:
            if len(self) >= (_MOST_CACHED if self._context == "en" else _MOST_CACHED // 4):
                self.clear()
            self[piece] = record
        return record


_records = lru_cache(maxsize=8)(_Records)


def _record(piece: str, context: str) -> bytes:
    if context == "en" and piece.isascii() and piece.isalpha():  # by far the commonest case
        spelling, kind, number = piece.lower(), Kind.WORD, 0
        term = _stemmers.english(spelling)
    elif piece == END or not (piece.isalnum() or _WORD.match(piece)):
        kind, gap, breaks = _gap(piece)
        # The seed keeps apart gaps that look alike, and keeps them from the words' keys.
        gap_key = xxh3_64_intdigest(gap.encode(), 256 + kind + 256 * breaks)
        return _pack(gap_key, 0, 0, len(gap), kind, 0, 0, breaks)
    else:
        spelling = fold(piece := restored(piece))
        language = language_of(spelling, context)
        term, number = _stem(piece, spelling, language), NUMBERS[language]
        kind = _kind(piece, spelling)
    capitals = 0 if piece.islower() else 1 if piece.istitle() else 2 * (piece != piece.lower())
    return _pack(
        xxh3_64_intdigest(piece.encode(), number),
        xxh3_64_intdigest(spelling.encode()),
        xxh3_64_intdigest(term.encode()),
        len(piece),
        kind,
        number,
        capitals,
        0,
    )


def _kind(word: str, spelling: str) -> int:
    if is_unspaced(spelling):
        return Kind.PARTICLE if _PARTICLE.match(word) else Kind.UNSPACED
    return Kind.NUMBER if spelling.isnumeric() or not spelling else Kind.WORD


def _gap(piece: str) -> tuple[int, str, int]:
    """A gap's kind, its text without runs of white space or control characters, and its breaks."""
    return _cached_gap(piece) if len(piece) <= _LONGEST_CACHED else _read_gap(piece)


def _read_gap(piece: str) -> tuple[int, str, int]:
    breaks = min(piece.count(NEW_PASSAGE) + piece.count(NEW_HEADING), OPENS_HEADING - 1)
    breaks += OPENS_HEADING * (NEW_HEADING in piece)
    piece = piece.replace(NEW_PASSAGE, "").replace(NEW_HEADING, "")
    gap = piece.replace(SEAM, "").replace(UNDERSCORE, "_")
    if piece == END:
        kind, gap = Kind.END, ""
    elif NEW_KEYWORD in gap:
        kind = Kind.END
    elif gap in ("@", "://", ":/", "/~"):
        kind = Kind.LINK
    elif gap in ("-", "‐", "&", "'", "’", "_", "·", "・") or piece in (".", "/"):
        kind = Kind.TIGHT  # beside a seam, "." ends a Chinese sentence
    elif _SENTENCE.search(gap):
        kind = Kind.SENTENCE
    else:
        kind = Kind.PAUSE if gap.strip() else Kind.SPACE
    gap = _BLANK.sub(" ", gap)
    if len(gap) > _LONGEST_GAP:
        gap = gap[: _LONGEST_GAP // 2] + gap[-_LONGEST_GAP // 2 :]
    return kind, gap, breaks


_cached_gap = lru_cache(maxsize=1 << 14)(_read_gap)


def _stem(word: str, spelling: str, language: str) -> str:
    if language == "en":
        return _stemmers.english(spelling)
    if (stemmer := _stemmers.of(language)) is None:
        return spelling
    # Other stemmers need the accents, and Turkish its two kinds of i.
    if language == "tr":
        word = word.replace("I", "ı").replace("İ", "i")
    return fold(stemmer(unicodedata.normalize("NFKC", word).lower()[:_LONGEST_STEMMED])) or spelling


class _Stemmers(threading.local):
    """A Snowball stemmer keeps state, so each thread has its own."""

    def __init__(self) -> None:
        self.of = cache(_stemmer)
        self.english: Callable[[str], str] = Stemmer.Stemmer("english", 0).stemWord


def _stemmer(language: str) -> Callable[[str], str] | None:
    name = LANGUAGES[language].name.lower()
    return Stemmer.Stemmer(name, 0).stemWord if name in Stemmer.algorithms() else None


_stemmers = _Stemmers()
