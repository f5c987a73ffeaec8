"""Running a template's SQL without parsing it anew, which is a seventh of a small correlation."""

from __future__ import annotations

from functools import lru_cache

import duckdb
from duckdb import DuckDBPyConnection, Statement

# DuckDB 1 parses quickly, and its statements take ten times the memory.
_KEPT_COUNT = 0 if duckdb.__version__.startswith("1.") else 1000


def execute(connection: DuckDBPyConnection, query: str) -> DuckDBPyConnection:
    """For one statement, which this process may well run again on any connection.

    It is kept from its second run on, since parsing it apart holds up the other threads.
    """
    forms = _forms(query)
    if len(forms) == 1:
        forms.extend(connection.extract_statements(query))
    elif not forms:
        forms.append(query)
    return connection.execute(forms[-1])


def count_of(connection: DuckDBPyConnection, query: str) -> int:
    """The rows that a statement has written."""
    return int(execute(connection, query).fetchall()[0][0])


@lru_cache(maxsize=_KEPT_COUNT)
def _forms(_query: str) -> list[str | Statement]:
    """Its place in the cache. That is empty at first, since parsing takes a connection."""
    return []
