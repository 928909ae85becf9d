"""Choosing and filtering folder labels, for every algorithm."""

from searchclust.folders.labels.choosing import noun_phrase_labels
from searchclust.folders.labels.filters import LabelFilter
from searchclust.folders.labels.labelling import label_groups
from searchclust.folders.labels.request import Label, LabelRequest

__all__ = ["Label", "LabelFilter", "LabelRequest", "label_groups", "noun_phrase_labels"]
