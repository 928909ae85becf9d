"""Choosing and filtering folder labels, for every algorithm."""

from searchclust.labels.filters import LabelFilter
from searchclust.labels.labeller import Label, label_groups

__all__ = ["Label", "LabelFilter", "label_groups"]
