"""Has the server count the values of fields among all the matches."""

from collections.abc import Mapping

from searchclust.backend import Facets, commonest
from searchclust.document import value_text
from searchclust_index.opensearch.server import Json, Server

# More values are asked for than shown, as the counts of shards and of spellings are added up.
_SPARE = 100
_MOST = 60_000  # the server's limit on the buckets of one request is a little higher


def facets(
    server: Server, index: str, query: Json, places: Mapping[str, tuple[str, str]], most: int
) -> Facets:
    """`places` gives for each field the server's field that holds it, and the tag of its values."""
    if not places:
        return {}
    # Numbered, as the server refuses some characters in a name.
    asked = {
        str(n): _terms(*place, min(most, _MOST) + _SPARE) for n, place in enumerate(places.values())
    }
    found = server.search(index, {"size": 0, "query": query, "aggs": asked})["aggregations"]
    return {
        name: commonest(_in_any_case(found[str(number)]["buckets"], tag), most)
        for number, (name, (_, tag)) in enumerate(places.items())
    }


def _terms(field: str, tag: str, size: int) -> Json:
    return {"terms": {"field": field, "size": size} | ({"include": f"{tag}.*"} if tag else {})}


def _in_any_case(buckets: list[Json], tag: str) -> dict[str, int]:
    """Values that differ only in case count as one, under the least spelling."""
    alike: dict[str, dict[str, int]] = {}
    for bucket in buckets:
        value = value_text(bucket.get("key_as_string", bucket["key"])).removeprefix(tag)
        alike.setdefault(value.casefold(), {})[value] = bucket["doc_count"]
    return {min(counts): sum(counts.values()) for counts in alike.values()}
