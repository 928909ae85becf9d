"""The query language: Whoosh's syntax, parsed into a small tree that every backend runs.

Backends also find here how to store values, so that they compare as queries expect.
"""

from searchclust.query import limits, tree
from searchclust.query.catalogue import UNDATED, date_order, holds_isbns, searchable_text, sort_date
from searchclust.query.parser import parse
from searchclust.query.ranges import AFTER, EARLIEST, LATEST, as_number, as_text, value_key
from searchclust.query.vocabulary import Vocabulary

__all__ = [
    "AFTER",
    "EARLIEST",
    "LATEST",
    "UNDATED",
    "Vocabulary",
    "as_number",
    "as_text",
    "date_order",
    "holds_isbns",
    "limits",
    "parse",
    "searchable_text",
    "sort_date",
    "tree",
    "value_key",
]
