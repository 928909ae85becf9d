"""Follows saved hits whose ids have changed, so that no edit is lost with an old id."""

from collections import Counter
from collections.abc import Collection, Mapping
from itertools import compress

from msgspec.structs import replace

from searchclust.backend import Snapshot
from searchclust.folders.saved.record import Member, Record, title_of
from searchclust.query import tree
from searchclust.sync import current_ids

_TELLING_TITLE = 24  # bytes. A shorter title, such as "Introduction", may be another work's.
_AT_ONCE = 10_000  # ids in one request


def absent(snapshot: Snapshot, ids: Collection[str]) -> set[str]:
    """Those that the index does not have."""
    listed, found = list(ids), set[str]()
    for start in range(0, len(listed), _AT_ONCE):
        batch = listed[start : start + _AT_ONCE]
        found.update(compress(batch, snapshot.which([tree.Everything()], batch)[0].tolist()))
    return set(listed) - found


def with_current_ids(record: Record, snapshot: Snapshot) -> Record:
    """After files have moved, or the records of one paper were merged."""
    search = record.search
    samples = (id_ for topic in search.within for id_ in topic.ids)
    ids = [*record.members, *search.passed_over, *search.partial, *samples]
    return renamed(record, current_ids(snapshot, ids))


def found_by_title(record: Record, snapshot: Snapshot, among: Mapping[str, str]) -> dict[str, str]:
    """New ids for the members that are `among` some titles, by id, under another id.

    A member whose own id still has its title stays as it is.
    """
    twins = _same_titles(record.members, among)
    own = snapshot.fetch(list(twins)).documents if twins else ()
    now = {document.id: title_of(document).casefold() for document in own}
    was = {id_: record.members[id_].title.casefold() for id_ in twins}
    return {old: new for old, new in twins.items() if now.get(old) != was[old]}


def _same_titles(members: Mapping[str, Member], others: Mapping[str, str]) -> dict[str, str]:
    """For each member, the id of the document that has its title, if no other has either's."""
    titles = {id_: member.title.casefold() for id_, member in members.items()}
    counts = Counter(titles.values())
    holders: dict[str, list[str]] = {
        title: [] for title, n in counts.items() if n == 1 and len(title.encode()) >= _TELLING_TITLE
    }
    for id_, title in others.items():
        holders.get(title.casefold(), []).append(id_)
    found = {id_: holders.get(title, []) for id_, title in titles.items()}
    return {id_: ids[0] for id_, ids in found.items() if len(ids) == 1 and ids[0] != id_}


def renamed(record: Record, new_ids: Mapping[str, str]) -> Record:
    """Where two members become one, a person's latest decision about either of them stands."""
    if not new_ids:
        return record

    def authority(id_: str) -> tuple[bool, int, bool]:
        member = record.members[id_]
        is_persons = member.filed_by == "person"
        return is_persons, member.revision * is_persons, bool(member.folders)

    def current(ids: list[str]) -> list[str]:
        return [new_ids.get(id_, id_) for id_ in ids]

    earlier: dict[str, str] = {}  # for each id of today, the member that counts
    for id_ in record.members:
        now = new_ids.get(id_, id_)
        earlier[now] = max(earlier.get(now, id_), id_, key=authority)
    kept = {old: now for now, old in earlier.items()}
    history = [
        replace(step, members={kept[id_]: was for id_, was in step.members.items() if id_ in kept})
        for step in record.history
    ]
    search = replace(
        record.search,
        passed_over=current(record.search.passed_over),
        partial=current(record.search.partial),
        within=[replace(topic, ids=current(topic.ids)) for topic in record.search.within],
    )
    members = {now: record.members[old] for now, old in earlier.items()}
    return replace(record, members=members, history=history, search=search)
