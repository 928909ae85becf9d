"""One spelling for text that differs only in case, width, accents, kana or Chinese script."""

import html
import re
import unicodedata
from functools import cache
from typing import Any

HAN = "\u3005\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
HIRAGANA = "\u3041-\u309f"
KATAKANA = "\u30a1-\u30fa\u30fc-\u30ff\uff66-\uff9f"
HANGUL = "\uac00-\ud7a3"
SOUTHEAST_ASIAN = "\u0e01-\u0e4e\u0e81-\u0ecd\u1000-\u103f\u1780-\u17d3"
# In these scripts a space does not mark each word, so a query may match inside a token.
UNSPACED = HAN + HIRAGANA + KATAKANA + HANGUL + SOUTHEAST_ASIAN
ACCENTS = "\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u064b-\u065f\u0670\u00ad\u200c\u200d"

_HAN = re.compile(f"[{HAN}]")
_HAN_OR_KATAKANA = re.compile(f"[{HAN}{KATAKANA}]")
_SOUTHEAST_ASIAN = re.compile(f"[{SOUTHEAST_ASIAN}]")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_ACCENTS = re.compile(f"[{ACCENTS}]")
_PLAIN_LETTERS = str.maketrans({"ı": "i", "ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe"})
# An attribute must have a value, or "a<b and c>d" would be a tag, and lose its words.
_ATTRIBUTE = r""" +[\w:-]+=(?:"[^"<>\x00-\x08]*+"|'[^'<>\x00-\x08]*+'|[\w#%+.-]++)"""
_EMPHASIS = re.compile(
    rf"</?(?:b|i|u|em|strong|mark|span|font|br|wbr)(?:{_ATTRIBUTE})*+ ?/?>", re.I
)
_ENTITY = re.compile(r"&(?:amp;){0,3}(#?\w{2,8};)")


def fold(word: str) -> str:
    """The spelling under which a word is matched."""
    if word.isascii():
        return word.lower()
    word = unicodedata.normalize("NFKC", word).casefold()
    if is_unspaced(word):
        return simplify(word)
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", word))
    return unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)


def is_unspaced(text: str) -> bool:
    """Whether the text has Chinese, Japanese, Korean, Thai or the like."""
    return not text.isascii() and _UNSPACED.search(text) is not None


def character_runs(word: str) -> list[str]:
    """Overlapping pieces of a word without spaces, each about as long as a syllable or a root.

    They find it where the text was cut otherwise, or not at all, and find its relatives.
    """
    spelling = fold(word)
    if not is_unspaced(spelling):
        return []
    size = 1 if _HAN.match(spelling) else 3 if _SOUTHEAST_ASIAN.match(spelling) else 2
    return [spelling[start : start + size] for start in range(max(len(spelling) - size, 0) + 1)]


def simplify(text: str) -> str:
    """Traditional Chinese as Simplified, and katakana as hiragana.

    One character becomes one, so places in the result are places in the text.
    """
    return text.translate(_SIMPLIFIED) if _HAN_OR_KATAKANA.search(text) else text


def without_markup(text: str) -> str:
    """Text without the emphasis tags and entities that search engines leave in snippets."""
    if "&" in text:
        text = _ENTITY.sub(_unescape, text)
    if "<" in text:
        text = _EMPHASIS.sub(lambda tag: " " * tag[0].lower().startswith("<br"), text)
    return text


def _unescape(entity: re.Match[str]) -> str:
    # Snippets are often escaped twice over, as in "&amp;amp;".
    return html.unescape(f"&{entity[1]}")


class _Simplified(dict[int, int]):
    """A table for `str.translate` that asks OpenCC about each character when it first meets it."""

    def __missing__(self, code: int) -> int:
        character = chr(code)
        simple = _converter().convert(character) if _HAN.match(character) else character
        self[code] = ord(simple) if len(simple) == 1 else code
        return self[code]


@cache
def _converter() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


_KATAKANA_TO_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
_SIMPLIFIED = _Simplified(_KATAKANA_TO_HIRAGANA)
