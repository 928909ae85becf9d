from typing import Annotated

import pytest

from searchclust import Options, about
from searchclust.errors import OptionError
from searchclust.options import parse_options


class Choices(Options, frozen=True):
    k: Annotated[int | None, about("How many.")] = None
    share: Annotated[float, about("How much.", ge=0, le=5)] = 1
    code: str = ""


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("share", ".5", 0.5),
        ("share", "5.", 5),
        ("k", "04", 4),
        ("k", "+3", 3),
        ("k", "null", None),
        ("code", "04", "04"),
    ],
)
def test_numbers_are_read_as_people_write_them(name, text, value):
    assert getattr(parse_options(Choices, {name: text}, "it"), name) == value


@pytest.mark.parametrize(("name", "text"), [("k", ".5"), ("share", "nan"), ("share", "half")])
def test_other_text_is_refused_by_name(name, text):
    with pytest.raises(OptionError, match=f"Option {name} of it"):
        parse_options(Choices, {name: text}, "it")
