"""Turns files into documents, and holds what a reader plugin builds on."""

from searchclust.plugin import Reader
from searchclust.reading.anchored import AnchoredText
from searchclust.reading.files import read_documents
from searchclust.reading.reader import Paper, Record, Withdrawn, starts_like
from searchclust.reading.report import Merge, Problem, Report
from searchclust.reading.source import Source

__all__ = [
    "AnchoredText",
    "Merge",
    "Paper",
    "Problem",
    "Reader",
    "Record",
    "Report",
    "Source",
    "Withdrawn",
    "read_documents",
    "starts_like",
]
