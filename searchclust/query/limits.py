"""How much one query may ask for."""

from searchclust.errors import LimitError

MAX_CHARACTERS = 10_000
MAX_WORDS = 2_000
MAX_DIFFERENT_WORDS = 400
MAX_NESTING = 32
MAX_PATTERNS = 32  # wildcards, fuzzy words and ranges
MAX_EDITS = 3
MAX_EXPANSION = 100_000  # the words that those stand for together
MAX_MARKED = 200  # of the words that one of them stands for, those that snippets mark


def check(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise LimitError(f"The query is over the limit of {limit:,} {what}.")
