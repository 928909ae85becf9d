"""Options that mean the same in every algorithm that takes them."""

from typing import Annotated

from searchclust import about

FolderCount = Annotated[
    Annotated[int, about("A number of folders.", ge=1, le=100)] | None,
    about("The number of folders. Left out, it is chosen to suit the hits."),
]
Meaning = Annotated[
    float,
    about("How much word vectors count beside shared words. 0 is TF-IDF alone.", ge=0, le=1),
]
Iterations = Annotated[int, about("Stop after this many rounds, settled or not.", ge=1, le=300)]
