"""One job at a glance."""

from __future__ import annotations

import statistics
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from datetime import datetime
from functools import cached_property

from duckdb import DuckDBPyConnection

from opprof.etl.analysis.narrowing import ChosenTime, SharedComparisons
from opprof.etl.analysis.queries import querying
from opprof.etl.choice import Choice
from opprof.etl.database.connection import DEFAULT_DB, StrPath
from opprof.etl.database.inspection import jobs_of
from opprof.etl.database.jobs import Job
from opprof.etl.database.limits import Limits
from opprof.etl.database.runs import chosen_run, runs_of
from opprof.etl.engine.evaluator import Evaluator, Row
from opprof.etl.engine.reference import reference_table
from opprof.etl.errors import UsageError
from opprof.etl.ranges import Numbers

_MOST_ROWS = 10**9


@dataclass(frozen=True)
class Breakdown:
    """The mean of the devices whose work is known. The parts add up to `duration_ns`."""

    duration_ns: float
    compute_ns: float
    overlapped_communication_ns: float
    exposed_communication_ns: float
    copy_ns: float
    idle_ns: float


@dataclass(frozen=True)
class Cause:
    cause: str
    category: str
    title: str
    duration_ns: float
    """The mean of the same devices as in `Breakdown`."""


@dataclass(frozen=True)
class Phase:
    phase: str | None
    source: str
    step_count: int
    median_step_ns: float | None


@dataclass(frozen=True)
class Efficiency:
    """Of one family of ops on one device."""

    device: str
    family: str
    flops: float
    tflop_per_s: float | None
    peak_ratio: float | None
    mfu_ratio: float | None
    """Over all of the device's time, so that the families add up."""
    kernel_ratio: float | None
    has_padding: bool
    assumes_causal: bool


@dataclass(frozen=True)
class PartialDevices:
    """How many devices have files that leave something out."""

    without_kernels: int
    without_copies: int
    """In the breakdown, their copies count as idle time."""
    from_totals: int
    """Their breakdown is the profiler's own."""
    without_breakdown: int


@dataclass(frozen=True)
class TopOp:
    op: str
    core_type: str | None
    execution_count: int
    total_ns: int
    all_kernels_ratio: float | None
    p50_ns: int
    p99_ns: int


@dataclass(frozen=True)
class TopLaunch:
    kernel: str
    kernel_type: str | None
    launch_count: int
    p50_ns: int | None
    block_dim: int | None
    bound: str | None
    busiest_pipe: str | None
    imbalance_ratio: float | None


@dataclass(frozen=True)
class Finding:
    rule: str
    severity: str | None
    title: str
    subject: str | None
    evidence: str
    at_stake_ns: int | None
    at_stake_ratio: float | None
    advice: str
    device: str | None
    """One of the `device_count` that have it. The numbers are its own."""
    device_count: int
    is_worst: bool
    """The worst speaks, unless its files leave out some work."""
    predicted_gain_ns: int | None
    """In each step, if it were mended throughout the job."""
    predicted_gain_ratio: float | None
    predicted_change: str | None


@dataclass(frozen=True)
class Summary:
    run: str
    other_runs: list[str]
    job: int
    """The one of the run's `jobs` that all the rest describes."""
    jobs: list[Job]
    chip: str | None
    captured_at: datetime | None
    labels: list[str]
    capture_count: int
    device_count: int
    replica_count: int
    repeat_count: int
    """The most captures of one process."""
    kernel_count: int
    unnamed_kernel_count: int
    launch_count: int
    step_count: int
    """Of the device with the most."""
    median_step_ns: float | None
    breakdown: Breakdown | None
    top_ops: list[TopOp]
    top_launches: list[TopLaunch]
    findings: list[Finding]
    not_checked: list[Finding]
    input_format: str
    partial_devices: PartialDevices
    choice: str | None
    """In words, the part of the job that all this describes."""
    causes: list[Cause]
    phases: list[Phase]
    efficiency: list[Efficiency]


@dataclass(frozen=True)
class Answer:
    sql: str
    rows: list[Row]


