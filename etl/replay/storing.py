"""Keeping the critical paths and the findings' gains in tables, where plain SQL can read them."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from itertools import zip_longest
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection

from opprof.etl.choice import Choice
from opprof.etl.engine.catalogue import default_catalogue
from opprof.etl.engine.core import CoreTable
from opprof.etl.engine.evaluator import Evaluator, Row, delete_rows, fetch
from opprof.etl.engine.runners import Runner
from opprof.etl.engine.templates import qualified
from opprof.etl.engine.thresholds import fixed
from opprof.etl.replay.changes import Change, matching

if TYPE_CHECKING:
    from opprof.etl.replay.replaying import Replay

_MOST_TASKS = 500_000
"""Of one graph. A job whose steps need more is left to `whatif`."""
TABLES = [f"core.replayed_{name}" for name in ("captures", "steps", "parts", "ops", "remedies")]


def refresh_replays(runner: Runner, changed: Sequence[int] = ()) -> None:
    """Replay the jobs that have gained or lost a capture, or have one of those `changed`.

    A job's marks go first and come last, so it needs no transaction.
    """
    jobs = Evaluator(runner).rows("commands.replay.stale_jobs", changed=list(changed))
    tables = {name: qualified(name) for name in TABLES}
    for batch in _batches(jobs):
        ids = ", ".join(str(capture_id) for job in batch for capture_id in job["capture_ids"])
        delete_rows(runner.connection, list(tables.values()), f"capture_id IN ({ids})")
        _fill(runner, tables, batch, Choice())


def replay_chosen(
    connection: DuckDBPyConnection, capture_ids: Sequence[int], choice: Choice
) -> dict[str, str]:
    """Temporary tables that stand for the stored ones, with a part of one job."""
    tables = {name: f"temp.main.{name.replace('.', '_')}" for name in TABLES}
    for name, table in tables.items():
        connection.execute(f"CREATE TEMP TABLE {table} AS FROM {qualified(name)} LIMIT 0")
    jobs = Evaluator(connection).rows("commands.replay.stale_jobs", changed=list(capture_ids))
    own = [job for job in jobs if capture_ids[0] in job["capture_ids"]]
    _fill(Runner(connection), tables, own, choice)
    return tables


def _batches(jobs: list[Row]) -> Iterator[list[Row]]:
    """A small job costs little but planning, so several share a graph."""
    batch: list[Row] = []
    for job in jobs:
        if batch and sum(each["task_count"] for each in (*batch, job)) > _MOST_TASKS:
            yield batch
            batch = []
        batch.append(job)
    if batch:
        yield batch


def _fill(runner: Runner, tables: Mapping[str, str], jobs: list[Row], choice: Choice) -> None:
    def insert(name: str, rows: list[Row]) -> None:
        declared = default_catalogue()[name]
        assert isinstance(declared, CoreTable)
        runner.connection.execute(
            f"INSERT INTO {tables[name]} SELECT unnest(from_json(?, ?), max_depth := 2)",
            [json.dumps(rows), json.dumps([declared.columns])],
        )

    # One task makes no chain.
    if ids := [each for job in jobs if job["task_count"] > 1 for each in job["capture_ids"]]:
        from opprof.etl.replay.replaying import Replay  # numpy is slow to import

        stepless = int(fixed("replay.task_count"))
        replay = Replay(runner, ids, choice, most_tasks=_MOST_TASKS, most_stepless_tasks=stepless)
        with closing(replay):
            has_steps = any(step["step_index"] is not None for step in replay.steps)
            remedies = has_steps and replay.queries.start("commands.replay.remedies", fetch)
            if replay.steps:
                insert("core.replayed_steps", list(_steps(replay)))
                _start_paths(replay, tables)
            if remedies:
                insert("core.replayed_remedies", list(_remedies(replay, remedies.result())))
    digests = {each: job["job_digest"] for job in jobs for each in job["capture_ids"]}
    marks = [{"capture_id": each, "job_digest": digest} for each, digest in digests.items()]
    insert("core.replayed_captures", marks)


def _start_paths(replay: Replay, tables: Mapping[str, str]) -> None:
    replay.walk(replay.measured)
    parts, ops = (f"INSERT INTO {tables[f'core.replayed_{n}']} BY NAME" for n in ("parts", "ops"))
    replay.queries.start(
        "commands.replay.parts",
        lambda cursor, query: cursor.execute(
            f"{parts} SELECT * EXCLUDE (work_id) FROM ({query}) ORDER BY path_id, position"
        ),
    )
    replay.queries.start(
        "commands.replay.ops", lambda cursor, query: cursor.execute(f"{ops} {query}")
    )


def _steps(replay: Replay) -> Iterator[Row]:
    timed = {step["node_id"] for step in replay.timed_steps(replay.measured)}
    for step in replay.steps:
        yield step | {
            "is_timed": step["node_id"] in timed,
            "replayed_ns": replay.step_ns(step, replay.checked),
        }


def _remedies(replay: Replay, proposed: list[Row]) -> Iterator[Row]:
    """One replay tries a remedy of every job."""
    jobs: dict[int, list[Row]] = defaultdict(list)
    devices = {step["device_key"]: step for step in replay.steps}
    for remedy in proposed:
        job_id, changes = remedy["job_id"], [Change(**change) for change in remedy["changes"]]
        changes = [change for change in changes if matching(change.key, replay.keys(job_id))]
        if changes and replay.is_faithful(job_id):
            jobs[job_id].append(remedy | {"changes": changes})
    for remedies in zip_longest(*jobs.values()):
        tried = {remedy["job_id"]: remedy for remedy in remedies if remedy}
        scales = {job_id: remedy["changes"] for job_id, remedy in tried.items()}
        outcome = replay.changed(scales)
        ranges = replay.ranges(scales, outcome)
        for device in (each for each in devices.values() if each["job_id"] in tried):
            job_id = device["job_id"]
            step_ns, (least_ns, most_ns) = replay.measured.step_ns[job_id], ranges[job_id]
            if most_ns - least_ns <= step_ns * fixed("replay.error_ratio"):
                yield (device | tried[job_id]) | {
                    "changes": ",".join(map(str, scales[job_id])),
                    "step_ns": step_ns,
                    "gain_ns": step_ns - outcome.step_ns[job_id],
                    "saved_ns": outcome.saved_ns[device["worker_key"]],
                }
