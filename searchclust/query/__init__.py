"""The query language: Whoosh's syntax, parsed into a small tree that every backend runs."""

from searchclust.query.parser import parse
from searchclust.query.spelling import suggest
from searchclust.query.syntax import filter_field

__all__ = ["filter_field", "parse", "suggest"]
