"""Documents that the user chose by id, shown as a search for some query would show them."""

from collections.abc import Sequence
from dataclasses import replace

from searchclust.backend import Matches, Snapshot
from searchclust.errors import NotFoundError, QueryError
from searchclust.query import tree
from searchclust.search.expansion import LikeWord, like_words
from searchclust.search.hits import with_near_matches
from searchclust.search.passage_hits import fetch_passages
from searchclust.search.passages import Marker, Passage
from searchclust.search.question import Question, question_of_words, read_question
from searchclust.search.ranking import CANDIDATES, presented
from searchclust.text.passages import passage_spans


def fetch_hits(snapshot: Snapshot, ids: Sequence[str], query: str) -> Matches:
    """The documents with these ids, or the passages if they are the ids of passages."""
    question, matches = _question(query, snapshot), snapshot.fetch(ids)
    if missing := set(ids).difference(matches.ids):
        words = question.words_to_mark(_pattern_words(snapshot, question, None))
        if passages := fetch_passages(snapshot, ids, words):
            return passages
        raise NotFoundError(f"The index has no document {min(missing)!r}.")
    is_exact = snapshot.which([question.exact], ids)[0] if question.plain else None
    has_near = is_exact is not None and not is_exact.all()
    like: list[LikeWord] = like_words(question.words, snapshot) if has_near else []
    matches = replace(matches, words=_pattern_words(snapshot, question, ids))
    matches = presented(matches, question, like)
    if is_exact is None:
        return matches
    return with_near_matches(matches, lambda: int(is_exact.sum()), is_exact.tolist)


def all_passages(snapshot: Snapshot, id: str, query: str) -> list[Passage]:
    matches = fetch_hits(snapshot, [id], query)
    document = matches.documents[0]
    marker = Marker(
        matches.whole().corpora if matches.analysed else [matches.corpus()], matches.words
    )
    return [Passage.of(document, span, marker) for span in passage_spans(document)]


def _question(query: str, snapshot: Snapshot) -> Question:
    """The text need not be a valid query, since nothing is searched for."""
    try:
        return read_question(query, snapshot)
    except QueryError:
        return question_of_words(snapshot.analyzer.words(query), snapshot)


def _pattern_words(
    snapshot: Snapshot, question: Question, ids: Sequence[str] | None
) -> Sequence[str]:
    """What the query's wildcards and fuzzy words stand for, in these documents or in any."""
    patterns = [leaf for leaf in tree.sought(question.exact) if isinstance(leaf, tree.Inexact)]
    if not patterns:
        return ()
    among = [] if ids is None else [tree.OneOf(tree.ID, tuple(ids))]
    return snapshot.search(tree.all_of(tree.any_of(*patterns), *among), CANDIDATES).words
