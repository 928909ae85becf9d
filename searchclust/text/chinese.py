"""Chinese words and their parts of speech, from rjieba, a port of jieba to Rust."""

from collections.abc import Callable
from functools import lru_cache

from searchclust.plugin import Segmenter
from searchclust.text.normalize import simplify

# The count that a user's word gets in jieba's dictionary. It outweighs any other way to cut it.
USER_WORD_COUNT = 1_000_000
_LONGEST_WORD = 40  # in characters; no dictionary word is longer, and the cache stays small


def part_of_speech(word: str) -> str:
    """jieba's tag for a Chinese word: "n…" for nouns, "v…" for verbs, "x" if it is unknown."""
    return _tag(simplify(word)) if len(word) <= _LONGEST_WORD else "x"


@lru_cache(maxsize=1 << 16)
def _tag(word: str) -> str:
    import rjieba

    tagged = rjieba.tag(word, False)
    return str(tagged[0][1]) if len(tagged) == 1 else "x"


def _load_rjieba(user_words: tuple[str, ...]) -> Callable[[str], list[str]]:
    import rjieba

    # The module's own dictionary is shared with the tagger, so user words go into a new one.
    dictionary = rjieba.Jieba() if user_words else rjieba
    for word in user_words:
        dictionary.add_word(word, USER_WORD_COUNT, "nz")
    cut: Callable[[str], list[str]] = dictionary.cut
    return cut


DEFAULT_SEGMENTER = Segmenter(
    "rjieba",
    _load_rjieba,
    summary="Chinese, by jieba's dictionary and method, ported to Rust. The default.",
    simplified=True,
)
