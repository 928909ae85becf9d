"""Choosing and filtering folder labels, for every algorithm."""

from searchclust.folders.labels.filters import LabelFilter
from searchclust.folders.labels.labeller import Label, label_groups

__all__ = ["Label", "LabelFilter", "label_groups"]
