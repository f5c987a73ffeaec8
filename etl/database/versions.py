"""Reading a database that another version of opprof wrote, without changing it."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from duckdb import DuckDBPyConnection

from opprof.etl.database.connection import (
    NO_ROOM,
    StrPath,
    explained,
    reading,
    transaction,
    writing,
)
from opprof.etl.database.limits import Limits
from opprof.etl.database.schema import bring_up_to_date, is_current
from opprof.etl.database.swapping import copy_database
from opprof.etl.engine.runners import Runner
from opprof.etl.errors import DatabaseError
from opprof.etl.files import scratch_in
from opprof.etl.replay.storing import refresh_replays

_log = logging.getLogger(__name__)


@contextmanager
def up_to_date(
    db: StrPath, limits: Limits | None = None, scratch_parent: Path | None = None
) -> Iterator[Path]:
    """`db` itself if it is current, or else an upgraded copy that lasts as long as the block."""
    with reading(db, limits) as connection:
        is_usable = is_current(connection)
    if is_usable:
        yield Path(db)
        return
    with _upgraded_copy(Path(db), limits, scratch_parent) as copy:
        yield copy


@contextmanager
def reading_up_to_date(db: StrPath, limits: Limits | None = None) -> Iterator[DuckDBPyConnection]:
    with reading(db, limits) as connection:
        if is_current(connection):
            yield connection
            return
    with _upgraded_copy(Path(db), limits) as copy, reading(copy, limits) as connection:
        yield connection


@contextmanager
def _upgraded_copy(db: Path, limits: Limits | None, parent: Path | None = None) -> Iterator[Path]:
    _log.info(
        "%s is from another version of opprof, so a temporary copy is upgraded. Run `opprof "
        "upgrade` to avoid this delay.",
        db,
    )
    with explained(db), scratch_in(parent) as scratch:
        # Under the same name, which a query may use for the catalog.
        copy = scratch / db.name
        try:
            with reading(db):
                copy_database(db.resolve(), copy)
            with writing(copy, limits=limits) as connection, transaction(connection):
                bring_up_to_date(connection)
                refresh_replays(Runner(connection))
        except DatabaseError as error:
            if full := NO_ROOM.search(str(error)):
                raise DatabaseError(
                    f"{db} is from another version of opprof, and {scratch.parent} has no space "
                    f"for an upgraded copy: {full[0]}. Run `opprof upgrade` on the database, or "
                    "set TMPDIR to another folder."
                ) from error
            raise DatabaseError(str(error).replace(str(copy.resolve()), str(db))) from error
        yield copy
