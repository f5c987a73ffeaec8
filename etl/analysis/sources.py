"""Finding what BASE or NEW stands for: a run, a database file, or captures to load."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from opprof.etl.analysis.queries import listed, runs_of
from opprof.etl.archives import is_archive
from opprof.etl.database.connection import StrPath, reading
from opprof.etl.errors import CaptureError, DatabaseError, UsageError

if TYPE_CHECKING:
    from opprof.etl.loading import LoadResult


@dataclass(frozen=True)
class Source:
    db: Path
    capture_ids: list[int]
    origin: str
    """In words, so that the reader sees how a name was understood."""
    is_loaded_now: bool = False
    warnings: list[str] = field(default_factory=list)


def find_source(given: StrPath, db: Path, load: Callable[[Path], LoadResult]) -> Source:
    """A run of `db` comes before a path of the same name."""
    name = os.fspath(given)
    if not name:
        raise UsageError("BASE and NEW cannot be empty. Give a run, a database or a capture.")
    # No run is named by a Path, and a database that has no part in this may be busy or old.
    may_be_run = isinstance(given, str) and not name.startswith(("./", "../", "/"))
    runs = _runs(db) if may_be_run and db.exists() else {}
    path = Path(name)
    if name in runs:
        _require_no_other_captures(name, db)
        return Source(db, runs[name], f"run {name} of {db}")
    if os.path.isdir(path) or is_archive(path):  # noqa: PTH112
        result = load(path)
        capture_ids = [loaded.capture.capture_id for loaded in result.captures]
        return Source(result.db, capture_ids, f"the captures in {path}", True, result.warnings)
    if os.path.isfile(path):  # noqa: PTH113
        return _run_in(path, None)
    for colon in (index for index, letter in enumerate(name) if letter == ":"):
        if os.path.isfile(name[:colon]):  # noqa: PTH113
            return _run_in(Path(name[:colon]), name[colon + 1 :])
    known = f" Its runs are {listed(list(runs))}." if runs else ""
    raise CaptureError(f"{name} is not a file, a folder or a run of {db}.{known}")


def _runs(db: Path) -> dict[str, list[int]]:
    with reading(db) as connection:
        return runs_of(connection, db)


def _run_in(db: Path, run: str | None) -> Source:
    runs = _runs(db)
    if not runs:
        raise DatabaseError(f"{db} has no captures. Add some with `opprof load PATH`.")
    if run is None and len(runs) > 1:
        raise UsageError(
            f"{db} has {len(runs)} runs: {listed(list(runs))}. Name one, as in "
            f"{db}:{next(iter(runs))}. To make one run of several paths, load them with --run."
        )
    run = next(iter(runs)) if run is None else run
    if run not in runs:
        raise CaptureError(f"{db} has no run {run!r}. Its runs are {listed(list(runs))}.")
    return Source(db, runs[run], f"run {run} of {db}")


def _require_no_other_captures(run: str, db: Path) -> None:
    """A run is named after its folder, which may since have been filled by a newer job."""
    if not os.path.isdir(run):  # noqa: PTH112
        return
    from opprof.etl.discovery import find_captures
    from opprof.etl.operator.options import OperatorOptions

    with reading(db) as connection:
        query = "SELECT unnest(fingerprints) FROM opprof_raw.captures WHERE run = ?"
        loaded = {key for (key,) in connection.execute(query, [run]).fetchall()}
    for place in find_captures(Path(run)).found:
        try:
            is_loaded = bool(loaded & set(place.open(OperatorOptions()).fingerprints))
        except (CaptureError, OSError):
            is_loaded = False
        if not is_loaded:
            raise UsageError(
                f"{run} is both a run of {db} and a folder with other captures. "
                f"Write {db}:{run} for the run, or ./{run} for the folder."
            )
