"""The stalls and the hot code of the top kernel, as `opprof summary` prints them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from opprof.cli.layout import Block, Heading, Name, Table, wrapped
from opprof.etl.analysis import kernel_phrases as words
from opprof.etl.wording import percent

if TYPE_CHECKING:
    from opprof.etl.analysis.kernel_details import KernelDetails, Stall

_LEAST_SHARE, _BAR_WIDTH = 0.03, 20


def kernel_blocks(details: KernelDetails, kernel: str) -> Iterator[Block]:
    own = [stall for stall in details.stalls if stall.kernel == kernel]
    for core, stalls in groupby(own, lambda stall: stall.core):
        yield from _stalls(core, list(stalls))
    yield from _hot_lines(details) if details.hot_lines else _hot_instructions(details)
    if details.why_no_lines:
        yield wrapped("", details.why_no_lines)


def _stalls(core: str, stalls: Sequence[Stall]) -> Iterator[Block]:
    yield Heading(f"Time breakdown of the top kernel's {words.cores_name(core)}")
    shown = [
        (words.stall_name(stall), stall.cycles_ratio)
        for stall in stalls
        if stall.pipe == "scalar" and stall.cycles_ratio >= _LEAST_SHARE
    ]
    width = max((len(name) for name, _ in shown), default=0)
    for name, ratio in sorted(shown, key=lambda each: -each[1]):
        yield f"{name:<{width}} {percent(ratio):>7}  {'█' * round(ratio * _BAR_WIDTH)}".rstrip()
    busy: dict[str, float] = defaultdict(float)
    for stall in stalls:
        if stall.pipe != "scalar" and stall.category in ("work", "conflict"):
            busy[stall.pipe] += stall.cycles_ratio
    ranked = sorted(busy.items(), key=lambda each: -each[1])
    pipes = [f"{pipe} {percent(ratio)}" for pipe, ratio in ranked if ratio >= _LEAST_SHARE]
    if pipes:
        yield wrapped("", f"Busy time of the pipes: {', '.join(pipes)}.")


def _hot_lines(details: KernelDetails) -> Iterator[Block]:
    yield Heading(f"Hot source lines, by {words.line_measure(details.hot_lines)}")
    rows: list[list[str | Name]] = [
        [
            Name(f"{words.line_name(line)}  {line.source_text or ''}".strip()),
            percent(line.cost_ratio),
            _count(line.execution_count),
        ]
        for line in details.hot_lines
    ]
    yield Table(["line", "share", "instructions"], rows)


def _hot_instructions(details: KernelDetails) -> Iterator[Block]:
    if hot := details.hot_instructions:
        yield Heading(f"Hot instructions, by {words.instruction_measure(hot)}")
        rows: list[list[str | Name]] = [
            [
                Name(words.instruction_name(each)),
                f"{each.address:#x}",
                each.pipe or "",
                percent(each.cost_ratio),
                _count(each.execution_count),
            ]
            for each in hot
        ]
        yield Table(["instruction", "address", "pipe", "share", "executions"], rows, left=3)


def _count(count: int | None) -> str:
    return "" if count is None else f"{count:,}"
