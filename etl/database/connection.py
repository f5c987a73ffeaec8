"""Opening the database file, with an error that says what to do when it cannot be opened."""

from __future__ import annotations

import os
import re
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from opprof.etl.database.limits import Limits
from opprof.etl.database.schema import FORMAT_VERSION, stored_format
from opprof.etl.engine.quoting import literal
from opprof.etl.engine.templates import SCHEMAS
from opprof.etl.errors import DatabaseError
from opprof.etl.files import (
    LockedError,
    locked,
    put_in_place,
    require_writable,
    scratch_in,
    why_unreadable,
)
from opprof.etl.locks import is_database, keep_locks, require_closed

DEFAULT_DB = "profile.duckdb"
StrPath = str | os.PathLike[str]

# BI tools run DuckDB 1.x, which cannot open what 2.0 writes by default.
_STORAGE_VERSION = "v1.2.0"
STORAGE_FORMAT = {"storage_compatibility_version": _STORAGE_VERSION}
# A quarter of the usual size, since each of the many small tables takes a block of its own.
_BLOCK_BYTES = 2**16

NO_ROOM = re.compile("No space left on device|Disk quota exceeded|File too large")

_DISABLED_OPTIMIZERS = [
    # Joins run as they are written, with the smaller side on the right.
    *("join_order", "build_side_probe_side"),
    # These take nearly a tenth of a small query's time, and make no large one quicker.
    *("projection_pullup", "projection_placement", "compressed_materialization"),
    # In DuckDB 1.4 it drops every row of an ASOF LEFT JOIN to a template that is skipped.
    *(["empty_result_pullup"] if duckdb.__version__.startswith("1.") else []),
]

_BULK_WORK = {
    # Uncommitted tables look empty to the planner, which then picks a quadratic join.
    "GLOBAL asof_loop_join_threshold": 0,
    "autoinstall_known_extensions": False,
    "enable_progress_bar": False,
}


class ForeignFileError(DatabaseError):
    """Its advice is about --db, so a merge gives its own."""


@dataclass(frozen=True)
class OpenDatabase(os.PathLike[str]):
    """One that a load still has open. `reading` takes it as it is, which spares writing it out."""

    connection: DuckDBPyConnection
    name: str
    """What messages call it."""

    def __fspath__(self) -> str:
        return self.name

    def __str__(self) -> str:
        return self.name


def is_database_file(path: Path) -> bool:
    return not why_unreadable(path) and path.is_file() and is_database(path)


def connect(db: StrPath = DEFAULT_DB) -> DuckDBPyConnection:
    """Open an opprof database read-only, and return a standard DuckDB connection."""
    path = _existing(db)
    with explained(path):
        connection = duckdb.connect(str(path), read_only=True)
    try:
        keep_locks(path, own_count=1)
        _require_opprof(connection, path)
        connection.execute("SET autoinstall_known_extensions = false")
    except BaseException:
        connection.close()
        raise
    return connection


@contextmanager
def reading(db: StrPath, limits: Limits | None = None) -> Iterator[DuckDBPyConnection]:
    """A read-only connection whose settings do not touch one that the caller has open."""
    limits = limits or Limits.of()
    if isinstance(db, OpenDatabase):
        with explained(Path(db), limits):
            yield db.connection.execute("SET preserve_insertion_order = true")
        return
    path = _existing(db)
    with explained(path, limits), duckdb.connect(":memory:") as connection:
        configure(connection, **limits.settings, temp_directory="")
        attach_to_read(connection, path, "profile")
        connection.execute("USE profile")
        _require_opprof(connection, path)
        yield connection


@contextmanager
def claimed(db: StrPath, may_be_new: bool = False) -> Iterator[Path]:
    """Keeps opprof's other writers out, even while the file is closed to be replaced or deleted."""
    with ExitStack() as stack:
        with explained(Path(db)):
            path = _real(db) if may_be_new else _existing(db)
            require_writable(path)
            # A link to a disk that is not mounted must not bring its folders into being.
            if not Path(db).is_symlink():
                path.parent.mkdir(parents=True, exist_ok=True)
            elif not path.parent.is_dir():
                raise DatabaseError(f"{db} is a link to {path}, whose folder does not exist.")
            try:
                stack.enter_context(locked(path.with_name(f".{path.name}.lock")))
            except LockedError:
                raise DatabaseError(
                    f"Another load, upgrade or removal is changing {path}. Wait until it has "
                    "finished."
                ) from None
        yield path


@contextmanager
def writing(
    db: StrPath, blank: Callable[[], Path] | None = None, limits: Limits | None = None
) -> Iterator[DuckDBPyConnection]:
    """With `blank`, a missing file starts as a copy of it, and is removed if it gets no capture.

    A file that others may know of must be `claimed` first.
    """
    path, limits = _real(db), limits or Limits.of()
    with explained(path, limits, to_write=True):
        is_new = blank is not None and is_vacant(path) and _create(path, blank())
        require_closed(path)
        connection = duckdb.connect(str(_existing(path)), config=dict(STORAGE_FORMAT))
        is_kept = not is_new
        try:
            _require_opprof(connection, path)
            _remove_spill(path)
            configure(connection, **limits.settings, preserve_insertion_order=False)
            try:
                yield connection
            finally:
                is_kept = is_kept or _has_captures(connection)
        finally:
            connection.close()
            if not is_kept:
                path.unlink(missing_ok=True)
                log_of(path).unlink(missing_ok=True)


def attach_to_read(connection: DuckDBPyConnection, db: Path, name: str) -> None:
    path = _real(db)
    keep_locks(path)
    connection.execute(f"ATTACH {literal(path)} AS {name} (READ_ONLY)")
    keep_locks(path, own_count=1)


