"""The whole collection as a tree of topics."""

from searchclust.browse.building import topic_tree
from searchclust.browse.results import browse
from searchclust.browse.tree import Topic, TopicTree

__all__ = ["Topic", "TopicTree", "browse", "topic_tree"]
