"""A shelf as entries of the side index. They lack its `MARK`, so tidying never deletes them."""

from base64 import b64decode
from typing import NoReturn
from uuid import uuid4

from searchclust.errors import StorageError
from searchclust_index.opensearch.server import ConflictError, Json
from searchclust_index.opensearch.state import MARK, SideIndex

_PREFIX = "shelf-"
_PAGE = 1000


class ServerShelf:
    """An entry's version is the pair of numbers by which the server orders its writes."""

    def __init__(self, side: SideIndex) -> None:
        self._side, self._server = side, side.server

    def keys(self) -> list[str]:
        body = {"query": {"bool": {"must_not": {"exists": {"field": MARK}}}}, "_source": False}
        pages = self._server.pages(self._side.name, body | {"sort": "_doc"}, None, _PAGE)
        ids = [hit["_id"] for _, hits in pages for hit in hits]
        return [id_.removeprefix(_PREFIX) for id_ in ids if id_.startswith(_PREFIX)]

    def read(self, key: str) -> tuple[bytes, str] | None:
        if not (entry := self._side.get(_PREFIX + key)):
            return None
        version = f"{entry['_seq_no']} {entry['_primary_term']}"
        return b64decode(entry["_source"]["content"]), version

    def write(self, key: str, content: bytes | None, version: str | None) -> bool:
        id_, attempt = _PREFIX + key, uuid4().hex
        conditions: Json = {"op_type": "create"}
        if version:
            conditions = dict(zip(("if_seq_no", "if_primary_term"), version.split(), strict=True))
        if content is None or not version:
            conditions["refresh"] = "true"  # so that `keys` sees it at once
        if not version:
            self._side.manifest()  # else a write would make a deleted side index anew
        try:
            if content is not None:
                self._side.put(id_, {"content": content, "attempt": attempt}, **conditions)
            elif version:
                self._server.request("DELETE", self._side.name, "_doc", id_, **conditions)
        except ConflictError:
            # The client sends a request again if its answer is lost, and then meets its own write.
            entry = self._side.get(id_)
            return entry["_source"]["attempt"] == attempt if entry else content is None
        return True


class NoShelf:
    """For an index that someone else built, beside which nothing is stored."""

    def __init__(self, location: str) -> None:
        self._location = location

    def keys(self) -> list[str]:
        return []

    def read(self, key: str) -> None:
        return None

    def write(self, key: str, content: bytes | None, version: str | None) -> NoReturn:
        raise StorageError(
            f"Nothing can be saved with {self._location}: searchclust did not build that index."
        )
