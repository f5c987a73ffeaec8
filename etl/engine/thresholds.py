"""The numbers that templates compare with, and those of them that a database has changed.

A template holds a mark for each, which the catalogue replaces with a constant. A constant costs
the planner nothing, and a view then has its thresholds without opprof.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cache

from duckdb import CatalogException, DuckDBPyConnection

from opprof.etl.engine.reference import reference_table

Changed = Mapping[str, str]
"""A number in SQL for each name, such as `host_bound.idle_ratio`."""

_MARK = re.compile(r"\0([\w.]+)\0")
"""No user's text has a NUL, so none is taken for a mark."""


@cache
def defaults() -> dict[str, str]:
    return {f"{row['rule']}.{row['name']}": row["value"] for row in reference_table("thresholds")}


def fixed(name: str) -> float:
    """For Python, which may read only those that no database can change."""
    return float(defaults()[name])


def has_thresholds(text: str) -> bool:
    return "\0" in text


def with_values(text: str, changed: Changed) -> str:
    # As an INTEGER, a large value could overflow in a product.
    typed = {
        name: f"{value}::BIGINT" if value.isdigit() else value for name, value in changed.items()
    }
    return _MARK.sub(lambda mark: typed.get(mark[1]) or defaults()[mark[1]], text)


def changed_in(connection: DuckDBPyConnection, attached: str | None = None) -> dict[str, str]:
    table = f"{attached}.opprof_raw.thresholds" if attached else "opprof_raw.thresholds"
    try:
        rows = connection.execute(f"SELECT name, value::DOUBLE FROM {table} ORDER BY 1").fetchall()
    except CatalogException:  # Format 1 has none.
        return {}
    # As a number, so that a file from someone else cannot put its own SQL into a template.
    return {name: as_constant(value) for name, value in rows}


def store(connection: DuckDBPyConnection, changed: Changed) -> None:
    connection.execute("DELETE FROM opprof_raw.thresholds")
    for row in changed.items():
        connection.execute("INSERT INTO opprof_raw.thresholds VALUES (?, ?)", row)


def as_constant(value: float) -> str:
    return str(int(value)) if value.is_integer() else repr(value)
