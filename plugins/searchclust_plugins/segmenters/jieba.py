"""Chinese words from jieba itself."""

import warnings
from collections.abc import Callable, Iterable

from searchclust import Segmenter, hookimpl
from searchclust.text import USER_WORD_COUNT


def load(user_words: tuple[str, ...]) -> Callable[[str], Iterable[str]]:
    with warnings.catch_warnings(action="ignore"):  # its source has old escapes and imports
        import jieba

    # Left to itself, jieba logs to the terminal and trusts a cache in the shared temporary folder.
    tokenizer = jieba.Tokenizer()
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    for word in user_words:
        tokenizer.add_word(word, USER_WORD_COUNT)
    cut: Callable[[str], Iterable[str]] = tokenizer.cut
    return cut


@hookimpl
def searchclust_segmenters() -> list[Segmenter]:
    summary = "Chinese, by jieba itself, in Python. It cuts as rjieba does, more slowly."
    return [Segmenter("jieba", load, summary=summary, simplified=True)]
