"""Noticing when a load splits one job over several runs, or puts several jobs into one."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from duckdb import DuckDBPyConnection

from opprof.etl.database.inspection import jobs_of
from opprof.etl.database.jobs import Job, job_name
from opprof.etl.engine.evaluator import Evaluator


def run_warnings(connection: DuckDBPyConnection, runs: list[str], are_named: bool) -> Iterator[str]:
    """`runs` are those that were added to, and `are_named` whether `--run` gave the name."""
    count = connection.sql("SELECT count(*) FROM opprof_raw.captures").fetchall()[0][0]
    if not runs or count < 2:
        return
    contents = Evaluator(connection).rows("commands.load.runs", runs=runs)
    pairs = combinations([row for row in contents if row["ranks"] and not are_named], 2)
    if apart := next(((a, b) for a, b in pairs if set(a["ranks"]).isdisjoint(b["ranks"])), None):
        yield (
            f"Different ranks are in separate runs, such as {apart[0]['run']} and "
            f"{apart[1]['run']}, but ranks are compared only within a run. If they belong to one "
            "job, load them again with --run NAME --replace."
        )
    for row in contents:
        if row["job_count"] == 1 and row["shared_rank"] is None:
            continue
        (series,) = Evaluator(connection).rows("commands.summary.series", run=row["run"], job=None)
        if series["is_series"]:
            yield _of_experiments(
                row["run"], series["experiment_count"], jobs_of(connection, row["run"])
            )
            continue
        if row["job_count"] > 1:
            earlier, latest = jobs_of(connection, row["run"])[-2:]
            yield (
                f"Run {row['run']} contains the captures of {row['job_count']:,} different jobs. "
                f"The commands summary, report and diff use the latest job ({job_name(latest)}), "
                f"and not the previous job ({job_name(earlier)}). To compare the jobs, load each "
                "job with its own --run NAME and --replace."
            )
        if row["shared_rank"] is not None:
            yield (
                f"In run {row['run']}, several processes have rank {row['shared_rank']} at the "
                "same time. They are treated as replicas, which the view `capture_jobs` lists."
            )


def _of_experiments(run: str, count: int, jobs: list[Job]) -> str:
    of_jobs, in_diff = "", "averages them"
    if len(jobs) > 1:
        of_jobs = f", from {len(jobs):,} different jobs"
        in_diff = f"uses only the latest job ({job_name(jobs[-1])})"
    return (
        f"Run {run} contains {count:,} experiments{of_jobs}. `opprof summary` and `opprof report` "
        f"compare them in a table, with one row per capture. `opprof diff` {in_diff}."
    )
