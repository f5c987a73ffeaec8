"""Adding decoded rows to the raw tables."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence

from duckdb import DuckDBPyConnection

from opprof.etl.engine.evaluator import delete_rows, with_rows
from opprof.etl.engine.quoting import literal
from opprof.etl.sources.capture import Columns, TextLines


def table_names(connection: DuckDBPyConnection) -> set[str]:
    """Every table, with its schema."""
    tables = connection.execute("""
        SELECT schema_name || '.' || table_name FROM duckdb_tables()
        WHERE database_name = current_database()
    """)
    return {name for (name,) in tables.fetchall()}


def capture_tables(
    connection: DuckDBPyConnection, attached: str | None = None, only_filled: bool = False
) -> set[str]:
    """The raw and the stored tables that hold rows of captures."""
    tables = connection.execute(f"""
        SELECT schema_name || '.' || table_name FROM duckdb_tables()
        WHERE database_name = {literal(attached) if attached else "current_database()"}
          AND schema_name IN ('opprof_raw', 'opprof_model', 'opprof_core')
          AND regexp_matches(sql, '[( ]capture_id BIGINT')
          AND estimated_size >= {int(only_filled)}
    """)
    return {name for (name,) in tables.fetchall()}


def insert_rows(
    connection: DuckDBPyConnection, table: str, rows: Sequence[Mapping[str, object]]
) -> None:
    """Insert rows that have the same columns. One JSON value binds faster than many values."""
    if not rows:
        return
    columns = list(rows[0])
    cells = json.dumps([[row[column] for column in columns] for row in rows], ensure_ascii=False)
    values = ", ".join(f"cells[{n}]" for n in range(1, len(columns) + 1))
    connection.execute(
        f"""
        INSERT INTO opprof_raw.{table} ({", ".join(columns)})
        SELECT {values} FROM (SELECT unnest(from_json(?, '[["VARCHAR"]]')) AS cells)
        """,
        # A file name that is not UTF-8 arrives with surrogates, which DuckDB refuses.
        [cells.encode(errors="replace").decode()],
    )


def insert_columns(capture_id: int, block: Columns, connection: DuckDBPyConnection) -> None:
    # DuckDB 1 misreads a view whose stride is no multiple of its items' size.
    arrays = {
        name: array.copy() if array.strides[0] % array.itemsize else array
        for name, array in block.arrays.items()
    }
    connection.register("decoded", arrays)
    connection.execute(
        f"INSERT INTO opprof_raw.{block.table} BY NAME "
        f"SELECT {capture_id} AS capture_id, * FROM decoded"
    )
    connection.unregister("decoded")
    # DuckDB holds the dict until the transaction ends, and with it every buffer that was read.
    arrays.clear()


def insert_lines(capture_id: int, block: TextLines, connection: DuckDBPyConnection) -> None:
    connection.execute(
        f"""
        INSERT INTO opprof_raw.{block.table}
        SELECT ?, ?, ? + generate_subscripts(lines, 1), unnest(lines)
        FROM (SELECT string_split(?, chr(10)) AS lines)
        """,
        [capture_id, block.file_id, block.first_line, block.text],
    )


def delete_capture(
    connection: DuckDBPyConnection, capture_id: int, keeps_raw: bool = False
) -> None:
    tables = sorted(capture_tables(connection))
    deleted = [table for table in tables if not (keeps_raw and table.startswith("opprof_raw."))]
    delete_rows(connection, deleted, f"capture_id = {capture_id}")


def value_counts(
    connection: DuckDBPyConnection, tables: Iterable[str], capture_id: int
) -> dict[str, int]:
    """The capture's values that are not NULL, in each table. A name has its schema."""
    own = {table: f"{table} WHERE capture_id = {capture_id}" for table in tables}
    counts = dict.fromkeys(own, 0)
    for table in with_rows(connection, own):
        by_column = connection.execute(f"SELECT count(COLUMNS(*)) FROM {own[table]}")
        counts[table] = sum(by_column.fetchall()[0])
    return counts
