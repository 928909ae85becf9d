"""The path from matches, or from raw documents, to a result."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import msgspec
import numpy as np
from xxhash import xxh3_64_intdigest

from searchclust.arrays import Array
from searchclust.backend import Matches
from searchclust.document import Document, DocumentLike
from searchclust.errors import LimitError, OptionError
from searchclust.features import Collection, Features, Tokens
from searchclust.features.embeddings import SAMPLE, Embeddings, checked_vectors
from searchclust.features.features import MANY_HITS
from searchclust.features.lexicon import entries_of
from searchclust.folders.builder import FolderBuilder
from searchclust.folders.labels import LabelFilter
from searchclust.folders.labels.renaming import Renamer
from searchclust.folders.levels import LevelFinder
from searchclust.folders.method import Method
from searchclust.folders.notes import Note
from searchclust.integrations.documents import as_documents
from searchclust.integrations.tables import as_table
from searchclust.options import parse_options
from searchclust.plugin import Clusterer, Labeller, Refiner
from searchclust.registry import Registry
from searchclust.result import Result, walk
from searchclust.search.hits import Hit, Ranking
from searchclust.settings import MAX_HITS, Grouping, Lexicon, Settings
from searchclust.text import Analyzer, Corpus, Kind

_MUCH_REPEATED = 0.005  # a text with this share of the hits is always in the sample
_LISTED = 10  # preferred labels that a note names
_OPERATORS = {"AND", "OR", "NOT"}


def cluster(
    documents: Iterable[DocumentLike] | Any,
    query: str | None = "",
    *,
    columns: Mapping[str, str] | None = None,
    vectors: Any = None,
    encoder: str | None = None,
    algorithm: str | Clusterer | None = None,
    refine: str | Refiner | None = None,
    labeller: str | Labeller | None = None,
    options: Mapping[str, Any] | None = None,
    language: str | None = None,
    user_words: Sequence[str] = (),
    segmenter: str | None = None,
    plugins: Registry | None = None,
    reject_label: Callable[[str], bool] | None = None,
    **grouping: Any,
) -> Result:
    """Group documents that need no index, such as another engine's hits for `query`.

    `documents` may be a table, with `columns` to name those that are not recognised. `vectors`
    has a row for each, or names the column that has; or else an `encoder` can compute them.
    The other keywords are those of `Grouping`: `max_folders`, `banned_labels` and so on.
    A document without an id gets its position, from "0".
    """
    method = Method.choose(algorithm, refine, options, plugins, labeller)
    checked = parse_grouping(grouping)
    if encoder and vectors is not None:
        raise OptionError("Give either vectors or an encoder, not both.")
    given = {"language": language, "user_words": user_words, "segmenter": segmenter}
    settings = parse_options(Settings, given, "cluster")
    analyzer = Analyzer.of(settings, plugins)
    analyzer.find_segmenter()  # an unknown name is an error even if no text needs it
    table = as_table(documents)
    if isinstance(vectors, str):
        if not table:
            raise OptionError("vectors can name a column only if the documents are a table.")
        table, vectors = table.without(vectors)
    listed, query = _with_ids(as_documents(table or documents, columns)), str(query or "")
    if encoder:
        from searchclust.encoders.model import choose_model
        from searchclust.encoders.stored import with_embeddings

        listed = with_embeddings(listed, choose_model(encoder, plugins, remember=False))
    rows = None if vectors is None else checked_vectors(vectors, len(listed))
    words = [word for word in analyzer.words(query) if word not in _OPERATORS]
    corpus = partial(analyzer.excerpts, listed, words)
    matches = Matches(
        [d.id for d in listed], [0.0] * len(listed), len(listed), listed, words, corpus
    )
    result = group(
        query,
        matches,
        method,
        checked,
        analyzer,
        reject_label=reject_label,
        encoded=bool(encoder),
        vectors=rows,
    )
    return replace(result, _row_index=table.index) if table else result


def group(
    query: str,
    matches: Matches,
    method: Method,
    grouping: Grouping,
    analyzer: Analyzer,
    collection: Collection | None = None,
    reject_label: Callable[[str], bool] | None = None,
    earlier: Sequence[Sequence[str]] | None = None,
    *,
    encoded: bool = False,
    vectors: Array | None = None,
) -> Result:
    """File matches into labelled folders.

    To regroup, give as `earlier` the ids in each folder that the matches were chosen from, or ()
    if those are not known. The new folders are then finer, or a note says that there are none.
    If the documents are `encoded`, their embeddings count. `vectors` are the caller's, by rank.
    """
    ranking = Ranking(matches)
    hits = ranking.hits()
    result = partial(Result, query, method.clusterer.name, matches.total, hits)
    if not hits:
        return result([], ranking)
    corpus = _named_fields(matches, analyzer, grouping) if grouping.fields else ranking.corpus
    lexicon = Lexicon(*(getattr(grouping, name) for name in Lexicon.__struct_fields__))
    filters = LabelFilter(analyzer, lexicon, matches.words, reject_label)
    copies = _copies(corpus, hits, vectors)
    ranks = np.array(list(copies))

    def tokens_under(lexicon: Lexicon) -> Tokens:
        entries = entries_of(lexicon, analyzer, corpus.language_codes[0])
        return Tokens.of(corpus, matches.words, entries, ranks)

    def new_features() -> Features:
        plain = Features(tokens_under(lexicon), ranks, matches.documents.__getitem__, collection)
        embedded = vectors is not None or (encoded and not grouping.fields)
        return _with_embeddings(plain, vectors) if embedded else plain

    features, unbanned = new_features(), None
    if lexicon.banned_labels:
        unbanned = replace(features, tokens=tokens_under(filters.without_bans().lexicon))

    kept = features if features.size < MANY_HITS else None  # for as long as the result lives

    def hit_vectors() -> Array:
        rows = {hit.rank: row for row, same in enumerate(copies.values()) for hit in same}
        by_rank: Array = (kept or new_features()).vectors[[rows[hit.rank] for hit in hits]]
        return by_rank

    renamer = Renamer(method.labeller, method.labeller_options) if method.labeller else None
    finder = LevelFinder(method, grouping, copies, filters, earlier, unbanned)
    folders = FolderBuilder(finder, renamer).folders(features)

    def notes() -> list[Note]:
        found = [*finder.notes, *(renamer.notes if renamer else ())]
        unused = filters.unused_preferred(folder.label for folder in walk(folders))
        # Of a long vocabulary most labels fit no one search, which is news only if none does.
        if unused and (len(unused) <= _LISTED or len(unused) == len(lexicon.preferred_labels)):
            return [*found, Note("preferred_unused", {"labels": unused[:_LISTED]})]
        return found

    return result(folders, ranking, hit_vectors, notes)


def _with_embeddings(features: Features, vectors: Array | None) -> Features:
    """The features with the caller's `vectors`, or else with the hits' stored embeddings."""
    from searchclust.encoders.stored import stored_embeddings

    rows = stored_embeddings(features.documents) if vectors is None else vectors[features.ranks]
    if rows is None:
        return features
    embeddings = Embeddings.of_texts(rows, len(features.tokens) / features.size)
    if vectors is not None:
        sample = features if features.size <= SAMPLE else features.subset(np.arange(SAMPLE))
        embeddings = embeddings.as_callers(sample.similarity)
    return replace(features, embeddings=embeddings)


def _copies(corpus: Corpus, hits: list[Hit], vectors: Array | None) -> dict[int, list[Hit]]:
    """The hits of each distinct text and vector, by the first one's rank.

    Ranks and ids have no part in their order. Much repeated texts come first, so that no sample
    misses them; the rest follow by their hashes, so any first few are a fair sample.
    """
    texts: dict[int, list[Hit]] = {}
    fingerprints = corpus.fingerprints().tolist()
    if vectors is not None:
        fingerprints = list(map(xxh3_64_intdigest, map(np.ndarray.tobytes, vectors), fingerprints))
    for fingerprint, hit in zip(fingerprints, hits, strict=True):
        texts.setdefault(fingerprint, []).append(hit)
    many = max(len(hits) * _MUCH_REPEATED, 2)
    shuffled = map(texts.__getitem__, sorted(texts))
    return {same[0].rank: same for same in sorted(shuffled, key=lambda same: len(same) <= many)}


def parse_grouping(given: Mapping[str, Any], saved: Lexicon | None = None) -> Grouping:
    """Check a query's choices, and add the words that are saved with the index."""
    grouping = parse_options(Grouping, given, "the search")
    if grouping.max_folders is not None and grouping.max_folders < 1:
        raise OptionError(f"max_folders must be at least 1, not {grouping.max_folders}.")
    names = Lexicon.__struct_fields__ if saved else ()
    joined = {name: getattr(saved, name) + getattr(grouping, name) for name in names}
    return msgspec.structs.replace(grouping, **joined)


def _named_fields(matches: Matches, analyzer: Analyzer, grouping: Grouping) -> Corpus:
    """The values of `grouping.fields`, analysed in place of the hits' text."""
    documents = list(matches.documents)
    if not any(document.values(field) for document in documents for field in grouping.fields):
        raise OptionError(f"No hit has a value for the field {' or '.join(grouping.fields)}.")
    corpus = analyzer.excerpts(documents, matches.words, grouping.fields)
    if (corpus.forms["kind"] > Kind.NUMBER).any():
        return corpus
    forms = corpus.forms.copy()  # of a field such as the year, the numbers are the words
    forms["kind"][forms["kind"] == Kind.NUMBER] = Kind.WORD
    return replace(corpus, forms=forms)


def _with_ids(documents: Iterable[Document]) -> list[Document]:
    """The documents with distinct ids: a position for none, and "#2" after a repeated one."""
    listed = list(islice(documents, MAX_HITS + 1))
    if len(listed) > MAX_HITS:
        raise LimitError(f"At most {MAX_HITS:,} documents can be grouped at once.")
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
