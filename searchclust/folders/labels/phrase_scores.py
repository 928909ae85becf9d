"""Scores the hits' noun phrases as names for each group.

    score = worth × share^0.7 × precision^0.7 × exp(5 × closeness)

*Worth* is how well the phrase reads. *Share* is how many of the group's hits hold it, and
*precision* how many of the hits that hold it are in the group. *Closeness* is by word vectors.
Those are dear, so the other factors first draw up a shortlist.
"""

import numpy as np

from searchclust.arrays import Array, offsets, unit_rows
from searchclust.features import Features, Role, Tokens
from searchclust.folders.labels.groups import CLOSENESS_WEIGHT, PRECISION_POWER, Candidate, Groups
from searchclust.folders.labels.noun_phrases import NounPhrases
from searchclust.text import SECTIONS, TITLE

_SHORTLIST = 12  # phrases for each group
_SHARE_POWER = 0.7
# A phrase with a smaller share is likely to be an example, and loses in proportion. Snippets have
# too few words for so many to share one.
_EXAMPLE, _SNIPPET_EXAMPLE = 0.3, 0.18
_BY_CHANCE = 0.8  # hits that are not counted towards a share, as one hit may hold anything
_TITLE_WEIGHT = 2.0  # how much a hit counts towards the share if its title has the phrase
# A phrase in most titles gains up to this factor, as its share of them rises through this range.
_IN_TITLES, _TITLE_SHARES = 4.0, (0.35, 0.9)
_UNTITLED = 0.6  # how much the share counts if no title has the phrase, unless it is a heading
_QUERY_WEIGHT = 0.3  # of the query's words in a phrase's vector
_OTHER_LANGUAGE = 0.1  # the worth of a phrase that only hits in other languages hold
_OTHER_SCRIPT = 0.5  # and of "XRD" in Chinese hits
# A heading such as "rugby" gains up to this factor, as its closeness rises through this range.
# Below the range it is likely to be meant in another sense, as "art" is in "state of the art".
_HEADING, _HEADING_CLOSENESS = 2.5, (0.05, 0.25)
_PREFERRED, _PREFERRED_SHARE = 1000.0, 0.15  # a preferred label wins from this share of the hits


def phrase_candidates(groups: Groups, phrases: NounPhrases) -> list[list[Candidate]]:
    """For each group, its shortlist of phrases, in no order."""
    tokens = phrases.tokens
    scores, shares = _scores_by_counts(groups, phrases)
    # A phrase of the user's lexicon is one token, however many words it has.
    preferred = tokens.preferred.take(phrases.terms[:, 0]) & (phrases.terms[:, 1] < 0)
    preferred = preferred & (shares >= _PREFERRED_SHARE)
    scores[preferred] = _PREFERRED * shares[preferred]

    # The shortlist assumes that each heading will get its whole gain.
    hoped = scores * np.where(phrases.heading, np.float32(_HEADING), np.float32(1))
    count = min(_SHORTLIST, hoped.shape[1])
    best = np.argpartition(-hoped, count - 1, axis=1)[:, :count]  # groups × shortlist
    shortlisted, terms = (np.arange(len(best))[:, None], best), phrases.terms[best.ravel()]
    closeness = groups.closeness(_vectors(groups.request.features, terms).reshape(*best.shape, -1))
    as_heading = np.interp(closeness, _HEADING_CLOSENESS, (0, 1)) * phrases.heading[best]
    scores = scores[shortlisted] * np.exp(CLOSENESS_WEIGHT * closeness) * _HEADING**as_heading

    is_word = (terms >= 0) & (tokens.roles.take(terms) <= Role.SYMBOL)
    keys = (tokens.keys.take(terms) * is_word).reshape(*best.shape, -1)  # 0 for no word
    columns = scores, shares[shortlisted], keys, best, preferred[shortlisted]
    return [
        [
            Candidate(score, share, frozenset(filter(None, words)), number, is_preferred)
            for score, share, words, number, is_preferred in zip(*group, strict=True)
            if score > 0
        ]
        for group in zip(*(column.tolist() for column in columns), strict=True)
    ]


