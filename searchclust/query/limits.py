"""How much one query may ask for."""

from searchclust.errors import LimitError

MAX_CHARACTERS = 4_000
MAX_WORDS = 300
MAX_NESTING = 32
MAX_PATTERNS = 32  # wildcards, fuzzy words and ranges
MAX_EDITS = 3
MAX_EXPANSION = 100_000  # the words that those stand for together


def check(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise LimitError(f"The query is over the limit of {limit:,} {what}.")
