"""Changing a database by putting a changed copy in its place."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from duckdb import DuckDBPyConnection

from opprof.etl.database.connection import (
    NO_ROOM,
    attach_new,
    explained,
    log_of,
    reading,
    set_log_aside,
)
from opprof.etl.database.limits import Limits
from opprof.etl.engine.quoting import literal
from opprof.etl.errors import DatabaseError
from opprof.etl.files import put_in_place, scratch_in
from opprof.etl.locks import keep_locks


def copy_database(db: Path, copy: Path) -> None:
    """With its log. The caller is `reading` it, so that nobody writes meanwhile."""
    keep_locks(db)
    shutil.copyfile(db, copy)
    if log_of(db).exists():
        shutil.copyfile(log_of(db), log_of(copy))


@contextmanager
def swapped(db: Path) -> Iterator[Path]:
    """A copy of a `claimed` file to work on. It replaces the file, unless the block raises."""
    with _replaced(db) as (_, copy):
        copy_database(db, copy)
        yield copy


def shrink(db: Path, limits: Limits) -> list[str]:
    """DuckDB neither shrinks a file nor wipes what was deleted from it. Returns warnings."""
    try:
        with _replaced(db, limits) as (connection, copy):
            connection.execute(f"SET temp_directory = {literal(copy.with_suffix('.spill'))}")
            attach_new(connection, copy, "opprof_copy")
            connection.execute("COPY FROM DATABASE profile TO opprof_copy; CHECKPOINT opprof_copy")
    except DatabaseError as error:
        return [f"{db} could not be shrunk, so the deleted data still uses disk space. {error}"]
    return []


@contextmanager
def _replaced(db: Path, limits: Limits | None = None) -> Iterator[tuple[DuckDBPyConnection, Path]]:
    with _told_of(db), explained(db), scratch_in(db.parent) as scratch:
        copy = scratch / db.name
        with reading(db, limits) as connection:
            yield connection, copy
        if log_of(copy).exists():
            raise DatabaseError(
                f"Cannot finish the copy of {db}. Is the disk full? The file is unchanged."
            )
        # Both are closed by now, since Windows replaces no file that is open.
        _exchange(copy, db)


def _exchange(copy: Path, db: Path) -> None:
    """The old log must not meet the new file, and is all there is of its captures until then."""
    old_log = set_log_aside(db)
    try:
        put_in_place(copy, db)
    finally:
        if old_log and copy.exists():
            old_log.replace(log_of(db))
        elif old_log:
            old_log.unlink()


@contextmanager
def _told_of(path: Path) -> Iterator[None]:
    """The copy is thrown away with whatever it held, so a full disk is told of the user's file."""
    try:
        yield
    except DatabaseError as error:
        if full := NO_ROOM.search(str(error)):
            raise DatabaseError(
                f"Cannot write a copy of {path}: {full[0]}. The file is unchanged."
            ) from error
        raise
