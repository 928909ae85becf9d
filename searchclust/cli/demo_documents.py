"""A collection that every installation already has: the docstrings of Python, NumPy and SciPy."""

import ast
import re
import sys
import sysconfig
import warnings
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path

from searchclust.document import Document

_LEAST_WORDS = 8
# Tests, programs and generated tables, none of which is documentation.
_NO_LIBRARY = {"test", "tests", "testing", "conftest", "idlelib", "turtledemo", "encodings"}
# Lists of parameters and examples read alike whatever they are about.
_END_OF_PROSE = re.compile(r"^\s*(>>>|\w[\w ]*\n\s*-{3,}$)", re.MULTILINE)
_END_OF_SENTENCE = re.compile(r"\.\s+(?=[A-Z])|\.?\s*\n\s*\n|\.$")
_MARKUP = re.compile(r":\w+:(?=`)|`+|^\s*\.\. .*$|\[\d+\]_|^\s*[=~-]{3,}$", re.MULTILINE)


def docstrings() -> Iterator[Document]:
    """A document for each public module, class and function. No module is imported."""
    library = Path(sysconfig.get_path("stdlib"))
    for name in sorted(sys.stdlib_module_names - _NO_LIBRARY):
        if not name.startswith("_"):
            yield from package_docstrings(library, name, "Python")
    for title in ("NumPy", "SciPy"):
        if (spec := find_spec(title.lower())) and spec.origin:
            yield from package_docstrings(Path(spec.origin).parents[1], spec.name, title)


def package_docstrings(root: Path, package: str, library: str) -> Iterator[Document]:
    """Those of one package or module in the folder `root`. A first sentence is the title."""
    for path in sorted([*root.glob(f"{package}.py"), *root.glob(f"{package}/**/*.py")]):
        parts = path.relative_to(root).with_suffix("").parts
        if not _NO_LIBRARY.isdisjoint(parts):
            continue
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(path.read_bytes())
        public = [part for part in parts if not part.startswith("_")]
        for names, docstring in _documented(module, ()):
            prose = _MARKUP.sub("", _END_OF_PROSE.split(docstring, maxsplit=1)[0]).strip()
            if len(prose.split()) >= _LEAST_WORDS and (names or not path.stem.startswith("_")):
                parts_of_prose = [*_END_OF_SENTENCE.split(prose, maxsplit=1), ""]
                title, text, *_ = (" ".join(part.split()) for part in parts_of_prose)
                fields = {"library": library, "module": ".".join(public[:2])}
                yield Document(".".join([*public, *names]), title, text, fields=fields)


def _documented(
    node: ast.Module | ast.ClassDef | ast.FunctionDef, names: Sequence[str]
) -> Iterator[tuple[Sequence[str], str]]:
    yield names, ast.get_docstring(node) or ""
    for child in () if isinstance(node, ast.FunctionDef) else node.body:
        if isinstance(child, ast.ClassDef | ast.FunctionDef) and not child.name.startswith("_"):
            yield from _documented(child, (*names, child.name))
