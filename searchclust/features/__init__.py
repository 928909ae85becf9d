"""What a clusterer knows about the hits."""

from searchclust.features.collection import Collection
from searchclust.features.features import Features
from searchclust.features.phrases import Phrases
from searchclust.features.tokens import Role, Tokens

__all__ = ["Collection", "Features", "Phrases", "Role", "Tokens"]
