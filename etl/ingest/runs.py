"""Noticing when the default names of runs split one job, or pool several."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from pathlib import PurePath

from duckdb import DuckDBPyConnection

_MOST_NAMED = 3


def run_warnings(connection: DuckDBPyConnection, capture_ids: list[int]) -> Iterator[str]:
    """The parts of one job have different ranks, while two jobs have some in common."""
    runs = _ranks_by_run_and_path(connection, capture_ids)
    ranks = {run: set[int]().union(*paths.values()) for run, paths in runs.items()}
    ranked = [run for run in runs if ranks[run]]
    pairs = combinations(ranked, 2)
    if apart := next(((a, b) for a, b in pairs if ranks[a].isdisjoint(ranks[b])), None):
        yield (
            f"Different ranks are in separate runs, such as {apart[0]} and {apart[1]}, and ranks "
            "are compared only within a run. If they are one job, load them again with "
            "--run NAME --replace."
        )
    for run, paths in runs.items():
        is_one_job = all(paths.values()) and sum(map(len, paths.values())) == len(ranks[run])
        if len(paths) > 1 and not is_one_job:
            named = ", ".join(list(paths)[:_MOST_NAMED]) + ", ..." * (len(paths) > _MOST_NAMED)
            yield (
                f"Run {run} pools several paths of that name ({named}). If they are different "
                "jobs, load each again with its own --run NAME --replace."
            )


def _ranks_by_run_and_path(
    connection: DuckDBPyConnection, capture_ids: list[int]
) -> dict[str, dict[str, set[int]]]:
    """Only of runs that were named by default. The path is the one that gave the name."""
    rows = connection.sql(f"""
        SELECT run, capture.path, relative_path, device.rank
        FROM opprof_raw.captures AS capture
        LEFT JOIN opprof_v1.devices AS device USING (capture_id)
        WHERE list_contains({capture_ids}, capture_id) AND (options ->> 'run') IS NULL
        ORDER BY load_number
    """).fetchall()
    runs = defaultdict[str, dict[str, set[int]]](dict)
    for run, path, relative_path, rank in rows:
        below = PurePath(relative_path).parts
        given = str(PurePath(*PurePath(path).parts[: -len(below) or None]))
        runs[run].setdefault(given, set()).update(() if rank is None else (rank,))
    return runs
