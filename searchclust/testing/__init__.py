"""What the tests of a plugin can use."""

from searchclust.testing.clusterers import check_clusterer
from searchclust.testing.conformance import ConformanceError
from searchclust.testing.encoders import check_encoder
from searchclust.testing.labellers import check_labeller
from searchclust.testing.planted import planted_topics
from searchclust.testing.segmenters import check_segmenter

__all__ = [
    "ConformanceError",
    "check_clusterer",
    "check_encoder",
    "check_labeller",
    "check_segmenter",
    "planted_topics",
]
