"""Keeping a spreadsheet from running the text in a CSV file as a formula."""

from __future__ import annotations

import re

_FORMULA_START = re.compile(r"^[=+\-@\t\r]")


def inert(text: str) -> str:
    return f"'{text}" if _FORMULA_START.match(text) else text


def inert_sql(expression: str) -> str:
    """The same, for a VARCHAR in a query."""
    return rf"regexp_replace({expression}, '{_FORMULA_START.pattern}', '''\0')"


def original_sql(expression: str) -> str:
    """The text that was made inert."""
    return rf"regexp_replace({expression}, '^''({_FORMULA_START.pattern[1:]})', '\1')"
