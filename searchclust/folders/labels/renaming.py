"""Lets the labeller that the user chose rename folders, and treats its words as untrusted."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from searchclust.errors import PluginError, SearchclustError
from searchclust.folders.labels.request import Label, LabelRequest
from searchclust.folders.notes import Note
from searchclust.options import Options
from searchclust.plugin import Labeller
from searchclust.registry import guarded
from searchclust.text import fold

LONGEST_LABEL = 80  # characters; anything longer is no name, and is refused
LONGEST_SUMMARY = 300  # characters; the rest is cut off
_JOINERS = "\u200c\u200d"  # invisible, but part of the spelling of Persian and Indic words


@dataclass
class Renamer:
    """Serves one result. Its `notes` grow as sub-folders are opened."""

    labeller: Labeller
    options: Options | None
    failure: str | None = None
    refused: list[str] = field(default_factory=list)
    """The ordinary labels that stayed because the new ones could not be used."""

    @property
    def notes(self) -> list[Note]:
        name, notes = self.labeller.name, []
        if self.failure:
            notes.append(Note("labeller_failed", {"labeller": name, "cause": self.failure}))
        if self.refused:
            notes.append(Note("labels_refused", {"labeller": name, "count": len(self.refused)}))
        return notes

    def labels(self, request: LabelRequest) -> list[Label]:
        """A label for each group. `request.given` are the ordinary ones, which stand by default."""
        ordinary = [text or "" for text in request.given]
        filters, labels = request.filters, list(map(Label, ordinary))
        preferred = len(filters.unused_preferred([]))
        taken = {"other", *map(fold, (*request.above, *ordinary))}
        for group, new in enumerate(self._ask(request)):
            if new is None:
                continue
            own, text = ordinary[group], _one_line(new.text)
            text = filters.mended(text) if len(text) <= LONGEST_LABEL else ""
            if not text or (fold(text) in taken and fold(text) != fold(own)):
                self.refused.append(own)
                continue
            if len(filters.unused_preferred([own])) < preferred:
                text = own  # the user asked for this name
            taken.add(fold(text))
            summary = _one_line(new.summary or "")
            if len(summary) > LONGEST_SUMMARY:
                summary = f"{summary[: LONGEST_SUMMARY - 1]}…"
            labels[group] = Label(text, summary or None)
        return labels

    def _ask(self, request: LabelRequest) -> Sequence[Label | None]:
        """After one failure the labeller is not asked again, so that no wait is repeated."""
        if not self.failure:
            try:
                return run_labeller(self.labeller, request, self.options)
            except SearchclustError as error:
                self.failure = _one_line(str(error)).rstrip(".")[:LONGEST_SUMMARY] or "no cause"
        return []


def run_labeller(labeller: Labeller, request: LabelRequest, options: Any) -> list[Label | None]:
    """What a labeller returns, with plain strings as `Label`s. Raises if it is malformed."""
    returned = guarded(labeller.name, lambda: labeller.label(request, options))
    count = len(request.membership)
    if not isinstance(returned, list | tuple) or len(returned) != count:
        raise PluginError(f"Plugin {labeller.name} must return a list of {count} labels.")
    labels = [Label(each) if isinstance(each, str) else each for each in returned]
    if not all(label is None or _is_label(label) for label in labels):
        raise PluginError(f"Each label of plugin {labeller.name} must be text, a Label or None.")
    return labels


def _is_label(given: Any) -> bool:
    return (
        isinstance(given, Label)
        and isinstance(given.text, str)
        and isinstance(given.summary, str | None)
    )


def _one_line(text: str) -> str:
    """Without control characters, or the invisible ones that reorder text on a screen."""
    shown = (
        character
        for character in " ".join(text[: 10 * LONGEST_SUMMARY].split())
        if unicodedata.category(character) not in ("Cc", "Cf", "Cs") or character in _JOINERS
    )
    return "".join(shown).strip()
