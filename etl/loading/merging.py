"""Copying captures out of another opprof database: a user's, or one that a worker has filled."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection

from opprof.etl.database import raw
from opprof.etl.database.connection import attach_to_read, reading
from opprof.etl.database.limits import Limits
from opprof.etl.engine.runners import Runner
from opprof.etl.errors import DatabaseError
from opprof.etl.loading.options import LoadOptions
from opprof.etl.loading.storing import register
from opprof.etl.sources.capture import CaptureFile

_MERGED = "opprof merged"
_REGISTER = ("opprof_raw.captures", "opprof_raw.labels")


class StoredCapture:
    """A capture in the attached database, with the run, labels and steps that `load` was given."""

    def __init__(self, connection: DuckDBPyConnection, row: dict[str, Any], given: LoadOptions):
        self._row = row
        self.root = Path(row["path"])
        self.run: str = given.run or row["run"]
        self.fingerprints: list[int] = row["fingerprints"]
        self.key_count: int = row["key_count"]

        stored, steps = json.loads(row["options"]), given.steps(row["sources"][-1])
        self.has_other_steps = not steps.items() <= stored.items()
        labels = stored["labels"] | given.labels_at(row["path"])
        self.options = stored | steps | {"run": given.run or stored["run"], "labels": labels}
        files = connection.sql(f"""
            SELECT path, size_bytes, file_id, stream_offset, crc32, form
            FROM "{_MERGED}".opprof_raw.files WHERE capture_id = {self.fingerprints[0]}
        """).fetchall()
        self.files = [CaptureFile(self.root / file[0], *file) for file in files]

    def copy(self, runner: Runner, load_number: int) -> None:
        connection, capture_id = runner.connection, self.fingerprints[0]
        own = {"load_number": load_number, "run": self.run, "options": self.options}
        register(connection, self._row | own)
        filled = raw.capture_tables(connection, _MERGED, only_filled=True)
        for table in sorted(filled & raw.capture_tables(connection) - set(_REGISTER)):
            if table.startswith("opprof_raw.") or not self.has_other_steps:
                connection.execute(
                    f'INSERT INTO {table} BY NAME FROM "{_MERGED}".{table} '
                    f"WHERE capture_id = {capture_id}"
                )


@contextmanager
def captures_in(
    connection: DuckDBPyConnection, db: Path, given: LoadOptions
) -> Iterator[list[StoredCapture]]:
    """Attaches `db`, which must be up to date, for as long as its captures are needed."""
    attach_to_read(connection, db, f'"{_MERGED}"')
    try:
        table = connection.sql(f'FROM "{_MERGED}".opprof_raw.captures ORDER BY load_number')
        rows = [dict(zip(table.columns, row, strict=True)) for row in table.fetchall()]
        yield [StoredCapture(connection, row, given) for row in rows]
    finally:
        # After a failed write the connection is broken, and the first error is the cause.
        with suppress(duckdb.Error):
            connection.execute(f'DETACH "{_MERGED}"')


@contextmanager
def blamed_if_damaged(db: Path, limits: Limits) -> Iterator[None]:
    """DuckDB does not say which file has a bad block, so after a failure `db` is read alone."""
    try:
        yield
    except (duckdb.Error, DatabaseError):
        with reading(db, limits) as connection:
            for table in sorted(raw.capture_tables(connection)):
                connection.sql(f"SELECT max(hash(COLUMNS(*))) FROM {table}").fetchall()
        raise
