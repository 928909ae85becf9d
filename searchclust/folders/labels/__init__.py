"""Choosing and filtering folder labels, for every algorithm.

In this package a *field* is a field of knowledge, such as Chemistry, and not metadata. A *heading*
is a noun that names a subject by itself, as a library's subject heading does.
"""

from searchclust.folders.labels.choosing import noun_phrase_labels
from searchclust.folders.labels.filters import LabelFilter
from searchclust.folders.labels.labelling import label_groups
from searchclust.folders.labels.request import Label, LabelRequest

__all__ = ["Label", "LabelFilter", "LabelRequest", "label_groups", "noun_phrase_labels"]
