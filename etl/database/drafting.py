"""Filling a new database out of sight, where it needs neither a log nor a transaction."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from opprof.etl.database.connection import (
    NO_ROOM,
    STORAGE_FORMAT,
    configure,
    explained,
    is_vacant,
    require_usable_name,
)
from opprof.etl.database.limits import Limits
from opprof.etl.engine.quoting import literal
from opprof.etl.errors import DatabaseError
from opprof.etl.files import put_in_place, scratch_in

_UNLOGGED = "" if duckdb.__version__.startswith("1.") else "(RECOVERY_MODE no_wal_writes)"


@contextmanager
def drafting(
    path: Path, blank: Path, limits: Limits, is_sound: Callable[[], bool]
) -> Iterator[DuckDBPyConnection]:
    """A copy of `blank`. However the block ends, it becomes the file `path` if it `is_sound`."""
    require_usable_name(path)
    with explained(path, limits), _told_of(path), scratch_in(path.parent) as scratch:
        draft, is_written = Path(shutil.copyfile(blank, scratch / "draft.duckdb")), False
        try:
            with duckdb.connect(":memory:", config=dict(STORAGE_FORMAT)) as connection:
                configure(
                    connection,
                    **limits.settings,
                    preserve_insertion_order=False,
                    temp_directory=scratch / "spill",
                    checkpoint_threshold="1000TB",
                )
                connection.execute(f"ATTACH {literal(draft)} AS draft {_UNLOGGED}; USE draft")
                connection.execute("PRAGMA disable_checkpoint_on_shutdown")
                try:
                    yield connection
                finally:
                    if is_sound():
                        write_out(connection)
                        is_written = True
        finally:
            if is_written:
                if not is_vacant(path):
                    raise DatabaseError(
                        f"Another program created {path} during the load. Run the load again."
                    )
                put_in_place(draft, path)


def write_out(connection: DuckDBPyConnection) -> None:
    """Compresses what the draft holds in memory. FORCE waits for other writers."""
    connection.execute("FORCE CHECKPOINT draft")


@contextmanager
def _told_of(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, duckdb.Error) as error:
        if full := NO_ROOM.search(str(error)):
            raise DatabaseError(f"Cannot write {path}: {full[0]}. Nothing was loaded.") from error
        raise
