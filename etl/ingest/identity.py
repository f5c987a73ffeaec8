"""Deciding whether a capture is in the database already."""

from __future__ import annotations

import json
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from opprof.etl.capture import Recording
from opprof.etl.errors import CaptureError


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
    stored = connection.sql(
        "SELECT path, size_bytes, crc32 FROM opprof_raw.files "
        f"WHERE capture_id = {earlier.capture_id}"
    ).fetchall()
    checksums = {(path, size): checksum for path, size, checksum in stored}
    given = json.loads(earlier.options)
    if options != given and {**options, "run": run} != {**given, "run": earlier.run}:
        difference = f"with other options ({earlier.options}), from {earlier.path}"
    elif set(checksums) != {(file.relative_path, file.size) for file in capture.files} or any(
        checksums[file.relative_path, file.size] != file.checksum for file in capture.files
    ):
        difference = f"from other files ({earlier.path})"
    else:
        return
    raise CaptureError(
        f"{capture.root} is already loaded, {difference}. Use --replace to load it again."
    )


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
