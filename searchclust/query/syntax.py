"""Whoosh's query parser, set up to take text as people type it.

Whoosh applies brackets, fields, boosts and the precedence of operators. The expressions here are
stricter than its own, so that the punctuation of a pasted title or address is not read as syntax.
"""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from whoosh.qparser import QueryParser, plugins, syntax

from searchclust.errors import QueryError
from searchclust.query import limits, tree

# One character for one, so that places in the plain text are places in what was typed.
_PLAIN = str.maketrans(
    "“”„‟«»＂「」『』‘’＇：（）［］【】｛｝＊～＾", '"""""""""""' + "''':()[][]{}*~^"
)
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f\u200b\ufeff\ud800-\udfff]")
_END = r"""(?: "[^"]*" | '[^']*' | [^\s\[\]{}]+ )"""
_RANGE = rf"""(?P<open>[\[{{]) \s* (?:(?P<low>{_END})\s+)? {{to}} (?:\s+(?P<high>{_END}))? \s*
    (?P<close>[\]}}])"""
_CLAUSES = [
    ("address", r"""(?<![\w/=]) (?P<text> (?i:https?|ftp):// (?: [^\s"()] | \([^\s()]*\) )+ )"""),
    ("phrase", r""" "(?P<text>[^"]*)" (?: ~(?P<slop>[0-9]{1,6}) )? """),
    ("phrase", r"(?<![^\s(:]) '(?P<text>[^']+)' (?: ~(?P<slop>[0-9]{1,6}) )? (?![^\s)^])"),
    ("range", _RANGE.replace("{to}", "TO")),
    ("range", r"(?:(?<=:)|(?<=:\s))" + _RANGE.replace("{to}", "(?i:to)")),
]
OPERATORS = ("NOT", "AND", "OR", "ANDNOT", "ANDMAYBE", "REQUIRE")  # the tightest first
_SIGNS = {"NOT": r"""| (?<![^\s(]) - (?=[^\W\d]|["(])""", "OR": r"| (?<!\S) \|\| (?!\S)"}
FIELD_NAME = re.compile(r"(?<![^\s(+-])(?P<name>\w[\w.-]{0,63}):(?!//)(?P<gap>\s*)")
_BOUNDS = re.compile(r"[\[{][^\]}]*\bTO\b|[<>]=?\d")


class Field(NamedTuple):
    """After `author: ` with a space, the name may just as well be a `word` of a title."""

    name: str
    word: str | None


class Group(syntax.GroupNode):  # type: ignore[misc]
    """Clauses side by side or, in a subclass, joined by an `operator`."""

    operator = ""


def read(text: str, fields: Collection[str]) -> Group:
    """Whoosh's syntax tree. Its leaves have a `text`, and a kind that `kind_of` gives."""
    limits.check(len(text), limits.MAX_CHARACTERS, "characters")
    group: Group = _parser(tuple(fields)).process(plain(text))
    return group


def plain(text: str) -> str:
    """The text with ASCII quotes, colons and brackets, and no control characters."""
    return _UNPRINTABLE.sub(" ", text.translate(_PLAIN))


def leaves(node: Any) -> Iterator[Any]:
    if isinstance(node, Group):
        for child in node:
            yield from leaves(child)
    else:
        yield node


def kind_of(node: Any) -> str:
    """One of the kinds in `_CLAUSES`, "stray" for an operator read as a word, or "" if bare."""
    return getattr(node, "kind", "")


def resolve_field(name: str, fields: Collection[str]) -> str | None:
    """The field that a typed name means, in any case and number: `Author` finds `authors`."""
    if name in fields:
        return name
    known = {_bare(field): field for field in sorted(fields)}
    name = _bare(name)
    return known.get(name) or known.get(f"{name}s") or known.get(name.removesuffix("s"))


def filter_field(name: str, fields: Collection[str]) -> str:
    """The field that a filter names: `id`, or one of the index's metadata fields."""
    if field := resolve_field(name, [tree.ID, *fields]):
        return field
    known = ", ".join(fields) or "none"
    raise QueryError(f"There is no field {name!r} to filter on. Fields: {known}.")


def searchable(fields: Collection[str]) -> list[str]:
    """The names that may stand before a colon, given an index's metadata fields."""
    return list(dict.fromkeys([*tree.SECTION_FIELDS, tree.ID, *fields]))


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


