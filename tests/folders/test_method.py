import sys

import numpy as np
import pytest

from searchclust import Clusterer, Features, Group, Options, Refiner
from searchclust.errors import LimitError, OptionError, PluginError
from searchclust.folders.method import Method
from searchclust.testing import planted_topics

FEATURES = Features.of(planted_topics(each=2))
PAIRS = Clusterer("pairs", lambda *_: [Group([0, 1]), Group([2, 3])])


class Sizes(Options, frozen=True):
    k: int | None = None
    share: float = 0.5


def run(answer):
    return Method.choose(Clusterer("mine", lambda *_: answer)).run(FEATURES)


def members(groups):
    return [group.members.tolist() for group in groups]


def nested(depth):
    return Group([0, 1], children=[nested(depth - 1)] if depth else [])


def test_options_are_converted_and_shared_out_by_the_refiner_s_name():
    clusterer, refiner = Clusterer("mine", len, Sizes), Refiner("tidy", len, Sizes)
    method = Method.choose(clusterer, refiner, {"k": "3", "share": "0.1", "tidy.k": 4})
    assert (method.options, method.refiner_options) == (Sizes(3, 0.1), Sizes(4))
    assert method.for_sub_folders().options == Sizes(None, 0.1)
    with pytest.raises(OptionError, match=r"mine has no option 'tidy\.k'"):
        Method.choose(clusterer, None, {"tidy.k": 4})


def test_groups_and_members_may_be_any_iterable_and_empty_groups_are_dropped():
    given = [range(2), (2, 3), np.array([4], np.uint8), iter([5]), []]
    assert members(run(map(Group, given))) == [[0, 1], [2, 3], [4], [5]]


def test_a_group_takes_in_its_children_s_members():
    assert members(run([Group([0], children=[Group([1, 2])])])) == [[0, 1, 2]]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (None, "expected a list of Group"),
        ([[0, 1]], "expected a list of Group"),
        (Group([0, 1]), "expected a list of Group"),
        ([Group([0, 8])], "rows from 0 to 7"),
        ([Group([-1])], "rows from 0 to 7"),
        ([Group([0.5])], "whole numbers"),
        ([Group(["a"])], "whole numbers"),
        ([Group(np.ones(8, bool))], "whole numbers"),
        ([Group(3)], "not iterable"),
        ([Group([0, 1], [1])], "one strength for each"),
        ([Group([0, 1], [1, 7])], "from 0 to 1"),
        ([Group([0, 1], [1, np.nan])], "from 0 to 1"),
        ([Group([0, 1], label=3)], "label must be text"),
        ([Group([0, 1], children=[Group([99])])], "rows from 0 to 7"),
        ([nested(20)], "nested over"),
    ],
)
def test_nonsense_is_refused_with_the_plugin_s_name(answer, cause):
    with pytest.raises(PluginError, match=f"Plugin mine returned invalid groups: .*{cause}"):
        run(answer)


@pytest.mark.parametrize(
    ("clusterer", "refiner", "message"),
    [
        (Clusterer("mine", lambda *_: {}["x"]), None, r"mine raised KeyError.*test_method\.py"),
        (Clusterer("mine", lambda *_: sys.exit()), None, "mine raised SystemExit"),
        (Clusterer("mine", lambda *_: [Group({}[n] for n in "x")]), None, "mine raised KeyError"),
        (PAIRS, Refiner("tidy", lambda *_: 1 / 0), "tidy raised ZeroDivisionError"),
        (PAIRS, Refiner("tidy", lambda *_: None), "tidy returned invalid"),
        (
            Clusterer("mine", PAIRS.cluster, space=len),
            Refiner("tidy", len),
            "mine raised TypeError",
        ),
    ],
)
def test_the_plugin_at_fault_is_named(clusterer, refiner, message):
    with pytest.raises(PluginError, match=message):
        Method.choose(clusterer, refiner).run(FEATURES)


def test_a_plugin_s_own_message_for_the_user_passes_unchanged():
    def refuse(*_):
        raise LimitError("Too many hits.")

    with pytest.raises(LimitError, match=r"^Too many hits\.$"):
        Method.choose(Clusterer("mine", refuse)).run(FEATURES)
