"""The API's requests and replies. They drive its validation and its OpenAPI document."""

from typing import Annotated, Any

from msgspec import Meta, Struct, defstruct, field

from searchclust.formats.shapes import HitData
from searchclust.options import Options, about
from searchclust.registry import KINDS
from searchclust.settings import DEFAULT_HITS, MAX_HITS, MAX_LEXICON_ENTRIES, Grouping

_Count = Annotated[int, Meta(ge=0, le=MAX_HITS)]
_Offset = Annotated[int, about("Describe the hits from this one on, counting from 0.", ge=0)]


class Clustering(Grouping, frozen=True):
    algorithm: Annotated[str | None, about("A clusterer's name; else the default.")] = None
    refine: Annotated[str | None, about("A refiner to run after it.")] = None
    options: Annotated[dict[str, Any], about("The options of both, by name.")] = field(
        default_factory=dict
    )
    offset: _Offset = 0
    limit: Annotated[
        _Count | None, about("Describe at most this many hits. Folders still list every id.")
    ] = None


class Search(Clustering, frozen=True):
    q: Annotated[str, about("The query.")] = ""
    hits: Annotated[int | str, about('Group this many of the best matches, or "all".')] = (
        DEFAULT_HITS
    )
    filters: Annotated[
        dict[str, Any], about('For each field a value, a list of them, or {"from": 1, "to": 9}.')
    ] = field(default_factory=dict)


class Cluster(Clustering, frozen=True):
    documents: Annotated[
        list[dict[str, Any] | str] | None,
        about("Strings, or objects with id, title, text, url and any other fields."),
    ] = None
    ids: Annotated[list[str] | None, about("Indexed documents, in place of documents.")] = None
    query: Annotated[str | None, about("The query that found them; it names no folder.")] = ""
    language: Annotated[str | None, about("The posted documents' language; else detected.")] = None
    user_words: Annotated[
        tuple[str, ...], about("Chinese words to keep whole.", max_length=MAX_LEXICON_ENTRIES)
    ] = ()


class Browse(Options, frozen=True):
    folder: Annotated[str, about('An id such as "2.1", or "other"; else the whole collection.')] = (
        ""
    )
    depth: Annotated[int, about("How many levels of topics to list below it.", ge=0)] = 1
    offset: _Offset = 0
    limit: Annotated[_Count, about("Describe at most this many of its documents.")] = 20


class Lookup(Options, frozen=True):
    id: Annotated[str, about("The document's id.")]
    similar: Annotated[int, about("List this many similar documents.", ge=0, le=100)] = 0


class Topic(Struct):
    id: str
    label: str
    total: Annotated[int, about("How many documents it holds, those of sub-topics included.")]
    folders: Annotated[list["Topic"], about("Its sub-topics, as deep as was asked.")]


class TopicPage(Topic):
    hits: Annotated[list[HitData], about("Its documents: those of each sub-topic, then the rest.")]


class Document(Struct):
    id: str
    title: str
    text: str
    url: str | None
    fields: dict[str, Any]
    original: Annotated[str | None, about("The address of its file, if that can be downloaded.")]
    similar: list[HitData]


class Plugin(Struct):
    name: str
    summary: str
    options: Annotated[dict[str, Any], about("The JSON Schema of each option.")] = {}


Plugins = defstruct(
    "Plugins",
    [
        *((kind, Annotated[list[Plugin], about(f"The installed {kind}.")]) for kind in KINDS),
        ("failures", Annotated[list[dict[str, str]], about("The name of each that did not load.")]),
    ],
)


class Error(Struct):
    error: Annotated[str, about("The cause, in a sentence.")]
