"""Ranges of numbers and of time, as options give them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from decimal import Decimal

from opprof.etl.errors import UsageError

_NS = {"ns": 1, "us": 10**3, "ms": 10**6, "s": 10**9}
_TIME = re.compile(r"(?:(\d{1,18}(?:\.\d+)?) *(ns|us|ms|s)|0)?", re.ASCII)
_NUMBERS = re.compile(r"(\d{1,15})(-(\d{1,15})?)?", re.ASCII)
_LATEST_NS = 10**18
LAST = 10**15
"""The end of a range that is open, such as `3-`."""

Numbers = str | int | Iterable[int]
Ranges = tuple[tuple[int, int], ...]
Window = tuple[int | None, int | None]
"""In ns from the start of the capture."""


def is_within(number: int, ranges: Ranges) -> bool:
    return any(first <= number <= last for first, last in ranges)


def parse_window(text: str | None) -> Window | None:
    if text is None:
        return None
    ends = [_TIME.fullmatch(end.strip()) for end in text.split(":")]
    if len(ends) != 2 or not all(ends):
        raise UsageError(
            f"--window must be START:END with units, such as 1.5s:1800ms, not {text!r}."
        )
    start, end = (_ns(time) for time in ends if time)
    if start is not None and end is not None and start >= end:
        raise UsageError(f"--window {text} ends before it starts.")
    return start, end


def nanoseconds(text: str) -> int | None:
    """Of a time with its unit, such as `2ms`. None for any other text."""
    time = _TIME.fullmatch(text.replace("µ", "u"))
    return _ns(time) if time else None


def _ns(time: re.Match[str]) -> int | None:
    if not time[0]:
        return None
    return min(int(Decimal(time[1]) * _NS[time[2]]), _LATEST_NS) if time[1] else 0


def parse_ranges(option: str, given: Numbers | None) -> Ranges:
    if given is None:
        return ()
    text = str(given) if isinstance(given, str | int) else ",".join(map(str, given))
    found = [_NUMBERS.fullmatch(part.strip()) for part in text.split(",")]
    ranges = tuple(
        (int(part[1]), int(part[3] or (LAST if part[2] else part[1]))) for part in found if part
    )
    if len(ranges) < len(found) or any(first > last for first, last in ranges):
        raise UsageError(f"{option} accepts numbers and ranges, such as 2,5-7 or 3-, not {text!r}.")
    return ranges
