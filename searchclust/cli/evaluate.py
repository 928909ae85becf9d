from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

import searchclust
from searchclust.cli import reports
from searchclust.cli.evaluate_ranking import JudgedSet, judged_options, show_ranking
from searchclust.cli.flags import LIST_HELP, bundle, values_of
from searchclust.cli.options import (
    OPTIONS,
    REFINE,
    Target,
    analysis_options,
    grouping_options,
    index_options,
    json_option,
    reading_options,
)
from searchclust.cli.terminal import counted, counting, progress, show, styled, table, write_json
from searchclust.errors import OptionError, PluginError, SearchclustError
from searchclust.registry import Registry
from searchclust.settings import MAX_HITS, Grouping, Settings

if TYPE_CHECKING:
    from searchclust import Document, Index
    from searchclust.evaluate import Case, RankingScores, Scores

_HEADINGS = "algorithm", "precision", "recall", "F", "ARI", "coverage", "folders", "time (ms)"
_FOLDER_FLAGS = "algorithms", "options", "refine", "label", "queries", *Grouping.__struct_fields__
_RANKING_FLAGS = "location", "topic_field", "match"
_CORPUS_FLAGS = "columns", "reader", "merge", "follow_links", *Settings.__struct_fields__

_collection_options = bundle(
    "collection",
    dict,
    click.Option(
        ["--label"],
        default="label",
        show_default=True,
        metavar="FIELD",
        help="The field that holds a document's class.",
    ),
    click.Option(
        ["-q", "--query", "queries"],
        multiple=True,
        help="Score the hits of this query; may be repeated. Without one, samples are scored.",
    ),
    click.Option(
        ["-n", "--hits"],
        type=click.IntRange(1, MAX_HITS),
        metavar="N",
        default=100,
        show_default=True,
        help="The size of a list of hits, or of a sample.",
    ),
)


@click.command(epilog=LIST_HELP)
@click.argument("paths", nargs=-1, metavar="[PATH]...", type=click.Path(allow_dash=True))
@click.option(
    "-a",
    "--algorithm",
    "algorithms",
    multiple=True,
    metavar="LIST",
    help="The algorithms to score.  [default: all]",
)
@bundle("method", lambda options, refine: (values_of(options), refine), OPTIONS, REFINE)
@_collection_options
@grouping_options
@judged_options
@reading_options
@analysis_options
@json_option
@index_options
def evaluate(
    paths: Sequence[str],
    algorithms: Sequence[str],
    method: tuple[dict[str, Any], str | None],
    collection: dict[str, Any],
    grouping: dict[str, Any],
    judged: JudgedSet,
    reading: dict[str, Any],
    analysis: dict[str, Any],
    as_json: bool,
    target: Target,
) -> None:
    """Score algorithms' folders on labelled documents, or ranking on judged queries.

    For folders, give labelled topics as JSON Lines, a list of hits on each line:

    \b
    {"query": "jaguar", "documents": [{"id": "a", "text": "..."}, ...],
     "subtopics": [{"documents": ["a", ...]}, ...]}

    Or give any files that `index` reads, with each document's class in a field.
    -o k=5 goes to every algorithm that has the option, and -o kmeans.k=5 to one.

    For ranking, give a BEIR folder, or --topics and --qrels. These are put to the documents in
    PATH or, with none, to the index.

    \b
    searchclust evaluate scifact/
    searchclust evaluate --topics topics.txt --qrels qrels.txt
    """
    judged = judged.with_paths(paths)
    scratch = _ScratchIndex(reading, analysis, target.plugins)
    if judged.topics or judged.qrels:
        reading["merge"] = bool(reading["merge"])  # merging would take away ids that were judged
        _refuse(_FOLDER_FLAGS, "scores folders, and cannot go with judged queries")
        show_ranking(
            _ranking(judged, target, scratch, collection["hits"]), collection["hits"], as_json
        )
    elif paths:
        _refuse(_RANKING_FLAGS, "needs --topics and --qrels")
        _score_folders(paths, algorithms, method, collection, grouping, scratch, as_json)
    else:
        raise click.UsageError("Give labelled documents, a BEIR folder, or --topics and --qrels.")


def _is_given(name: str) -> bool:
    source = click.get_current_context().get_parameter_source(name)
    return source is ParameterSource.COMMANDLINE


def _refuse(names: Collection[str], reason: str) -> None:
    """A flag that would have no effect is a mistake, and the scores would mislead."""
    for flag in click.get_current_context().command.params:
        if flag.name and flag.name in names and _is_given(flag.name):
            raise click.UsageError(f"{flag.opts[-1]} {reason}.")


