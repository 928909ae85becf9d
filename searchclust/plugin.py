"""What a plugin provides, and the hooks through which it does.

Nearly every package imports this module, so it imports none of them, not even for a type. Where
an argument is `Any` here, the docstring names its class.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import pluggy

from searchclust.errors import PluginError
from searchclust.options import Options

if TYPE_CHECKING:
    from numpy.typing import NDArray

hookspec = pluggy.HookspecMarker("searchclust")
hookimpl = pluggy.HookimplMarker("searchclust")

SCRIPTS = ("Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Myanmar", "Khmer")
"""Unicode's names for the scripts that a `Segmenter` may cut."""


@dataclass(frozen=True)
class Group:
    """Hits that belong together, as rows of `Features`. Groups may overlap.

    What is left out, the core supplies: `strengths` (0 to 1, one for each member), a `label`,
    and `children` for a large group. A label that the filters reject is replaced.
    """

    members: Sequence[int] | NDArray[Any]
    strengths: Sequence[float] | NDArray[Any] | None = None
    label: str | None = None
    children: Sequence[Group] = ()


@dataclass(frozen=True)
class Clusterer:
    """An algorithm: `cluster(features, options)` returns groups of the rows of `Features`.

    It sees at most `max_hits` hits; of more, it sees an even sample, and the core files the
    rest. `space` gives the rows that it clusters, for refiners; by default `features.vectors`.
    """

    name: str
    cluster: Callable[[Any, Any], Sequence[Group]]
    options: type[Options] = Options
    summary: str = ""
    max_hits: int = 1000
    space: Callable[[Any, Any], Any] = field(default=lambda features, _: features.vectors)


@dataclass(frozen=True)
class Refiner:
    """A step after any clusterer: `refine(groups, space, options)` returns better groups.

    `space` is a dense or sparse matrix with a row for each hit.
    """

    name: str
    refine: Callable[[Sequence[Group], Any, Any], Sequence[Group]]
    options: type[Options] = Options
    summary: str = ""


@dataclass(frozen=True)
class Labeller:
    """Names the folders of one level: `label(request, options)` returns a label for each.

    It takes a `searchclust.folders.labels.LabelRequest`. Each label is text, a `Label` from that
    package, or None to keep the ordinary one. If it raises, all the ordinary labels stand.
    """

    name: str
    label: Callable[[Any, Any], Sequence[Any]]
    options: type[Options] = Options
    summary: str = ""


@dataclass(frozen=True)
class Encoder:
    """A kind of embedding model, chosen as "NAME:MODEL": `load(model, download)` returns `encode`.

    `encode(texts, is_query)` returns a matrix with a row for each text. A folder reaches `load`
    as an absolute path. Unless `download` is true, it must fetch no model from the network.
    """

    name: str
    load: Callable[[str, bool], Callable[[Sequence[str], bool], Any]]
    summary: str = ""


@dataclass(frozen=True)
class Reader:
    """A file format: `read(source)` yields its records, or raises if the file is unreadable.

    It takes a `searchclust.reading.Source` and yields `searchclust.reading.Record`s.
    `suffixes` are in lower case, with the dot. `recognise` sees the start of a file as text.
    It finds the format under a vague or wrong suffix, and on standard input.
    """

    name: str
    read: Callable[[Any], Iterable[Any]]
    suffixes: tuple[str, ...] = ()
    summary: str = ""
    recognise: Callable[[str], object] | None = None


@dataclass(frozen=True)
class Segmenter:
    """Finds the words in text that has no spaces: `load(user_words)` returns a function `cut`.

    `cut(text)` takes one unbroken run of the `scripts`, and returns its words in order. Joined,
    they must equal the text. With `simplified`, Traditional Chinese reaches it as Simplified.
    """

    name: str
    load: Callable[[tuple[str, ...]], Callable[[str], Iterable[str]]]
    scripts: tuple[str, ...] = ("Han",)
    summary: str = ""
    simplified: bool = False

    def __post_init__(self) -> None:
        if not self.scripts or not set(self.scripts) <= set(SCRIPTS):
            raise PluginError(
                f"the scripts of {self.name} must be a tuple of some of {', '.join(SCRIPTS)}, "
                f"not {self.scripts!r}"
            )
        object.__setattr__(self, "scripts", tuple(self.scripts))  # a list could not be hashed


@dataclass(frozen=True)
class Backend:
    """A kind of index, which serves URLs of these `schemes`.

    `open(location, create, options, plugins)` returns a `searchclust.backend.Store`. `plugins` is
    the `Registry` in which the index's segmenter is looked up.
    """

    name: str
    open: Callable[[str, bool, Mapping[str, Any], Any], Any]
    schemes: tuple[str, ...] = ()
    summary: str = ""


@hookspec
def searchclust_clusterers() -> Sequence[Clusterer]:
    """The algorithms that this plugin adds."""
    raise NotImplementedError


@hookspec
def searchclust_refiners() -> Sequence[Refiner]:
    """The refiners that this plugin adds."""
    raise NotImplementedError


@hookspec
def searchclust_labellers() -> Sequence[Labeller]:
    """The labellers that this plugin adds."""
    raise NotImplementedError


@hookspec
def searchclust_encoders() -> Sequence[Encoder]:
    """The kinds of embedding model that this plugin adds."""
    raise NotImplementedError


@hookspec
def searchclust_readers() -> Sequence[Reader]:
    """The file formats that this plugin adds."""
    raise NotImplementedError


@hookspec
def searchclust_backends() -> Sequence[Backend]:
    """The kinds of index that this plugin adds."""
    raise NotImplementedError


@hookspec
def searchclust_segmenters() -> Sequence[Segmenter]:
    """The word segmenters that this plugin adds."""
    raise NotImplementedError
