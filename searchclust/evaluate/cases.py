"""Lists of hits whose right grouping is known: from labelled topics, or a labelled collection."""

import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from searchclust.document import Document, value_text
from searchclust.errors import InputError
from searchclust.folders.pipeline import cluster
from searchclust.index import Index
from searchclust.reading import Source
from searchclust.registry import Registry
from searchclust.result import Result

SAMPLES = 10  # the lists that are drawn from a collection when no query is given


@dataclass(frozen=True)
class Case:
    """`group(algorithm=...)` groups one list of hits, which should fall into these `classes`."""

    group: Callable[..., Result]
    classes: Sequence[Sequence[str]]


class _Subtopic(msgspec.Struct):
    documents: list[str | int]


class _Topic(msgspec.Struct):
    documents: list[dict[str, Any] | str]
    subtopics: list[_Subtopic]
    query: str | None = ""


def holds_topics(path: Path) -> bool:
    """Whether a file's first line is a JSON object with "subtopics"."""
    source = Source(path, path.name, str(path))
    if not path.is_file() or not source.head.lstrip().startswith("{"):
        return False
    try:
        return "subtopics" in msgspec.json.decode(next(filter(str.strip, source.lines())))
    except msgspec.DecodeError:
        return False


def topic_cases(path: Path, plugins: Registry | None = None, **analysis: Any) -> list[Case]:
    """A case for each line: `{"query", "documents", "subtopics": [{"documents": [ids]}]}`.

    The other keywords go to `cluster`, as `language` and `segmenter` do.
    """
    cases = []
    for number, line in enumerate(Source(path, path.name, str(path)).lines(), 1):
        try:
            if line.strip():
                cases.append(
                    _topic_case(
                        msgspec.json.decode(line, type=_Topic), {"plugins": plugins, **analysis}
                    )
                )
        except (msgspec.DecodeError, InputError) as error:
            raise InputError(f"{path}, line {number}: {error}") from None
    return cases


def collection_cases(
    documents: Iterable[Document],
    index: Index,
    *,
    label: str = "label",
    queries: Sequence[str] = (),
    hits: int = 100,
) -> list[Case]:
    """A case for each query or, with none, for each of some seeded samples of `hits` documents.

    The documents go into an empty `index` without their `label`, so that no algorithm sees it.
    """
    labels: dict[str, list[str]] = {}
    fields: set[str] = set()

    def unlabelled() -> Iterator[Document]:
        for document in documents:
            fields.update(document.fields)
            names = [name for name in document.fields if name.casefold() == label.casefold()]
            if values := [value.casefold() for name in names for value in document.values(name)]:
                labels[document.id] = values
            kept = {name: value for name, value in document.fields.items() if name not in names}
            yield msgspec.structs.replace(document, fields=kept)

    index.add(unlabelled())
    if not labels:
        others = (
            f"The fields are {', '.join(sorted(fields))}." if fields else "There are no fields."
        )
        raise InputError(f"No document has a value for {label!r}. {others}")
    if queries:
        return [_query_case(index, query, hits, labels) for query in queries]
    ids, chance = sorted(labels), random.Random(0)
    samples = [chance.sample(ids, hits) for _ in range(SAMPLES)] if len(ids) > hits else [ids]
    return [Case(partial(index.cluster, sample), _classes(sample, labels)) for sample in samples]


def _topic_case(topic: _Topic, keywords: Mapping[str, Any]) -> Case:
    ids = {
        value_text(document["id"]) if isinstance(document, dict) and "id" in document else str(n)
        for n, document in enumerate(topic.documents)
    }
    classes = [list(map(str, subtopic.documents)) for subtopic in topic.subtopics]
    if not any(classes):
        raise InputError("no subtopic lists a document")
    if unknown := set().union(*classes) - ids:
        raise InputError(f"a subtopic lists {min(unknown)!r}, which is not among the documents")
    return Case(partial(cluster, topic.documents, topic.query, **keywords), classes)


def _query_case(index: Index, query: str, hits: int, labels: Mapping[str, list[str]]) -> Case:
    classes = _classes([hit.id for hit in index.find(query, hits=hits).hits], labels)
    if not classes:
        raise InputError(f"The query {query!r} finds no labelled document.")
    return Case(partial(index.search, query, hits=hits), classes)


def _classes(ids: Iterable[str], labels: Mapping[str, list[str]]) -> list[list[str]]:
    classes: dict[str, list[str]] = {}
    for id_ in ids:
        for label in labels.get(id_, ()):
            classes.setdefault(label, []).append(id_)
    return list(classes.values())
