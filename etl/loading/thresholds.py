"""`thresholds`: listing and changing the numbers that decide the findings of a database."""

from __future__ import annotations

import difflib
import math
from collections.abc import Mapping
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from opprof.etl.database.blank import blank_database
from opprof.etl.database.connection import DEFAULT_DB, StrPath, transaction
from opprof.etl.database.limits import Limits
from opprof.etl.database.schema import bring_up_to_date, store_thresholds
from opprof.etl.database.versions import reading_up_to_date
from opprof.etl.engine.evaluator import fetch
from opprof.etl.engine.reference import reference_table
from opprof.etl.engine.thresholds import as_constant, changed_in, defaults
from opprof.etl.errors import UsageError
from opprof.etl.loading.routes import changing, claiming, replay
from opprof.etl.ranges import nanoseconds

_MOST_NS, _MOST = 10**13, 10**9
_WHOLE = ("_count", "_bytes", "_size")


@dataclass(frozen=True)
class Threshold:
    name: str
    value: float
    default_value: float
    meaning: str


@dataclass(frozen=True)
class ThresholdsResult:
    thresholds: list[Threshold]
    warnings: list[str]


def thresholds(
    changes: Mapping[str, float | str] | None = None,
    *,
    db: StrPath | None = DEFAULT_DB,
    reset: bool = False,
    memory_limit: str | None = None,
    threads: int | None = None,
) -> ThresholdsResult:
    """Apply `reset` and then `changes` to the thresholds of `db`, and return all thresholds.

    With `db=None`, return the default thresholds. A new value is a number, a string such as `5%` or
    `2ms`, or `default`.
    """
    limits, warnings = Limits.of(memory_limit, threads), list[str]()
    wanted = {name: _parsed(name, str(value)) for name, value in (changes or {}).items()}
    if not (wanted or reset):
        with reading_up_to_date(blank_database() if db is None else db, limits) as connection:
            return ThresholdsResult(_listed(connection), warnings)
    if db is None:
        raise UsageError(
            "Thresholds are stored in a database. Give the database that you want to change."
        )
    with claiming(db, warnings) as path, changing(path, limits, warnings) as connection:
        with transaction(connection):
            warnings += bring_up_to_date(connection).warnings
            values = ({} if reset else changed_in(connection)) | wanted
            store_thresholds(connection, {n: v for n, v in values.items() if _is_changed(n, v)})
            warnings += bring_up_to_date(connection).warnings
        warnings += replay(connection, limits, [])
        found = _listed(connection)
    return ThresholdsResult(found, list(dict.fromkeys(warnings)))


def _listed(connection: DuckDBPyConnection) -> list[Threshold]:
    columns = "name, value, default_value, meaning"
    rows = fetch(connection, f"SELECT {columns} FROM opprof_v1.thresholds ORDER BY name")
    return [Threshold(**row) for row in rows]


def _is_changed(name: str, value: str) -> bool:
    return name in defaults() and float(value) != float(defaults()[name])


def _parsed(name: str, text: str) -> str:
    public = [row for row in reference_table("thresholds") if row["is_public"] == "true"]
    names = [f"{row['rule']}.{row['name']}" for row in public]
    if name not in names:
        of_rule = [each for each in names if each.startswith(f"{name.partition('.')[0]}.")]
        close = of_rule or difflib.get_close_matches(name, names)
        hint = f"Similar names: {', '.join(close)}." if close else "`opprof thresholds` lists them."
        raise UsageError(f"There is no threshold {name!r}. {hint}")
    if text == "default":
        return defaults()[name]
    value = _number(name, text)
    if name.endswith("_ratio"):
        is_valid, expected = 0 <= value <= 1, "a number from 0 to 1, or a percentage such as 5%"
    elif name.endswith("_ns"):
        is_valid, expected = 1 <= value <= _MOST_NS, "a time from 1ns to 10000s, such as 2ms"
    elif name.endswith(_WHOLE):
        is_valid = 1 <= value <= _MOST and value.is_integer()
        expected = f"a whole number from 1 to {_MOST:,}"
    else:
        is_valid, expected = 0 <= value <= _MOST, f"a number from 0 to {_MOST:,}"
    if not is_valid:
        raise UsageError(f"{name} must be {expected}, not {text!r}.")
    return as_constant(round(value, 0 if name.endswith("_ns") else 6))


def _number(name: str, text: str) -> float:
    """NaN, which is in no range, if the text is not one."""
    try:
        if name.endswith("_ratio") and text.endswith("%"):
            return float(text[:-1]) / 100
        if name.endswith("_ns") and text.endswith("s"):
            return float(nanoseconds(text) or math.nan)
        return float(text)
    except ValueError:
        return math.nan
