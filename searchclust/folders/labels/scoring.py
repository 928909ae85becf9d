"""Scores the possible names of each group: its hits' noun phrases, and broad fields.

    score = worth × share^0.8 × precision^0.7 × exp(5 × closeness)

*Worth* is how well the phrase reads. *Share* is how many of the group's hits hold it, and
*precision* how many of the hits that hold it are in the group. *Closeness* is the mean cosine of
its vector with the group's hits, less half their deviation: a subject is near every hit, while an
example is near only some. Vectors are dear, so counts first draw up a shortlist.
"""

from typing import NamedTuple

import numpy as np

from searchclust.arrays import Array, offsets, unit_rows
from searchclust.features import Role, Tokens
from searchclust.folders.labels.fields import fields
from searchclust.folders.labels.language import hit_languages, label_language
from searchclust.folders.labels.noun_phrases import NounPhrases
from searchclust.folders.labels.request import LabelRequest
from searchclust.text import SECTIONS, TITLE
from searchclust.text.languages import CODES

_SHARE_POWER, _PRECISION_POWER, _CLOSENESS_WEIGHT, _DEVIATION_WEIGHT = 0.8, 0.7, 5.0, 0.5
# A phrase in less than this share of the hits is likely to be an example, and loses in proportion.
_EXAMPLE = 0.25
_UNTITLED = 0.6  # how much the share counts if no title has the phrase, unless it is a heading
_SHORTLIST = 12  # phrases for each group
_TITLE_WEIGHT = 2.0  # how much more a hit counts towards the share if its title has the phrase
_BY_CHANCE = 0.8  # hits that are not counted towards a share, as one hit may hold anything
_CENTRING = 0.8  # how much of what all groups have in common is taken from the hits' vectors
_QUERY_WEIGHT = 0.3  # of the query's words in a phrase's vector
# A heading such as "rugby" gains up to this factor, as its closeness rises through this range.
# Below the range it is likely to be meant in another sense, as "art" is in "state of the art".
_HEADING, _HEADING_CLOSENESS = 2.5, (0.05, 0.25)
_PREFERRED, _PREFERRED_SHARE = 1000.0, 0.15  # a preferred label wins from this share of the hits
_OTHER_LANGUAGE, _OTHER_SCRIPT = 0.1, 0.5  # only in foreign hits; "XRD" in Chinese hits
_FIELD_YIELDS = 0.95  # how much a field loses if the best phrase is in every hit
_FIELD, _CLASS = 2.0, 1.2  # the worth of "Chemistry" and of the broader "Science"
_FIELD_CLOSENESS = (0.08, 0.22)  # a field counts for nothing below this range, and fully above
_FIELD_OF_SNIPPETS = 0.3
_MIXED = 0.15  # the share of hits in other languages from which a list counts as mixed
_FIELDS = 4  # on each group's shortlist
_OUTSIDE_WEIGHT = 0.7  # how much a field loses by its share of the other groups' hits
_LEAST_KNOWN = 0.5  # of the words; with fewer, the hits only seem to be English


class Candidate(NamedTuple):
    """A possible name for a group."""

    score: float
    share: float
    """Of the group's hits, those that hold the phrase or belong to the field."""
    terms: frozenset[int]
    """The keys of its words, stop words aside."""
    phrase: int = -1
    """Its number among the `NounPhrases`, or -1 for a field."""
    name: str = ""
    """A field's name."""
    preferred: bool = False