@lru_cache(maxsize=16)
def _parser(fields: tuple[str, ...]) -> Any:
    operators = [
        plugins.OperatorsPlugin.OpTagger(
            rf"""(?x) (?<![^\s()"]) {name} (?![^\s()"]) {_SIGNS.get(name, "")}""",
            type(name, (Group,), {"operator": name}),
            syntax.PrefixOperator if name == "NOT" else syntax.InfixOperator,
        )
        for name in OPERATORS
    ]
    parts = [
        *(_Clause(kind, expression) for kind, expression in _CLAUSES),
        _Fields(searchable(fields)),
        plugins.GroupPlugin(),
        plugins.OperatorsPlugin([(operator, 0) for operator in operators], clean=True),
        _Boosts(r"(?<=\S)\^(?P<boost>[0-9]{1,4}(\.[0-9]+)?|\.[0-9]+)(?![^\s)])"),
        _Guards(),
    ]
    return QueryParser(None, None, plugins=parts, group=Group)


class _Clause(plugins.TaggingPlugin):  # type: ignore[misc]
    def __init__(self, kind: str, expression: str) -> None:
        super().__init__(f"(?x){expression}")
        self.kind = kind

    def create(self, parser: Any, match: re.Match[str]) -> Any:
        node = syntax.WordNode(match.groupdict().get("text", match[0]))
        node.kind, node.match = self.kind, match
        return node


class _Fields(plugins.TaggingPlugin):  # type: ignore[misc]
    """Only a field of the index makes a colon syntax."""

    def __init__(self, fields: list[str]) -> None:
        super().__init__(FIELD_NAME.pattern)
        self.fields = fields

    def create(self, parser: Any, match: re.Match[str]) -> Any:
        if name := resolve_field(match["name"], self.fields):
            field = Field(name, match["name"] if match["gap"] else None)
            return syntax.FieldnameNode(field, match[0])
        # A range or a comparison is never a title's punctuation, so its field is a mistake.
        if not match["gap"] and _BOUNDS.match(match.string, match.end()):
            known = ", ".join(self.fields)
            raise QueryError(f"There is no field {match['name']!r}. Fields: {known}.")
        return None

    def filters(self, parser: Any) -> Any:
        return plugins.FieldsPlugin().filters(parser)


class _Boosts(plugins.BoostPlugin):  # type: ignore[misc]
    def filters(self, parser: Any) -> Any:
        return [(self.do_boost, 510)]  # Whoosh's earlier pass makes a word of a group's boost


class _Guards(plugins.Plugin):  # type: ignore[misc]
    """Keeps from Whoosh what overflows its stack or makes it raise."""

    def filters(self, parser: Any) -> Any:
        return [(self._check_nesting, -1), (self._mend_operators, 550)]

    def _check_nesting(self, parser: Any, nodes: Group) -> Group:
        depth = 0
        for node in nodes:
            depth += isinstance(node, plugins.GroupPlugin.OpenBracket)
            depth -= depth > 0 and isinstance(node, plugins.GroupPlugin.CloseBracket)
            limits.check(depth, limits.MAX_NESTING, "levels of brackets")
        return nodes

    def _mend_operators(self, parser: Any, group: Group) -> Group:
        """Two NOTs cancel, and an operator with nothing to work on is a word, as in "AND gate"."""
        mended: Group = group.empty_copy()
        for node in group:
            name, last = _operator(node), _operator(mended[-1]) if mended else ""
            if name == last == "NOT":
                mended.pop()
            elif last and name and name != "NOT":
                raise QueryError(f"{last} needs a word after it, not {name}.")
            elif name == "ANDNOT" and not mended:
                raise QueryError("ANDNOT needs a word before it.")
            elif name and name != "NOT" and not mended:
                mended.append(_stray(node))
            elif isinstance(node, Group):
                mended.append(self._mend_operators(parser, node))
            else:
                mended.append(node)
        while mended and _operator(mended[-1]):
            stray = _stray(mended.pop())
            if not mended:
                mended.append(stray)
        return mended


def _operator(node: Any) -> str:
    return str(node.grouptype.operator) if isinstance(node, syntax.Operator) else ""


def _stray(operator: Any) -> Any:
    node = syntax.WordNode(operator.text).set_range(operator.startchar, operator.endchar)
    node.kind = "stray"
    return node
