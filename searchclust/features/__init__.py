"""What a clusterer knows about the hits."""

from searchclust.features.collection import Collection
from searchclust.features.features import Features
from searchclust.features.matrices import Matrix, with_unit_rows, with_values
from searchclust.features.phrases import Phrases, repeats
from searchclust.features.pretrained import forms_with_vectors
from searchclust.features.tokens import Role, Tokens

__all__ = [
    "Collection",
    "Features",
    "Matrix",
    "Phrases",
    "Role",
    "Tokens",
    "forms_with_vectors",
    "repeats",
    "with_unit_rows",
    "with_values",
]
