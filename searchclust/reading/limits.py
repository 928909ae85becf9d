"""Limits on one file, set above real use."""

from searchclust.errors import LimitError

MAX_WHOLE_BYTES = 200_000_000
"""Of text that is parsed in one piece. Formats that stream have no limit on size."""
MAX_LINE_CHARACTERS = 64_000_000
MAX_NESTING = 100
MAX_EXPANSION = 500
"""Times its own size, for a zipped or gzipped file."""
ALWAYS_EXPANDABLE_BYTES = 20_000_000
MAX_ARCHIVE_BYTES = 2_000_000_000
MAX_LISTED_RECORDS = 1000
"""Bad records of a file that are named one by one. The rest are counted."""


def require_size(size: int, most: int) -> None:
    if size > most:
        raise LimitError(f"its content is over the limit of {most // 1_000_000:,} MB")
