import pytest

from searchclust import Options
from searchclust.plugin import Labeller
from searchclust.testing import ConformanceError, check_labeller


def test_the_default_conforms():
    check_labeller("phrases")


@pytest.mark.parametrize(
    ("label", "fault"),
    [
        (lambda request, _: 1 / 0, "On planted topics.*ZeroDivisionError"),
        (lambda request, _: ["Stars", "Loaves", "Loans", "Goals"], "On Chinese and.*list of"),
        (lambda request, _: [7] * len(request.given), "must be text"),
        (lambda request, _: ["Telescope"] * len(request.given), "On planted topics.*refused"),
    ],
)
def test_each_fault_is_found(label, fault):
    with pytest.raises(ConformanceError, match=fault):
        check_labeller(Labeller("own", label))


def test_options_reach_the_labeller():
    class Choices(Options, frozen=True):
        extra: int = 1

    own = Labeller("own", lambda request, o: [None] * (len(request.given) + o.extra), Choices)
    check_labeller(own, options={"extra": 0})
    with pytest.raises(ConformanceError):
        check_labeller(own)
