"""A record as a `Result`. Documents are read only when they are looked at."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

import numpy as np

from searchclust.arrays import Array
from searchclust.backend import Matches, Snapshot
from searchclust.document import Document
from searchclust.errors import NotFoundError, OptionError
from searchclust.folders.membership import MembershipScores
from searchclust.folders.saved.following import absent
from searchclust.folders.saved.record import Member, Outline, Record
from searchclust.folders.saved.searching import query_words
from searchclust.folders.saved.space import HitSpace
from searchclust.formats.shapes import HitData
from searchclust.lazy import Memo, cached_property
from searchclust.result import OTHER, Folder, Result
from searchclust.search.chosen import fetch_hits
from searchclust.search.hits import Findings, Hit, Ranking
from searchclust.search.matches import Computed
from searchclust.search.snippets import Marked
from searchclust.text import fold

_BATCH = 200
MOST_ANALYSED = 2000  # hits. Of more, the words that tie each to its folder are not worked out.


@dataclass(slots=True, eq=False)
class SavedHit(Hit):
    """A hit of saved folders."""

    _view: "View" = field(repr=False)

    @property
    def missing(self) -> bool:
        """Whether the document has left the index. Only its title and address then remain."""
        return self.id in self._view.missing

    @property
    def new(self) -> bool:
        """Whether the latest refresh that found anything brought it."""
        return self._view.record.members[self.id].arrived == self._view.latest_arrival

    @property
    def corrected(self) -> bool:
        """Whether a person put it where it is."""
        return self._view.record.members[self.id].filed_by == "person"

    def __reduce__(self) -> tuple[Any, ...]:
        """A view holds an open index, so what is pickled is the plain hit."""
        return Hit, (self.id, self.score, self.rank, self._ranking)

    def to_dict(self) -> HitData:
        described: Any = {"missing": self.missing, "new": self.new, "corrected": self.corrected}
        return Hit.to_dict(self) | described  # type: ignore[no-any-return]


class View:
    """One record with one state of the index."""

    def __init__(self, record: Record, snapshot: Snapshot) -> None:
        self.record, self.snapshot = record, snapshot
        self.memo = Memo()  # for what is worked out from this view

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.record.folders, self.record.members)

    @cached_property
    def missing(self) -> set[str]:
        return absent(self.snapshot, self.record.members)

    @cached_property
    def words(self) -> list[str]:
        return query_words(self.record.search, self.snapshot)

    @cached_property
    def latest_arrival(self) -> int | None:
        return max((member.arrived for member in self.record.members.values()), default=0) or None

    @cached_property
    def new(self) -> list[str]:
        members = self.record.members
        return [
            id_ for id_ in self.outline.hits[None] if members[id_].arrived == self.latest_arrival
        ]

    @cached_property
    def excluded(self) -> list[str]:
        return [id_ for id_, member in self.record.members.items() if member.excluded]

    def document(self, hit: Hit) -> Document:
        """What a member's `document` is, given the hit as it was fetched."""
        return hit.document

    def folder_id(self, name: str | int) -> str | None:
        """By its id or label; None for Other. The id of a merged folder leads to its successor."""
        folders, wanted = self.record.folders, str(name)
        for _ in folders:  # bounded, since an imported file may have a circle of successors
            if wanted not in folders or not (successor := folders[wanted].successor):
                break
            wanted = successor
        if wanted in folders and not folders[wanted].deleted:
            return wanted
        if fold(wanted) == OTHER:
            return None
        outline = self.outline
        named = [i for i in outline.below(None) if fold(wanted) == fold(folders[i].label)]
        if len(named) > 1:
            raise OptionError(
                f"Several folders are called {wanted!r}: {', '.join(named)}. Give an id."
            )
        if not named:
            raise NotFoundError(f"There is no folder {wanted!r} in {self.record.name!r}.")
        return named[0]

    def hits(self, ids: Sequence[str]) -> list[SavedHit]:
        """Some members, ranked in the order given."""
        return self._hits(_BatchedRanking(self, ids))

    @cached_property
    def result(self) -> Result:
        outline, members = self.outline, self.record.members
        ranking = _BatchedRanking(self, outline.hits[None])
        hits: dict[str, Hit] = {hit.id: hit for hit in self._hits(ranking)}

        def folder(id_: str) -> Folder:
            ids = outline.hits[id_]
            return Folder(
                id_,
                outline.folders[id_].label,
                [hits[each] for each in ids],
                lambda: [members[each].strength for each in ids],
                partial(self._telling_words, ids),
                lambda: list(map(folder, outline.children[id_])),
                outline.folders[id_].summary,
            )

        folders, query = list(map(folder, outline.children[None])), self.record.search.query
        is_analysed = len(hits) <= MOST_ANALYSED and hits.keys() - self.missing
        vectors = self._vectors if is_analysed else None
        listed = list(hits.values())
        return Result(query, self.record.algorithm, len(listed), listed, folders, ranking, vectors)

    def _hits(self, ranking: Ranking) -> list[SavedHit]:
        return [SavedHit(id_, 0.0, n, ranking, self) for n, id_ in enumerate(ranking.matches.ids)]

    @cached_property
    def _space(self) -> HitSpace:
        ids = self.outline.hits[None]
        return HitSpace(self.snapshot, ids if len(ids) <= MOST_ANALYSED else (), self.words)

    def _vectors(self) -> Array:
        vectors, rows = self._space.features.vectors, self._space.rows
        with_blank = np.vstack([vectors, np.zeros_like(vectors[:1])])
        return with_blank.take([rows.get(id_, -1) for id_ in self.outline.hits[None]], axis=0)

    @cached_property
    def _scores(self) -> MembershipScores:
        return MembershipScores(self._space.features, np.empty(0))

    def _telling_words(self, ids: list[str]) -> list[list[str]]:
        rows = self._space.rows_of(ids)
        words = iter(self._scores.words(rows) if len(rows) else ())
        return [next(words) if id_ in self._space.rows else [] for id_ in ids]


