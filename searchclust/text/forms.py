"""A form is a word as written, or the gap between two words. This module describes each once."""

import re
import struct
import threading
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from functools import cache, lru_cache, partial

import numpy as np
import Stemmer
from xxhash import xxh3_64_intdigest

from searchclust.arrays import Array
from searchclust.text.languages import LANGUAGES, NUMBERS, language_of
from searchclust.text.normalize import ACCENTS, HIRAGANA, SOUTHEAST_ASIAN, fold, is_unspaced


class Kind(IntEnum):
    """Gaps come first, from the closest to the widest; then the kinds of token."""

    TIGHT = 0  # inside "COVID-19" or "B&B"
    LINK = 1  # inside an address
    SPACE = 2
    PAUSE = 3
    SENTENCE = 4
    END = 5  # the token that closes each section of a document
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
        ("capitals", "<u2"),  # 0 none, 1 the first letter, 2 others too
    ]
)
_pack = struct.Struct("<QQQIBBH").pack

# Control characters stand in for what the tokeniser's one regular expression cannot see.
END, SEAM, UNDERSCORE = "\x00", "\x01", "\x02"
LETTER = rf"[\w{ACCENTS}\u0900-\u0963\u0966-\u0dff{SOUTHEAST_ASIAN}\u3099\u309a]"

_WORD = re.compile(LETTER)
_PARTICLE = re.compile(f"[{HIRAGANA}]")
_BLANK = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]+")
_SENTENCE = re.compile(r"[.!?…。！？؟।]|\n[\s>]*\n")
_LONGEST_GAP = 8
_LONGEST_STEMMED = 60
_local = threading.local()


def key(text: str) -> int:
    """The 64-bit number that stands for a string."""
    return xxh3_64_intdigest(text.encode("utf-8", "replace"))


def stem(word: str, context: str = "en") -> str:
    """The term for a word in a text of the `context` language."""
    spelling = fold(word)
    return _stem(word, spelling, language_of(spelling, context))


def term_keys(words: Iterable[str], languages: Iterable[str]) -> Array:
    """The sorted keys of the terms that these words have in any of these languages."""
    keys = {key(stem(word, language)) for language in languages for word in words}
    return np.array(sorted(keys), np.uint64)


def describe(pieces: Sequence[str], language: str) -> tuple[Array, Sequence[bytes]]:
    """The `FORM` record of each piece of text, and the bytes to show for it."""
    records, surfaces = zip(*map(_describer(language), pieces), strict=True)
    return np.frombuffer(b"".join(records), FORM), surfaces


@cache
def _describer(language: str) -> Callable[[str], tuple[bytes, bytes]]:
    return lru_cache(maxsize=1 << 18)(partial(_describe, language))


def _describe(context: str, piece: str) -> tuple[bytes, bytes]:
    if not (piece.isalnum() or _WORD.match(piece)):
        return _describe_gap(piece)
    spelling = fold(piece)
    language = language_of(spelling, context)
    if is_unspaced(spelling):
        kind = Kind.PARTICLE if _PARTICLE.match(spelling) else Kind.UNSPACED
    else:
        kind = Kind.NUMBER if spelling.isnumeric() or not spelling else Kind.WORD
    surface = piece.encode()
    capitals = 0 if piece.islower() else 1 if piece.istitle() else 2 * (piece != piece.lower())
    number = NUMBERS[language]
    keys = xxh3_64_intdigest(surface, number), key(spelling), key(_stem(piece, spelling, language))
    return _pack(*keys, len(piece), kind, number, capitals), surface


def _describe_gap(piece: str) -> tuple[bytes, bytes]:
    gap = piece.replace(SEAM, "").replace(UNDERSCORE, "_")
    if piece == END:
        kind, gap = Kind.END, ""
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
    surface = gap.encode()
    return _pack(xxh3_64_intdigest(surface, 256 + kind), 0, 0, len(gap), kind, 0, 0), surface


def _stem(word: str, spelling: str, language: str) -> str:
    stemmer = _stemmer(language)
    if stemmer is None or len(word) > _LONGEST_STEMMED:
        return spelling
    if language == "en":
        return str(stemmer.stemWord(spelling))
    # Other stemmers need the accents, and Turkish its two kinds of i.
    if language == "tr":
        word = word.replace("I", "ı").replace("İ", "i")
    return fold(stemmer.stemWord(unicodedata.normalize("NFKC", word).lower())) or spelling


def _stemmer(language: str) -> Stemmer.Stemmer | None:
    stemmers = _local.__dict__  # a Snowball stemmer keeps state, so each thread has its own
    if language not in stemmers:
        name = LANGUAGES[language].name.lower()
        stemmers[language] = Stemmer.Stemmer(name, 0) if name in Stemmer.algorithms() else None
    return stemmers[language]
