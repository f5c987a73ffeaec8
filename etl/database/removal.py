"""Dropping captures from a database, and giving their space back."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from opprof.etl.database import raw
from opprof.etl.database.connection import DEFAULT_DB, StrPath, claimed, transaction, writing
from opprof.etl.database.inspection import CaptureInfo, describe_captures
from opprof.etl.database.limits import Limits
from opprof.etl.database.schema import bring_up_to_date
from opprof.etl.database.swapping import shrink
from opprof.etl.engine.runners import Runner
from opprof.etl.errors import UsageError
from opprof.etl.replay.storing import refresh_replays


@dataclass(frozen=True)
class RemoveResult:
    captures: list[CaptureInfo]
    """The removed captures, as `info` described them before the removal."""
    freed_bytes: int
    warnings: list[str]


def remove(
    captures: str | int | Iterable[str | int] = (),
    *,
    db: StrPath = DEFAULT_DB,
    run: str | None = None,
) -> RemoveResult:
    """Remove the captures with the given names or ids from `db`, or all captures of `run`."""
    names = [captures] if isinstance(captures, str | int) else list(captures)
    if not names and run is None:
        raise UsageError(
            "Give the names of the captures to remove, or --run. `opprof info` lists the captures."
        )
    with claimed(db) as path:
        size = path.stat().st_size
        with writing(path) as connection, transaction(connection):
            warnings = bring_up_to_date(connection).warnings
            removed = describe_captures(connection, _ids(connection, names, run))
            for capture in removed:
                raw.delete_capture(connection, capture.capture_id)
            refresh_replays(Runner(connection))
        warnings += shrink(path, Limits.of())
        return RemoveResult(removed, max(size - path.stat().st_size, 0), warnings)


def _ids(connection: DuckDBPyConnection, names: list[str | int], run: str | None) -> list[int]:
    loaded = "SELECT capture_id, name, run FROM opprof_raw.captures ORDER BY load_number"
    in_run = [row[:2] for row in connection.execute(loaded).fetchall() if run in (None, row[2])]
    if run is not None and not in_run:
        raise UsageError(f"There is no run {run!r}. `opprof info` lists the captures.")
    ids = [] if names else [capture_id for capture_id, _ in in_run]
    for name in map(str, names):
        found = [capture_id for capture_id, own in in_run if name in (own, str(capture_id))]
        if not found:
            raise UsageError(f"There is no capture {name!r}. `opprof info` lists the captures.")
        if len(found) > 1:
            listed = ", ".join(map(str, found))
            raise UsageError(f"Several captures are called {name!r}. Give one of {listed}.")
        ids += found
    return list(dict.fromkeys(ids))
