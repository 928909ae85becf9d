"""Choosing and filtering folder labels, for every algorithm."""

from searchclust.labels.labeller import Label, label_groups

__all__ = ["Label", "label_groups"]
