"""Writing down one rank's part of a simulated job, as its profiler would."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from opprof.etl.sources.msprof import host_layouts
from opprof.etl.writer.chips import Chip
from opprof.etl.writer.files import Machine, Times
from opprof.etl.writer.host import HostThread, Task, Tensor
from opprof.etl.writer.launcher import CollectiveTask, Counts, Launcher
from opprof.etl.writer.slices import SliceFiles
from opprof.etl.writer.timeline import CALL_NS, FIRST_STEP_NS, Steps
from opprof.etl.writer.work import (
    MICROSECOND,
    AllReduce,
    Copy,
    ExecuteGraph,
    Job,
    Kernel,
    Signal,
    StepPoint,
    Wait,
    Work,
)

_MODEL_ID = 1
_NODE_NS = CALL_NS * 6 // 10
_MARGIN_NS = (CALL_NS - _NODE_NS) // 2
"""Between the edges of a call and those of its node."""
_MIX_RATIO = 2
_FP16_BYTES = 2
_PLAIN_TASKS: dict[type[Work], tuple[str, str, str]] = {
    Signal: ("aclrtRecordEvent", "EVENT_RECORD", "EVENT_RECORD_SQE"),
    Wait: ("aclrtStreamWaitEvent", "EVENT_WAIT", "EVENT_WAIT_SQE"),
    ExecuteGraph: ("aclmdlExecuteAsync", "MODEL_EXECUTE", "PLACE_HOLDER_SQE"),
    StepPoint: ("", "PROFILER_TRACE_EX", "PLACE_HOLDER_SQE"),
}
"""The call, the runtime's type and the device's type of work that is one task and no op."""


class _Times(NamedTuple):
    """A `Timing` on one rank, counted from the start of collection."""

    called: NDArray[np.int64]
    returned: NDArray[np.int64]
    start: NDArray[np.int64]
    released: NDArray[np.int64]
    end: NDArray[np.int64]


class Recorder:
    def __init__(
        self,
        job: Job,
        chip: Chip,
        machine: Machine,
        rank_count: int,
        slices: SliceFiles,
        launching_thread: int | None = None,
    ) -> None:
        self._job, self._chip, self._machine = job, chip, machine
        self._rank_count, self._slices = rank_count, slices
        self._launcher = Launcher(machine, _NODE_NS)
        self._main_thread = self._launcher.host
        if launching_thread:
            self._launcher.host = self._launcher.thread(launching_thread)
        self._host, self._device = self._launcher.host, self._launcher.device
        self._first_tasks, self._tasks_per_step = self._number_tasks()
        if any(work.is_replayed for work in job.step):
            self._load_graph()
        if machine.runs_subtasks:
            self._device.reading(0, machine.core_mhz, device=machine.device_ids[0])

    def record(self, steps: Steps) -> None:
        rank = self._machine.rank
        for work, first, timing in zip(
            self._job.step, self._first_tasks, steps.timings, strict=True
        ):
            times = _Times(*(steps.origins + grid[rank] for grid in timing))
            stride = 0 if work.is_replayed else self._tasks_per_step[self._counter(work)]
            task = replace(first, number=first.number + steps.indexes * stride)
            if isinstance(work, Copy):
                self._copy(work, task, times)
                continue
            if not work.is_replayed:
                self._call(work, times, steps.indexes)
                self._submit(work, task, times.called + _MARGIN_NS, self._host)
            self._run(work, task, times, steps.indexes)
        synchronized = steps.origins + steps.sync_returned[rank]
        called = steps.origins + steps.sync_called[rank]
        self._main_thread.call("aclrtSynchronizeDevice", called, synchronized)
        self._main_thread.marker(
            self._job.marker, steps.origins, synchronized + MICROSECOND, steps.indexes + 1
        )
        self._launcher.files.flush(self._slices)

    def finish(self) -> None:
        self._launcher.files.finish(self._slices)

    def _counter(self, work: Work) -> int:
        return 0 if self._machine.has_wide_task_ids else work.stream

    def _number_tasks(self) -> tuple[list[Task], Counter[int]]:
        """Each work's task in the first step. A graph's tasks were submitted before all others."""
        replayed, launched, numbers = Counter[int](), Counter[int](), []
        for work in self._job.step:
            counts = replayed if work.is_replayed else launched
            numbers.append(counts[self._counter(work)])
            is_collective = isinstance(work, AllReduce)
            counts[self._counter(work)] += (
                self._launcher.tasks_for(_parts()) if is_collective else 1
            )
        tasks = [
            Task(
                work.stream,
                number + (0 if work.is_replayed else replayed[self._counter(work)]),
                self._machine.device_ids[0],
            )
            for work, number in zip(self._job.step, numbers, strict=True)
        ]
        return tasks, launched

    def _load_graph(self) -> None:
        files, loader = self._launcher.files, self._launcher.thread(self._machine.pid, aging=False)
        at, end = 5 * CALL_NS, FIRST_STEP_NS - 5 * CALL_NS
        loader.call("aclmdlLoadFromFile", at - CALL_NS, end + CALL_NS)
        loader.event("ModelLoad", at, _MODEL_ID)
        loader.record(
            host_layouts.GRAPH_ID_MAP,
            at + _MARGIN_NS,
            "model",
            model_name_hash=files.hash("transformer"),
            graph_id=_MODEL_ID,
            model_id=_MODEL_ID,
        )
        for work, task in zip(self._job.step, self._first_tasks, strict=True):
            if work.is_replayed:
                at += CALL_NS
                self._submit(work, task, at, loader)
                if isinstance(work, Kernel) and work.fused_from:
                    # Outside the node, where alone the vendor's Python parser looks for it.
                    self._report_fusion(work, at - _MARGIN_NS, loader)
        loader.event("ModelLoad", end, _MODEL_ID)

    def _report_fusion(self, kernel: Kernel, at: int, host: HostThread) -> None:
        key = self._launcher.files.hash
        first, weight, output = (
            _FP16_BYTES * int(np.prod(shape)) for shape in (*kernel.inputs, kernel.output)
        )
        host.record(
            host_layouts.FUSION_OP_INFO,
            at,
            op_name_hash=key(kernel.name),
            input_bytes=first,
            weight_bytes=weight,
            output_bytes=output,
            total_bytes=first + weight + output,
            items=[{"op_name_hash": key(name)} for name in kernel.fused_from],
        )

    def _copy(self, copy: Copy, task: Task, times: _Times) -> None:
        self._launcher.copy(
            times.start,
            times.end - times.start,
            task,
            copy.size_bytes,
            launched=times.called,
            direction=copy.direction,
        )

    def _call(self, work: Work, times: _Times, indexes: NDArray[np.int64]) -> None:
        """The API calls around an eager launch."""
        host, called, node = self._host, times.called, times.called + _MARGIN_NS
        if isinstance(work, Kernel):
            name = f"aclnn{work.op_type}"
            host.call(f"{name}GetWorkspaceSize", called - CALL_NS // 2, called - _MARGIN_NS)
            host.call("aclrtLaunchKernel", node + _NODE_NS // 6, node + _NODE_NS * 5 // 6)
        else:
            name = "HcclAllReduce" if isinstance(work, AllReduce) else _PLAIN_TASKS[type(work)][0]
        if isinstance(work, ExecuteGraph):
            for at in (node, node + _NODE_NS):
                host.event("ModelExecute", at, _MODEL_ID, request=indexes + 1)
        host.call(name, called, times.returned)

    def _submit(self, work: Work, task: Task, at: Times, host: HostThread) -> None:
        if isinstance(work, Kernel):
            core = self._core(work)
            self._launcher.launch(
                work.name,
                at,
                task,
                op_type=work.op_type,
                core=core,
                blocks=self._blocks(core),
                mix_ratio=_MIX_RATIO if core == "MIX_AIC" else 0,
                inputs=[Tensor(shape) for shape in work.inputs],
                outputs=[Tensor(work.output)],
                thread=host,
            )
        elif isinstance(work, AllReduce):
            self._launcher.launch_collective(
                "hcom_allReduce_",
                at,
                _parts(self._bytes_per_part(work)),
                task,
                rank=self._machine.rank,
                rank_count=self._rank_count,
                element_count=work.element_count,
                thread=host,
            )
        else:
            host.submit(task, at + _NODE_NS // 2, _PLAIN_TASKS[type(work)][1])

    def _run(self, work: Work, task: Task, times: _Times, indexes: NDArray[np.int64]) -> None:
        duration = times.end - times.start
        if isinstance(work, Kernel):
            self._run_kernel(work, task, times.start, duration)
        elif isinstance(work, AllReduce):
            parts = _parts(self._bytes_per_part(work), times.released - times.start, duration)
            self._launcher.execute_collective(task, times.start, parts)
        else:
            self._device.run(task, times.start, times.end, _PLAIN_TASKS[type(work)][2])
            if isinstance(work, StepPoint):
                self._device.step_point(task, times.end, _MODEL_ID, work.point_id, indexes + 1)

    def _run_kernel(self, kernel: Kernel, task: Task, start: Times, duration: Times) -> None:
        def counts(percents: tuple[int, ...], blocks: int) -> Counts:
            cycles = duration * self._machine.core_mhz // 1100 * blocks
            return Counts(cycles, [cycles * percent // 100 for percent in percents])

        chip, core = self._chip, self._core(kernel)
        percents = chip.vector_percents if kernel.core == "AI_VECTOR_CORE" else chip.cube_percents
        main = counts(percents, self._blocks(core)) if core != "AI_CPU" else None
        others = _MIX_RATIO * self._blocks(core) if core == "MIX_AIC" else 0
        # Without sub-tasks, the other kind of core has one record for all its blocks.
        records = others if self._machine.runs_subtasks else min(others, 1)
        other = [counts(chip.vector_percents, others // records)] * records if others else []
        self._launcher.execute(task, start, duration, core=core, counts=main, block_counts=other)

    def _core(self, kernel: Kernel) -> str:
        return self._chip.stand_in_cores.get(kernel.core, kernel.core)

    def _blocks(self, core: str) -> int:
        blocks = {"AI_CPU": 0, "AI_VECTOR_CORE": self._machine.vector_cores}
        return blocks.get(core, self._machine.cube_cores)

    def _bytes_per_part(self, work: AllReduce) -> int:
        return _FP16_BYTES * work.element_count * (self._rank_count - 1) // self._rank_count


def _parts(size_bytes: int = 0, waited: Times = 0, duration: Times = 0) -> list[CollectiveTask]:
    """An all-reduce tells its peer that it is there, waits for all, reduces and then gathers."""
    signal, pause = MICROSECOND, MICROSECOND // 5
    half = (duration - waited) // 2
    return [
        CollectiveTask("Notify_Record", 0, signal),
        CollectiveTask("Notify_Wait", signal + pause, waited - signal - pause),
        CollectiveTask("Reduce_Inline", waited + pause, half - pause, size_bytes=size_bytes),
        CollectiveTask(
            "Memcpy", waited + half + pause, duration - waited - half - pause, size_bytes=size_bytes
        ),
    ]
