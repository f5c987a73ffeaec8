"""A public view as one file, with the rows of every capture."""

from __future__ import annotations

from pathlib import Path

from duckdb import DuckDBPyConnection

from opprof.etl.engine.quoting import identifier, literal
from opprof.etl.exports.options import Format
from opprof.etl.spreadsheets import inert, inert_sql

_OPTIONS = {
    "csv": "FORMAT csv, HEADER true",
    "json": "FORMAT json, ARRAY true",
    "parquet": "FORMAT parquet",
}


def write_view(connection: DuckDBPyConnection, view: str, format: Format, path: Path) -> int:
    """Returns the number of rows."""
    result = connection.sql(f"FROM {view}")
    cells = ", ".join(
        f"{_cell(identifier(name), str(type), format)} AS {identifier(_header(name, format))}"
        for name, type in zip(result.columns, result.types, strict=True)
    )
    copy = f"COPY (SELECT {cells} FROM {view}) TO {literal(path)} ({_OPTIONS[format]})"
    return int(connection.execute(copy).fetchall()[0][0])


def _header(name: str, format: Format) -> str:
    return inert(name) if format == "csv" else name


def _cell(column: str, type: str, format: Format) -> str:
    if format == "csv" and type.startswith(("VARCHAR", "ENUM", "BLOB")):
        return inert_sql(f"{column}::VARCHAR")
    if format == "json" and type in ("DOUBLE", "FLOAT"):
        # JSON has no infinity or NaN.
        return f"CASE WHEN isfinite({column}) THEN {column} END"
    if format == "parquet" and type == "HUGEINT":
        # It would become a double.
        return f"{column}::DECIMAL(38, 0)"
    return column
