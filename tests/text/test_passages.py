from hypothesis import given, settings
from hypothesis import strategies as st

from searchclust import Anchor, Document
from searchclust.text import Analyzer
from searchclust.text.passages import PASSAGE_BYTES, passage_spans

PIECES = ["word ", "Long-word. ", "水獭。", "\n\n", "* * * ", "C++ ", "x" * 900, "\x05", "é"]
TEXTS = st.lists(st.tuples(st.sampled_from(PIECES), st.integers(1, 200)), max_size=8).map(
    lambda repeated: "".join(piece * min(count, 3000 // len(piece)) for piece, count in repeated)
)


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(TEXTS, st.lists(st.integers(0, 4000), max_size=6))
def test_the_stored_passages_are_those_that_a_reader_is_shown(text, starts):
    anchors = tuple(Anchor(start, page) for page, start in enumerate(starts, 1))
    document = Document(text=text, anchors=anchors)
    spans, corpus = passage_spans(document), Analyzer().analyse([Document(text="Before"), document])
    assert "".join(text[span.start : span.end] for span in spans) == text
    _, starts, ends, _ = corpus.passages
    stored = [corpus.text(start, end) for start, end in zip(starts[1:], ends[1:], strict=True)]
    shown = [text[span.start : span.end] for span in spans]
    assert list(map(letters, stored)) == list(map(letters, shown))


def letters(text):
    return "".join(filter(str.isalpha, text))


def test_a_long_text_is_cut_at_sentences():
    text = "A sentence of some words ends here. " * 300
    spans = passage_spans(Document(text=text))
    assert all(text[span.start : span.end].endswith(". ") for span in spans)
    assert all(0.5 < (span.end - span.start) / PASSAGE_BYTES < 2 for span in spans)


def test_many_pages_without_words_do_not_shift_the_later_ones():
    text = "Otters " + "* " * 300 + "herons"
    anchors = (Anchor(0, 1), *(Anchor(7 + 2 * n, 2 + n) for n in range(301)))
    document = Document(text=text, anchors=anchors)
    assert [span.anchor.page for span in passage_spans(document)] == [1, 302]
    assert len(Analyzer().analyse([document]).passages.starts) == 2
