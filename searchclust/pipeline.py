"""The path from matches, or from raw documents, to a result."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import islice, pairwise
from typing import Any

import msgspec
import numpy as np

from searchclust.arrays import Array, owners, run_starts
from searchclust.backend import Matches
from searchclust.document import Document, DocumentLike, as_document
from searchclust.errors import InputError, LimitError, OptionError
from searchclust.features import Collection, Features, Tokens
from searchclust.features.lexicon import entries_of
from searchclust.folders import Filing
from searchclust.labels import LabelFilter
from searchclust.limits import MAX_HITS
from searchclust.method import Method
from searchclust.options import parse_options
from searchclust.plugin import Clusterer, Refiner
from searchclust.registry import Registry
from searchclust.result import Ranking, Result
from searchclust.settings import Grouping, Lexicon, Settings
from searchclust.text import Analyzer, Corpus

_OPERATORS = {"AND", "OR", "NOT"}


def cluster(
    documents: Iterable[DocumentLike],
    query: str | None = "",
    *,
    algorithm: str | Clusterer | None = None,
    refine: str | Refiner | None = None,
    options: Mapping[str, Any] | None = None,
    language: str | None = None,
    user_words: Sequence[str] = (),
    plugins: Registry | None = None,
    reject_label: Callable[[str], bool] | None = None,
    **grouping: Any,
) -> Result:
    """Group documents that need no index, such as another engine's hits for `query`.

    The other keywords are those of `Grouping`: `max_folders`, `banned_labels` and so on.
    A document without an id gets its position, from "0".
    """
    method, checked = Method.choose(algorithm, refine, options, plugins), parse_grouping(grouping)
    given = {"language": language, "user_words": user_words}
    settings = parse_options(Settings, given, "cluster")
    analyzer = Analyzer(settings.language, settings.user_words)
    listed = _with_ids(documents)
    words = [word for word in analyzer.words(query or "") if word not in _OPERATORS]
    corpus = partial(analyzer.excerpts, listed, words)
    matches = Matches(
        [d.id for d in listed], [0.0] * len(listed), len(listed), listed, words, corpus
    )
    return group(query or "", matches, method, checked, analyzer, reject_label=reject_label)


def group(
    query: str,
    matches: Matches,
    method: Method,
    grouping: Grouping,
    analyzer: Analyzer,
    collection: Collection | None = None,
    reject_label: Callable[[str], bool] | None = None,
) -> Result:
    """File matches into labelled folders."""
    ranking = Ranking(matches)
    hits, folders, vectors = ranking.hits(), [], None
    if hits:
        corpus = _named_fields(matches, analyzer, grouping) if grouping.fields else ranking.corpus
        lexicon = Lexicon(*(getattr(grouping, name) for name in Lexicon.__struct_fields__))
        entries = entries_of(lexicon, analyzer, corpus.language_codes[0])
        # One row for each distinct text, in an order that ranks and ids have no part in.
        fingerprints = corpus.fingerprints()
        order = fingerprints.argsort(kind="stable")
        starts = run_starts(fingerprints[order])
        ranks, bounds, ordered = order[starts], [*starts.tolist(), len(hits)], order.tolist()
        copies = {
            ordered[start]: [hits[rank] for rank in ordered[start:end]]
            for start, end in pairwise(bounds)
        }
        tokens = Tokens.of(corpus, matches.words, entries, ranks)
        features = Features(tokens, ranks, matches.documents.__getitem__, collection)
        filters = LabelFilter(analyzer, lexicon, matches.words, reject_label)
        folders = Filing(method, grouping, copies, filters).folders(features)

        def vectors() -> Array:
            by_rank: Array = features.vectors[owners(np.array(bounds))[order.argsort()]]
            return by_rank

    return Result(query, method.clusterer.name, matches.total, hits, folders, ranking, vectors)


def parse_grouping(given: Mapping[str, Any], saved: Lexicon | None = None) -> Grouping:
    """Check a query's choices, and add the words that are saved with the index."""
    grouping = parse_options(Grouping, given, "the search")
    if grouping.max_folders is not None and grouping.max_folders < 1:
        raise OptionError(f"max_folders must be at least 1, not {grouping.max_folders}.")
    names = Lexicon.__struct_fields__ if saved else ()
    joined = {name: getattr(saved, name) + getattr(grouping, name) for name in names}
    return msgspec.structs.replace(grouping, **joined)


def _named_fields(matches: Matches, analyzer: Analyzer, grouping: Grouping) -> Corpus:
    documents = list(matches.documents)
    if not any(document.values(field) for document in documents for field in grouping.fields):
        raise OptionError(f"No hit has a value for the field {' or '.join(grouping.fields)}.")
    return analyzer.excerpts(documents, matches.words, grouping.fields)


def _with_ids(documents: Iterable[DocumentLike]) -> list[Document]:
    if isinstance(documents, str | bytes | Mapping) or not isinstance(documents, Iterable):
        raise InputError(f"Expected a list of documents, not {type(documents).__name__}.")
    given = list(islice(documents, MAX_HITS + 1))
    if len(given) > MAX_HITS:
        raise LimitError(f"At most {MAX_HITS:,} documents can be grouped at once.")
    listed = [as_document(document) for document in given]
    own = {document.id for document in listed}
    if len(own) == len(listed) and "" not in own:
        return listed
    taken, tries = set[str](), Counter[str]()
    for position, document in enumerate(listed):
        id_ = base = document.id or str(position)
        while id_ in taken or (id_ != document.id and id_ in own):
            tries[base] += 1
            id_ = f"{base}#{tries[base] + 1}"
        taken.add(id_)
        if id_ != document.id:
            listed[position] = msgspec.structs.replace(document, id=id_)
    return listed
