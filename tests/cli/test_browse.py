import json

from click.testing import CliRunner

import searchclust
from searchclust.cli.browse import browse
from searchclust.testing import planted_topics


def test_a_filter_hides_topics_and_keeps_their_ids(tmp_path):
    with searchclust.open(tmp_path, create=True) as index:
        index.add(planted_topics())
        last = index.browse().folders[-1]
    wanted = f"label={last.hits[0].fields['label']}"
    arguments = ["--index", str(tmp_path), "--filter", wanted, "--format", "json"]
    (folder,) = json.loads(CliRunner().invoke(browse, arguments).stdout)["folders"]
    assert (folder["id"], folder["label"], len(folder["hits"])) == (last.id, last.label, 12)
