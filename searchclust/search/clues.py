"""What the backend ranks by in the first stage."""

from collections.abc import Sequence

from searchclust.query import tree
from searchclust.search.expansion import LikeWord
from searchclust.search.occurrences import as_typed
from searchclust.search.question import Question
from searchclust.text import is_unspaced

_MOST_WORDS = 32  # the most telling; each is a few clauses, of which a server allows only so many
_MOST_RUNS = 48
# Weights beside a typed word's 1:
_RUN = 0.4  # of characters
_LIKE_WORD = 0.6  # times the square of its cosine
_NAME = 2.0  # times its idf, which is about what a word in the title scores
_AS_TYPED = 100.0  # more than BM25 gives one word, so that its own spelling always comes first


def clues_for(question: Question, like: Sequence[LikeWord] = ()) -> tuple[tree.Clue, ...]:
    """The backend weighs each by its rarity, so a weight here says only how much it is trusted."""
    words = sorted(question.words, key=lambda word: (not word.holders, -word.weight))[:_MOST_WORDS]
    runs = sorted(question.runs, key=lambda run: -run.weight)[:_MOST_RUNS]
    clues = [tree.Clue(word.text, "term", word.share, word.spellings[1:]) for word in words]
    clues += [tree.Clue(run.text, "characters", _RUN) for run in runs]
    clues += [tree.Clue(e.text, "term", _LIKE_WORD * e.cosine**2 * e.word.share) for e in like]
    names = {name: word.weight for word in words for name in word.in_catalogue}
    clues += [
        tree.Clue(n.text, "term", _NAME * weight, field=n.field) for n, weight in names.items()
    ]
    if len(question.typed) == 1 and not is_unspaced(question.typed[0].text):
        first, *others = as_typed(question.typed[0].spellings)
        clues.append(tree.Clue(first, "spelling", 1, tuple(others)))
        clues.append(tree.Clue(first, "spelling", _AS_TYPED, tuple(others), flat=True))
        clues += [tree.Clue(name.text, "term", _AS_TYPED, field=name.field) for name in names]
    return tuple(clues)
