"""The shape of a result as plain data, declared once.

The `to_dict` methods are type-checked against these, and the OpenAPI document is made from them.
"""

from typing import Annotated, Any, TypedDict

from searchclust.options import about


class PassageData(TypedDict):
    document_id: Annotated[str, about("The id of the document that it is part of.")]
    text: Annotated[str, about("Its whole text.")]
    start: Annotated[int, about("Where it starts in the document's text, in characters.")]
    end: Annotated[int, about("Where it ends there.")]
    page: Annotated[int | None, about("Its page or slide, from 1.")]
    heading: Annotated[str | None, about("The heading that it stands under.")]
    url: Annotated[str | None, about("A link to this place in the document.")]


class HitData(TypedDict):
    id: Annotated[str, about("The document's id.")]
    title: Annotated[str, about("Its title, which may be empty.")]
    snippet: Annotated[str, about("Plain text from around the query's words.")]
    marks: Annotated[list[list[int]], about("The start and end of each such word in the snippet.")]
    url: Annotated[str | None, about("The document's own address.")]
    score: Annotated[float, about("Higher is better. Scores compare only within one result.")]
    exact: Annotated[bool, about("False for a near match, which lacks a word of the query.")]
    passages: Annotated[list[PassageData], about("Its best passages, the best first.")]
    fields: Annotated[dict[str, Any], about("Its metadata, such as authors and year.")]


class FacetValueData(TypedDict):
    value: Annotated[str, about("A value of the field.")]
    count: Annotated[int, about("How many documents have it.")]


FacetsData = dict[str, list[FacetValueData]]


class FolderData(TypedDict):
    id: Annotated[str, about('Its place in this result, such as "2.1".')]
    label: Annotated[str, about("Its name.")]
    summary: Annotated[str | None, about("A sentence about it, if the labeller wrote one.")]
    hits: Annotated[list[str], about("Ids in rank order, those of sub-folders included.")]
    strengths: Annotated[list[float], about("For each hit, how strongly it belongs, up to 1.")]
    words: Annotated[list[list[str]], about("For each hit, the words that tie it to the folder.")]
    facets: Annotated[FacetsData, about("The commonest values of each field among its hits.")]
    folders: Annotated[list["FolderData"], about("Its sub-folders.")]
    other: Annotated[list[str], about("The ids of its hits that are in no sub-folder.")]


class NoteData(TypedDict):
    kind: Annotated[str, about('What happened, as a name such as "sampled".')]
    values: Annotated[dict[str, Any], about("The numbers and words in the message.")]
    message: Annotated[str, about("The same in an English sentence.")]


class ResultData(TypedDict):
    query: Annotated[str, about("The query, as it was given.")]
    algorithm: Annotated[str | None, about("The clusterer that made the folders, if any did.")]
    total: Annotated[int, about("How many documents match.")]
    exact: Annotated[int, about("How many of them hold every word. The rest are near matches.")]
    grouped: Annotated[int, about("How many matches were taken as hits.")]
    suggestion: Annotated[str | None, about("The query with its misspelt words mended.")]
    hits: Annotated[list[HitData], about("The hits that were asked for, in order.")]
    folders: Annotated[list[FolderData], about("The folders, largest first.")]
    other: Annotated[list[str], about("The ids of the hits that are in no folder.")]
    facets: Annotated[FacetsData, about("The commonest values of each field among all matches.")]
    notes: Annotated[list[NoteData], about("What a reader should know about the folders.")]
