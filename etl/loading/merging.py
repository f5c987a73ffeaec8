"""Copying captures out of another opprof database: a user's, or one that a worker has filled."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from opprof.etl.database import raw
from opprof.etl.database.connection import attach_to_read, reading
from opprof.etl.database.filling import in_batches
from opprof.etl.database.limits import Limits
from opprof.etl.engine.evaluator import Row, fetch
from opprof.etl.engine.runners import Runner
from opprof.etl.engine.thresholds import changed_in
from opprof.etl.errors import DatabaseError
from opprof.etl.loading.options import LoadOptions
from opprof.etl.loading.storing import register
from opprof.etl.sources.capture import CaptureFile

_MERGED = "opprof merged"
_REGISTER = ("opprof_raw.captures", "opprof_raw.labels")
_CAPTURES = f"""
    FROM "{_MERGED}".opprof_raw.captures
    LEFT JOIN (
      SELECT capture_id, list((path, size_bytes, file_id, stream_offset, crc32, form)) AS files
      FROM "{_MERGED}".opprof_raw.files
      GROUP BY ALL
    ) USING (capture_id)
    ORDER BY load_number
"""


class StoredCapture:
    """A capture in the attached database, with the run, labels and steps that `load` was given."""

    def __init__(self, row: Row, given: LoadOptions):
        self.root = Path(row["path"])
        self.run: str = given.run or row["run"]
        self.fingerprints: list[int] = row["fingerprints"]
        self.key_count: int = row["key_count"]
        self.files = [CaptureFile(self.root / file[0], *file) for file in row.pop("files") or ()]
        self._row = row

        stored, steps = json.loads(row["options"]), given.steps(row["sources"][-1])
        self.has_other_steps = not steps.items() <= stored.items()
        labels = stored["labels"] | given.labels_at(row["path"])
        self.options = stored | steps | {"run": given.run or stored["run"], "labels": labels}

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    def register(self, runner: Runner, load_number: int) -> None:
        own = {"load_number": load_number, "run": self.run, "options": self.options}
        register(runner.connection, self._row | own)


@dataclass(frozen=True)
class Merged:
    """The attached database."""

    captures: list[StoredCapture]
    tables: list[str]
    """Those that have rows of captures."""
    has_other_thresholds: bool
    """Then only its raw rows are right for the writer's database."""

    def batches(self) -> Iterator[list[StoredCapture]]:
        """Copying a small capture costs little but a statement for each table, and a commit."""
        for _, alike in groupby(self.captures, key=lambda capture: capture.has_other_steps):
            yield from in_batches(alike, size_of=lambda capture: capture.size)

    def copy(self, connection: DuckDBPyConnection, ids: list[int], only_raw: bool) -> None:
        """All rows of these captures, which are registered."""
        for table in self.tables:
            if table.startswith("opprof_raw.") or not only_raw:
                connection.execute(f"""
                    INSERT INTO {table} BY NAME FROM "{_MERGED}".{table}
                    WHERE capture_id IN ({", ".join(map(str, ids))})
                """)


@contextmanager
def attached(connection: DuckDBPyConnection, db: Path, given: LoadOptions) -> Iterator[Merged]:
    """`db` must be up to date."""
    attach_to_read(connection, db, f'"{_MERGED}"')
    try:
        rows = fetch(connection, _CAPTURES)
        filled = raw.capture_tables(connection, _MERGED, only_filled=True)
        tables = sorted(filled & raw.capture_tables(connection) - set(_REGISTER))
        differ = changed_in(connection, f'"{_MERGED}"') != changed_in(connection)
        yield Merged([StoredCapture(row, given) for row in rows], tables, differ)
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
