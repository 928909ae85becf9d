"""Documents from whatever a caller passes: a list, a generator, a table or a Parquet file."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from searchclust.document import Document, as_document
from searchclust.errors import InputError, LimitError, OptionError
from searchclust.integrations.tables import Table, as_table

if TYPE_CHECKING:
    from searchclust.integrations.mappings import KeyRecogniser

_SAMPLE = 50  # mappings from which the key that holds the text is guessed


def as_documents(given: Any, columns: Mapping[str, str] | None = None) -> Iterator[Document]:
    """A checked document for each item or row, in order. A bad one is named by its number.

    `columns` maps a role, such as "text", to the column or key that plays it.
    """
    if columns is not None:
        _check_roles(columns)
    if table := as_table(given):
        return map(_DistinctIds(), _checked(_table_items(table, columns), None))
    # One document by itself is refused, because a loop would take it apart.
    if isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable):
        raise InputError(f"Expected a list of documents or a table, not {type(given).__name__}.")
    return _checked(iter(given), columns)


def _table_items(table: Table, columns: Mapping[str, str] | None) -> Iterator[Any]:
    from searchclust.reading.tables import row_documents

    if table.names is None:
        for (value,) in table.rows:
            yield "" if value is None else value
        return
    try:
        yield from row_documents(table.names, table.plain_rows(), columns)
    except InputError as error:
        raise InputError(f"The table cannot be used: {error}.") from None


def _checked(items: Iterator[Any], columns: Mapping[str, str] | None) -> Iterator[Document]:
    # A generator may fill one mapping again and again, so those that wait here are copies.
    sample = [dict(item) if isinstance(item, Mapping) else item for item in islice(items, _SAMPLE)]
    recogniser, distinct = None, _DistinctIds()
    for position, item in enumerate(chain(sample, items)):
        try:
            if isinstance(item, (dict, Mapping)) and (columns or "text" not in item):
                recogniser = recogniser or _recogniser([*sample, item], columns or {})
                found = recogniser.document(item)
                item = found if "id" in item else distinct(found)
            document = as_document(item)
        except (InputError, LimitError) as error:
            raise type(error)(f"Row {position + 1} (position {position}): {error}") from None
        yield document


class _DistinctIds:
    """A column that was taken for the id may repeat. As in a file, the second is then "ID#2"."""

    def __init__(self) -> None:
        self._seen = Counter[str]()

    def __call__(self, document: Document) -> Document:
        id_ = document.id
        while id_ and id_ in self._seen:
            self._seen[document.id] += 1
            id_ = f"{document.id}#{self._seen[document.id]}"
        self._seen[id_] = 1
        return document if id_ == document.id else replace(document, id=id_)


def _recogniser(sample: list[Any], columns: Mapping[str, str]) -> "KeyRecogniser":
    from searchclust.integrations.mappings import KeyRecogniser

    return KeyRecogniser([item for item in sample if isinstance(item, Mapping)], columns)


def _check_roles(columns: Any) -> None:
    from searchclust.reading.column_names import ROLES

    if not isinstance(columns, Mapping) or not all(isinstance(n, str) for n in columns.values()):
        raise OptionError('columns maps a role to a column\'s name, as in {"text": "Blurb"}.')
    for role in columns.keys() - ROLES.keys():
        raise OptionError(f"There is no role {role!r}. Choose from {', '.join(ROLES)}.")
