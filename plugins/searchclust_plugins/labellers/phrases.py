"""The default labeller, whose labels also stand wherever another one fails."""

from searchclust import Labeller, hookimpl
from searchclust.folders.labels import noun_phrase_labels


@hookimpl
def searchclust_labellers() -> list[Labeller]:
    summary = "The default: names each folder by a noun phrase that fits its hits."
    return [Labeller("phrases", lambda request, _: noun_phrase_labels(request), summary=summary)]
