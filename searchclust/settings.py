"""What a user can choose: for one query, or saved with an index."""

from typing import Annotated

from searchclust.options import Options, about

DEFAULT_ALGORITHM = "blend"
DEFAULT_HITS = 200
# Stated limits, set above real use. Input past one is refused at once.
MAX_HITS = 50_000
MAX_LEXICON_ENTRIES = 10_000
_MANY = {"max_length": MAX_LEXICON_ENTRIES}


class Lexicon(Options, frozen=True):
    """Words that steer folders and labels. Those of a query add to those of the index."""

    banned_labels: Annotated[
        tuple[str, ...], about("Phrases that neither name a folder nor hold one together.", **_MANY)
    ] = ()
    preferred_labels: Annotated[
        tuple[str, ...], about("Phrases that name a folder whenever they fit it.", **_MANY)
    ] = ()
    synonyms: Annotated[
        tuple[tuple[str, ...], ...], about("Sets of words or phrases that count as one.", **_MANY)
    ] = ()
    stop_words: Annotated[tuple[str, ...], about("More words to ignore.", **_MANY)] = ()


class Settings(Lexicon, frozen=True):
    """What an index keeps. A change of `language`, `user_words` or `segmenter` rebuilds it."""

    language: Annotated[
        str | None, about("The documents' language, as a code or an English name; else detected.")
    ] = None
    user_words: Annotated[tuple[str, ...], about("Chinese words to keep whole.")] = ()
    segmenter: Annotated[
        str | None, about("What cuts Chinese, or another script without spaces, into words.")
    ] = None
    encoder: Annotated[
        str | None, about("A model that embeds each document, as onnx:Xenova/all-MiniLM-L6-v2.")
    ] = None


class Grouping(Lexicon, frozen=True):
    """How the hits of one query become folders, whichever algorithm groups them."""

    max_folders: Annotated[
        int | None, about("At most this many folders on each level, Other aside.")
    ] = None
    place_all: Annotated[bool, about("Put every hit in its nearest folder, none in Other.")] = False
    sub_folders: Annotated[bool, about("Divide large folders.")] = True
    fields: Annotated[
        tuple[str, ...], about("Group by these fields, not by title, text and keywords.")
    ] = ()
