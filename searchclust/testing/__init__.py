"""What the tests of a plugin can use."""

from searchclust.testing.conformance import ConformanceError, check_clusterer
from searchclust.testing.planted import planted_topics

__all__ = ["ConformanceError", "check_clusterer", "planted_topics"]
