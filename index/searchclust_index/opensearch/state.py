"""What an index keeps besides documents, in a small index beside it: `NAME.searchclust`."""

from base64 import b64decode
from collections.abc import Iterable
from contextlib import suppress

import msgspec

from searchclust.errors import DamagedIndexError, StorageError
from searchclust.text import Corpus
from searchclust_index.manifest import FORMAT, Manifest
from searchclust_index.opensearch.packing import CommonForms, Packed
from searchclust_index.opensearch.server import ConflictError, Json, Server

MARK = "searchclust_blob"
MAPPING = {"dynamic": False, "properties": {MARK: {"type": "keyword"}}}
_PART_BYTES = 2_000_000
_decode_packed = msgspec.msgpack.Decoder(Packed).decode


class ServerManifest(Manifest, kw_only=True):
    """With what searches need to know of the documents, since asking each time is slow."""

    unfinished: bool = False  # a writer began to send, and has not been seen to end
    size: int = 0
    mean_bytes: float = 0
    languages: dict[str, int] = msgspec.field(default_factory=dict)
    fields: list[str] = msgspec.field(default_factory=list)
    sections: list[str] = msgspec.field(default_factory=list)  # those that some document fills
    has_passages: bool = False
    vocabulary: str | None = None  # names a blob

    @property
    def blobs(self) -> list[str]:
        return [*self.notes.values(), *filter(None, [self.learned, self.vocabulary])]


def revision(answer: Json) -> Json:
    """The parameters that let a write succeed only if the entry is still as in this answer."""
    return {"if_seq_no": answer["_seq_no"], "if_primary_term": answer["_primary_term"]}


class SideIndex:
    """Entries are read by id, which needs no refresh, so every process sees a write at once."""

    def __init__(self, server: Server, index: str) -> None:
        self.server, self.index, self.name = server, index, f"{index}.searchclust"
        self._common = CommonForms.first()

    def get(self, id_: str) -> Json | None:
        answer = self.server.request("GET", self.name, "_doc", id_, ignore=404)
        return answer if answer.get("found") else None

    def put(self, id_: str, content: object, **conditions: object) -> Json:
        return self.server.request("PUT", self.name, "_doc", id_, body=content, **conditions)

    def manifest(self) -> ServerManifest:
        if (entry := self.get("manifest")) is None:
            raise self.damaged(f"its settings, in the index {self.name}, are missing")
        if (found := entry["_source"].get("format", 1)) not in range(1, FORMAT + 1):
            raise StorageError(
                f"The index at {self.server.location} has format {found}, and this searchclust "
                f"reads up to {FORMAT}. Upgrade searchclust."
            )
        try:
            return msgspec.convert(entry["_source"], ServerManifest)
        except msgspec.ValidationError as error:
            raise self.damaged(f"its settings are invalid ({error})") from None

    def save(self, manifest: ServerManifest) -> None:
        self.put("manifest", manifest)

    def common_forms(self) -> CommonForms:
        entry = self.get("forms")
        return msgspec.convert(entry["_source"], CommonForms) if entry else CommonForms.first()

    def save_common_forms(self, common: CommonForms) -> None:
        self.put("forms", common)

    def unpack(self, packed: Iterable[bytes]) -> Corpus:
        parts, common = list(map(_decode_packed, packed)), self._common
        if not common.serves(parts):
            self._common = common = self.common_forms()
            if not common.serves(parts):
                raise self.damaged(f"{self.name} is from another time. Run `searchclust reindex`")
        return common.unpack(parts)

    def blob(self, name: str) -> bytes | None:
        """None unless every part is there."""
        parts: list[bytes] = []
        while entry := self.get(f"{name}-{len(parts)}"):
            parts.append(b64decode(entry["_source"]["content"]))
            if entry["_source"]["last"]:
                return b"".join(parts)
        return None

    def save_blob(self, name: str, content: bytes) -> str:
        for number, start in enumerate(range(0, len(content) or 1, _PART_BYTES)):
            end = start + _PART_BYTES
            part = {MARK: name, "content": content[start:end], "last": end >= len(content)}
            self.put(f"{name}-{number}", part)
        return name

    def keep_only(self, blobs: list[str]) -> None:
        unused = {"must": {"exists": {"field": MARK}}, "must_not": {"terms": {MARK: blobs}}}
        with suppress(ConflictError):  # what is missed goes the next time
            self.server.refresh(self.name)
            self.server.request(
                "POST", self.name, "_delete_by_query", body={"query": {"bool": unused}}
            )

    def damaged(self, cause: str) -> DamagedIndexError:
        return DamagedIndexError(f"The index at {self.server.location} is damaged: {cause}.")
