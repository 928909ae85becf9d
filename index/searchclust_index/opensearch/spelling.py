"""The spellings on the server that are near a misspelt word."""

from collections import Counter

from searchclust.query import tree
from searchclust_index.opensearch import layout
from searchclust_index.opensearch.server import Server

_CANDIDATES = 5


def offered_spellings(server: Server, index: str, query: tree.Fuzzy) -> list[str]:
    """The commonest few. The server counts deleted documents too, so some may be gone."""
    field, tag = query.field, ""
    if field and tree.is_metadata(field):
        places, tag = ["value"], layout.tag(field)
    else:
        places = [field] if field else list(tree.SECTION_FIELDS)
    how = {
        "max_edits": query.distance,
        "prefix_length": len(tag),
        "min_word_length": 1,
        "suggest_mode": "always",
        "sort": "frequency",
        "size": 4 * _CANDIDATES,
    }
    asked = {
        place: {"text": tag + query.spelling, "term": {"field": f"{place}_spellings", **how}}
        for place in places
    }
    answers = server.search(index, {"size": 0, "suggest": asked})["suggest"]
    offered = Counter[str]()
    for [answer] in answers.values():
        offered.update({o["text"].removeprefix(tag): o["freq"] for o in answer["options"]})
    return [word for word, _ in offered.most_common(_CANDIDATES)]
