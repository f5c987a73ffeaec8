"""A made-up training job on one 910B, which the demo and the benchmark load."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

import numpy as np

from opprof.etl.errors import ExportError
from opprof.etl.writer.files import Machine, Times
from opprof.etl.writer.host import Task, Tensor
from opprof.etl.writer.scenario import Counts, Hop, Scenario

_MICROSECOND = 1000
_LAUNCH_NS = 6 * _MICROSECOND
_COMPUTE, _COPY, _COMMUNICATION = 2, 5, 8
_MACHINE = Machine(host_hz=100_000_000, device_hz=50_000_000, core_mhz=1800)
_TOKENS, _HIDDEN, _WIDE = 4096, 1024, 2816


class _Op(NamedTuple):
    type: str
    core: str
    microseconds: int
    inputs: tuple[tuple[int, ...], ...]
    output: tuple[int, ...]


_X, _Y = (_TOKENS, _HIDDEN), (_TOKENS, _WIDE)
_NORM = _Op("RmsNorm", "AI_VECTOR_CORE", 34, (_X, (_HIDDEN,)), _X)
_ADD = _Op("Add", "AI_VECTOR_CORE", 26, (_X, _X), _X)
_LAYER = (
    _NORM,
    _Op("MatMulV2", "AI_CORE", 120, (_X, (_HIDDEN, 3 * _HIDDEN)), (_TOKENS, 3 * _HIDDEN)),
    _Op("FlashAttentionScore", "MIX_AIC", 290, (_X, _X, _X, (2048, 2048), ()), _X),
    _ADD,
    _NORM,
    _Op("MatMulV2", "AI_CORE", 110, (_X, (_HIDDEN, _WIDE)), _Y),
    _Op("Gelu", "AI_VECTOR_CORE", 48, (_Y,), _Y),
    _Op("MatMulV2", "AI_CORE", 105, (_Y, (_WIDE, _HIDDEN)), _X),
    _ADD,
)
_OPS = (_Op("Index", "AI_CPU", 85, (_X, (_TOKENS,)), _X), *_LAYER, *_LAYER)
_ALL_REDUCE = (
    Hop("Notify_Wait", 0, 40 * _MICROSECOND),
    Hop("Reduce_Inline", 41 * _MICROSECOND, 210 * _MICROSECOND, plane=0, size_bytes=2**22),
    Hop("Reduce_Inline", 45 * _MICROSECOND, 212 * _MICROSECOND, plane=1, size_bytes=2**22),
)
_BUSY_PERCENT = {"cube": (72, 0, 30, 45, 68, 12, 6, 0), "vector": (42, 0, 24, 0, 62, 28, 4, 0)}
_STEP_NS = 2600 * _MICROSECOND

LAUNCHES_PER_STEP = len(_OPS) + 1


def training_job(steps: int) -> Scenario:
    """All steps are written at once: every time is an array with one value for each."""
    scenario, step = Scenario(_MACHINE, _LAUNCH_NS), np.arange(steps)
    jitter = np.random.default_rng(1)
    begin = 100 * _MICROSECOND + step * _STEP_NS
    scenario.copy(begin, 30 * _MICROSECOND, Task(_COPY, step), size_bytes=8 * _TOKENS)
    start = begin + 60 * _MICROSECOND
    for index, op in enumerate(_OPS):
        duration = op.microseconds * jitter.integers(950, 1080, steps)
        launched = begin + (20 + 25 * index) * _MICROSECOND
        _kernel(scenario, op, Task(_COMPUTE, step * len(_OPS) + index), launched, start, duration)
        start = start + duration + jitter.integers(1500, 4000, steps)
    start = start - 80 * _MICROSECOND
    scenario.collective(
        "hcom_allReduce_", start, _ALL_REDUCE, Task(_COMMUNICATION, step), element_count=2**22
    )
    scenario.host.call("aclrtSynchronizeDevice", start, start + 270 * _MICROSECOND)
    scenario.device.reading(0, _MACHINE.core_mhz)
    return scenario


def write_demo(folder: Path) -> Path:
    try:
        return training_job(steps=10).write(folder / "PROF_000001_20270115080000000_DEMO")
    except OSError as error:
        raise ExportError(f"Cannot write to {error.filename}: {error.strerror}.") from error


def _kernel(
    scenario: Scenario, op: _Op, task: Task, launched: Times, start: Times, duration: Times
) -> None:
    def counts(side: str, cores: int) -> Counts:
        cycles = duration * _MACHINE.core_mhz // 1100 * cores
        return Counts(cycles, [cycles * percent // 100 for percent in _BUSY_PERCENT[side]])

    side, blocks = ("vector", 40) if op.core == "AI_VECTOR_CORE" else ("cube", 20)
    is_mix, is_counted = op.core == "MIX_AIC", op.core != "AI_CPU"
    api, gap = f"aclnn{op.type}", 2 * _MICROSECOND
    scenario.host.call(f"{api}GetWorkspaceSize", launched - 5 * gap, launched - 2 * gap)
    scenario.host.call(api, launched - gap, launched + _LAUNCH_NS + gap)
    scenario.host.call("aclrtLaunchKernel", launched + gap // 2, launched + _LAUNCH_NS - gap // 2)
    scenario.kernel(
        f"{api}_{op.type}",
        start,
        duration,
        task,
        launched=launched,
        core=op.core,
        counts=counts(side, blocks) if is_counted else None,
        block_counts=[counts("vector", 1)] * (2 * blocks if is_mix else 0),
        op_type=op.type,
        blocks=blocks if is_counted else 0,
        mix_ratio=2 if is_mix else 0,
        inputs=[Tensor(shape) for shape in op.inputs],
        outputs=[Tensor(op.output)],
    )
