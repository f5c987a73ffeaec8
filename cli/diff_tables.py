"""The tables that `opprof diff` prints."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from opprof.cli.diff_cells import change, from_to, measure_table
from opprof.cli.diff_kernels import kernel_tables
from opprof.cli.layout import Block, Heading, Name, Table
from opprof.etl.analysis.phrases import chip_name
from opprof.etl.wording import counted, duration, number, percent, size

if TYPE_CHECKING:
    from opprof.etl.analysis.comparison import Comparison, OpChange, PartChange, Side


def tables(result: Comparison, top: int) -> Iterator[Block]:
    yield f"BASE is {_described(result.base, result.per)}."
    yield f"NEW is {_described(result.new, result.per)}."
    # The totals and the ops of a lone kernel's call would only repeat its time.
    is_call = result.per == "call"
    if totals := [m for m in result.measures if not m.kernel and (m.is_gated or not is_call)]:
        yield Heading("Whole captures" if result.per == "capture" else f"Per {result.per}")
        yield measure_table("measure", totals, result.fail_above)
    if chosen := [measure for measure in result.measures if measure.name == "chosen_op_time"]:
        yield Heading("Time of each selected operator")
        yield measure_table("operator", chosen, result.fail_above)
    yield from _phases(result)
    yield from _causes(result)
    if not is_call:
        yield from (_operators if result.matched_on == "operator" else _ops)(result, top)
        yield from _framework(result, top)
    yield from _memory(result)
    yield from kernel_tables(result, top)


def _phases(result: Comparison) -> Iterator[Block]:
    if result.phases[1:]:
        yield Heading("Step time by phase (all other numbers use the phase mix of BASE)")
        rows = [
            [
                phase.phase,
                from_to(percent(phase.base_ratio), percent(phase.new_ratio)),
                duration(phase.base_ns),
                duration(phase.new_ns),
                "" if phase.change_percent is None else change(phase.change_percent),
            ]
            for phase in result.phases
        ]
        yield Table(["phase", "share of steps", "base", "new", "change"], rows)


def _causes(result: Comparison) -> Iterator[Block]:
    if changed := [cause for cause in result.causes if round(cause.change_ns)]:
        yield Heading("Time by cause")
        rows = [
            [c.title, duration(c.base_ns), duration(c.new_ns), duration(c.change_ns, signed=True)]
            for c in changed
        ]
        yield Table(["cause", "base", "new", "change"], rows)


def _framework(result: Comparison, top: int) -> Iterator[Block]:
    if any(round(operator.change_ns) for operator in result.operators):
        yield Heading("Device time by PyTorch operator")
        yield from _parts("operator", [(each.operator, each) for each in result.operators], top)
    if any(round(each.change_ns) or result.matched_on == "operator" for each in result.modules):
        yield Heading("Device time by module, excluding submodules")
        named = [(module.module or "(outside modules)", module) for module in result.modules]
        yield from _parts("module", named, top)


def _memory(result: Comparison) -> Iterator[Block]:
    if result.memory:
        yield Heading("Peak memory during the whole captures")
        rows = [
            [peak.series, size(peak.base_bytes), size(peak.new_bytes), change(peak.change_percent)]
            for peak in result.memory
        ]
        yield Table(["series", "base", "new", "change"], rows)


def _described(side: Side, per: str) -> str:
    facts = [
        side.chip and chip_name(side.chip, bool(side.launch_count)),
        side.worker_count and counted(side.worker_count, "device"),
        side.step_count and f"{counted(side.step_count, 'step')} counted",
        side.iteration_count and f"{counted(side.iteration_count, per)} counted",
        side.launch_count and counted(side.launch_count, "launch", "launches"),
    ]
    return f"{side.origin} ({', '.join(fact for fact in facts if fact) or 'empty'})"


def _ops(result: Comparison, top: int) -> Iterator[Block]:
    if changed := [op for op in result.ops if op.status == "matched" and _has_moved(op)]:
        yield Heading(f"Operators with the largest change (matched by {result.matched_on})")
        rows: list[list[str | Name]] = [
            [
                _op_name(op),
                from_to(number(op.base_calls), number(op.new_calls)),
                from_to(duration(op.base_mean_ns), duration(op.new_mean_ns)),
                duration(op.from_calls_ns, signed=True),
                duration(op.from_duration_ns, signed=True),
            ]
            for op in changed[:top]
        ]
        yield Table(["operator", "calls", "per call", "from calls", "from duration"], rows)
        yield from _rest(changed, top)
    for status, side in (("new", "NEW"), ("vanished", "BASE")):
        if ops := [op for op in result.ops if op.status == status]:
            yield Heading(f"Operators only in {side}")
            rows = [
                [
                    _op_name(op),
                    number(op.base_calls + op.new_calls),
                    duration(op.change_ns, signed=True),
                ]
                for op in ops[:top]
            ]
            yield Table(["operator", "calls", "change"], rows)
            yield from _rest(ops, top)


def _operators(result: Comparison, top: int) -> Iterator[Block]:
    base, new = result.base, result.new
    yield Heading("Device time by PyTorch operator")
    devices = (
        "different GPUs"
        if base.device_kind == new.device_kind
        else f"different kinds of device ({base.device_kind} and {new.device_kind})"
    )
    yield (
        f"Times are matched by PyTorch operator and module, because {devices} have different "
        "kernels."
    )
    yield from _parts("operator", [(op.op, op) for op in result.ops], top)
    if base.unattributed_ns or new.unattributed_ns:
        yield Heading("Device time without a PyTorch operator (not matched)")
        rows = [
            [name, duration(side.unattributed_ns), percent(side.unattributed_ratio)]
            for name, side in (("BASE", base), ("NEW", new))
        ]
        yield Table(["side", "time", "share"], rows)


def _parts(
    header: str, named: Sequence[tuple[str, OpChange | PartChange]], top: int
) -> Iterator[Block]:
    """What one side lacks may run under another name there, so it is shown as no change."""
    labelled = [
        (Name(f"{name} (backward)" if part.is_backward else name), part) for name, part in named
    ]
    if both := [(name, part) for name, part in labelled if part.status == "matched"]:
        rows: list[list[str | Name]] = [
            [
                name,
                _counts(part.base_calls, part.new_calls),
                _counts(part.base_kernels, part.new_kernels),
                duration(part.base_ns),
                duration(part.new_ns),
                duration(part.change_ns, signed=True),
            ]
            for name, part in both[:top]
        ]
        yield Table([header, "calls", "kernels", "base", "new", "change"], rows)
        yield from _rest([part for _, part in both], top)
    for status, side in (("vanished", "BASE"), ("new", "NEW")):
        if lone := [(name, part) for name, part in labelled if part.status == status]:
            yield Heading(f"{header.capitalize()}s with device time in {side} only")
            rows = [
                [
                    name,
                    number(part.base_calls + part.new_calls or None),
                    number(part.base_kernels + part.new_kernels or None),
                    duration(abs(part.change_ns)),
                ]
                for name, part in lone[:top]
            ]
            yield Table([header, "calls", "kernels", "time"], rows)
            if rest := [abs(part.change_ns) for _, part in lone[top:]]:
                yield f"And {len(rest):,} more, with a total of {duration(sum(rest))}."


def _counts(base: float, new: float) -> str:
    return from_to(number(base), number(new)) if base or new else ""


def _has_moved(op: OpChange) -> bool:
    return bool(round(op.from_calls_ns) or round(op.from_duration_ns))


def _rest(ops: Sequence[OpChange | PartChange], top: int) -> Iterator[str]:
    if rest := ops[top:]:
        together = duration(sum(op.change_ns for op in rest), signed=True)
        yield f"And {len(rest):,} more, with a total change of {together}."


def _op_name(op: OpChange) -> Name:
    """Equal shapes in a row are written once, with their count."""
    if not op.shapes:
        return Name(op.op)
    runs = [(shape or "scalar", len(list(same))) for shape, same in groupby(op.shapes.split(";"))]
    shapes = (shape if count == 1 else f"{count} of {shape}" for shape, count in runs)
    return Name(f"{op.op} [{'; '.join(shapes)}]")
