import searchclust
from searchclust.testing import planted_topics


def test_topics_of_a_large_collection_are_subjects_and_not_languages(tmp_path):
    english = planted_topics("en", each=120)
    chinese = [d | {"id": f"zh-{d['id']}"} for d in planted_topics("zh", each=30)]
    with searchclust.open(tmp_path, create=True) as index:
        index.add(english + chinese)
        folders = index.browse().folders
    assert [len({hit.fields["label"] for hit in folder.hits}) for folder in folders] == [1] * 4
    assert all(len(folder.hits) == 150 and folder.label.isascii() for folder in folders)
