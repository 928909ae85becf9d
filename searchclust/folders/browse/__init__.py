"""The whole collection as a tree of topics."""

from searchclust.folders.browse.building import topic_tree
from searchclust.folders.browse.results import browse
from searchclust.folders.browse.tree import Topic, TopicTree

__all__ = ["Topic", "TopicTree", "browse", "topic_tree"]
