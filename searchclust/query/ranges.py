"""How a field's values compare, in filters and ranges. Backends store them as these say."""

import math
import re

from searchclust.errors import QueryError
from searchclust.query import tree
from searchclust.text import fold, key

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_YEAR, _DAY = r"(?P<year>[12]\d{3})", r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?"
_MONTH = r"(?P<month>0?[1-9]|1[0-2])"
_NAME = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DATES = [
    re.compile(rf"{spelling}(?:[t ,]+\d\d?:\d\d.*)?", re.ASCII)
    for spelling in (
        rf"{_YEAR}(?:[-/.年]{_MONTH}(?:[-/.月]{_DAY})?)?[-/年月日]*",
        rf"{_YEAR}[ -]{_NAME}(?:[ -]{_DAY})?",
        rf"(?:[a-z]+, )?(?:{_DAY}[ -])?{_NAME},?[ -]{_YEAR}",
        rf"(?:[a-z]+, )?{_NAME} {_DAY},? {_YEAR}",
        rf"{_DAY}\.{_MONTH}\.{_YEAR}",
        rf"\d\d?[-/]\d\d?[-/]{_YEAR}",  # day or month may come first: only the year is sure
    )
]
_HAS_YEAR = re.compile(_YEAR)
_UNIT = r"(?:[A-Z]{0,3}[$€£¥￥₹₩₽%]|USD|EUR|GBP|CHF|CNY|RMB|JPY|元)"
_NUMBER = re.compile(
    rf"""(?P<sign>[-+−]?) (?:{_UNIT}\s?)? (?P<later_sign>-?)
    (?: (?P<point> (?: \d+ (?:,\d{{3}})* (?:\.\d*)? | \.\d+ ) (?:[eE][-+]?\d+)? )  # 1,234.5
      | (?P<comma> (?: \d+ | \d{{1,3}} (?:[.\s]\d{{3}})+ ) ,\d+ )                  # 1.234,5
    ) (?:\s?{_UNIT})?""",
    re.VERBOSE,
)
_COMPARISON = re.compile(r"(?P<sign>[<>])(?P<equal>=?)(?P<end>.+)")
_SPAN = re.compile(r"(?=.*\d)(?P<low>-?\d[\d./-]*?)?\s*\.\.\s*(?P<high>-?\d[\d./-]*)?")
_YEARS = re.compile(r"(?P<low>1[5-9]\d\d|20\d\d)[-–](?P<high>1[5-9]\d\d|20\d\d)")
_EXACT_DIGITS = 15  # of a float; longer numbers, such as ids, are compared as text
_LONGEST = 48  # of a number or a date
_LONGEST_TEXT = 256
AFTER = "~"  # sorts after any way to go on with a date
EARLIEST, LATEST = "0", "3"  # the open ends of a range of dates, which keep other text out of it


def value_key(text: str) -> int:
    """Filters and facets compare whole values, in any letter case."""
    return key(text.casefold())


def as_number(value: str) -> float:
    """What a range of numbers compares: the number, a date's year, or else NaN."""
    if number := _number(value):
        digits = number["point"] or re.sub(r"[.\s]", "", number["comma"]).replace(",", ".")
        is_negative = number["sign"] in ("-", "−") or number["later_sign"]
        return float(digits.replace(",", "")) * (-1 if is_negative else 1)
    return float(date[:4]) if (date := as_date(value)) else math.nan


def as_text(value: str) -> str:
    """What a range of text compares: a date as in "2019-03-01", or else the folded start."""
    return as_date(value) or fold(value[:_LONGEST_TEXT])


def between(
    field: str | None, low: str, high: str, with_low: bool = True, with_high: bool = True
) -> tree.Range:
    """The range with these typed ends. An empty end is open."""
    ends = [end for end in (low, high) if end]
    if tree.is_metadata(field):
        if all(map(is_number, ends)):
            first, last = (as_number(end) if end else None for end in (low, high))
            if first is not None and last is not None and first > last:
                return tree.Range(field, last, first, with_high, with_low)
            return tree.Range(field, first, last, with_low, with_high)
        if all(map(as_date, ends)):
            start, stop = as_date(low) or EARLIEST, as_date(high) or LATEST
            if start > stop + AFTER:
                return between(field, high, low, with_high, with_low)
            # A year or a month stands for all its days.
            start, stop = start + AFTER * (not with_low), stop + AFTER * with_high
            return tree.Range(field, start, stop, with_high=False)
    if low and high and fold(low) > fold(high):
        raise QueryError(
            f"The range from {low!r} to {high!r} needs two numbers, two dates, "
            "or two words in alphabetical order."
        )
    return tree.Range(field, fold(low) or None, fold(high) or None, with_low, with_high)


def comparison(field: str | None, text: str) -> tree.Range | None:
    """The range for text such as ">=5"."""
    if not (found := _COMPARISON.fullmatch(text)):
        return None
    low, high = (found["end"], "") if found["sign"] == ">" else ("", found["end"])
    return between(field, low, high, bool(found["equal"]), bool(found["equal"]))


def dotted_ends(text: str) -> tuple[str, str] | None:
    """The ends of text such as "1..5" or "2019-01..". An open end is empty."""
    return (found["low"] or "", found["high"] or "") if (found := _SPAN.fullmatch(text)) else None


def year_ends(text: str) -> tuple[str, str] | None:
    """The ends of text such as "2018-2020"."""
    found = _YEARS.fullmatch(text)
    return (found["low"], found["high"]) if found and found["low"] < found["high"] else None


def equal_to(field: str | None, text: str) -> tree.Range | None:
    """The range that holds just this number or date, however it is spelt, if the text is one."""
    if is_number(text):
        return between(field, text, text) if sum(map(str.isdigit, text)) <= _EXACT_DIGITS else None
    return between(field, text, text) if len(as_date(text) or "") > len("2019") else None


def is_number(value: str) -> bool:
    """A price or a percentage is one too, and the decimal mark may be a comma."""
    return _number(value) is not None


def _number(value: str) -> re.Match[str] | None:
    return _NUMBER.fullmatch(value) if len(value) <= _LONGEST else None


def as_date(value: str) -> str | None:
    """A date as "2019-03-01", or as much of that as the value gives."""
    if len(value) > _LONGEST or not _HAS_YEAR.search(value):
        return None
    found = next(filter(None, (date.fullmatch(value.lower()) for date in _DATES)), None)
    if not found:
        return None
    year, month, day = map(found.groupdict().get, ("year", "month", "day"))
    if month and month[:3] in _MONTHS:
        month = str(_MONTHS.index(month[:3]) + 1)
    return "-".join(part.zfill(2) for part in (year, month, day) if part)
