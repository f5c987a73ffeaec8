"""The vendor's unified SQLite file, which MindStudio Insight and msprof-analyze read."""

from __future__ import annotations

import sqlite3
from collections import defaultdict
from contextlib import closing
from itertools import chain, count
from pathlib import Path

from duckdb import DuckDBPyConnection

from opprof.etl.engine.catalogue import ROOT
from opprof.etl.engine.evaluator import Evaluator

_APPLICATION_ID = b"oppr"
"""SQLite keeps it at byte 68, where it tells opprof's file from the vendor's."""
_STRINGS = "STRING_IDS"
_MOST_PARAMETERS = 999
"""What every build of SQLite binds in one statement."""


def write_sqlite(connection: DuckDBPyConnection, evaluator: Evaluator, path: Path) -> int:
    """Write one capture to a new file, and return its number of rows."""
    string_ids: dict[str, int] = defaultdict(count().__next__)
    with closing(sqlite3.connect(path)) as file:
        # The file is a draft until it is moved into place, so it needs no journal.
        file.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        file.execute(f"PRAGMA application_id = {int.from_bytes(_APPLICATION_ID, 'big')}")
        file.executescript((ROOT / "schemas/msprof.sql").read_text("utf-8"))
        tables = "SELECT name FROM sqlite_master WHERE type = 'table' AND name <> ?"
        for (table,) in file.execute(tables, [_STRINGS]).fetchall():
            from opprof.etl.engine.reference import reference_table as R

            n = (
                "sampled"
                if table in [r["table_name"] for r in R("sample_tables")]
                else table.lower()
            )
            rows = connection.execute(
                evaluator.select(f"export.vendor.msprof.sqlite.{n}", table_name=table)
            )
            if not _fill(file, table, rows, string_ids):
                # Readers take a table that is there as a sign that its data was collected.
                file.execute(f"DROP TABLE {table}")
        for enum in evaluator.rows("export.vendor.msprof.sqlite.enums"):
            file.execute(f"CREATE TABLE {enum['table_name']} (id INTEGER PRIMARY KEY, name TEXT)")
            file.executemany(f"INSERT INTO {enum['table_name']} VALUES (?, ?)", enum["entries"])
        file.executemany(f"INSERT INTO {_STRINGS} (value, id) VALUES (?, ?)", string_ids.items())
        file.commit()
        return file.total_changes


def is_own_sqlite(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(72)[68:] == _APPLICATION_ID


def _fill(
    file: sqlite3.Connection, table: str, rows: DuckDBPyConnection, string_ids: dict[str, int]
) -> bool:
    """Returns whether there were any rows."""
    declared = dict(file.execute("SELECT name, type FROM pragma_table_info(?)", [table]))
    names = [column[0] for column in rows.description]
    interned = [
        index
        for index, (name, type, *_) in enumerate(rows.description)
        if str(type) == "VARCHAR" and declared[name] != "TEXT"
    ]
    insert, width = f"INSERT INTO {table} ({', '.join(names)}) VALUES ", len(names)
    row, before = f"({', '.join('?' * width)})", file.total_changes
    # One statement for many rows takes half the time of one for each.
    while batch := rows.fetchmany(_MOST_PARAMETERS // width):
        cells = list(chain.from_iterable(batch))
        for index in interned:
            cells[index::width] = map(string_ids.__getitem__, cells[index::width])
        file.execute(insert + ", ".join([row] * len(batch)), cells)
    return file.total_changes > before
