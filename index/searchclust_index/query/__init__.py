"""The query language: Whoosh's syntax, parsed into a small tree that every backend runs."""

from searchclust_index.query.parser import parse
from searchclust_index.query.spelling import suggest
from searchclust_index.query.syntax import filter_field

__all__ = ["filter_field", "parse", "suggest"]
