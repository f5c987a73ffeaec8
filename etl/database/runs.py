"""The runs of a database, and choosing one."""

from __future__ import annotations

from duckdb import DuckDBPyConnection

from opprof.etl.database.connection import StrPath
from opprof.etl.engine.evaluator import Evaluator
from opprof.etl.errors import CaptureError, DatabaseError
from opprof.etl.wording import listed


def runs_of(connection: DuckDBPyConnection) -> dict[str, list[int]]:
    """The captures of each run. The run that was last added to comes last."""
    return dict(connection.execute(Evaluator(connection).select("commands.info.runs")).fetchall())


def chosen_run(runs: dict[str, list[int]], run: str | None, db: StrPath) -> str:
    """The last one, unless one is named."""
    if not runs:
        raise DatabaseError(f"{db} has no captures. Add some with `opprof load PATH`.")
    if run is not None and run not in runs:
        raise CaptureError(f"{db} has no run {run!r}. Its runs are {listed(list(runs))}.")
    return list(runs)[-1] if run is None else run
