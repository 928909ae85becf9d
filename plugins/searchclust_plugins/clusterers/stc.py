"""Suffix Tree Clustering (Zamir and Etzioni 1998), on arrays in place of the tree."""

from itertools import islice
from typing import Annotated, NamedTuple

import numpy as np

from searchclust import Clusterer, Features, Group, Options, about, hookimpl
from searchclust.arrays import Array, offsets, owners, spans
from searchclust.features import Role, Tokens, repeats
from searchclust_plugins.numerics.graphs import component_rows
from searchclust_plugins.numerics.naming import worth_alone
from searchclust_plugins.numerics.options import FolderCount

_BY_CONTENT_WORDS = np.array([0, 1, 1.5, 2, 2.5, 3, 3.5])  # a phrase's worth, level from six on
_BEYOND_CHANCE = 1.7  # clusters merge only if they overlap this many times more than by chance
_MOST_CHOSEN = 15  # folders, when k is left out
_NEGLIGIBLE = 0.02  # beside the best cluster's score


class StcOptions(Options, frozen=True):
    k: FolderCount = None
    base_clusters: Annotated[int, about("Merge this many of the best.", ge=1, le=1000)] = 100
    min_base_size: Annotated[int, about("Ignore phrases in fewer hits.", ge=2, le=1000)] = 2
    max_base_share: Annotated[
        float, about("Ignore phrases in a greater share of the hits.", gt=0, le=1)
    ] = 0.8
    merge_threshold: Annotated[
        float, about("Merge two when each covers over this share of the other.", ge=0, le=1)
    ] = 0.5
    emphasis: Annotated[
        float, about("Favour phrases that hits repeat or have in their titles.", ge=0, le=4)
    ] = 1.5
    novelty: Annotated[
        float, about("Favour folders of hits that no better folder holds.", ge=0, le=4)
    ] = 0.5
    max_words: Annotated[int, about("The most words in a phrase.", ge=1, le=50)] = 4
    max_phrases: Annotated[int, about("The most phrases in a label.", ge=1, le=10)] = 2


class Nodes(NamedTuple):
    """Nodes of the suffix tree. Each is a phrase, and the hits that hold it."""

    starts: Array  # the token at which the phrase first begins
    lengths: Array
    mentions: Array  # one in a title counts twice
    hits: Array  # node by node
    bounds: Array


def suffix_tree_nodes(tokens: Tokens, depth: int) -> Nodes | None:
    """The nodes that two hits share, for suffixes that start at a word and are cut at `depth`."""
    breaks = tokens.starts_clause
    words = np.flatnonzero((tokens.roles <= Role.QUERY).take(tokens.terms))
    levels = list(islice(repeats(tokens, words, breaks), depth))
    if not levels:
        return None
    starts = np.concatenate([found for found, _ in levels])
    sizes = np.concatenate([bounds[1:] - bounds[:-1] for _, bounds in levels])
    lengths = np.arange(1, len(levels) + 1).repeat([len(bounds) - 1 for _, bounds in levels])
    firsts = offsets(sizes)[:-1]

    # A phrase that always goes on with the same word lies on an edge, not at a node.
    following = np.where(breaks, -1, tokens.terms).take(starts + lengths.repeat(sizes))
    least, most = np.minimum.reduceat(following, firsts), np.maximum.reduceat(following, firsts)
    nodes = (least != most) | (least < 0) | (lengths == depth)

    mentions = sizes + np.add.reduceat(tokens.in_title.take(starts), firsts, dtype=int)
    hits = tokens.hits.take(starts)
    fresh = np.append(True, hits[1:] != hits[:-1])
    fresh[firsts] = True
    bounds = offsets(np.add.reduceat(fresh, firsts, dtype=int)[nodes])
    hits = hits[fresh & nodes.repeat(sizes)]
    return Nodes(starts[firsts[nodes]], lengths[nodes], mentions[nodes], hits, bounds)


