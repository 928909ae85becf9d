"""The letter case of labels."""

import re

from searchclust.text.stopwords import stop_words

# A lower-case word that is not part of "iPhone", "node.js", "get_window" or "Rice's".
_PLAIN_WORD = re.compile(r"(?<![\w.'’])[a-z]+(?![\w.])")
_SHOUTED_WORD = re.compile(r"\b[A-Z]{5,}\b")


def as_heading(text: str) -> str:
    """English words capitalised, but for stop words and those with a case of their own."""
    if text.isupper() and " " in text:
        text = _SHOUTED_WORD.sub(lambda word: word[0].lower(), text)
    return _PLAIN_WORD.sub(_capitalised, text)


def _capitalised(word: re.Match[str]) -> str:
    return word[0] if word.start() and word[0] in stop_words("en") else word[0].capitalize()
