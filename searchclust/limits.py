"""Stated limits, set above real use. Input past one is refused at once."""

MAX_HITS = 50_000
MAX_DOCUMENT_CHARACTERS = 10_000_000
MAX_LEXICON_ENTRIES = 10_000

DEFAULT_HITS = 200
