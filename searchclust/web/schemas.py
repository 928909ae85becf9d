"""The API's requests and replies. They drive its validation and its OpenAPI document."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, defstruct, field

from searchclust.formats.shapes import FacetsData, FacetValueData, HitData
from searchclust.options import Options, about
from searchclust.registry import KINDS
from searchclust.settings import DEFAULT_HITS, MAX_HITS, MAX_LEXICON_ENTRIES, Grouping

_Count = Annotated[int, Meta(ge=0, le=MAX_HITS)]
_Offset = Annotated[int, about("Describe the hits from this one on, counting from 0.", ge=0)]


_Filters = Annotated[
    dict[str, Any] | list[dict[str, Any]],
    about(
        'For each field a value, a list of alternatives, or {"from": 1, "to": 9}. '
        "Of a list of such objects, all must hold."
    ),
]
_Match = Annotated[
    Literal["auto", "all", "any"],
    about("Documents with all the words, with any, or with all and, if few, near matches too."),
]
_Within = Annotated[tuple[str, ...], about('Search only in these topics, such as "2.1".')]
_Passages = Annotated[bool, about("Take passages as the hits, not documents.")]
_Sort = Annotated[Literal["best", "newest", "oldest"], about("The order, over all matches.")]


class Clustering(Grouping, frozen=True):
    algorithm: Annotated[str | None, about("A clusterer's name; else the default.")] = None
    refine: Annotated[str | None, about("A refiner to run after it.")] = None
    labeller: Annotated[
        str | None, about("A labeller to rename the folders, if the server's owner allows it.")
    ] = None
    options: Annotated[dict[str, Any], about("The options of these, by name.")] = field(
        default_factory=dict
    )
    offset: _Offset = 0
    limit: Annotated[
        _Count | None, about("Describe at most this many hits. Folders still list every id.")
    ] = None


class Search(Clustering, frozen=True):
    q: Annotated[str, about("The query.")] = ""
    hits: Annotated[int | str, about('Take this many of the first matches, or "all".')] = (
        DEFAULT_HITS
    )
    filters: _Filters = field(default_factory=dict)
    match: _Match = "auto"
    sort: _Sort = "best"
    within: _Within = ()
    passages: _Passages = False
    folders: Annotated[bool, about("Group the hits. With false, they are only listed.")] = True


class Values(Options, frozen=True):
    field: Annotated[str, about("The metadata field whose values are counted.")]
    q: Annotated[str, about("Count among the matches of this query.")] = "*"
    filters: _Filters = {}  # noqa: RUF012 (msgspec copies it)
    match: _Match = "auto"
    within: _Within = ()
    passages: _Passages = False
    containing: Annotated[str, about("Only values that contain this text, in any case.")] = ""
    offset: Annotated[int, about("List the values from this one on, counting from 0.", ge=0)] = 0
    limit: Annotated[_Count, about("List at most this many values.")] = 100


class Similar(Options, frozen=True):
    id: Annotated[str | None, about("An indexed document.")] = None
    text: Annotated[str | None, about("Any text, in place of an id.")] = None
    hits: Annotated[int, about("List this many documents.", ge=1, le=MAX_HITS)] = 10


class Complete(Options, frozen=True):
    q: Annotated[str, about("What has been typed so far.")] = ""
    limit: Annotated[int, about("Offer at most this many completions.", ge=1, le=50)] = 8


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
    filters: _Filters = field(default_factory=dict)
    sort: Annotated[_Sort, about('The order of its documents. "best" is that of the tree.')] = (
        "best"
    )
    depth: Annotated[int, about("How many levels of topics to list below it.", ge=0)] = 1
    offset: _Offset = 0
    limit: Annotated[_Count, about("Describe at most this many of its documents.")] = 20


class Lookup(Options, frozen=True):
    id: Annotated[str, about("The document's id.")]
    similar: Annotated[int, about("List this many similar documents.", ge=0, le=100)] = 0


class Topic(Struct):
    id: Annotated[str, about('Its place in the tree of this state of the index, such as "2.1".')]
    label: Annotated[str, about("Its name.")]
    total: Annotated[int, about("How many documents it holds, those of sub-topics included.")]
    other: Annotated[int, about('How many are in no sub-topic. Their id is as in "2.other".')]
    folders: Annotated[list["Topic"], about("Its sub-topics, as deep as was asked.")]


class TopicPage(Topic):
    hits: Annotated[list[HitData], about("Its documents: those of each sub-topic, then the rest.")]
    facets: Annotated[FacetsData, about("The commonest values of each field in the topic.")]


class ValueList(Struct):
    total: Annotated[int, about("How many different values there are.")]
    values: Annotated[list[FacetValueData], about("Those that were asked for, commonest first.")]


class Completion(Struct):
    text: Annotated[str, about("A topic's label, an author or a title.")]
    kind: Annotated[str, about('"label", "author" or "title".')]
    query: Annotated[str, about("A query that searches for it.")]


class Completions(Struct):
    completions: Annotated[list[Completion], about("Labels, then authors, then titles.")]


class Document(Struct):
    id: Annotated[str, about("Its id.")]
    title: Annotated[str, about("Its title, which may be empty.")]
    text: Annotated[str, about("All of its text.")]
    url: Annotated[str | None, about("Its own address.")]
    fields: Annotated[dict[str, Any], about("Its metadata, such as authors and year.")]
    original: Annotated[str | None, about("The address of its file, if that can be downloaded.")]
    similar: Annotated[list[HitData], about("The documents that are most like it.")]


class Plugin(Struct):
    name: Annotated[str, about("What to ask for it by.")]
    summary: Annotated[str, about("What it does, in a line.")]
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