class Scorer:
    """Scores names for the groups of one level."""

    def __init__(self, request: LabelRequest) -> None:
        self._request, self._tokens = request, request.features.tokens
        self._members = request.membership.astype(np.float32)  # groups × hits
        self._sizes = np.maximum(self._members.sum(axis=1, keepdims=True), 1)
        self._languages = hit_languages(self._tokens)
        self._language = label_language(self._tokens, self._languages, request.filters.query)
        hits = request.features.pretrained_hits
        common = (self._members / self._sizes).mean(axis=0) @ hits * (len(self._members) > 1)
        self._hits = unit_rows(hits - np.float32(_CENTRING) * common)
        """Hits × dimensions, with unit rows: what sets each hit apart."""

    def candidates(self, phrases: NounPhrases) -> list[list[Candidate]]:
        """For each group, its possible names, the best first."""
        lists = self._phrases(phrases)
        # A few words often point to the wrong field, so snippets get one only as a translation.
        wanted = not self._request.snippets or (self._languages != self._language).mean() > _MIXED
        if wanted and phrases.known_share >= _LEAST_KNOWN:
            lists = list(map(_with_fields, lists, self._fields()))
        return [sorted(some, key=lambda candidate: -candidate.score) for some in lists]

    def _phrases(self, phrases: NounPhrases) -> list[list[Candidate]]:
        tokens = self._tokens
        scores, shares = self._scores_by_counts(phrases)
        preferred = tokens.preferred.take(phrases.terms[:, 0]) & (phrases.terms[:, 1] < 0)
        preferred = preferred & (shares >= _PREFERRED_SHARE)
        scores[preferred] = _PREFERRED * shares[preferred]
        hopes = scores * np.where(phrases.heading, np.float32(-_HEADING), np.float32(-1))
        count = min(_SHORTLIST, hopes.shape[1])
        best = np.argpartition(hopes, count - 1, axis=1)[:, :count]  # groups × shortlist
        chosen = np.arange(len(best))[:, None], best

        terms = phrases.terms[best.ravel()]
        vectors = self._phrase_vectors(terms).reshape(*best.shape, -1)
        closeness = self._closeness(vectors)
        gain = np.interp(closeness, _HEADING_CLOSENESS, (0, 1)) * phrases.heading[best]
        scores = scores[chosen] * np.exp(_CLOSENESS_WEIGHT * closeness) * _HEADING**gain
        is_word = (terms >= 0) & (tokens.roles.take(terms) <= Role.SYMBOL)
        keys = (tokens.keys.take(terms) * is_word).reshape(*best.shape, -1).tolist()
        columns = scores.tolist(), shares[chosen].tolist(), keys, best.tolist()
        return [
            [
                Candidate(score, share, frozenset(filter(None, own)), n, "", liked)
                for score, share, own, n, liked in zip(*group, strict=True)
                if score > 0
            ]
            for group in zip(*columns, preferred[chosen].tolist(), strict=True)
        ]

    def _scores_by_counts(self, phrases: NounPhrases) -> tuple[Array, Array]:
        """Groups × phrases, twice: the score without closeness, and the plain share."""
        tokens, hits = self._tokens, self._tokens.hits.take(phrases.starts)
        # A phrase's first occurrence in each hit, which is in the title if any is.
        first = np.ones(len(hits), bool)
        first[1:] = hits[1:] != hits[:-1]
        first[phrases.bounds[:-1]] = True
        starts, hits, bounds = phrases.starts[first], hits[first], offsets(first)[phrases.bounds]

        def counts(wanted: Array, bounds: Array) -> Array:
            """Groups × phrases: how many of each phrase's `wanted` hits are in each group."""
            before = np.zeros((len(self._members), len(wanted) + 1), np.int32)
            self._request.membership.take(wanted, axis=1).cumsum(1, np.int32, before[:, 1:])
            return np.diff(before.take(bounds, axis=1)).astype(np.float32)

        inside, titled = counts(hits, bounds), tokens.in_title.take(starts)
        titled &= _first_with_title(tokens).take(hits)
        weighted = inside + (_TITLE_WEIGHT - 1) * counts(hits[titled], offsets(titled)[bounds])
        share = weighted / self._sizes * np.maximum(1 - _BY_CHANCE / np.maximum(inside, 0.5), 0)
        everywhere = (bounds[1:] - bounds[:-1]).astype(np.float32)
        precision = inside / (everywhere + 1)
        # A phrase that most other hits hold too is the subject of the list, and not of the group.
        precision *= 1 - (everywhere - inside) / (len(self._hits) - self._sizes + 1)
        share *= np.where((weighted > inside) | phrases.heading, 1, _UNTITLED)

        forms = tokens.corpus.tokens.take(tokens.places.take(starts[bounds[:-1]]))
        in_script = tokens.corpus.forms["language"].take(forms) == self._language
        in_language = np.logical_or.reduceat(
            self._languages.take(hits) == self._language, bounds[:-1]
        )
        worth = phrases.worth * np.where(
            in_language, np.where(in_script, 1, _OTHER_SCRIPT), _OTHER_LANGUAGE
        )
        scores = share**_SHARE_POWER * precision**_PRECISION_POWER * worth.astype(np.float32)
        plain_share = inside / self._sizes
        return scores * np.minimum(plain_share / _EXAMPLE, 1), plain_share

    def _phrase_vectors(self, terms: Array) -> Array:
        """A unit vector for each row of terms, which are padded with -1."""
        roles = self._tokens.roles.take(terms)
        is_word = (terms >= 0) & (roles <= Role.QUERY)
        distinct, columns = np.unique(terms[is_word], return_inverse=True)
        words = self._request.features.pretrained_vectors(distinct)
        weights = np.zeros((len(terms), len(words)), np.float32)
        own = np.where(roles[is_word] == Role.QUERY, _QUERY_WEIGHT, 1)
        weights[is_word.nonzero()[0], columns] = own
        return unit_rows(weights @ words)

    def _fields(self) -> list[list[Candidate]]:
        """The best fields of each group. A hit holds a field if it is nearest to it."""
        table, language = fields(), CODES[self._language]
        if language not in table.names[0]:
            return [[] for _ in self._members]
        holders = table.holders(self._request.features.pretrained_hits)
        inside, everywhere = self._members @ holders.T, holders.sum(axis=1)
        outside = (everywhere - inside) / np.maximum(len(self._hits) - self._sizes, 1)
        # Below the top level, a field that the whole parent shares says nothing.
        outside *= 1 if self._request.above else _OUTSIDE_WEIGHT
        share = np.maximum((inside - 1) / self._sizes - outside, 0)
        scores = share * (inside / (everywhere + 1)) ** _PRECISION_POWER
        scores *= np.where(table.covers.sum(axis=1) > 1, _CLASS, _FIELD)
        scores *= _FIELD_OF_SNIPPETS if self._request.snippets else 1
        best = np.argsort(-scores, axis=1)[:, :_FIELDS]
        chosen, vectors = (np.arange(len(best))[:, None], best), table.vectors[best]
        closeness = self._closeness(vectors)
        scores = scores[chosen] * np.exp(_CLOSENESS_WEIGHT * closeness)
        scores *= np.interp(closeness, _FIELD_CLOSENESS, (0, 1))
        columns = scores.tolist(), (inside / self._sizes)[chosen].tolist(), best.tolist()
        return [
            [
                Candidate(score, share, table.terms[n][language], -1, table.names[n][language])
                for score, share, n in zip(*group, strict=True)
                if score > 0
            ]
            for group in zip(*columns, strict=True)
        ]

    def _closeness(self, vectors: Array) -> Array:
        """Groups × names, from the names' unit vectors (groups × names × dimensions)."""
        flat = vectors.reshape(-1, vectors.shape[2])
        cosines = (flat @ self._hits.T).reshape(*vectors.shape[:2], -1)
        weights = (self._members / self._sizes)[:, :, None]
        mean, square = (cosines @ weights)[..., 0], (cosines**2 @ weights)[..., 0]
        closeness: Array = mean - _DEVIATION_WEIGHT * np.sqrt(np.maximum(square - mean**2, 0))
        return closeness


def _first_with_title(tokens: Tokens) -> Array:
    """Which hits are the first with their title's words. A long thread is one vote, not many."""
    words = tokens.keys.take(tokens.terms) * (tokens.terms < tokens.content_terms)
    sums = np.add.reduceat(words, tokens.bounds[:-1])[TITLE::SECTIONS]
    first = np.zeros(len(sums), bool)
    first[np.unique(sums, return_index=True)[1]] = True
    return first


def _with_fields(phrases: list[Candidate], fields: list[Candidate]) -> list[Candidate]:
    """Both kinds of name for one group. The more hits share a phrase, the less it needs a field."""
    best = max(phrases, key=lambda phrase: phrase.score, default=None)
    need = 1 - _FIELD_YIELDS * best.share if best else 1
    names = {phrase.terms: phrase for phrase in sorted(phrases, key=lambda phrase: phrase.score)}
    for field in fields:
        # If the hits use the field's own name, the two scores add up.
        same = names.get(field.terms)
        if not (same and same.preferred):
            names[field.terms] = field._replace(
                score=need * field.score + (same.score if same else 0)
            )
    return list(names.values())
