"""One job, or a series of experiments, at a glance."""

from __future__ import annotations

import statistics
from dataclasses import dataclass, fields
from datetime import datetime

from opprof.etl.analysis.experiments import Experiment, experiments_of
from opprof.etl.analysis.kernel_details import KernelDetails, kernel_details
from opprof.etl.analysis.run_queries import RunQueries, opened_run
from opprof.etl.choice import Choice
from opprof.etl.database.connection import DEFAULT_DB, StrPath
from opprof.etl.database.jobs import Job
from opprof.etl.database.limits import Limits
from opprof.etl.engine.evaluator import Row
from opprof.etl.engine.reference import reference_table
from opprof.etl.engine.thresholds import changed_in
from opprof.etl.errors import UsageError
from opprof.etl.ranges import Numbers

_MOST_ROWS = 10**9


@dataclass(frozen=True)
class Breakdown:
    """Mean times over the devices whose work is known. The parts add up to `duration_ns`."""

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
    """The mean over the same devices as in `Breakdown`."""


@dataclass(frozen=True)
class Phase:
    phase: str | None
    source: str
    step_count: int
    median_step_ns: float | None


@dataclass(frozen=True)
class Efficiency:
    """The FLOPs and the efficiency of one family of operators on one device."""

    device: str
    family: str
    flops: float
    tflop_per_s: float | None
    peak_ratio: float | None
    mfu_ratio: float | None
    """The MFU, relative to the total time of the device, so that the families can be added up."""
    kernel_ratio: float | None
    has_padding: bool
    assumes_causal: bool


@dataclass(frozen=True)
class PartialDevices:
    """The numbers of devices whose files are missing some kind of data."""

    without_kernels: int
    without_copies: int
    """Devices whose files list no copies. The breakdown counts their copies as idle time."""
    from_totals: int
    """Devices whose breakdown comes from the profiler's own totals."""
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
    is_simulated: bool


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
    """The device that the numbers describe: one of the `device_count` with this finding."""
    device_count: int
    is_worst: bool
    """Whether `device` is the most affected. That device is used unless its files omit work."""
    predicted_gain_ns: int | None
    """The predicted gain per step, if the problem is fixed in the whole job."""
    predicted_gain_ratio: float | None
    predicted_change: str | None
    capture: str | None
    """The experiment that the numbers describe, if the run has several experiments."""
    captures: list[str]
    """All experiments that have this finding."""


@dataclass(frozen=True)
class Summary:
    run: str
    other_runs: list[str]
    job: int
    """The number of the job, among `jobs`, that the other fields describe."""
    jobs: list[Job]
    chip: str | None
    captured_at: datetime | None
    labels: list[str]
    capture_count: int
    device_count: int
    replica_count: int
    repeat_count: int
    """The largest number of captures of one process."""
    kernel_count: int
    unnamed_kernel_count: int
    launch_count: int
    step_count: int
    """The number of steps on the device with the most steps."""
    median_step_ns: float | None
    breakdown: Breakdown | None
    top_ops: list[TopOp]
    top_launches: list[TopLaunch]
    findings: list[Finding]
    not_checked: list[Finding]
    input_format: str
    partial_devices: PartialDevices
    choice: str | None
    """The selected steps, ranks and time range as text, or None if nothing was selected."""
    causes: list[Cause]
    phases: list[Phase]
    efficiency: list[Efficiency]
    is_local_time: bool
    """Whether `captured_at` comes from a folder name, and is local time instead of UTC."""
    capture: str | None
    """The name of the experiment that the summary describes, if one was selected."""
    experiments: list[Experiment]
    """One row per experiment. If there are rows, the findings cover all experiments, and the other
    fields still describe `job`.
    """
    kernel_details: KernelDetails
    changed_thresholds: list[str]
    """The thresholds that differ from their defaults, each as NAME=VALUE."""


def summary(
    db: StrPath = DEFAULT_DB,
    *,
    run: str | None = None,
    job: int | None = None,
    capture: str | None = None,
    steps: Numbers | None = None,
    ranks: Numbers | None = None,
    window: str | None = None,
    phase: str | None = None,
    top: int = 5,
    memory_limit: str | None = None,
    threads: int | None = None,
) -> Summary:
    """Return the time breakdown, the `top` operators and the findings of a job.

    By default, the summary covers the latest job of the run that was loaded last. For a run of
    experiments, `experiments` has one row per capture, unless `capture` selects one experiment by
    name. The keyword arguments are the options of `opprof summary`.
    """
    if not 1 <= top <= _MOST_ROWS:
        raise UsageError(f"--top must be a number of rows, 1 or more, not {top}.")
    choice = Choice.of(steps, ranks, window, phase)
    with opened_run(db, run, job, choice, Limits.of(memory_limit, threads), capture) as queries:
        return summarise(queries, top)


def summarise(queries: RunQueries, top: int) -> Summary:
    (facts,) = queries.ask("summary.facts")
    counts = facts.pop("devices")
    devices = queries.ask("summary.breakdown")
    if queries.choice and not (devices or facts["kernel_count"]):
        raise UsageError(
            f"Run {queries.run} has no work in this selection: {queries.choice}. The views `steps` "
            "and `devices` show its steps, phases and ranks."
        )
    causes = queries.ask("summary.causes", when=devices)
    phases = queries.ask("summary.phases", when=any(row["step_count"] for row in devices))
    efficiency = queries.ask("summary.efficiency", when=facts["kernel_count"])
    ops = queries.ask("summary.top_ops", when=facts["kernel_count"], top=top)
    launches = queries.ask("summary.top_launches", when=facts["launch_count"], top=top)
    experiments = experiments_of(queries)
    findings = _findings(queries, are_of_experiments=bool(experiments))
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
        capture=queries.capture["name"] if queries.capture else None,
        experiments=experiments,
        kernel_details=kernel_details(queries, top, has_launches=bool(launches)),
        changed_thresholds=list(map("=".join, changed_in(queries.connection).items())),
    )


def _findings(queries: RunQueries, are_of_experiments: bool) -> dict[str, list[Finding]]:
    if are_of_experiments:
        rows = queries.ask("summary.findings", job=queries.chosen_job, only_experiments=True)
    else:
        rows = queries.ask("summary.findings", names_captures=queries.may_hold_experiments)
    findings: dict[str, list[Finding]] = {"found": [], "not_checked": []}
    for row in rows:
        findings[row["status"]].append(Finding(**{f.name: row[f.name] for f in fields(Finding)}))
    return findings


def _mean(devices: list[Row]) -> Breakdown:
    return Breakdown(*(statistics.fmean(row[f.name] for row in devices) for f in fields(Breakdown)))


def _causes(devices: list[Row], device_count: int) -> list[Cause]:
    return [
        Cause(row["cause"], row["category"], row["title"], total / device_count)
        for row in reference_table("causes")
        if (total := sum(device[f"{row['cause']}_ns"] for device in devices))
    ]
