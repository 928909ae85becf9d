"""Carrot2's requests and replies, and which of our options its parameters stand for."""

from typing import Annotated, Any, ClassVar

from msgspec import Meta, Struct

from searchclust.options import about

_Count = Annotated[int, Meta(ge=1)]
_Plural = Annotated[int, Meta(ge=2)]
_Share = Annotated[float, Meta(ge=0, le=1)]


class ServiceRequest(Struct, forbid_unknown_fields=True):
    algorithm: Annotated[str | None, about("Lingo, STC or Bisecting K-Means.")] = None
    language: Annotated[str | None, about("An English name, as /service/list gives it.")] = None
    parameters: Annotated[dict[str, Any] | None, about("Carrot2's, for that algorithm.")] = None
    documents: Annotated[list[dict[str, str | list[str]]], about("Every field is clustered.")] = []


class ServiceCluster(Struct):
    labels: Annotated[list[str], about("The phrases that name it.")]
    documents: Annotated[list[int], about("Positions in the request, from 0.")]
    clusters: Annotated[list["ServiceCluster"], about("Its sub-clusters. Always empty.")]
    score: Annotated[float | None, about("The sum of its documents' strengths; null for k-means.")]


class ServiceReply(Struct, rename="camel", omit_defaults=True):
    clusters: Annotated[list[ServiceCluster], about("Documents in none of them are left out.")]
    service_info: Annotated[dict[str, int] | None, about("Times, given ?serviceInfo.")] = None


class ServiceList(Struct):
    algorithms: Annotated[dict[str, list[str]], about("The languages of each.")]
    templates: Annotated[dict[str, dict[str, str]], about("Defaults for ?template=NAME.")]


class ServiceError(Struct):
    type: Annotated[str, about("BAD_REQUEST or UNHANDLED_ERROR.")]
    message: Annotated[str, about("The cause, in a sentence.")]


class _Group(Struct, frozen=True, rename="camel"):
    """Parameters with no counterpart here are accepted, and have no effect."""


class Patterns(_Group, frozen=True):
    exact: tuple[str, ...] = ()
    glob: tuple[str, ...] = ()
    regexp: tuple[str, ...] = ()


class _Dictionaries(_Group, frozen=True):
    label_filters: tuple[Patterns, ...] = ()
    word_filters: tuple[Patterns, ...] = ()


class _Assigner(_Group, frozen=True):
    min_cluster_size: _Count | None = None


class _Preprocessing(_Group, frozen=True):
    word_df_threshold: _Count = 1
    phrase_df_threshold: _Count | None = None
    document_assigner: _Assigner = _Assigner()


class _MatrixBuilder(_Group, frozen=True):
    boost_fields: tuple[str, ...] = ()


class _ClusterBuilder(_Group, frozen=True):
    cluster_merging_threshold: Annotated[float, Meta(gt=0, le=1)] | None = None


class Parameters(_Group, frozen=True):
    """`IGNORED` are the other top-level names that Carrot2 knows for the algorithm."""

    CLUSTERER: ClassVar[str]
    IGNORED: ClassVar[str]

    query_hint: str | None = None
    preprocessing: _Preprocessing = _Preprocessing()
    dictionaries: _Dictionaries = _Dictionaries()
    matrix_builder: _MatrixBuilder = _MatrixBuilder()

    def options(self) -> dict[str, Any]:
        """Our options. None leaves one at its default."""
        raise NotImplementedError


class Lingo(Parameters, frozen=True):
    CLUSTERER, IGNORED = "lingo", "matrixReducer"

    desired_cluster_count: _Plural | None = None
    score_weight: _Share = 0
    cluster_builder: _ClusterBuilder = _ClusterBuilder()

    def options(self) -> dict[str, Any]:
        return {
            "desired_cluster_count": self.desired_cluster_count,
            "phrase_df_threshold": self.preprocessing.phrase_df_threshold,
            "min_cluster_size": self.preprocessing.document_assigner.min_cluster_size,
            "cluster_merging_threshold": self.cluster_builder.cluster_merging_threshold,
        }


class Stc(Parameters, frozen=True):
    CLUSTERER = "stc"
    IGNORED = """documentCountBoost maxPhraseOverlap mergeStemEquivalentBaseClusters scoreWeight
        minBaseClusterScore mostGeneralPhraseCoverage optimalPhraseLength optimalPhraseLengthDev
        singleTermBoost ignoreWordIfInHigherDocsPercent"""

    max_clusters: _Count = 15
    max_base_clusters: _Plural | None = None
    min_base_cluster_size: _Plural | None = None
    merge_threshold: _Share | None = None
    max_phrases_per_label: _Count = 3
    max_words_per_label: _Count | None = None

    def options(self) -> dict[str, Any]:
        return {
            "base_clusters": self.max_base_clusters,
            "min_base_size": self.min_base_cluster_size,
            "merge_threshold": self.merge_threshold,
            "max_phrases": self.max_phrases_per_label,
            "max_words": self.max_words_per_label,
        }


class KMeans(Parameters, frozen=True):
    CLUSTERER, IGNORED = "kmeans", "matrixReducer partitionCount useDimensionalityReduction"

    cluster_count: _Plural | None = None
    label_count: _Count = 3
    max_iterations: _Count | None = None

    def options(self) -> dict[str, Any]:
        return {"bisecting": True, "k": self.cluster_count, "max_iterations": self.max_iterations}


ALGORITHMS: dict[str, type[Parameters]] = {"Bisecting K-Means": KMeans, "Lingo": Lingo, "STC": Stc}
