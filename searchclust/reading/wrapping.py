"""Joins lines that were broken only to fit a width."""

import re

UNSPACED = "\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"
"""Chinese and Japanese, with their punctuation, as ranges for a regular expression."""
_UNSPACED_BREAK = re.compile(rf"(?<=[{UNSPACED}])[ \t]*\r?\n\s*(?=[{UNSPACED}])")


def unwrap(text: str) -> str:
    """The text on one line. A break inside Chinese may be inside a word, so it leaves no space."""
    if not text.isascii():
        text = _UNSPACED_BREAK.sub("", text)
    return " ".join(text.split())
