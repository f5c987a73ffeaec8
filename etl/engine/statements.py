"""Running a template's SQL without parsing it anew, which is a seventh of a small correlation."""

from __future__ import annotations

from functools import lru_cache

import duckdb
from duckdb import DuckDBPyConnection, Statement

# DuckDB 1 parses quickly, and its statements take ten times the memory.
_KEPT_COUNT = 0 if duckdb.__version__.startswith("1.") else 1000


def execute(connection: DuckDBPyConnection, query: str) -> DuckDBPyConnection:
    """For one statement, which this process may well run again on any connection."""
    parsed = _parsed(query)
    if not parsed:
        parsed.extend(connection.extract_statements(query))
    return connection.execute(parsed[0])


@lru_cache(maxsize=_KEPT_COUNT)
def _parsed(_query: str) -> list[Statement]:
    """Its place in the cache. That is empty at first, since parsing takes a connection."""
    return []
