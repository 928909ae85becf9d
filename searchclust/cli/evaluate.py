from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import click

import searchclust
from searchclust.cli import reports
from searchclust.cli.flags import LIST_HELP, bundle, values_of
from searchclust.cli.options import (
    OPTIONS,
    REFINE,
    grouping_options,
    json_option,
    paths_argument,
    plugin_option,
    reading_options,
)
from searchclust.cli.terminal import counted, progress, show, styled, table, write_json
from searchclust.errors import OptionError, PluginError, SearchclustError
from searchclust.registry import Registry
from searchclust.settings import MAX_HITS

if TYPE_CHECKING:
    from searchclust.evaluate import Case, Scores

_HEADINGS = "algorithm", "precision", "recall", "F", "ARI", "coverage", "folders", "time (ms)"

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
@paths_argument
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
@reading_options
@json_option
@grouping_options
@plugin_option
def evaluate(
    paths: Sequence[str],
    algorithms: Sequence[str],
    method: tuple[dict[str, Any], str | None],
    collection: dict[str, Any],
    reading: dict[str, Any],
    as_json: bool,
    grouping: dict[str, Any],
    plugins: Registry,
) -> None:
    """Score algorithms side by side on labelled topics, or on a labelled collection.

    Topics are JSON Lines, a list of hits on each line:

    \b
    {"query": "jaguar", "documents": [{"id": "a", "text": "..."}, ...],
     "subtopics": [{"documents": ["a", ...]}, ...]}

    A collection is any files that `index` reads, with each document's class in a field.
    -o k=5 goes to every algorithm that has the option, and -o kmeans.k=5 to one.
    """
    from searchclust.evaluate import score
    from searchclust.folders.pipeline import parse_grouping

    names = [name.strip() for given in algorithms for name in given.split(",")]
    choices = _choices(names or list(plugins.all("clusterers")), *method, plugins)
    parse_grouping(grouping)  # before the collection is indexed
    scores, errors = {}, {} if names else dict(plugins.failures)
    with _cases(paths, collection, reading, plugins) as cases:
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
    paths: Sequence[str], collection: dict[str, Any], reading: dict[str, Any], plugins: Registry
) -> Iterator[list["Case"]]:
    from searchclust.evaluate import collection_cases, holds_topics, topic_cases
    from searchclust.reading import Report, read_documents

    topics = [holds_topics(Path(path)) for path in paths]
    if any(topics):
        if not all(topics) or collection["queries"]:
            raise OptionError("Files of topics cannot be mixed with a collection or a --query.")
        yield [case for path in paths for case in topic_cases(Path(path), plugins)]
        return
    report = Report()
    documents = read_documents(paths, plugins=plugins, report=report, **reading)
    with (
        TemporaryDirectory() as folder,
        searchclust.open(folder, create=True, plugins=plugins) as index,
    ):
        try:
            with progress("Indexing the collection"):
                cases = collection_cases(documents, index, **collection)
        finally:
            reports.tell_findings(report, plugins)
        yield cases


def _table(scores: Mapping[str, "Scores"]) -> Iterator[str]:
    rows = [[styled(heading, bold=True) for heading in _HEADINGS]]
    for name, (*shares, folders, time) in scores.items():
        rows.append([styled(name), *(f"{n:.3f}" for n in shares), f"{folders:.1f}", f"{time:,.1f}"])
    return table(rows, numbers=True)