def attach_new(connection: DuckDBPyConnection, path: Path, name: str) -> None:
    """Create a file in opprof's storage format."""
    form = f"STORAGE_VERSION '{_STORAGE_VERSION}', BLOCK_SIZE {_BLOCK_BYTES}"
    connection.execute(f"ATTACH {literal(path)} AS {name} ({form})")


@contextmanager
def transaction(connection: DuckDBPyConnection) -> Iterator[None]:
    connection.begin()
    try:
        yield
    except BaseException:
        # After a failed write there is nothing left to roll back, and the first error is the cause.
        with suppress(duckdb.Error):
            connection.rollback()
        raise
    connection.commit()


def configure(connection: DuckDBPyConnection, **settings: object) -> None:
    # Each version of DuckDB has its own, and refuses the name of another.
    known = connection.execute("SELECT name FROM duckdb_optimizers()").fetchall()
    disabled = ",".join(name for (name,) in known if name in _DISABLED_OPTIMIZERS)
    every = {**_BULK_WORK, "disabled_optimizers": disabled, **settings}
    connection.execute(";".join(f"SET {name} = {literal(value)}" for name, value in every.items()))


def spill_to(connection: DuckDBPyConnection, folder: Path) -> None:
    """An `OpenDatabase` has its own place, which DuckDB does not change once it is in use."""
    if connection.execute("SELECT current_setting('temp_directory')").fetchall() == [("",)]:
        connection.execute(f"SET temp_directory = {literal(folder)}")


def log_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.wal")


def set_log_aside(path: Path) -> Path | None:
    """DuckDB would replay it into whichever file has that name. It may hold captures."""
    if not (log := log_of(path)).exists():
        return None
    return log.rename(log.with_name(f"{log.name}.{time.time_ns()}"))


def is_vacant(path: Path) -> bool:
    return not path.exists() or (path.is_file() and not path.stat().st_size)


def _real(db: StrPath) -> Path:
    """The log and the lock lie beside the file itself, and not beside a link to it."""
    return Path(os.path.realpath(db))


def _remove_spill(path: Path) -> None:
    """That of a writer that was killed. Holding the lock shows that it is gone."""
    spill = path.with_name(f"{path.name}.tmp")
    with suppress(OSError):
        for file in spill.glob("duckdb_temp_*"):
            file.unlink()
        spill.rmdir()


def _has_captures(connection: DuckDBPyConnection) -> bool:
    try:
        return bool(connection.execute("FROM opprof_raw.captures LIMIT 1").fetchall())
    except duckdb.Error:
        # The connection is broken, and what it committed earlier is safe in the file.
        return True


def _create(path: Path, blank: Path) -> bool:
    """Returns False if another program has created the file in the meantime."""
    require_usable_name(path)
    with scratch_in(path.parent) as scratch:
        draft = Path(shutil.copyfile(blank, scratch / "blank"))
        if not is_vacant(path):
            return False
        put_in_place(draft, path)
    return True


def require_usable_name(path: Path) -> None:
    if path.name.partition(".")[0].lower() in SCHEMAS.values():
        raise DatabaseError(
            f"{path} has the same name as one of the schemas in the database. Choose another file "
            "name."
        )


def _existing(db: StrPath) -> Path:
    path = _real(db)
    with explained(path):
        if not path.exists():
            raise DatabaseError(
                f"{path} does not exist. Create it with `opprof load PATH`, or select another "
                "database with --db."
            )
        if path.is_dir():
            raise DatabaseError(f"{path} is a folder. Give --db a file name, such as {DEFAULT_DB}.")
        if not is_database(path):
            raise _not_ours(path)
    return path


def _require_opprof(connection: DuckDBPyConnection, path: Path) -> None:
    version, _ = stored_format(connection)
    if not version:
        raise _not_ours(path)
    if version > FORMAT_VERSION:
        raise DatabaseError(
            f"{path} has format {version}, but this version of opprof reads only up to format "
            f"{FORMAT_VERSION}. Install a newer opprof."
        )


def _not_ours(path: Path) -> DatabaseError:
    return ForeignFileError(
        f"{path} is not an opprof database. Give --db a file that `opprof load` created, or a new "
        "file name."
    )


@contextmanager
def explained(path: Path, limits: Limits | None = None, to_write: bool = False) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise DatabaseError(f"Cannot use {error.filename or path}: {error.strerror}.") from error
    except RuntimeError as error:
        # DuckDB turns Ctrl-C during a query into this.
        if str(error) == "Query interrupted":
            raise KeyboardInterrupt from None
        raise
    except duckdb.Error as error:
        if limits and re.search("Out of Memory Error|failed to (pin|allocate)", str(error)):
            raise DatabaseError(limits.too_small) from error
        raise DatabaseError(_explain(str(error), path, to_write)) from error


def _explain(message: str, path: Path, to_write: bool) -> str:
    way_out = (
        "Close it there, or load with --swap if it is open read-only."
        if to_write
        else "Close it first."
    )
    if holder := re.search(r"(?:lock is held|already open) in\s+(.+?) \(PID (\d+)\)", message):
        return f"{path} is open in another process ({holder[1]}, PID {holder[2]}). {way_out}"
    if "Could not set lock" in message:
        return f"{path} is open in another process. {way_out}"
    if "different configuration" in message or "file handle conflict" in message:
        return f"{path} is open in another connection of this process. {way_out}"
    if full := NO_ROOM.search(message):
        return (
            f"Cannot write to {path}: {full[0]}. The captures that were completely loaded are kept."
        )
    return f"DuckDB failed on {path}: {message.splitlines()[0]}"
