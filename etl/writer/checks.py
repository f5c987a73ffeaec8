"""Checking what a user gives the writer, since numpy would wrap or round it without a word."""

from __future__ import annotations

import operator
from typing import Any

import numpy as np

from opprof.etl.errors import UsageError

LATEST_NS = 10**17 - 1


def whole_number(name: str, value: Any, least: int, most: int | None = None) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        number = None
    if number is None or number < least or (most is not None and number > most):
        allowed = f"of at least {least}" if most is None else f"from {least} to {most}"
        raise UsageError(f"{name} is {value!r}, but must be a whole number {allowed}.")
    return number


def field_value(name: str, value: Any, type_code: str) -> int | float:
    """`type_code` is that of a layout's field."""
    if type_code.startswith("f"):
        if not isinstance(value, int | float | np.integer | np.floating):
            raise UsageError(f"{name} is {value!r}, but must be a number.")
        return float(value)
    return whole_number(name, value, 0, int(np.iinfo(np.dtype(type_code)).max))


def one_line(name: str, text: Any) -> str:
    """A dictionary has a line of UTF-8 for each text."""
    if not isinstance(text, str) or any(c in "\r\n" or "\ud800" <= c <= "\udfff" for c in text):
        raise UsageError(f"{name} is {text!r}, but must be one line of text.")
    return text


def time_ns_of(name: str, value: int) -> int:
    return whole_number(name, value, 0, LATEST_NS)


def span_of(first_name: str, first: int, end: int) -> tuple[int, int]:
    first = time_ns_of(first_name, first)
    return first, whole_number("end_ns", end, first, LATEST_NS)
