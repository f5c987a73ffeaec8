"""Writing a SQLite file from schemas, with a template for each of their tables."""

from __future__ import annotations

import re
import sqlite3
import zlib
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

from duckdb import DuckDBPyConnection

from opprof.etl.engine.catalogue import ROOT
from opprof.etl.engine.evaluator import Evaluator
from opprof.etl.engine.reference import reference_table
from opprof.etl.exports.draft import Draft
from opprof.etl.sources.sqlite_mark import APPLICATION_ID

_STRINGS = "STRING_IDS"
_SAMPLED = "export.vendor.msprof.sqlite.sampled"
_TABLE = re.compile(r"^CREATE TABLE (?:IF NOT EXISTS )?(\w+)", re.MULTILINE)
_MOST_PARAMETERS = 999
"""What every build of SQLite binds in one statement."""

_Ids = dict[str | None, int | None]


@dataclass(frozen=True)
class Schema:
    name: str
    """That of its file in `sql/schemas/`."""
    templates: str
    """Their folder. Each has its table's name, in lower case."""
    enums: str | None = None
    """A template that gives more tables, each with the ids and names of an enumeration."""


def write_sqlite(draft: Draft, *schemas: Schema) -> int:
    """Write one capture to a new file, and return its number of rows."""
    connection, evaluator, path = draft.evaluator.connection, draft.evaluator, draft.path
    string_ids: _Ids = defaultdict(count().__next__, {None: None})
    # An empty report leaves its draft, which SQLite would open.
    path.unlink(missing_ok=True)
    with closing(sqlite3.connect(path)) as file:
        # The file is a draft until it is moved into place, so it needs no journal.
        file.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        file.execute(f"PRAGMA application_id = {int.from_bytes(APPLICATION_ID, 'big')}")
        file.execute(f"PRAGMA user_version = {_owner(draft.stamp)}")
        for schema in schemas:
            for table in _create_tables(file, schema):
                if query := _query(evaluator, schema, table):
                    _fill(file, table, connection.execute(query), string_ids)
                # Readers take a table that is there as a sign that its data was collected.
                if not file.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchall():
                    file.execute(f"DROP TABLE {table}")
            for enum in evaluator.rows(schema.enums) if schema.enums else ():
                table = enum["table_name"]
                file.execute(f"CREATE TABLE {table} (id INTEGER PRIMARY KEY, name TEXT)")
                file.executemany(f"INSERT INTO {table} VALUES (?, ?)", enum["entries"])
        del string_ids[None]
        if string_ids:
            insert = f"INSERT INTO {_STRINGS} (value, id) VALUES (?, ?)"
            file.executemany(insert, string_ids.items())
        file.commit()
        return file.total_changes


def is_of_capture(path: Path, stamp: str) -> bool:
    """For a file that opprof wrote. SQLite keeps its `user_version` at byte 60."""
    with path.open("rb") as file:
        return int.from_bytes(file.read(64)[60:], "big") == _owner(stamp)


def drop_column(path: Path, table: str, column: str) -> None:
    """It stays if this build of SQLite is too old for that."""
    with closing(sqlite3.connect(path)) as file:
        is_there = file.execute(f"PRAGMA table_info({table})").fetchall()
        if is_there and sqlite3.sqlite_version_info >= (3, 35):
            file.execute(f"ALTER TABLE {table} DROP COLUMN {column}")


def _owner(stamp: str) -> int:
    return zlib.crc32(stamp.encode()) % 2**31


def _create_tables(file: sqlite3.Connection, schema: Schema) -> list[str]:
    """Returns those that have a template."""
    script = (ROOT / f"schemas/{schema.name}.sql").read_text("utf-8")
    file.executescript(script)
    return [table for table in _TABLE.findall(script) if table != _STRINGS]


def _query(evaluator: Evaluator, schema: Schema, table: str) -> str | None:
    """None if it can have no rows. The tables of sampled series share a template."""
    mapped = (row for row in reference_table("sample_columns") if row["table_name"] == table)
    if needs := [f"core.samples(series={row['series']})" for row in mapped]:
        is_sampled = evaluator.may_have_any(needs)
        return evaluator.select(_SAMPLED, table_name=table) if is_sampled else None
    template = f"{schema.templates}.{table.lower()}"
    return None if evaluator.is_skipped(template) else evaluator.select(template)


def _fill(file: sqlite3.Connection, table: str, rows: DuckDBPyConnection, string_ids: _Ids) -> None:
    declared = dict(file.execute("SELECT name, type FROM pragma_table_info(?)", [table]))
    names = [column[0] for column in rows.description]
    interned = [
        index
        for index, (name, type, *_) in enumerate(rows.description)
        if str(type) == "VARCHAR" and declared[name] != "TEXT"
    ]
    insert, width = f"INSERT INTO {table} ({', '.join(names)}) VALUES ", len(names)
    row = f"({', '.join('?' * width)})"
    # One statement for many rows takes half the time of one for each.
    while batch := rows.fetchmany(_MOST_PARAMETERS // width):
        cells = list(chain.from_iterable(batch))
        for index in interned:
            cells[index::width] = map(string_ids.__getitem__, cells[index::width])
        file.execute(insert + ", ".join([row] * len(batch)), cells)