class RunQueries:
    """Runs the templates of `sql/commands/` on one job, and remembers what each gave."""

    def __init__(
        self,
        connection: DuckDBPyConnection,
        db: StrPath,
        run: str | None,
        job: int | None,
        choice: Choice,
    ) -> None:
        runs = runs_of(connection)
        self.run = chosen_run(runs, run, db)
        self.other_runs = [name for name in runs if name != self.run]
        self.answers: dict[str, Answer] = {}
        self.choice = choice
        self.connection = connection
        self.jobs = jobs_of(connection, self.run)
        self.job = len(self.jobs) if job is None else job
        if not 1 <= self.job <= len(self.jobs):
            raise UsageError(f"There is no job {job}: run {self.run} has {len(self.jobs)}.")

    @cached_property
    def replicas(self) -> dict[int, int | None]:
        """The job's captures, each with the number of its replica."""
        rows = Evaluator(self.connection).rows("commands.replay.job", run=self.run, job=self.job)
        return {row["capture_id"]: row["replica_number"] for row in rows}

    @cached_property
    def _scope(self) -> SharedComparisons:
        if self.choice.is_by_time:
            return ChosenTime(self.connection, self.choice, list(self.replicas))
        return SharedComparisons(self.connection)

    def ask(self, name: str, *, when: object = True, **options: object) -> list[Row]:
        """`when` saves a query that can have no rows."""
        job = self.job if len(self.jobs) > 1 else None
        options |= {"run": self.run, "job": job, "ranks": self.choice.ranks}
        template, rows = f"commands.{name}", []
        if when:
            rows = Evaluator(self.connection, self._scope).rows(template, **options)
        # The scope's tables do not outlast the command, so readers get the query without them.
        sql = Evaluator(self.connection).select(template, **options)
        self.answers[name.partition(".")[2]] = Answer(sql, rows)
        return rows


@contextmanager
def opened_run(
    db: StrPath, run: str | None, job: int | None, choice: Choice, limits: Limits
) -> Iterator[RunQueries]:
    with querying(db, limits) as connection:
        yield RunQueries(connection, db, run, job, choice)


def summary(
    db: StrPath = DEFAULT_DB,
    *,
    run: str | None = None,
    job: int | None = None,
    steps: Numbers | None = None,
    ranks: Numbers | None = None,
    window: str | None = None,
    phase: str | None = None,
    top: int = 5,
    memory_limit: str | None = None,
    threads: int | None = None,
) -> Summary:
    """Where a job's time went, its `top` ops and findings. By default, the last run's latest."""
    if not 1 <= top <= _MOST_ROWS:
        raise UsageError(f"--top takes a number of rows from 1 up, not {top}.")
    choice = Choice.of(steps, ranks, window, phase)
    with opened_run(db, run, job, choice, Limits.of(memory_limit, threads)) as queries:
        return summarise(queries, top)


def summarise(queries: RunQueries, top: int) -> Summary:
    (facts,) = queries.ask("summary.facts")
    counts = facts.pop("devices")
    devices = queries.ask("summary.breakdown")
    if queries.choice and not (devices or facts["kernel_count"]):
        raise UsageError(
            f"Run {queries.run} has no work in this choice: {queries.choice}. The views `steps` "
            "and `devices` show its steps, phases and ranks."
        )
    causes = queries.ask("summary.causes", when=devices)
    phases = queries.ask("summary.phases", when=any(row["step_count"] for row in devices))
    efficiency = queries.ask("summary.efficiency", when=facts["kernel_count"])
    ops = queries.ask("summary.top_ops", when=facts["kernel_count"], top=top)
    launches = queries.ask("summary.top_launches", when=facts["launch_count"], top=top)
    findings: dict[str, list[Finding]] = {"found": [], "not_checked": []}
    for row in queries.ask("summary.findings"):
        findings[row["status"]].append(Finding(**{f.name: row[f.name] for f in fields(Finding)}))
    steps = [row["median_step_ns"] for row in devices if row["step_count"]]
    return Summary(
        run=queries.run,
        other_runs=queries.other_runs,
        job=queries.job,
        jobs=queries.jobs,
        **facts,
        device_count=counts.pop("device_count"),
        partial_devices=PartialDevices(**counts),
        step_count=max((row["step_count"] for row in devices), default=0),
        median_step_ns=statistics.median(steps) if steps else None,
        breakdown=_mean(devices) if devices else None,
        top_ops=[TopOp(**row) for row in ops],
        top_launches=[TopLaunch(**row) for row in launches],
        findings=findings["found"],
        not_checked=findings["not_checked"],
        choice=str(queries.choice) or None,
        causes=_causes(causes, len(devices)),
        phases=[Phase(**row) for row in phases],
        efficiency=[Efficiency(**row) for row in efficiency],
    )


def _mean(devices: list[Row]) -> Breakdown:
    return Breakdown(*(statistics.fmean(row[f.name] for row in devices) for f in fields(Breakdown)))


def _causes(devices: list[Row], device_count: int) -> list[Cause]:
    return [
        Cause(row["cause"], row["category"], row["title"], total / device_count)
        for row in reference_table("causes")
        if (total := sum(device[f"{row['cause']}_ns"] for device in devices))
    ]
