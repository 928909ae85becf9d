"""What a reader should be told about how the folders came out."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from searchclust.formats.shapes import NoteData

MESSAGES = {
    "sampled": "The folders were found in a sample of {sample:,} of the {hits:,} hits. "
    "The rest were filed into them.",
    "preferred_unused": "No folder fits these preferred labels: {labels}.",
    "nothing_finer": "These hits have no finer folders.",
    "too_few_hits": "There are no folders, because grouping takes {least} different texts or more.",
    "no_words": "There are no folders, because the hits have no words to group by "
    "besides the query, stop words and banned labels.",
    "no_groups": "There are no folders, because {algorithm} found no hits alike enough "
    "with these options.",
    "labeller_failed": "The labeller {labeller} failed, so ordinary labels are shown: {cause}.",
    "labels_refused": "The labeller {labeller} gave no usable name for {count} of the folders, "
    "which keep their ordinary labels.",
    "encoder_unused": "The query was answered without the encoder. {cause}",
    "no_labels": "There are no folders, because no label for them was allowed.",
}


@dataclass(frozen=True)
class Note:
    """`kind` is a key of `MESSAGES`. With `values`, a front end can word it in any language."""

    kind: str
    values: dict[str, Any] = field(default_factory=dict)

    @property
    def message(self) -> str:
        """The note in English."""
        shown = {k: ", ".join(v) if isinstance(v, list) else v for k, v in self.values.items()}
        return MESSAGES[self.kind].format(**shown)

    def to_dict(self) -> "NoteData":
        return {"kind": self.kind, "values": self.values, "message": self.message}
