"""Reading the vendor's SQLite files, without writing anything beside them."""

from __future__ import annotations

import json
import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from opprof.etl.engine.quoting import identifier, literal
from opprof.etl.errors import CaptureError
from opprof.etl.files import scratch_in
from opprof.etl.sources.capture import BytesRead, CaptureFile, Decoded, Target

if TYPE_CHECKING:
    from opprof.etl.sources.text.columns import Column, TextLayout

LEAST_ROW_BYTES = 4
_BATCH_ROWS = 100_000


@dataclass(frozen=True)
class SqliteTable:
    names: tuple[str, ...]
    """In the schema's versions."""
    layout: TextLayout
    melted: tuple[Column, ...] = ()
    """Further columns. Each cell of them is a row, with its `table_name` and `column_name`."""


def is_sqlite(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


def table_names(path: Path) -> set[str]:
    """In lower case, since SQLite knows no other."""
    with _opened(path) as database:
        return _tables_in(database)


def settings_in(path: Path) -> list[tuple[str, str]]:
    """The names and values of its `META_DATA`."""
    with _opened(path) as database:
        is_there = "meta_data" in _tables_in(database)
        return database.execute("SELECT name, value FROM META_DATA").fetchall() if is_there else []


def read_database(
    target: Target, file: CaptureFile, tables: Iterable[SqliteTable]
) -> Iterator[Decoded]:
    """Rows are numbered through the whole file. What a version lacks is NULL, or has no rows."""
    row_count = 0
    with _opened(file.path) as database:
        present = _tables_in(database)
        for table in tables:
            for name in [name for name in table.names if name.lower() in present][:1]:
                cursor = database.execute(_select(database, name, table))
                while rows := cursor.fetchmany(_BATCH_ROWS):
                    _insert(target, file, table, rows, row_count)
                    row_count += len(rows)
    yield BytesRead(file.size)


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    log = path.with_name(f"{path.name}-wal")
    try:
        with ExitStack() as stack:
            address = f"{path.absolute().as_uri()}?immutable=1"
            # Its last rows are still in the log, which SQLite reads only where it may write.
            if log.is_file() and log.stat().st_size:
                copy = stack.enter_context(scratch_in()) / "copy.db"
                shutil.copyfile(path, copy)
                shutil.copyfile(log, f"{copy}-wal")
                address = copy.as_uri()
            database = stack.enter_context(closing(sqlite3.connect(address, uri=True)))
            database.text_factory = lambda text: text.decode(errors="replace")
            yield database
    except sqlite3.Error as error:
        raise CaptureError(f"{path} is damaged or truncated (SQLite says: {error}).") from error


def _tables_in(database: sqlite3.Connection) -> set[str]:
    """A view or a virtual table could run for ever, and has no page of its own."""
    tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage")
    return {name.lower() for (name,) in tables}


def _select(database: sqlite3.Connection, name: str, table: SqliteTable) -> str:
    present = {row[1].lower() for row in database.execute(f"PRAGMA table_info({identifier(name)})")}
    columns = [
        next((identifier(each) for each in column.spellings if each.lower() in present), "NULL")
        for column in (*table.layout.columns, *table.melted)
    ]
    return f"SELECT {', '.join(columns)} FROM {identifier(name)}"


def _insert(
    target: Target, file: CaptureFile, table: SqliteTable, rows: list[object], first_index: int
) -> None:
    """One JSON value binds faster than many values."""
    layout = table.layout
    cells = [
        column.converted(f"cells[{n}]")
        for n, column in enumerate((*layout.columns, *table.melted), 1)
    ]
    values = [f"{cell} AS {each.name}" for cell, each in zip(cells, layout.columns, strict=False)]
    if table.melted:
        values += [
            f"{literal(table.names[0])} AS table_name",
            f"unnest([{', '.join(literal(each.name) for each in table.melted)}]) AS column_name",
            f"unnest([{', '.join(cells[len(values) :])}]) AS value",
        ]
    select = f"""
        SELECT
          {file.file_id} AS file_id, {first_index} + place - 1 AS row_index, {", ".join(values)}
        FROM (
          SELECT unnest(rows) AS cells, generate_subscripts(rows, 1) AS place
          FROM (SELECT from_json(?, '[["VARCHAR"]]') AS rows)
        )
    """
    target.insert(layout.table, select, json.dumps(rows, default=lambda blob: None))
