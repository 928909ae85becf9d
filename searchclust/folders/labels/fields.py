"""Broad fields of knowledge, which name a folder whose hits share a subject but not a phrase."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from searchclust.arrays import Array, offsets, unit_rows
from searchclust.features import Tokens
from searchclust.features.pretrained import word_vectors
from searchclust.text import key, stem
from searchclust.text.normalize import simplify

WORDS = Path(__file__).with_name("words")
# How much of a field's mean cosine with all the hits is discounted. Otherwise every page of a
# programming manual would belong to Programming, and none to Networking.
_USUAL = 0.5
_NEAR = 0.15  # the least cosine between a hit and the field that it belongs to
# The hits are in Traditional characters if this share of a sample of their words is.
_SAMPLE, _TRADITIONAL_SHARE = 60, 0.25


@dataclass(frozen=True)
class Fields:
    """The fields of `words/fields.toml`, such as Chemistry, and then its classes: Science."""

    names: list[dict[str, str]]
    """For each, its name by language code."""
    terms: list[dict[str, frozenset[int]]]
    """The keys of those names' words."""
    vectors: Array
    """Names × dimensions, unit rows."""
    covers: Array
    """Names × fields: a field covers itself, and a class all its fields."""

    def holders(self, hits: Array) -> Array:
        """Names × hits: 1 where a hit's vector is nearest to a field that the name covers."""
        cosines = self.vectors[: self.covers.shape[1]] @ hits.T
        nearest = (cosines - _USUAL * cosines.mean(axis=1, keepdims=True)).argmax(axis=0)
        held: Array = self.covers[:, nearest] * (cosines.max(axis=0) > _NEAR)
        return held


@cache
def fields() -> Fields:
    classes = _classes()
    listed = [field for each in classes for field in each["fields"]]
    words = [field[kind].split() for field in listed for kind in ("headings", "clues")]
    vectors = unit_rows(word_vectors([word for some in words for word in some]))
    sums = unit_rows(np.add.reduceat(vectors, offsets(np.array(list(map(len, words))))[:-1]))
    sums = unit_rows(sums[::2] + sums[1::2])  # the headings count as much as the clues
    own = unit_rows(sums - sums.mean(axis=0))  # less what all the fields' words have in common
    numbers = np.arange(len(classes))
    within = numbers[:, None] == numbers.repeat([len(each["fields"]) for each in classes])
    covers = np.vstack([np.eye(len(listed)), within]).astype(np.float32)
    names = [each["names"] for each in (*listed, *classes)]
    terms = [{code: _terms(name) for code, name in each.items()} for each in names]
    return Fields(names, terms, unit_rows(covers @ own), covers)


def in_script_of(tokens: Tokens, name: str) -> str:
    """A field's name, in Traditional characters if the hits are written in those."""
    if name.isascii():
        return name
    forms = tokens.forms[: min(tokens.content_terms, _SAMPLE)]
    words = tokens.corpus.surfaces.take(forms).tolist()
    if sum(word != simplify(word) for word in words) < _TRADITIONAL_SHARE * len(words):
        return name
    return str(_to_traditional().convert(name))


def headings() -> list[str]:
    """The nouns that name a subject by themselves."""
    listed = (field for each in _classes() for field in each["fields"])
    return [word for field in listed for word in field["headings"].split()]


def _terms(name: str) -> frozenset[int]:
    return frozenset(key(stem(word)) for word in name.split())


@cache
def _to_traditional() -> Any:
    import opencc

    return opencc.OpenCC("s2t")


@cache
def _classes() -> list[dict[str, Any]]:
    return list(tomllib.loads((WORDS / "fields.toml").read_text(encoding="utf-8"))["classes"])
