"""Deciding whether a capture is in the database already."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from opprof.etl.database import raw
from opprof.etl.engine.templates import qualified
from opprof.etl.errors import CaptureError
from opprof.etl.sources.capture import Recording, has_raw_data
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
    """The loaded capture with the same raw data, whole or in part, or with these parsed files.

    Other copies of one recording are found once they are loaded, by `twins.py`.
    """
    first, *others = capture.fingerprints
    if has_raw_data(capture):
        test = f"""
            list_has_any(fingerprints, {capture.fingerprints})
            AND capture_id IN (SELECT capture_id FROM opprof_raw.files WHERE form = 'raw')
        """
    else:
        test = f"""
            list_contains(fingerprints, {first}) OR list_has_all(fingerprints, {others or [first]})
            ORDER BY capture_id <> {first}, load_number LIMIT 1
        """
    rows = connection.sql(f"""
        SELECT capture_id, load_number, path, run, options FROM opprof_raw.captures WHERE {test}
    """).fetchall()
    if len(rows) > 1:
        paths = " and ".join(row[2] for row in rows)
        raise CaptureError(
            f"Parts of {capture.root} were loaded separately, from {paths}. Load the capture into "
            "a new database."
        )
    earlier = EarlierCopy(*rows[0]) if rows else None
    own_id = earlier.capture_id if earlier else first
    require_free_keys(connection, capture.root, first, capture.key_count, own_id)
    return earlier


def outdoes(
    connection: DuckDBPyConnection, earlier: EarlierCopy, capture: Recording, is_asked: bool
) -> bool:
    """Whether parsed files are read again, in the place of the capture that they made before."""
    stored = _stored_files(connection, earlier)
    if earlier.capture_id != capture.fingerprints[0] or len(stored) > len(capture.files):
        return False
    if is_asked or len(stored) < len(capture.files):
        return True
    losses = connection.sql(f"""
        FROM opprof_raw.issues WHERE capture_id = {earlier.capture_id} AND severity = 'data_loss'
    """)
    # A checksum reads the whole file, so it is asked for last.
    checksums = (file.checksum for file in capture.files)
    return bool(losses.fetchall()) and sorted(stored.values()) != sorted(checksums)


def require_same(
    connection: DuckDBPyConnection,
    earlier: EarlierCopy,
    capture: Recording,
    run: str,
    options: dict[str, object],
) -> None:
    """`run` is the run's name now. One that only follows from a new path is no other option."""
    given, stored = json.loads(earlier.options), _stored_files(connection, earlier, capture)
    if options != given and {**options, "run": run} != {**given, "run": earlier.run}:
        difference = f"with other options ({earlier.options}), from {earlier.path}"
    elif sum(size for _, size in stored) > sum(file.size for file in capture.files):
        raise CaptureError(
            f"{capture.root} is a smaller copy of {earlier.path}, which is already loaded."
        )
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
            f"{capture.root} is missing records that the loaded copy from {earlier.path} has "
            f"({listed(lacking, 4, rest='')}), so the loaded copy was not replaced. To load it "
            f"anyway, first run `opprof remove {earlier.capture_id}`."
        )


def _recorded(connection: DuckDBPyConnection, capture_id: int) -> dict[str, int]:
    """How much each kind of record holds: its values that are not NULL, or its names."""
    # Raw data replaces the parsed files that completed it.
    sources = (each for each in SOURCES if not (each.in_files and each.in_files.completes))
    records = (set(source.table_names) - set(source.uncounted_tables) for source in sources)
    counted = {name: f"raw.{name}" for name in sorted(set().union(*records))}
    for source in SOURCES:
        counted |= source.counted_in
    counts = raw.value_counts(connection, map(qualified, counted.values()), capture_id)
    return {name: counts[qualified(table)] for name, table in counted.items()}


def _stored_files(
    connection: DuckDBPyConnection, earlier: EarlierCopy, capture: Recording | None = None
) -> dict[tuple[str, int], int]:
    """The checksum of each, by its path and size. Without the parsed ones that `capture` lacks."""
    stored = connection.sql(f"""
        SELECT path, size_bytes, crc32, form = 'raw' FROM opprof_raw.files
        WHERE capture_id = {earlier.capture_id}
    """).fetchall()
    own = {file.relative_path for file in capture.files} if capture else None
    return {
        (path, size): checksum
        for path, size, checksum, is_raw in stored
        if is_raw or own is None or path in own
    }


def _has_same_files(stored: dict[tuple[str, int], int], capture: Recording) -> bool:
    files = {(file.relative_path, file.size): file for file in capture.files}
    return stored.keys() == files.keys() and all(stored[at] == files[at].checksum for at in files)


def require_free_keys(
    connection: DuckDBPyConnection, root: object, first: int, count: int, own_id: int
) -> None:
    """Keys count up from the capture's id, so two ids must not lie close. They hardly ever do."""
    clash = connection.sql(f"""
        SELECT path FROM opprof_raw.captures
        WHERE capture_id < {first + count} AND {first} < capture_id + key_count
          AND capture_id <> {own_id}
    """).fetchall()
    if clash:
        raise CaptureError(
            f"The keys of {root} collide by chance with the keys of {clash[0][0]}. Load the "
            "capture into another database."
        )