def cluster(features: Features, options: StcOptions) -> list[Group]:
    nodes = suffix_tree_nodes(features.tokens, options.max_words)
    if nodes is None or not (scores := _scores(features, nodes, options)).any():
        return []
    count = min(options.base_clusters, int(np.count_nonzero(scores)))
    best = np.argsort(-scores, kind="stable")[:count]
    lows, highs = nodes.bounds[best], nodes.bounds[best + 1]
    bases = np.zeros((count, features.size), np.float32)
    bases[owners(offsets(highs - lows)), nodes.hits[spans(lows, highs)]] = 1

    # Common words of long texts cover each other by chance, and would chain into one cluster.
    sizes = (highs - lows).astype(np.float32)
    needed = np.maximum(options.merge_threshold, _BEYOND_CHANCE * sizes / features.size)
    covers = bases @ bases.T > needed[:, None] * sizes
    parts = component_rows(covers & covers.T)
    members = np.sign(parts @ bases)
    starts, lengths = nodes.starts[best], nodes.lengths[best]
    return [
        Group(
            members[n].nonzero()[0],
            label=_label(features.tokens, starts[parts[n]], lengths[parts[n]], options.max_phrases),
        )
        for n in _chosen(members, parts @ scores[best], options)
    ]


def _scores(features: Features, nodes: Nodes, options: StcOptions) -> Array:
    """Each base cluster's hits, times a function of its phrase's length."""
    tokens = features.tokens
    content = offsets(((tokens.roles == Role.CONTENT) & ~tokens.generic).take(tokens.terms))
    words = content[nodes.starts + nodes.lengths] - content[nodes.starts]
    sizes = nodes.bounds[1:] - nodes.bounds[:-1]
    scores: Array = sizes * _BY_CONTENT_WORDS.take(words, mode="clip")
    if "zh" in tokens.corpus.language_codes:  # others need not spend the time
        lone = nodes.lengths == 1
        scores[lone] *= worth_alone(tokens, tokens.terms[nodes.starts[lone]])
    scores *= (nodes.mentions / sizes) ** options.emphasis
    scores *= (sizes >= options.min_base_size) & (sizes <= options.max_base_share * features.size)
    return scores


def _chosen(members: Array, scores: Array, options: StcOptions) -> list[int]:
    """The best clusters, each marked down for the share of its hits that earlier ones hold."""
    shares, free = members / members.sum(axis=1, keepdims=True), np.ones(members.shape[1], "f")
    chosen, floor = [], 0 if options.k else _NEGLIGIBLE * scores.max()
    for _ in range(options.k or _MOST_CHOSEN):
        gains = scores * (shares @ free + 1e-6) ** options.novelty
        best = int(gains.argmax())
        if gains[best] <= floor:
            break
        chosen.append(best)
        scores[best] = 0
        free *= 1 - members[best]
    return chosen


def _label(tokens: Tokens, starts: Array, lengths: Array, most: int) -> str:
    """A cluster's best phrases, with no word said twice: a longer one takes its part's place."""
    kept: list[tuple[set[int], int, int]] = []
    first_stop_word = int(tokens.roles.searchsorted(Role.STOP))
    for start, length in zip(starts[: 4 * most].tolist(), lengths.tolist(), strict=False):
        terms = tokens.terms[start : start + length].tolist()
        while terms[-1] >= first_stop_word:
            terms.pop()
        words = {term for term in terms if term < first_stop_word}
        met = [n for n, (theirs, _, _) in enumerate(kept) if theirs & words]
        if not met:
            kept.append((words, start, start + len(terms)))
        elif all(kept[n][0] < words for n in met):
            kept[met[0]] = words, start, start + len(terms)
            kept = [phrase for n, phrase in enumerate(kept) if n not in met[1:]]
    return ", ".join(tokens.label(start, end) for _, start, end in kept[:most])


@hookimpl
def searchclust_clusterers() -> list[Clusterer]:
    summary = "Suffix tree clustering: overlapping folders of hits that share phrases."
    return [Clusterer("stc", cluster, StcOptions, summary, max_hits=3000)]
