"""Runs an algorithm over cases, and averages how it did."""

from collections.abc import Sequence
from statistics import fmean, median
from time import perf_counter
from typing import Any, NamedTuple

from searchclust.errors import InputError
from searchclust.evaluate.cases import Case
from searchclust.evaluate.metrics import ari, best_match, coverage


class Scores(NamedTuple):
    """Means over the cases' top-level folders, but for the time, which is their median."""

    precision: float
    recall: float
    f: float
    ari: float
    coverage: float
    folders: float
    milliseconds: float


def score(cases: Sequence[Case], **choices: Any) -> Scores:
    """The keywords are those of a search: `algorithm`, `options`, `max_folders` and so on."""
    if not cases:
        raise InputError("There is nothing to score.")
    cases[0].group(**choices)  # loading code and models is no part of the time
    rows, times = [], []
    for case in cases:
        start = perf_counter()
        result = case.group(**choices)
        times.append(1000 * (perf_counter() - start))
        folders = [[hit.id for hit in folder.hits] for folder in result.folders]
        agreement = *best_match(case.classes, folders), ari(case.classes, folders)
        rows.append((*agreement, coverage(folders, len(result.hits)), len(folders)))
    return Scores._make([*map(fmean, zip(*rows, strict=True)), median(times)])
