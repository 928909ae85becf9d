"""Scores broad fields as names for each group, much as phrases are scored.

A hit belongs to the field that its vector is nearest to, which stands in for holding a phrase.
"""

import numpy as np

from searchclust.arrays import Array, locate
from searchclust.folders.labels.fields import fields
from searchclust.folders.labels.groups import CLOSENESS_WEIGHT, PRECISION_POWER, Candidate, Groups
from searchclust.text.languages import CODES

_SHORTLIST = 4  # fields for each group
_FIELD, _CLASS = 2.4, 1.4  # the worth of "Chemistry", and of the broader "Science"
_CLOSENESS = (0.08, 0.22)  # a field counts for nothing below this range, and fully above it
_SHARED = (0.13, 0.33)  # a field loses its worth as its cosine with other hits rises through this
_OUTSIDE_WEIGHT = 0.7  # how much a field loses by its share of the other groups' hits
_UNNAMED = 0.55  # its worth if no hit of the group has its name, which would confirm it
_YIELDING = 0.95  # how much it loses if the group's best phrase is in every hit
# A few words often point to the wrong field, so snippets get one only to stand in for a
# translation: with this worth, in a list with this share of hits in other languages.
_OF_SNIPPETS, _MIXED = 0.3, 0.15


def field_candidates(groups: Groups) -> list[list[Candidate]]:
    """For each group, its shortlist of fields."""
    request, language = groups.request, CODES[groups.language]
    if request.snippets and groups.in_language.mean() >= 1 - _MIXED:
        return [[] for _ in groups.members]
    table = fields()
    if language not in table.names[0]:
        return [[] for _ in groups.members]
    holders = table.holders(request.features.pretrained_hits)
    inside, everywhere = groups.members @ holders.T, holders.sum(axis=1)
    outside = (everywhere - inside) / np.maximum(groups.others, 1)
    # Below the top level, a field that the whole parent shares says nothing.
    outside *= 1 if request.above else _OUTSIDE_WEIGHT
    share = np.maximum((inside - 1) / groups.sizes - outside, 0)
    worth = np.where(table.covers.sum(axis=1) > 1, _CLASS, _FIELD)
    worth *= _OF_SNIPPETS if request.snippets else 1
    # A field that the hits outside the group are near too is the subject of the whole list.
    cosines = request.features.pretrained_hits @ table.vectors.T
    elsewhere = (1 - groups.members) @ cosines / np.maximum(groups.others, 1)
    worth = worth * np.interp(elsewhere, _SHARED, (1, 0))
    scores = worth * share * (inside / (everywhere + 1)) ** PRECISION_POWER

    scores[~_named_in_hits(groups, [terms[language] for terms in table.terms])] *= _UNNAMED

    best = np.argsort(-scores, axis=1)[:, :_SHORTLIST]
    shortlisted = np.arange(len(best))[:, None], best
    closeness = groups.closeness(table.vectors[best])
    scores = scores[shortlisted] * np.exp(CLOSENESS_WEIGHT * closeness)
    scores *= np.interp(closeness, _CLOSENESS, (0, 1))
    columns = scores.tolist(), (inside / groups.sizes)[shortlisted].tolist(), best.tolist()
    return [
        [
            Candidate(score, share, table.terms[n][language], field=table.names[n][language])
            for score, share, n in zip(*group, strict=True)
            if score > 0
        ]
        for group in zip(*columns, strict=True)
    ]


def _named_in_hits(groups: Groups, names: list[frozenset[int]]) -> Array:
    """Groups × names: whether a hit of the group has the name. One of two words never counts."""
    tokens = groups.request.features.tokens
    keys = np.array([min(name) if len(name) == 1 else 0 for name in names], np.uint64)
    terms, found = locate(tokens.keys[: tokens.content_terms], keys)
    name_of_term = np.full(len(tokens.keys), -1, np.int16)
    name_of_term[terms[found]] = np.flatnonzero(found)
    places = np.flatnonzero(name_of_term.take(tokens.terms) >= 0)
    holds = np.zeros((groups.members.shape[1], len(names)), np.float32)
    holds[tokens.hits.take(places), name_of_term.take(tokens.terms.take(places))] = 1
    named: Array = groups.members @ holds > 0
    return named


def with_fields(phrases: list[Candidate], fields: list[Candidate]) -> list[Candidate]:
    """Both kinds of name for one group. The more hits share a phrase, the less it needs a field."""
    ascending = sorted(phrases, key=lambda phrase: phrase.score)
    need = 1 - _YIELDING * ascending[-1].share if ascending else 1
    names = {phrase.terms: phrase for phrase in ascending}
    for field in fields:
        # If the hits use the field's own name, the two scores add up.
        same = names.get(field.terms)
        if not (same and same.preferred):
            score = need * field.score + (same.score if same else 0)
            names[field.terms] = field._replace(score=score)
    return list(names.values())
