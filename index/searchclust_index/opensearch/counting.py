"""Asks the server about many queries at once, without fetching any document.

Each is one ordinary search, since `_msearch` takes a permission that a reader may lack.
"""

from collections.abc import Callable, Sequence

import numpy as np

from searchclust.arrays import Array
from searchclust.query import tree
from searchclust_index.opensearch.dsl import Translator, any_of
from searchclust_index.opensearch.server import Json, Server

_QUERIES_AT_ONCE = 100  # each is a few clauses, of which the server allows 1,024
_PAGE = 5000


def count(
    server: Server, index: str, translator: Translator, queries: Sequence[tree.Query | tree.Clue]
) -> list[int]:
    asked = [translator.clue(q) if isinstance(q, tree.Clue) else translator.run(q) for q in queries]
    if len(asked) == 1:
        return [server.count(index, asked[0])]
    counts = []
    for start in range(0, len(asked), _QUERIES_AT_ONCE):
        batch = asked[start : start + _QUERIES_AT_ONCE]
        body = {
            "size": 0,
            "query": any_of(batch),
            "aggs": {"each": {"filters": {"filters": batch}}},
        }
        buckets = server.search(index, body)["aggregations"]["each"]["buckets"]
        counts += [bucket["doc_count"] for bucket in buckets]
    return counts


def which(
    server: Server,
    index: str,
    translator: Translator,
    queries: Sequence[tree.Query],
    ids: Sequence[str],
    name_of_id: Callable[[str], str],
    name_of_hit: Callable[[Json], str],
) -> Array:
    """Queries × ids. The two functions give a document the same name from its id and its hit."""
    matrix = np.zeros((len(queries), len(ids)), bool)
    if matrix.size:
        columns = {name_of_id(id_): column for column, id_ in enumerate(ids)}
        named = [
            {"bool": {"filter": translator.run(query), "_name": str(row)}}
            for row, query in enumerate(queries)
        ]
        among = translator.run(tree.OneOf(tree.ID, tuple(ids)))
        body = {"query": {"bool": {"filter": [among, any_of(named)]}}, "_source": False}
        for _, hits in server.pages(index, body, len(ids), _PAGE):
            for hit in hits:
                matrix[list(map(int, hit["matched_queries"])), columns[name_of_hit(hit)]] = True
    return matrix
