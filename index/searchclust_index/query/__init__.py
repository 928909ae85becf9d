"""The query language: Whoosh's syntax, parsed into a small tree that every backend runs."""

from searchclust_index.query.parser import parse, resolve_field

__all__ = ["parse", "resolve_field"]