def _scores_by_counts(groups: Groups, phrases: NounPhrases) -> tuple[Array, Array]:
    """Groups × phrases, twice: the score without closeness, and the plain share."""
    tokens, membership = phrases.tokens, groups.request.membership
    # Keep each phrase's first occurrence in each hit, which is in the title if any is.
    hits = tokens.hits.take(phrases.starts)
    first = np.ones(len(hits), bool)
    first[1:] = hits[1:] != hits[:-1]
    first[phrases.bounds[:-1]] = True
    starts, hits, bounds = phrases.starts[first], hits[first], offsets(first)[phrases.bounds]
    titled = tokens.in_title.take(starts)
    title_share = _members_among(membership, hits[titled], offsets(titled)[bounds]) / groups.sizes
    titled &= _first_with_title(tokens).take(hits)

    inside = _members_among(membership, hits, bounds)
    in_titles = _members_among(membership, hits[titled], offsets(titled)[bounds])
    plain_share = inside / groups.sizes
    share = (inside + (_TITLE_WEIGHT - 1) * in_titles) / groups.sizes
    share *= np.maximum(1 - _BY_CHANCE / np.maximum(inside, _BY_CHANCE), 0)
    share[(in_titles == 0) & ~phrases.heading] *= _UNTITLED

    everywhere = (bounds[1:] - bounds[:-1]).astype(np.float32)
    precision = inside / (everywhere + 1)
    # A phrase that most other hits hold too is the subject of the list, and not of the group.
    precision *= 1 - (everywhere - inside) / (groups.others + 1)

    worth = phrases.worth.astype(np.float32)
    forms = tokens.corpus.tokens.take(tokens.places.take(starts[bounds[:-1]]))
    foreign = ~np.logical_or.reduceat(groups.in_language.take(hits), bounds[:-1])
    worth[foreign] *= _OTHER_LANGUAGE
    worth[~foreign & (tokens.corpus.forms["language"][forms] != groups.language)] *= _OTHER_SCRIPT

    scores = worth * share**_SHARE_POWER * precision**PRECISION_POWER
    scores *= np.interp(title_share, _TITLE_SHARES, (1, _IN_TITLES))
    least = _SNIPPET_EXAMPLE if groups.request.snippets else _EXAMPLE
    return scores * np.minimum(plain_share / least, 1), plain_share


def _members_among(membership: Array, hits: Array, bounds: Array) -> Array:
    """Groups × runs: how many of each run of `hits`, between `bounds`, are in each group."""
    before = np.zeros((len(membership), len(hits) + 1), np.int32)
    membership.take(hits, axis=1).cumsum(1, np.int32, before[:, 1:])
    return np.diff(before.take(bounds, axis=1)).astype(np.float32)


def _first_with_title(tokens: Tokens) -> Array:
    """Which hits are the first with their title's words. A long thread is one vote, not many."""
    words = tokens.keys.take(tokens.terms) * (tokens.terms < tokens.content_terms)
    sums = np.add.reduceat(words, tokens.bounds[:-1])[TITLE::SECTIONS]
    first = np.zeros(len(sums), bool)
    first[np.unique(sums, return_index=True)[1]] = True
    return first


def _vectors(features: Features, terms: Array) -> Array:
    """A unit vector for each row of terms, which are padded with -1: the sum of its words'."""
    roles = features.tokens.roles.take(terms)
    is_word = (terms >= 0) & (roles <= Role.QUERY)
    distinct, columns = np.unique(terms[is_word], return_inverse=True)
    weights = np.zeros((len(terms), len(distinct)), np.float32)
    asked = roles[is_word] == Role.QUERY
    weights[is_word.nonzero()[0], columns] = np.where(asked, _QUERY_WEIGHT, 1)
    return unit_rows(weights @ features.pretrained_vectors(distinct))
