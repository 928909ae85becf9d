"""The model's latest replies, kept between runs. A cache that cannot be used is passed over."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from hashlib import sha256

from platformdirs import user_cache_path

_MOST_REPLIES = 10_000


def get(question: object) -> str | None:
    with suppress(OSError, sqlite3.Error), _database() as database:
        query = "SELECT reply FROM replies WHERE question = ?"
        for (reply,) in database.execute(query, [_digest(question)]):
            return str(reply)
    return None


def put(question: object, reply: str) -> None:
    with suppress(OSError, sqlite3.Error), _database() as database:
        row = database.execute("REPLACE INTO replies VALUES (?, ?)", [_digest(question), reply])
        oldest = (row.lastrowid or 0) - _MOST_REPLIES
        database.execute("DELETE FROM replies WHERE rowid <= ?", [oldest])


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    file = user_cache_path("searchclust", ensure_exists=True) / "llm-replies.sqlite"
    file.touch(0o600)  # the replies describe the user's documents
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("CREATE TABLE IF NOT EXISTS replies (question PRIMARY KEY, reply)")
        yield database


def _digest(question: object) -> str:
    return sha256(json.dumps(question).encode()).hexdigest()
