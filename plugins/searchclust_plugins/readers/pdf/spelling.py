"""Mends the words that typesetting takes apart: accents, ligatures and hyphens at line ends."""

import gzip
import re
from functools import cache, cached_property
from itertools import pairwise, takewhile
from pathlib import Path
from unicodedata import normalize

# Older TeX draws an accent as a character of its own, before the letter.
_COMBINING = dict(
    zip(
        "`´ˆ˜¯˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
# A grave or an acute accent also serves as a quotation mark, or as the apostrophe of "it´s".
_LOOSE_ACCENT = re.compile(
    r"([ˆ˜¯˘˙¨˚˝ˇ¸˛]|´(?!s\b|[ltmr])|(?<=[a-z])`(?=[aeiouı]))([A-Za-zı])|([cCsStT])(¸)"
)
# Ligatures, and the radicals that some Chinese fonts give for the characters that look like them.
_PRESENTATION_FORM = re.compile("[\ufb00-\ufb06\u2f00-\u2fd5]")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN_WORD = re.compile(r"(?<!\S)\S+-\n\S+")


def mend_characters(line: str) -> str:
    if line.isascii() and "`" not in line:
        return line
    line = _PRESENTATION_FORM.sub(lambda found: normalize("NFKC", found[0]), line)
    if line.endswith("\xad"):
        line = line[:-1] + "-"
    return _LOOSE_ACCENT.sub(_accented, line)


def _accented(found: re.Match[str]) -> str:
    accent, letter = found[1] or found[4], found[2] or found[3]
    composed = normalize("NFC", letter.replace("ı", "i") + _COMBINING[accent])
    return composed if len(composed) == 1 else found[0]


class Hyphens:
    """Decides whether a hyphen at the end of a line is part of the word, given the whole text."""

    def __init__(self, text: str) -> None:
        self._text = text

    def is_compound(self, line: str, next_line: str) -> bool:
        """True for "weather" and "driven", and false for "polli" and "nators"."""
        first = "".join(takewhile(str.isalpha, reversed(line)))[::-1]
        second = "".join(takewhile(str.isalpha, next_line))
        if not (first and second):
            return True
        halves = first.lower(), second.lower()
        if "".join(halves) in self._words:
            return False
        if "-".join(halves) in self._words:
            return True
        if second[0].isupper() != first[-1].isupper():  # "Kolmogorov-Smirnov", "DNA-based"
            return True
        english = _english_words()
        return "".join(halves) not in english and english.issuperset(halves)

    @cached_property
    def _words(self) -> set[str]:
        """The words that the text has in one piece, and the pairs that it joins by hyphens."""
        tokens = set(_BROKEN_WORD.sub(" ", self._text).lower().split())
        words: set[str] = set()
        for compound in set(_WORD.findall(" ".join(tokens))):
            parts = compound.split("-")
            words.update(parts, map("-".join, pairwise(parts)))
        return words


@cache
def _english_words() -> frozenset[str]:
    """Those of three letters or more. Shorter ones, such as "in" and "re", are also syllables."""
    packed = Path(__file__).with_name("english_words.txt.gz").read_bytes()
    return frozenset(gzip.decompress(packed).decode().split())