class _BatchedRanking(Ranking):
    """Each hit's part is taken from the ranking of its batch. The missing have their own."""

    def __init__(self, view: View, ids: Sequence[str]) -> None:
        snapshot, record = view.snapshot, view.record

        @cache
        def batch(number: int) -> dict[str, Hit]:
            own = ids[number * _BATCH : (number + 1) * _BATCH]
            present = [id_ for id_ in own if id_ not in view.missing]
            gone = [_remains(id_, record.members[id_]) for id_ in own if id_ in view.missing]
            corpus = partial(snapshot.analyzer.excerpts, gone)
            parts = [Matches([d.id for d in gone], [0.0] * len(gone), len(gone), gone, (), corpus)]
            if present and record.search.query:
                parts.append(fetch_hits(snapshot, present, record.search.query))
            elif present:
                parts.append(snapshot.fetch(present))
            return {hit.id: hit for part in parts for hit in Ranking(part).hits()}

        def each(part: Callable[[Hit], Any]) -> Sequence[Any]:
            return Computed(len(ids), lambda rank: part(batch(rank // _BATCH)[ids[rank]]))

        self._each, size = each, len(ids)
        documents, is_exact = each(view.document), each(lambda hit: hit.exact)
        corpus = partial(snapshot.analyzer.excerpts, documents)
        passages = each(lambda hit: hit.passages).__getitem__
        findings = Findings(
            lambda ranks: corpus().take(ranks), passages, lambda: sum(is_exact), lambda: is_exact
        )
        super().__init__(Matches(ids, [0.0] * size, size, documents, (), corpus, findings=findings))

    @cached_property
    def snippets(self) -> Sequence[Marked]:
        return self._each(lambda hit: Marked(hit.snippet, hit.marks))

    @cached_property
    def titles(self) -> Sequence[Marked]:
        return self._each(lambda hit: Marked(hit.title, hit.title_marks))


def _remains(id: str, member: Member) -> Document:
    return Document(id, member.title, url=member.url)
