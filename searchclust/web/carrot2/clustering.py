"""Answers a Carrot2 request with our algorithm of the same name."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import msgspec
import numpy as np

from searchclust.document import Document
from searchclust.errors import LimitError, OptionError
from searchclust.features import Features
from searchclust.folders.pipeline import cluster
from searchclust.options import options_schema
from searchclust.plugin import Clusterer, Group
from searchclust.registry import Registry
from searchclust.result import Folder
from searchclust.settings import MAX_HITS
from searchclust.text import LANGUAGES as OUR_LANGUAGES
from searchclust.text import Analyzer
from searchclust.web.carrot2.filters import Filter
from searchclust.web.carrot2.models import (
    ALGORITHMS,
    KMeans,
    Lingo,
    Parameters,
    ServiceCluster,
    ServiceRequest,
    Stc,
)

LANGUAGES = sorted(
    {language.name for language in OUR_LANGUAGES.values()} - {"Chinese"}
    | {"Chinese-Simplified", "Chinese-Traditional"}
)


def clusters_for(request: ServiceRequest, plugins: Registry) -> list[ServiceCluster]:
    parameters = _parameters(request)
    if len(request.documents) > MAX_HITS:
        raise LimitError(f"At most {MAX_HITS:,} documents can be grouped at once.")
    boosted = parameters.matrix_builder.boost_fields or ("title",)
    documents = [_document(fields, boosted) for fields in request.documents]
    clusterer = plugins.get("clusterers", parameters.CLUSTERER)
    unwanted = Filter(parameters.dictionaries.label_filters)
    result = cluster(
        documents,
        parameters.query_hint,
        algorithm=_without_rare_words(clusterer, parameters.preprocessing.word_df_threshold),
        options=_options(parameters, clusterer),
        language=request.language,
        reject_label=lambda label: any(map(unwanted, label.split(", "))),
        stop_words=_filtered_words(documents, parameters),
        max_folders=parameters.max_clusters if isinstance(parameters, Stc) else None,
        sub_folders=False,
    )
    if isinstance(parameters, KMeans):
        labels = (_labels(folder, parameters.label_count, unwanted) for folder in result.folders)
        return [_cluster(*each, None) for each in zip(result.folders, labels, strict=True)]
    clusters = [
        _cluster(f, f.label.split(", "), round(sum(f.strengths), 3)) for f in result.folders
    ]
    if isinstance(parameters, Lingo):
        least, weight = parameters.preprocessing.document_assigner, parameters.score_weight
        clusters = [
            each for each in clusters if len(each.documents) >= (least.min_cluster_size or 0)
        ]
        clusters.sort(key=lambda c: -(len(c.documents) ** (1 - weight)) * (c.score or 0) ** weight)
    return clusters


def _parameters(request: ServiceRequest) -> Parameters:
    if not request.algorithm:
        raise OptionError("Algorithm must not be empty.")
    if request.algorithm not in ALGORITHMS:
        raise OptionError(f"Algorithm not available: {request.algorithm}")
    if not request.language:
        raise OptionError("Clustering language must not be empty.")
    if request.language not in LANGUAGES:
        raise OptionError(f"Language not available: {request.language}")
    model, given = ALGORITHMS[request.algorithm], request.parameters or {}
    if unknown := given.keys() - {*model.__struct_encode_fields__, *model.IGNORED.split(), "@type"}:
        raise OptionError(f"Unrecognized extra attributes with keys: {', '.join(sorted(unknown))}")
    try:
        return msgspec.convert(given, model)
    except msgspec.ValidationError as error:
        raise OptionError(
            f"Invalid parameter: {error}".replace("`", "").replace("$.", "")
        ) from None


def _document(fields: dict[str, str | list[str]], boosted: Sequence[str]) -> Document:
    title, text = list[str](), list[str]()
    for name, value in fields.items():
        (title if name in boosted else text).extend([value] if isinstance(value, str) else value)
    return Document(title="\n\n".join(title), text="\n\n".join(text))


def _options(parameters: Parameters, clusterer: Clusterer) -> dict[str, Any]:
    """Carrot2 leaves some counts unbounded; they stop at our bounds."""
    options = {name: value for name, value in parameters.options().items() if value is not None}
    for name, schema in options_schema(clusterer.options).items():
        if name in options and (most := schema.get("anyOf", [schema])[0].get("maximum")):
            options[name] = min(options[name], most)
    return options


def _without_rare_words(clusterer: Clusterer, least: int) -> Clusterer:
    def run(features: Features, options: Any) -> Sequence[Group]:
        rare = np.flatnonzero(features.frequencies < least)
        features = features.subset(np.arange(features.size), rare)
        return clusterer.cluster(features, options) if features.tokens.content_terms else []

    return replace(clusterer, cluster=run) if least > 1 else clusterer


def _filtered_words(documents: list[Document], parameters: Parameters) -> list[str]:
    if not (patterns := parameters.dictionaries.word_filters):
        return []
    unwanted, analyzer = Filter(patterns), Analyzer()
    words = {word for d in documents for word in analyzer.words(f"{d.title}\n{d.text}")}
    return sorted(word for word in words if unwanted(word) or unwanted(word.lower()))


def _labels(folder: Folder, count: int, unwanted: Filter) -> list[str]:
    """The label's phrases, then the words that tie most documents to the folder."""
    common = Counter(word for words in folder.words for word in words).most_common()
    more = (w for w, _ in common if w.casefold() not in folder.label.casefold() and not unwanted(w))
    return [*folder.label.split(", "), *islice(more, min(count, len(common)))][:count]


def _cluster(folder: Folder, labels: list[str], score: float | None) -> ServiceCluster:
    return ServiceCluster(labels, [hit.rank for hit in folder.hits], [], score)
