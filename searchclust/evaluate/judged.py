"""Reads queries and relevance judgements (qrels), in the files that TREC and BEIR use."""

import html
import math
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from searchclust.errors import InputError, LimitError, OptionError
from searchclust.evaluate.rows import Columns, Row, rows_of
from searchclust.reading import Source

# The tags of each part of a TREC topic, in the classic files and in the later XML ones.
TOPIC_FIELDS = {
    "title": ("title", "query"),
    "description": ("desc", "description", "question"),
    "narrative": ("narr", "narrative"),
}
_QUERY_ID = ("queryid", "qid", "topicid", "queryno", "topicno", "topicnumber")
_QUERY_COLUMNS: Columns = {
    "id": (*_QUERY_ID, "id", "num", "number", "topic"),
    "query": ("query", "text", "querytext", "question", "title"),
}
_QREL_COLUMNS: Columns = {
    "query id": (*_QUERY_ID, "query", "topic"),
    "document id": ("corpusid", "docid", "documentid", "docno", "did", "pid", "doc", "document"),
    "grade": ("score", "relevance", "rel", "grade", "label", "judgment", "judgement"),
}
_TOPIC_START = re.compile(r"<(?:top|topic)(\s[^<>]*)?>", re.IGNORECASE)
_NUMBER_ATTRIBUTE = re.compile(r"""\b(?:number|num|id)\s*=\s*["']?([^"'\s]+)""")
# Classic topics leave their tags open, so a part runs to the next tag. CLEF writes <EN-title>.
_PART = re.compile(r"<(?:\w\w-)?(\w+)[^<>]*>((?:[^<]|<(?![\w/]))*+)")
_PART_LABEL = re.compile(r"^(?:Number|Topic|Description|Narrative)\s*:\s*", re.IGNORECASE)


def read_queries(path: str | os.PathLike[str], field: str = "title") -> dict[str, str]:
    """Each query by its id, from TREC topics, JSON, JSON Lines or a table of ids and queries.

    `field` is the part of a TREC topic to search for: its title, description or narrative.
    """
    if field not in TOPIC_FIELDS:
        raise OptionError(f"A topic has no {field!r}. Choose from {', '.join(TOPIC_FIELDS)}.")
    queries: dict[str, str] = {}
    with _opened(path) as source:
        is_json = source.head.lstrip().startswith(("{", "["))
        is_markup = not is_json and _TOPIC_START.search(source.head)
        if not is_markup and field != "title":
            raise InputError(f"only TREC topics have a {field}")
        rows = _topics(source.text(), field) if is_markup else rows_of(source, _QUERY_COLUMNS)
        for place, cells in rows:
            if len(cells) != 2 or not cells[0]:
                raise InputError(f"{place} should hold an id and a query")
            id_, query = cells[0], " ".join(cells[1].split())
            if queries.setdefault(id_, query) != query:
                raise InputError(f"{place} gives the id {id_!r:.40} to a second query")
        if not queries:
            raise InputError("it holds no queries")
    return queries


def read_qrels(path: str | os.PathLike[str]) -> dict[str, dict[str, float]]:
    """For each query id, the grade of each judged document.

    A row is `query document grade` as in BEIR, or `query 0 document grade` as in TREC.
    """
    qrels: dict[str, dict[str, float]] = {}
    with _opened(path) as source:
        for place, cells in rows_of(source, _QREL_COLUMNS):
            if len(cells) not in (3, 4) or not (cells[0] and cells[-2]):
                run = " Is it a run file?" if len(cells) == 6 else ""
                raise InputError(f"{place} should hold a query id, a document id and a grade.{run}")
            query, document, grade = cells[0], cells[-2], _grade(cells[-1], place)
            if qrels.setdefault(query, {}).setdefault(document, grade) != grade:
                raise InputError(
                    f"{place} gives {document!r:.40} a second grade for query {query!r:.40}"
                )
        if not qrels:
            raise InputError("it holds no judgements")
    return qrels


def beir_files(folder: Path) -> dict[str, list[Path]]:
    """A BEIR folder's candidates for "corpus", "queries" and "qrels". Another folder has none."""
    queries = sorted(folder.glob("queries.jsonl*"))
    qrels = sorted(folder.glob("qrels/test.*")) or sorted(folder.glob("qrels/[!.]*"))
    qrels = qrels or sorted(folder.glob("qrels.*"))
    if not queries or not (qrels or (folder / "qrels").is_dir()):
        return {}
    return {"corpus": sorted(folder.glob("corpus.jsonl*"))[:1], "queries": queries, "qrels": qrels}


@contextmanager
def _opened(path: str | os.PathLike[str]) -> Iterator[Source]:
    """The file, with its name put before any error in its content."""
    file = Path(path)
    if not file.is_file():
        raise InputError(f"There is no file {file}.")
    try:
        yield Source(file, file.name, str(file))
    except (InputError, LimitError) as error:
        raise type(error)(f"{file}: {error}") from None


def _topics(text: str, field: str) -> Iterator[Row]:
    _, *pieces = _TOPIC_START.split(text)
    for count, (attributes, body) in enumerate(zip(pieces[::2], pieces[1::2], strict=True), 1):
        parts: dict[str, str] = {}
        for tag, content in _PART.findall(re.sub(r"<!\[CDATA\[|\]\]>", "", body)):
            parts.setdefault(tag.lower(), _PART_LABEL.sub("", html.unescape(content).strip()))
        attribute = _NUMBER_ATTRIBUTE.search(attributes or "")
        id_ = attribute[1] if attribute else parts.get("num") or parts.get("identifier", "")
        query = next((parts[tag] for tag in TOPIC_FIELDS[field] if tag in parts), None)
        if query is None:
            raise InputError(f"topic {id_ or count} has no {field}")
        yield f"topic {count}", [id_, query]


def _grade(text: str, place: str) -> float:
    try:
        grade = float(text)
    except ValueError:
        grade = math.nan
    if not math.isfinite(grade):
        raise InputError(f"{place} has the grade {text!r:.40}, which is not a number")
    return grade
