"""Where the JSON of scholarly services keeps the values that are not at the top of a record."""

from typing import Any

# Each path is a series of keys, and passes through lists. "key=value" chooses among a list's items.
_PATHS = {
    # OpenAlex
    "authorships/author/display_name": "authors",
    "primary_location/source/display_name": "venue",
    "host_venue/display_name": "venue",
    "primary_location/landing_page_url": "url",
    "biblio/volume": "volume",
    "biblio/issue": "issue",
    # Crossref and CSL
    "issued/date-parts": "year",
    # IEEE Xplore
    "index_terms/author_terms/terms": "author_keywords",
    "index_terms/ieee_terms/terms": "ieee_terms",
    "isbn_formats/isbns/value": "isbns",
    # Scopus
    "link/@ref=scopus/@href": "url",
    # Semantic Scholar
    "externalIds/DOI": "doi",
    # Europe PMC
    "journalInfo/journal/title": "venue",
}
_TOP_KEYS = {path.partition("/")[0] for path in _PATHS} | {"abstract_inverted_index", "DOI"}


def lifted(record: dict[str, Any]) -> dict[str, Any]:
    """The record, with those values also at its top under their usual names."""
    if _TOP_KEYS.isdisjoint(record):
        return record
    for path, name in _PATHS.items():
        if not record.get(name) and (found := _follow(record, path)):
            record[name] = found if len(found) > 1 or name == "authors" else found[0]
    if "DOI" in record and isinstance(record.get("title"), list):
        _mend_crossref(record)
    if "abstract_inverted_index" in record:
        positions = record.pop("abstract_inverted_index")
        record["abstract"] = record.get("abstract") or _text_from_positions(positions)
    return record


def _mend_crossref(record: dict[str, Any]) -> None:
    """Its "subject" and "source" are no title and venue, as they are elsewhere."""
    for key, name in ("subject", "keywords"), ("source", "database"):
        if key in record:
            record.setdefault(name, record.pop(key))
    if parts := _follow(record, "title")[:1] + _follow(record, "subtitle")[:1]:
        record["title"] = ": ".join(map(str, parts))


def _follow(record: dict[str, Any], path: str) -> list[Any]:
    found: list[Any] = [record]
    for step in path.split("/"):
        key, _, wanted = step.partition("=")
        objects = [item for item in found if isinstance(item, dict)]
        if wanted:
            found = [item for item in objects if item.get(key) == wanted]
        else:
            values = filter(None, (item.get(key) for item in objects))
            found = [one for value in values for one in (value if type(value) is list else [value])]
    return found


def _text_from_positions(positions: Any) -> str:
    """OpenAlex gives an abstract as each word's positions in it."""
    if not isinstance(positions, dict):
        return ""
    words = {
        int(float(at)): word
        for word, places in positions.items()
        if isinstance(places, list)
        for at in places
        if str(at).removesuffix(".0").isdecimal()
    }
    return " ".join(words[at] for at in sorted(words))
