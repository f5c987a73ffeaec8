"""Deciding whether a capture is in the database already."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from opprof.etl.engine.templates import qualified
from opprof.etl.errors import CaptureError
from opprof.etl.sources.capture import Recording
from opprof.etl.sources.registry import SOURCES
from opprof.etl.wording import listed


@dataclass(frozen=True)
class EarlierCopy:
    capture_id: int
    load_number: int
    path: str
    run: str
    options: str


def earlier_copy(connection: DuckDBPyConnection, capture: Recording) -> EarlierCopy | None:
    """The loaded capture that is the same recording, whole or in part."""
    rows = connection.sql(f"""
        SELECT capture_id, load_number, path, run, options
        FROM opprof_raw.captures
        WHERE list_has_any(fingerprints, {capture.fingerprints})
    """).fetchall()
    if len(rows) > 1:
        paths = " and ".join(row[2] for row in rows)
        raise CaptureError(
            f"Parts of {capture.root} were loaded apart, from {paths}. Load it into a new database."
        )
    earlier = EarlierCopy(*rows[0]) if rows else None
    _require_free_keys(connection, capture, earlier)
    return earlier


def require_same(
    connection: DuckDBPyConnection,
    earlier: EarlierCopy,
    capture: Recording,
    run: str,
    options: dict[str, object],
) -> None:
    """`run` is the run's name now. One that only follows from a new path is no other option."""
    given, stored = json.loads(earlier.options), _stored_files(connection, earlier)
    if options != given and {**options, "run": run} != {**given, "run": earlier.run}:
        difference = f"with other options ({earlier.options}), from {earlier.path}"
    elif sum(size for _, size in stored) > sum(file.size for file in capture.files):
        raise CaptureError(f"{capture.root} is a smaller copy of {earlier.path}, which is loaded.")
    elif not _has_same_files(stored, capture):
        difference = f"from other files ({earlier.path})"
    else:
        return
    raise CaptureError(
        f"{capture.root} is already loaded, {difference}. Use --replace to load it again."
    )


@contextmanager
def no_less_whole(
    connection: DuckDBPyConnection, earlier: EarlierCopy, capture: Recording
) -> Iterator[None]:
    """Fails the transaction if the copy that the block puts in place of `earlier` lacks any of it.

    Records are compared and not sizes, which line endings, padding and garbage change.
    """
    if _has_same_files(_stored_files(connection, earlier), capture):
        yield
        return
    before = _recorded(connection, earlier.capture_id)
    yield
    after = _recorded(connection, capture.fingerprints[0])
    if lacking := [name for name, count in before.items() if after.get(name, 0) < count]:
        raise CaptureError(
            f"{capture.root} lacks records of the copy that is loaded, from {earlier.path} "
            f"({listed(lacking, 4, rest='')}), so it does not replace that. To load it all the "
            f"same, first run `opprof remove {earlier.capture_id}`."
        )


def _recorded(connection: DuckDBPyConnection, capture_id: int) -> dict[str, int]:
    """How much each kind of record holds: its values that are not NULL, or its names."""
    records = (set(source.table_names) - set(source.uncounted_tables) for source in SOURCES)
    counted = {name: f"raw.{name}" for name in sorted(set().union(*records))}
    for source in SOURCES:
        counted |= source.counted_in
    query = "SELECT count(COLUMNS(*)) FROM {} WHERE capture_id = {}"
    return {
        name: sum(connection.sql(query.format(qualified(table), capture_id)).fetchall()[0])
        for name, table in counted.items()
    }


def _stored_files(
    connection: DuckDBPyConnection, earlier: EarlierCopy
) -> dict[tuple[str, int], int]:
    """The checksum of each, by its path and size."""
    stored = connection.sql(
        "SELECT path, size_bytes, crc32 FROM opprof_raw.files "
        f"WHERE capture_id = {earlier.capture_id}"
    )
    return {(path, size): checksum for path, size, checksum in stored.fetchall()}


def _has_same_files(stored: dict[tuple[str, int], int], capture: Recording) -> bool:
    files = {(file.relative_path, file.size): file for file in capture.files}
    return stored.keys() == files.keys() and all(stored[at] == files[at].checksum for at in files)


def _require_free_keys(
    connection: DuckDBPyConnection, capture: Recording, earlier: EarlierCopy | None
) -> None:
    """Keys count up from the capture's id, so two ids must not lie close. They hardly ever do."""
    first = capture.fingerprints[0]
    clash = connection.sql(f"""
        SELECT path FROM opprof_raw.captures
        WHERE capture_id < {first + capture.key_count} AND {first} < capture_id + key_count
          AND capture_id <> {earlier.capture_id if earlier else -1}
    """).fetchall()
    if clash:
        raise CaptureError(
            f"By chance {capture.root} needs keys that {clash[0][0]} has. "
            "Load it into another database."
        )
