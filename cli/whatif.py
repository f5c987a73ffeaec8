"""`opprof whatif`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from opprof import etl
from opprof.cli.given import Paths, StepMarker, database_of, warn_of_other_runs
from opprof.cli.layout import Block, Heading, Name, Table, print_json, show, wrapped
from opprof.cli.options import (
    DEFAULT_DB,
    Database,
    Job,
    Json,
    MemoryLimit,
    Phase,
    Ranks,
    Run,
    Steps,
    Threads,
    Window,
)
from opprof.etl.analysis.phrases import LEAST_CHANGE, choice_notes
from opprof.etl.wording import counted, duration, percent

if TYPE_CHECKING:
    from opprof.etl.analysis.prediction import CriticalPath, Prediction

_MOST_ROWS, _LEAST_SHARE = 5, 0.01


def whatif(
    context: typer.Context,
    paths: Paths = None,
    scale: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=FACTOR",
            help="Predict the step time if the work that KEY selects took FACTOR times as long, "
            "such as op:MatMulV3=0.5. KEY is op:TYPE, module:PATH, rank:N or device:N (all its "
            "kernels), communication, communication:ROLE (TP, PP, DP, EP or CP), copies, host, "
            "host:stalls or host:launches, and * matches any text. Repeat the option to combine "
            "changes. Without this option, the changes with the largest predicted gain are listed.",
        ),
    ] = None,
    db: Database = DEFAULT_DB,
    run: Run = None,
    job: Job = None,
    replica: Annotated[
        int,
        typer.Option(
            metavar="N",
            help="The number of the replica to analyze, if the job has several replicas. The "
            "default is 1.",
            show_default=False,
        ),
    ] = 1,
    steps: Steps = None,
    ranks: Ranks = None,
    window: Window = None,
    phase: Phase = None,
    as_json: Json = False,
    step_marker: StepMarker = None,
    memory_limit: MemoryLimit = None,
    threads: Threads = None,
) -> None:
    """Predict the step time after a change, and show the critical path."""
    from opprof.etl.replay.changes import parse_changes

    with database_of(context, replays=False, check=lambda: parse_changes(scale or ())) as loaded:
        result = etl.whatif(
            loaded,
            scale=scale or (),
            run=run,
            job=job,
            replica=replica,
            steps=steps,
            ranks=ranks,
            window=window,
            phase=phase,
            memory_limit=memory_limit,
            threads=threads,
        )
    if as_json:
        print_json(result)
    else:
        show_prediction(result)
    if run is None:
        warn_of_other_runs(result)


def show_prediction(result: Prediction) -> None:
    body = _prediction(result) if result.changes else _overview(result)
    show([*_heading(result), *body, *_held_fixed(result)])


def _unit(result: Prediction) -> str:
    return "step" if result.step_count else "total"


def _heading(result: Prediction) -> Iterator[Block]:
    steps = counted(result.step_count, "step") if result.step_count else "no steps"
    if result.replayed_step_count < result.step_count:
        steps += f" ({result.replayed_step_count:,} replayed)"
    yield Heading(f"{result.run}: {counted(result.device_count, 'device')}, {steps}")
    yield from (wrapped("", note) for note in choice_notes(result))
    if result.replica_count > 1:
        yield (
            f"This is replica {result.replica} of {result.replica_count}. Use --replica to select "
            "another."
        )
    measured = (
        "time from one step to the next" if result.step_count > 1 else f"{_unit(result)} time"
    )
    yield f"Measured {measured}: {duration(result.step_ns)}"
    if result.changes:
        yield wrapped("", _verdict(result))
    yield (
        "A replay without any change differs from the measured time by "
        f"{percent(result.replay_error_ratio)}."
    )


def _verdict(result: Prediction) -> str:
    def with_effect(step_ns: float) -> str:
        ratio, change = (
            step_ns / result.step_ns - 1,
            duration(step_ns - result.step_ns, signed=True),
        )
        effect = "no change" if abs(ratio) < LEAST_CHANGE else f"{change}, {ratio:+.1%}"
        return f"{duration(step_ns)} ({effect})"

    changes = ", ".join(map(str, result.changes))
    if result.max_step_ns - result.min_step_ns < result.step_ns * _LEAST_SHARE:
        return f"Predicted: {with_effect(result.predicted_step_ns)}, with {changes}"
    return (
        f"Predicted: from {with_effect(result.min_step_ns)} to {with_effect(result.max_step_ns)}, "
        f"with {changes}. The range is wide because the job waits for ranks whose work is unknown. "
        f"With the assumptions below, the prediction is {with_effect(result.predicted_step_ns)}."
    )


def _overview(result: Prediction) -> Iterator[Block]:
    yield Heading("Critical path")
    rows = [
        [cause.title, duration(cause.path_ns), percent(cause.path_ns / result.step_ns)]
        for cause in result.path.causes
        if cause.path_ns >= result.step_ns * _LEAST_SHARE
    ]
    yield Table(["cause", "time", "share"], rows)
    yield from _ops(result.path, result)
    yield Heading("Changes with the largest predicted gain")
    gains: list[list[str | Name]] = [
        [
            Name(f"{gain.key}={gain.factor:g}"),
            duration(gain.at_stake_ns),
            duration(gain.gain_ns),
            percent(gain.gain_ns / result.step_ns),
        ]
        for gain in result.gains
    ]
    if gains:
        yield Table(["--scale", "work removed", "gain", f"share of {_unit(result)}"], gains)
    else:
        yield "No work that --scale can select has a measurable share of the critical path."


def _prediction(result: Prediction) -> Iterator[Block]:
    yield Heading("Critical path before and after the change")
    now, then = (
        {cause.title: cause.path_ns for cause in path.causes}
        for path in (result.path, result.predicted_path)
    )
    rows = [
        [title, duration(now.get(title, 0)), duration(then.get(title, 0))]
        for title in then | now
        if now.get(title, 0) >= result.step_ns * _LEAST_SHARE
        or then.get(title, 0) >= result.predicted_step_ns * _LEAST_SHARE
    ]
    yield Table(["cause", "before", "after"], rows)
    yield from _ops(result.predicted_path, result)


def _ops(path: CriticalPath, result: Prediction) -> Iterator[Block]:
    whole_ns = sum(cause.path_ns for cause in path.causes)
    if path.ranks and result.device_count > 1:
        shares = (f"{percent(r.path_ns / whole_ns)} on rank {r.rank}" for r in path.ranks[:3])
        yield wrapped("", f"The critical path is {', '.join(shares)}.")
    rows: list[list[str | Name]] = [
        [Name(op.op), duration(op.path_ns), duration(op.total_ns)] for op in path.ops[:_MOST_ROWS]
    ]
    if rows:
        yield ""
        total = "total per device" if result.device_count > 1 else "total"
        yield Table(["operator", "on critical path", total], rows)


def _held_fixed(result: Prediction) -> Iterator[Block]:
    yield Heading("Assumptions")
    yield from (wrapped("- ", note) for note in result.held_fixed)
