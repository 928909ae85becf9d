import pandas as pd
import pytest

import searchclust
from searchclust import Clusterer, Group
from searchclust.errors import OptionError
from searchclust.testing import planted_topics

DOCUMENTS = planted_topics()


def test_labels_and_the_frame_follow_the_caller_s_rows():
    rows = [*DOCUMENTS, {"id": DOCUMENTS[0]["id"], "text": None}]
    frame = pd.DataFrame(rows, index=[n // 2 for n in range(len(rows))]).iloc[::-1]
    result = searchclust.cluster(frame)
    out = result.to_frame()
    assert out.index.equals(frame.index)
    assert list(out["label"]) == result.labels
    assert result.labels[0] is None
    assert list(out["text"])[1:] == list(frame["text"])[1:]
    assert (out[1:].groupby("label")["fields.label"].nunique() == 1).all()


@pytest.mark.parametrize("library", ["pandas", "polars", "arrow"])
def test_frames_with_mixed_fields_or_no_hits(library):
    documents = [document | {"n": n if n % 2 else str(n)} for n, document in enumerate(DOCUMENTS)]
    assert len(searchclust.cluster(documents).to_frame(library)["n"]) == len(documents)
    assert len(searchclust.cluster([]).to_frame(library)["label"]) == 0


def test_where_folders_overlap_the_strongest_gives_the_label():
    def overlapping(features, _):
        rows = features.ranks.argsort()
        return [Group(rows[:4], [1, 1, 1, 0.2], "Big"), Group(rows[3:6], [0.9, 1, 1], "Small")]

    result = searchclust.cluster(DOCUMENTS[:7], algorithm=Clusterer("both", overlapping))
    assert result.labels == ["Big"] * 3 + ["Small"] * 3 + [None]


def test_the_notebook_tree_shows_text_as_text():
    hostile = {"title": "<script>alert(1)</script>", "url": "javascript:alert(1)"}
    result = searchclust.cluster([hostile, *DOCUMENTS], "<img src=x>")
    html = result._repr_html_()
    assert all(folder.label in html for folder in result.folders)
    assert "&lt;script&gt;" in html
    assert not any(part in html for part in ("<script", "<img", "javascript:"))


def test_the_spread_takes_from_each_folder_in_turn():
    documents = sorted(DOCUMENTS, key=lambda document: document["label"])
    result = searchclust.cluster(documents)
    first = result.spread(4)
    assert first[0].rank == 0
    assert len({hit.fields["label"] for hit in first}) == 4
    assert sorted(hit.rank for hit in result.spread(1000)) == list(range(len(documents)))
    with pytest.raises(OptionError, match="whole number"):
        result.spread(-1)
