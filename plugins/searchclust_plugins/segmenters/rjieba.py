"""Lists the default segmenter, which the core holds so that it can analyse text with no plugin."""

from searchclust import Segmenter, hookimpl
from searchclust.text import DEFAULT_SEGMENTER


@hookimpl
def searchclust_segmenters() -> list[Segmenter]:
    return [DEFAULT_SEGMENTER]
