"""The tables that `opprof diff` prints of single kernels: their time, work and metrics."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from opprof.cli.diff_cells import change, measure_table
from opprof.cli.layout import Block, Heading, Name, Table
from opprof.etl.analysis.work_checks import quantities
from opprof.etl.wording import duration, number

if TYPE_CHECKING:
    from opprof.etl.analysis.comparison import Comparison

_WORK_NOTES = {"differs": " (differs)", "doubtful": " (may differ)"}


def kernel_tables(result: Comparison, top: int) -> Iterator[Block]:
    # A job's kernel is called, and an operator capture's is launched.
    noun = "launch" if result.base.launch_count else "call"
    yield from _times(result, top, noun)
    yield from _unpaired(result, top)
    yield from _work(result, top, noun)
    yield from _metrics(result, top, noun)


def _times(result: Comparison, top: int, noun: str) -> Iterator[Block]:
    if times := [measure for measure in result.measures if measure.name == "launch_time"]:
        shown = max(top, sum(measure.is_regression for measure in times))
        names = {k.kernel: k.base_kernel for k in result.kernels if k.base_kernel != k.kernel}
        yield Heading(f"Time per {noun}")
        yield measure_table("kernel", times[:shown], result.fail_above)
        if base_name := names.get(times[0].kernel or ""):
            yield f"In BASE, the kernel is named {base_name}."
        if times[shown:]:
            yield f"And {len(times) - shown:,} more."


def _unpaired(result: Comparison, top: int) -> Iterator[Block]:
    for status, side in (("new", "NEW"), ("vanished", "BASE")):
        if kernels := [kernel for kernel in result.kernels if kernel.status == status]:
            yield Heading(f"Kernels only in {side}")
            rows: list[list[str | Name]] = [
                [Name(kernel.kernel), duration(kernel.base_mean_ns or kernel.new_mean_ns)]
                for kernel in kernels[:top]
            ]
            yield Table(["kernel", "per launch"], rows)
            if kernels[top:]:
                yield f"And {len(kernels) - top:,} more."


def _work(result: Comparison, top: int, noun: str) -> Iterator[Block]:
    """Of many kernels, only those are shown whose work has changed."""
    is_alone = len(result.work) == 1
    for work in [each for each in result.work if is_alone or each.status in _WORK_NOTES][:top]:
        if rows := quantities(work):
            unit = noun if work.kernel else result.per
            yield Heading(f"Work per {unit}{_WORK_NOTES.get(work.status, '')}")
            if not is_alone:
                yield f"The kernel is {work.kernel}."
            yield Table(["quantity", "base", "new"], rows)


def _metrics(result: Comparison, top: int, noun: str) -> Iterator[Block]:
    pair_count = sum(kernel.status == "matched" for kernel in result.kernels)
    if moved := [
        metric
        for metric in result.metrics
        if metric.change_percent != 0 and metric.new != metric.base
    ]:
        unit = "block" if noun == "launch" else noun
        yield Heading(f"Metrics with the largest change (mean per {unit})")
        rows: list[list[str | Name]] = [
            [
                *([] if pair_count == 1 else [Name(metric.kernel)]),
                Name(f"{metric.core or ''} {metric.metric}".strip()),
                _value(metric.base, metric.unit),
                _value(metric.new, metric.unit),
                change(metric.change_percent),
            ]
            for metric in moved[:top]
        ]
        headers = ["metric"] if pair_count == 1 else ["kernel", "metric"]
        yield Table([*headers, "base", "new", "change"], rows, left=len(headers))
    if result.per == "call" and pair_count and not any(metric.core for metric in result.metrics):
        yield "BASE and NEW have no AI Core metric in common for the same kind of core."


def _value(value: float, unit: str) -> str:
    if unit == "ns":
        return duration(value)
    return number(value) if unit in ("ratio", "count") else f"{number(value)} {unit}"
