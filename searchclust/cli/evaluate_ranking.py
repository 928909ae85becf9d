"""The part of `searchclust evaluate` that scores ranking on judged queries."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

import click

from searchclust.cli.flags import bundle
from searchclust.cli.terminal import counted, show, styled, table, tell, write_json

if TYPE_CHECKING:
    from searchclust.evaluate import RankingScores

_LISTED = 5  # ids that a note names
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@dataclass(frozen=True)
class JudgedSet:
    """Where the queries, their judgements and the documents are, and how to search them.

    With no `corpus`, the index is searched.
    """

    topics: Path | None
    qrels: Path | None
    topic_field: str
    match: str
    corpus: Sequence[str] = ()

    def with_paths(self, paths: Sequence[str]) -> Self:
        """The command's paths are the documents, or a BEIR folder that has whatever is missing."""
        from searchclust.evaluate import beir_files

        found = beir_files(Path(paths[0])) if len(paths) == 1 else {}
        if not found:
            return replace(self, corpus=paths)
        if not self.qrels and len(found["qrels"]) != 1:
            names = ", ".join(map(str, found["qrels"])) or "the folder has none"
            raise click.UsageError(f"Choose the judgements with --qrels: {names}.")
        return replace(
            self,
            topics=self.topics or found["queries"][0],
            qrels=self.qrels or found["qrels"][0],
            corpus=list(map(str, found["corpus"])),
        )


judged_options = bundle(
    "judged",
    JudgedSet,
    click.Option(
        ["--topics", "--queries", "topics"],
        type=_FILE,
        help="Score ranking on these queries: TREC topics, or BEIR's queries.jsonl.",
    ),
    click.Option(["--qrels"], type=_FILE, help="The judgements, as TREC or BEIR saves them."),
    click.Option(
        ["--topic-field"],
        type=click.Choice(["title", "description", "narrative"]),
        default="title",
        help="The part of a TREC topic to search for.  [default: title]",
    ),
    click.Option(
        ["--match"],
        type=click.Choice(["auto", "all", "any"], case_sensitive=False),
        default="auto",
        help="Which documents match a judged query, as for search.  [default: auto]",
    ),
)


def show_ranking(scores: "RankingScores", hits: int, as_json: bool) -> None:
    """The means go to standard output, and whatever may explain them to standard error."""
    if as_json:
        each = {id_: measures._asdict() for id_, measures in scores.queries.items()}
        write_json({"hits": hits, **scores.mean._asdict(), **vars(scores), "queries": each})
    else:
        headings = "nDCG@10", f"MAP@{hits}", f"recall@{hits}", f"MRR@{hits}", "P@10", "empty"
        rows = [
            [styled(heading, bold=True) for heading in headings],
            [*(f"{mean:.3f}" for mean in scores.mean), f"{len(scores.empty):,}"],
        ]
        show([f"Means over {counted(len(scores.queries), 'query', 'queries')}", *table(rows)])
    for note in _notes(scores):
        tell(note)


def _notes(scores: "RankingScores") -> Iterator[str]:
    for singular, plural, fate, ids in (
        ("query", "queries", "found nothing, scoring 0", scores.empty),
        ("query", "queries", "left out, having no judgement", scores.unjudged),
        ("judged id", "judged ids", "left out, having no query", scores.missing_queries),
        ("relevant document", "relevant documents", "not in the index", scores.missing_documents),
    ):
        if ids:
            listed = ", ".join(ids[:_LISTED]) + ", …" * (len(ids) > _LISTED)
            yield f"{counted(len(ids), singular, plural)} {fate}: {listed}"
    for id_, cause in list(scores.refused.items())[:_LISTED]:
        yield f"Query {id_} was refused: {cause}"
