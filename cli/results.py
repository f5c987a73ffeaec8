"""Printing a query's result. DuckDB spells the values, since Python lacks some of its types."""

from __future__ import annotations

import codecs
import csv
import json
import re
import sys
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING, Any, Literal

from opprof.cli.terminal import complain, fits_terminal, show_records, show_table
from opprof.etl.engine.quoting import identifier
from opprof.etl.spreadsheets import inert

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection, DuckDBPyRelation

Format = Literal["table", "csv", "json"]
Row = tuple[Any, ...]

_TABLE_ROWS = 1000
_NUMBER_TYPE = re.compile(r"U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)|DOUBLE|FLOAT|DECIMAL.*\)")
_NOT_ASCII = re.compile(r"[^\0-\x7f]+")


def print_result(connection: DuckDBPyConnection, result: DuckDBPyRelation, format: Format) -> None:
    names, types = result.columns, [str(type) for type in result.types]
    is_number = [bool(_NUMBER_TYPE.fullmatch(type)) for type in types]
    as_text = ", ".join(f"#{n}::VARCHAR" for n in range(1, len(names) + 1))
    if format == "table":
        _print_table(names, result.project(as_text).limit(_TABLE_ROWS + 1).fetchall(), is_number)
        return
    # A relation can only be fetched whole, so a long result is streamed from a view of it.
    connection.register("opprof_result", result)
    if format == "json":
        _print_json(_stream(connection, _as_json(names, types)))
    else:
        _print_csv(names, _stream(connection, f"SELECT {as_text} FROM opprof_result"), is_number)


def _print_table(names: list[str], rows: list[Row], is_number: list[bool]) -> None:
    shown = rows[:_TABLE_ROWS]
    if fits_terminal(names, shown):
        show_table(names, shown, right=is_number)
    else:
        show_records(names, shown)
    if len(rows) > _TABLE_ROWS:
        complain(
            "warning",
            f"Only the first {_TABLE_ROWS} rows are shown. Use --format csv to print all rows.",
        )


def _stream(connection: DuckDBPyConnection, query: str) -> Iterator[Row]:
    """Runs the query at once, so that a failure comes before any output."""
    cursor = connection.execute(query)
    return chain.from_iterable(iter(lambda: cursor.fetchmany(10_000), []))


def _as_json(names: list[str], types: list[str]) -> str:
    members = []
    for n, (name, type) in enumerate(zip(names, types, strict=True), 1):
        # JSON has no infinity or NaN.
        value = (
            f"CASE WHEN isfinite(#{n}) THEN #{n} END" if type in ("DOUBLE", "FLOAT") else f"#{n}"
        )
        members.append(f"{value} AS {identifier(name)}")
    rows = f"SELECT {', '.join(members)} FROM opprof_result"
    return f"SELECT to_json(opprof_row)::VARCHAR FROM ({rows}) AS opprof_row"


def _print_json(rows: Iterator[Row]) -> None:
    opening, is_utf8 = "[", codecs.lookup(sys.stdout.encoding).name == "utf-8"
    for (text,) in rows:
        # JSON is read as UTF-8, whatever the terminal's encoding.
        line = text if is_utf8 else _NOT_ASCII.sub(lambda found: json.dumps(found[0])[1:-1], text)
        sys.stdout.write(f"{opening}\n{line}")
        opening = ","
    sys.stdout.write("[]\n" if opening == "[" else "\n]\n")


def _print_csv(names: list[str], rows: Iterator[Row], is_number: list[bool]) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(inert, names))
    for row in rows:
        writer.writerow(
            inert(c) if c and not number else c for c, number in zip(row, is_number, strict=True)
        )
