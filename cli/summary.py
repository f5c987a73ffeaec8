"""`opprof summary`."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from opprof import etl
from opprof.cli.experiments import experiment_blocks
from opprof.cli.given import Paths, StepMarker, database_of, same_input, warn_of_other_runs
from opprof.cli.kernel_details import kernel_blocks
from opprof.cli.layout import Block, Heading, Name, Table, print_json, show, wrapped
from opprof.cli.options import (
    DEFAULT_DB,
    Capture,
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
from opprof.etl.analysis.phrases import (
    efficiency_note,
    gain,
    hardware,
    place,
    scope_notes,
    step_note,
    threshold_note,
    unchecked_place,
)
from opprof.etl.wording import counted, duration, listed, percent

if TYPE_CHECKING:
    from opprof.etl.analysis.summarising import Cause, Finding, Summary, TopOp

_BAR_WIDTH = 30
_MOST_CAUSES, _LEAST_SHARE, _MOST_RULES = 6, 0.01, 4
_EXPLAINED_FINDINGS, _ADVISED_FINDINGS = 4, 1


def summary(
    context: typer.Context,
    paths: Paths = None,
    db: Database = DEFAULT_DB,
    run: Run = None,
    job: Job = None,
    capture: Capture = None,
    steps: Steps = None,
    ranks: Ranks = None,
    window: Window = None,
    phase: Phase = None,
    top: Annotated[
        int,
        typer.Option(
            metavar="N",
            help="The number of operators, kernels and findings to show. The default is 5.",
            show_default=False,
        ),
    ] = 5,
    as_json: Json = False,
    step_marker: StepMarker = None,
    memory_limit: MemoryLimit = None,
    threads: Threads = None,
) -> None:
    """Show a time breakdown, the top operators and the main findings of a run.

    If the run consists of experiments, such as versions or shapes of one
    kernel, the summary is a table that compares them.
    """
    with database_of(context) as loaded:
        result = etl.summary(
            loaded,
            run=run,
            job=job,
            capture=capture,
            steps=steps,
            ranks=ranks,
            window=window,
            phase=phase,
            top=top,
            memory_limit=memory_limit,
            threads=threads,
        )
    if as_json:
        print_json(result)
    else:
        show_summary(result, top, same_input(context))
    if run is None:
        warn_of_other_runs(result)


def show_summary(result: Summary, top: int = 5, arguments: Sequence[str] = ()) -> None:
    findings = _findings(result, top, shlex.join(["opprof", "report", *arguments]))
    if result.experiments:
        show([*experiment_blocks(result), *findings])
    else:
        show([*_overview(result), *_ops(result), *_launches(result), *findings])


def _overview(result: Summary) -> Iterator[Block]:
    facts = [hardware(result)]
    if result.partial_devices.without_kernels and not result.kernel_count:
        facts.append("kernels unknown")
    elif result.kernel_count or not result.launch_count:
        facts.append(counted(result.kernel_count, "kernel"))
    if result.launch_count:
        facts.append(counted(result.launch_count, "launch", "launches"))
    if result.step_count:
        steps = counted(result.step_count, "step")
        facts.append(f"{steps} (median {duration(result.median_step_ns)})")
    read = "" if result.input_format == "raw" else f"; read from {result.input_format}"
    yield Heading(f"{result.run}: {', '.join(facts)}{read}")
    yield from (wrapped("", note) for note in (*scope_notes(result), step_note(result)) if note)
    if result.breakdown and result.breakdown.duration_ns:
        whose = ", mean per device" if result.device_count > 1 else ""
        yield Heading(f"Device time by cause ({duration(result.breakdown.duration_ns)}{whose})")
        yield from _bars(result.causes, result.breakdown.duration_ns)
    elif not (result.launch_count or result.partial_devices.without_breakdown):
        yield "No device ran any work. Run `opprof info` to see what was collected."


def _bars(causes: list[Cause], whole_ns: float) -> Iterator[str]:
    times = sorted(((cause.duration_ns, cause.title) for cause in causes), reverse=True)
    shown = [(time, name) for time, name in times[:_MOST_CAUSES] if time >= whole_ns * _LEAST_SHARE]
    rest = times[len(shown) :]
    shown += [(sum(time for time, _ in rest), "Other causes")] if rest[1:] else rest
    width = max((len(name) for _, name in shown), default=0)
    for time, name in shown:
        bar = "█" * round(time / whole_ns * _BAR_WIDTH)
        yield f"{name:<{width}} {duration(time):>9} {percent(time / whole_ns):>7}  {bar}".rstrip()


def _ops(result: Summary) -> Iterator[Block]:
    if result.top_ops:
        yield Heading("Top operators, by share of total kernel time")
        names = [op.op for op in result.top_ops]
        rows: list[list[str | Name]] = [
            [
                Name(_op_name(op, is_repeated=names.count(op.op) > 1)),
                percent(op.all_kernels_ratio),
                duration(op.total_ns),
                f"{op.execution_count:,}",
                duration(op.p50_ns),
                duration(op.p99_ns),
            ]
            for op in result.top_ops
        ]
        yield Table(["operator", "share", "total", "calls", "p50", "p99"], rows)
    if note := efficiency_note(result):
        yield wrapped("", note)


def _op_name(op: TopOp, is_repeated: bool) -> str:
    if op.core_type == "AI_CPU":
        return f"{op.op} (AI CPU)"
    return f"{op.op} ({op.core_type})" if is_repeated and op.core_type else op.op


def _launches(result: Summary) -> Iterator[Block]:
    if result.top_launches:
        yield Heading("Top kernels (each row shows the launch with the median duration)")
        rows: list[list[str | Name]] = [
            [
                Name(launch.kernel),
                (launch.bound or "").replace(" bound", "").replace(":", ": "),
                launch.busiest_pipe or "",
                duration(launch.p50_ns),
                f"{launch.launch_count:,}",
                percent(launch.imbalance_ratio),
            ]
            for launch in result.top_launches
        ]
        yield Table(["kernel", "bound", "pipe", "time", "launches", "imbalance"], rows, left=3)
        yield from kernel_blocks(result.kernel_details, result.top_launches[0].kernel)


def _findings(result: Summary, top: int, report: str) -> Iterator[Block]:
    yield Heading("Findings")
    if note := threshold_note(result):
        yield wrapped("", note)
    for index, finding in enumerate(result.findings[:top]):
        yield wrapped(f"{finding.severity or '':<7}", _headline(finding, result))
        if index < _ADVISED_FINDINGS or (
            index < _EXPLAINED_FINDINGS and finding.severity != "info"
        ):
            advice = f" {finding.advice}" if index < _ADVISED_FINDINGS else ""
            yield wrapped(" " * 7, finding.evidence + advice)
    if not result.findings:
        yield "No problem was found by the rules that could be checked."
    if result.not_checked:
        where = unchecked_place(result)
        rules = list(dict.fromkeys(finding.rule for finding in result.not_checked))
        yield wrapped(
            "", f"Not checked{where}, because data is missing: {listed(rules, _MOST_RULES)}."
        )
    if len(result.findings) > min(top, _ADVISED_FINDINGS):
        yield f"Run `{report}` to see every finding with its advice."


def _headline(finding: Finding, result: Summary) -> str:
    details = [
        finding.at_stake_ns and f"{duration(finding.at_stake_ns)} at stake",
        gain(finding),
        place(finding, result),
    ]
    subject = f": {finding.subject}" if finding.subject else ""
    given = "; ".join(detail for detail in details if detail)
    return finding.title + subject + (f" ({given})" if given else "")
