"""What a change would gain, by replaying the job."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from typing import Any

from opprof.etl.analysis.prediction import (
    CriticalPath,
    Gain,
    PathCause,
    PathOp,
    PathRank,
    Prediction,
)
from opprof.etl.analysis.run_queries import RunQueries, opened_run
from opprof.etl.choice import Choice
from opprof.etl.database.connection import DEFAULT_DB, StrPath
from opprof.etl.database.limits import Limits
from opprof.etl.engine.evaluator import Row
from opprof.etl.engine.reference import reference_table
from opprof.etl.engine.runners import Runner
from opprof.etl.errors import CaptureError, UsageError
from opprof.etl.ranges import Numbers
from opprof.etl.replay.changes import Change, matching, of_all_devices, parse_changes, unknown_key
from opprof.etl.replay.replaying import MOST_ERROR, MOST_TASKS, Outcome, Replay
from opprof.etl.wording import counted, duration, percent

_TRIED_FACTOR, _LEAST_SHARE = 0.5, 0.005
_MOST_TRIED = {"op": 6, "module": 3, "rank": 2, "device": 2, "communication": 3, "host": 2}
_MOST_OPS = 10


def whatif(
    db: StrPath = DEFAULT_DB,
    *,
    scale: Mapping[str, float] | Iterable[str] | str = (),
    run: str | None = None,
    job: int | None = None,
    replica: int = 1,
    steps: Numbers | None = None,
    ranks: Numbers | None = None,
    window: str | None = None,
    phase: str | None = None,
    memory_limit: str | None = None,
    threads: int | None = None,
) -> Prediction:
    """Predict the mean step time of a job after a change, and return the critical path.

    `scale` maps each kind of work to a factor for its duration, such as `{"op:MatMul": 0.5}`.
    Without `scale`, the result lists the changes with the largest predicted gain. The keyword
    arguments are the options of `opprof whatif`.
    """
    if isinstance(scale, Mapping):
        scale = [f"{key}={factor}" for key, factor in scale.items()]
    changes = parse_changes([scale] if isinstance(scale, str) else scale)
    choice = Choice.of(steps, ranks, window, phase)
    with opened_run(db, run, job, choice, Limits.of(memory_limit, threads)) as queries:
        return predict(queries, changes, replica)


def predict(queries: RunQueries, changes: list[Change], replica: int = 1) -> Prediction:
    numbers = {capture_id: number or 1 for capture_id, number in queries.replicas.items()}
    if replica not in numbers.values():
        raise UsageError(f"There is no replica {replica}: the job has {max(numbers.values())}.")
    # A capture of no known replica cannot be replayed with one.
    own = [each for each, number in queries.replicas.items() if number == replica] or [*numbers]
    with_modules = not changes or any("module" in change.key.lower() for change in changes)
    replay = Replay(Runner(queries.connection), own, queries.choice, with_modules=with_modules)
    with closing(replay):
        return _predict(queries, replay, changes, replica)


def _predict(
    queries: RunQueries, replay: Replay, changes: list[Change], replica: int
) -> Prediction:
    (sizes,) = replay.queries.rows("commands.replay.sizes")
    _require_steps(queries, replay, sizes)
    job_id = replay.steps[0]["job_id"]
    for change in changes:
        if not matching(change.key, replay.keys(job_id)):
            raise unknown_key(change.key, replay.keys(job_id))
    _require_faithful(replay, job_id)
    shares = _shares(replay, replay.measured)
    outcome = replay.changed({job_id: changes}) if changes else replay.measured
    path = _path(replay, shares, replay.measured)
    predicted_path = _path(replay, _shares(replay, outcome), outcome) if changes else path
    if job_id in outcome.host_bound_jobs:
        host = {"cause": "host", "op": None, "rank": None, "path_ns": outcome.step_ns[job_id]}
        predicted_path = _path(replay, [host], outcome)
    least_ns, most_ns = replay.ranges({job_id: changes}, outcome)[job_id]
    (limits,) = replay.queries.rows("commands.replay.limits")
    shared = of_all_devices(changes)
    if limits["lacks_ranks"] and shared != changes:
        # Another rank may have been only just ahead of this one.
        most_ns = max(most_ns, replay.changed({job_id: shared}).step_ns[job_id])
    return Prediction(
        run=queries.run,
        other_runs=queries.other_runs,
        job=queries.job,
        jobs=queries.jobs,
        replica=replica,
        replica_count=max(number or 1 for number in queries.replicas.values()),
        choice=str(queries.choice) or None,
        changes=changes,
        device_count=limits["device_count"],
        step_count=sizes["step_count"] if sizes["has_steps"] else 0,
        replayed_step_count=len({step["path_id"] for step in replay.steps}),
        step_ns=replay.measured.step_ns[job_id],
        predicted_step_ns=outcome.step_ns[job_id],
        min_step_ns=least_ns,
        max_step_ns=most_ns,
        replay_error_ratio=replay.error_ratio(job_id),
        path=path,
        predicted_path=predicted_path,
        gains=[] if changes else _gains(replay, job_id, shares, limits["lacks_ranks"]),
        held_fixed=list(_held_fixed(replay, limits, sizes, changes)),
    )


def _require_steps(queries: RunQueries, replay: Replay, sizes: Row) -> None:
    if replay.steps:
        return
    if queries.choice and not sizes["step_count"]:
        raise UsageError(
            f"Run {queries.run} has no complete step in this selection: {queries.choice}. The "
            "views `steps` and `devices` show its steps, phases and ranks."
        )
    if not sizes["has_work"]:
        raise CaptureError(
            f"Run {queries.run} has no timeline to replay. A replay needs the kernels and "
            "collectives of a system, PyTorch or GPU capture. Run `opprof info` to see what the "
            "run contains."
        )
    advice = "fewer --ranks" if sizes["has_steps"] else "a --window, or load with --step-marker"
    raise UsageError(f"The replay would have more than {MOST_TASKS:,} tasks. Select {advice}.")


def _require_faithful(replay: Replay, job_id: int) -> None:
    if max(step["left_out_ratio"] for step in replay.steps) > MOST_ERROR:
        raise UsageError(
            f"The steps differ too much to be represented by a replay of at most {MOST_TASKS:,} "
            "tasks. Select fewer steps with --steps or --phase, or fewer ranks with --ranks."
        )
    if not replay.is_faithful(job_id):
        measured, replayed = (each.step_ns[job_id] for each in (replay.measured, replay.checked))
        raise CaptureError(
            "Cannot make a prediction: a replay without changes gives a step time of "
            f"{duration(replayed)}, but the measured time is {duration(measured)}. The error is "
            f"{percent(replay.error_ratio(job_id))}, and the limit is {MOST_ERROR:.0%}. The job "
            "waits for something that the capture does not show, such as another process or lost "
            "records. To see where, query the view `critical_path` for the cause 'unexplained'."
        )


def _shares(replay: Replay, outcome: Outcome) -> list[Row]:
    """They add up to the mean step, though only some steps were walked."""
    replay.walk(outcome)
    rows = replay.queries.rows("commands.replay.shares")
    (step_ns,), walked_ns = outcome.step_ns.values(), sum(row["path_ns"] for row in rows)
    return [row | {"path_ns": row["path_ns"] * step_ns / walked_ns} for row in rows]


def _totals(rows: Iterable[Row], key: str, value: str = "path_ns") -> Counter[Any]:
    totals: Counter[Any] = Counter()
    for row in rows:
        if row[key] is not None:
            totals[row[key]] += row[value]
    return totals


def _path(replay: Replay, shares: list[Row], outcome: Outcome) -> CriticalPath:
    titles = {row["cause"]: row["title"] for row in reference_table("path_causes")}
    works = [
        work | {"mean_ns": work["mean_ns"] * factor}
        for work, factor in zip(replay.works, outcome.factors.tolist(), strict=True)
    ]
    totals, on_path = _totals(works, "op", "mean_ns"), _totals(shares, "op")
    device_counts = Counter(op for op, _ in {(work["op"], work["worker_key"]) for work in works})
    ops = sorted(totals, key=lambda op: (-on_path[op], -totals[op], op))[:_MOST_OPS]
    return CriticalPath(
        [PathCause(each, titles[each], ns) for each, ns in _totals(shares, "cause").most_common()],
        [PathOp(op, on_path[op], totals[op] / device_counts[op]) for op in ops],
        [PathRank(rank, ns) for rank, ns in _totals(shares, "rank").most_common()],
    )


def _gains(replay: Replay, job_id: int, shares: list[Row], lacks_ranks: bool) -> list[Gain]:
    """Only what is on the path can gain. A key that picks the same work as another is left out."""
    on_path, step_ns = _totals(shares, "work_id"), replay.measured.step_ns[job_id]
    keys = replay.keys(job_id)
    works = {key: frozenset(replay.works[place]["work_id"] for place in keys[key]) for key in keys}
    path_ns = {key: sum(on_path[work_id] for work_id in works[key]) for key in keys}
    # Faster links would not shorten the waiting in these, however much that is.
    unsplit = {work["work_id"] for work in replay.works if work["cause"] == "unsplit_communication"}
    kinds, seen, gains = Counter[str](), set(), []
    for key in sorted(keys, key=lambda key: (-path_ns[key], key.count(":"), len(key), key)):
        kind, change = key.partition(":")[0], Change(key, _TRIED_FACTOR)
        doubtful_ns = sum(on_path[work_id] for work_id in works[key] & unsplit)
        if (
            path_ns[key] < step_ns * _LEAST_SHARE
            or doubtful_ns > path_ns[key] * MOST_ERROR
            or (lacks_ranks and change.is_of_one_device)
            or works[key] in seen
            or kinds[kind] == _MOST_TRIED.get(kind)
        ):
            continue
        kinds[kind] += 1
        seen.add(works[key])
        outcome = replay.changed({job_id: [change]})
        gain_ns = step_ns - outcome.step_ns[job_id]
        gains.append(Gain(key, _TRIED_FACTOR, max(outcome.saved_ns.values()), gain_ns))
    return sorted(gains, key=lambda gain: -gain.gain_ns)


def _held_fixed(replay: Replay, limits: Row, sizes: Row, changes: list[Change]) -> Iterator[str]:
    if limits["lacks_ranks"] and any(change.is_of_one_device for change in changes):
        yield (
            "Ranks that are not loaded reach each collective at the same time as before. Load "
            "these ranks for a better prediction."
        )
    elif limits["lacks_ranks"]:
        yield (
            "The time spent waiting for ranks that are not loaded does not change. Load these "
            "ranks for a better prediction."
        )
    if count := limits["launchless_count"]:
        whose = "" if count == limits["device_count"] else f" of {counted(count, 'device')}"
        yield (
            f"No launches were recorded for the host{whose}, so the gaps between tasks do not "
            "change, and the predicted gain is an upper limit."
        )
    if any(work["cause"] == "unsplit_communication" and work["mean_ns"] for work in replay.works):
        yield (
            "Some collectives do not show how long they waited for other ranks, so all their time "
            "is counted as work. Load all ranks, or collect at profiling level 1."
        )
    if sizes["has_steps"] and not any(step["previous_id"] for step in replay.steps):
        yield (
            "The time between steps is not included: a single step is measured from its first task "
            "to its last task."
        )
    yield (
        "Contention for cores and links does not change: the duration of a task does not depend on "
        "what runs at the same time."
    )