@dataclass(frozen=True)
class _ScratchIndex:
    """Makes a temporary index, for documents that are given as files."""

    reading: dict[str, Any]
    analysis: dict[str, Any]
    plugins: Registry

    @contextmanager
    def open(self, paths: Sequence[str]) -> Iterator[tuple["Index", Iterator["Document"]]]:
        """An empty index, and the documents to put into it."""
        from searchclust.reading import Report, read_documents

        report = Report()
        documents = read_documents(paths, plugins=self.plugins, report=report, **self.reading)
        with (
            TemporaryDirectory() as folder,
            searchclust.open(folder, create=True, plugins=self.plugins, **self.analysis) as index,
        ):
            try:
                yield index, documents
            finally:
                reports.tell_findings(report, self.plugins)


def _ranking(
    judged: JudgedSet, target: Target, scratch: _ScratchIndex, hits: int
) -> "RankingScores":
    from searchclust.evaluate import judged_queries, read_qrels, read_queries, score_ranking

    if not (judged.topics and judged.qrels):
        raise click.UsageError("Ranking needs both --topics and --qrels.")
    queries, qrels = read_queries(judged.topics, judged.topic_field), read_qrels(judged.qrels)
    judged_queries(queries, qrels)  # raises now, and not after the corpus is indexed
    with ExitStack() as stack:
        if judged.corpus:
            _refuse(["location"], "cannot go with a corpus: give one or the other")
            index, documents = stack.enter_context(scratch.open(judged.corpus))
            with progress("Indexing the corpus") as advance:
                index.add(counting(documents, advance))
        else:
            _refuse(_CORPUS_FLAGS, "is for a corpus, and none is given")
            index = stack.enter_context(target.open())
        with progress("Searching", "topic") as advance:
            return score_ranking(
                index, queries, qrels, hits=hits, match=judged.match, progress=advance
            )


def _score_folders(
    paths: Sequence[str],
    algorithms: Sequence[str],
    method: tuple[dict[str, Any], str | None],
    collection: dict[str, Any],
    grouping: dict[str, Any],
    scratch: _ScratchIndex,
    as_json: bool,
) -> None:
    from searchclust.evaluate import score
    from searchclust.folders.pipeline import parse_grouping

    plugins = scratch.plugins
    names = [name.strip() for given in algorithms for name in given.split(",")]
    choices = _choices(names or list(plugins.all("clusterers")), *method, plugins)
    parse_grouping(grouping)  # before the collection is indexed
    scores, errors = {}, {} if names else dict(plugins.failures)
    with _cases(paths, collection, scratch) as cases:
        for name, chosen in choices.items():
            try:
                with progress(f"Scoring {name}"):
                    scores[name] = score(cases, **chosen, **grouping)
            except SearchclustError as error:
                errors[name] = str(error)
    if as_json:
        rows = [{"name": name, **row._asdict()} for name, row in scores.items()]
        write_json({"lists": len(cases), "algorithms": rows, "errors": errors})
    elif scores:
        show([f"Means over {counted(len(cases), 'list')} of hits", *_table(scores)])
    if errors:
        raise PluginError("\n".join(f"{name} has no score. {why}" for name, why in errors.items()))


def _choices(
    names: Sequence[str], options: Mapping[str, Any], refine: str | None, plugins: Registry
) -> dict[str, dict[str, Any]]:
    """For each algorithm, the checked keywords of a search with the options that are its own."""
    from searchclust.folders.method import Method

    choices, unused = {}, set(options)
    for name in names:
        fields, own = plugins.get("clusterers", name).options.__struct_fields__, {}
        for key in sorted(options, key=lambda key: "." in key):  # the more exact one wins
            owner, _, field = key.rpartition(".")
            if owner in (name, refine) or (not owner and field in fields):
                own[field if owner == name else key] = options[key]
                unused.discard(key)
        Method.choose(name, refine, own, plugins)
        choices[name] = {"algorithm": name, "refine": refine, "options": own}
    if unused:
        raise OptionError(f"None of the chosen algorithms has the option {min(unused)!r}.")
    return choices


@contextmanager
def _cases(
    paths: Sequence[str], collection: dict[str, Any], scratch: _ScratchIndex
) -> Iterator[list["Case"]]:
    from searchclust.evaluate import collection_cases, holds_topics, topic_cases

    topics = [holds_topics(Path(path)) for path in paths]
    if any(topics):
        if not all(topics) or collection["queries"]:
            raise OptionError("Files of topics cannot be mixed with a collection or a --query.")
        yield [
            case
            for path in paths
            for case in topic_cases(Path(path), scratch.plugins, **scratch.analysis)
        ]
        return
    with scratch.open(paths) as (index, documents):
        with progress("Indexing the collection"):
            cases = collection_cases(documents, index, **collection)
        yield cases


def _table(scores: Mapping[str, "Scores"]) -> Iterator[str]:
    rows = [[styled(heading, bold=True) for heading in _HEADINGS]]
    for name, (*shares, folders, time) in scores.items():
        rows.append([styled(name), *(f"{n:.3f}" for n in shares), f"{folders:.1f}", f"{time:,.1f}"])
    return table(rows, numbers=True)
