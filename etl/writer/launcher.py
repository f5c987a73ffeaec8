"""The records that go together in a launch, on the host and on the device."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from opprof.etl.sources.msprof import host_layouts
from opprof.etl.writer.device import device_log
from opprof.etl.writer.files import CaptureFiles, Machine, Times
from opprof.etl.writer.host import HostThread, Task, Tensor
from opprof.etl.writer.vocabulary import NONE, code, runtime_type


@dataclass(frozen=True)
class Counts:
    cycles: Times
    counters: Sequence[Times] = ()


@dataclass(frozen=True)
class CollectiveTask:
    """Its times count from the collective's start."""

    name: str
    start: Times
    duration: Times
    plane: int = 0
    size_bytes: int = 0
    rdma_type: int = NONE
    is_local: bool = False

    @property
    def runtime_type(self) -> str:
        if self.size_bytes:
            return "MEMCPY_ASYNC"
        return "NOTIFY_RECORD" if self.name == "Notify_Record" else "NOTIFY_WAIT"


_LOG_TYPES = {
    "MEMCPY_ASYNC": ("SDMA", "SDMA_SQE"),
    "NOTIFY_RECORD": ("Notify Record", "NOTIFY_RECORD_SQE"),
    "NOTIFY_WAIT": ("Notify Wait", "NOTIFY_WAIT_SQE"),
}
"""What the device calls a collective task: as a sub-task, and as a task."""


class Launcher:
    """`host` and `device` report single records; the methods report what goes together.

    A launch's node lasts `launch_ns`, and by default ends that long before its task starts.
    """

    def __init__(self, machine: Machine | None = None, launch_ns: int = 10) -> None:
        self.files = CaptureFiles(machine or Machine())
        self.host = HostThread(self.files, self.files.machine.pid)
        self.device = device_log(self.files)
        self._launch_ns = launch_ns
        self._task_counts = Counter[tuple[int, int]]()

    def thread(self, thread_id: int, *, aging: bool = True) -> HostThread:
        return HostThread(self.files, thread_id, aging=aging)

    def task(self, stream: int = 2, device: int = 0) -> Task:
        """The stream's next task."""
        counter = device, 0 if self.files.machine.has_wide_task_ids else stream
        self._task_counts[counter] += 1
        return Task(stream, self._task_counts[counter] - 1, device)

    def launch(
        self,
        name: str,
        at: Times,
        task: Task | None = None,
        *,
        op_type: str | None = None,
        core: str = "AI_VECTOR_CORE",
        blocks: int = 1,
        mix_ratio: int = 0,
        inputs: Sequence[Tensor] = (),
        outputs: Sequence[Tensor] = (),
        thread: HostThread | None = None,
    ) -> Task:
        """The host side of a kernel."""
        task, host, inside = task or self.task(), thread or self.host, at + self._launch_ns // 2
        host.call("launch", at, at + self._launch_ns, "node", name)
        if self.files.machine.level:
            host.op(name, inside, op_type or name, core, blocks, mix_ratio)
            host.tensors(name, inside, inputs, outputs)
        if self._has_subtask(core):
            host.contexts(name, inside, [0])
        host.submit(task, inside, runtime_type(core), f"{op_type or name}_kernel")
        return task

    def execute(
        self,
        task: Task,
        start: Times,
        duration: Times,
        *,
        core: str = "AI_VECTOR_CORE",
        counts: Counts | None = None,
        block_counts: Sequence[Counts] = (),
    ) -> None:
        """The device side of a kernel. A mix kernel's outer task is a little longer than it."""
        end, margin = start + duration, self._launch_ns // 10 if self._has_subtask(core) else 0
        self.device.run(
            task, start - margin, end + margin, "AI_CPU" if core == "AI_CPU" else "AI_CORE"
        )
        if self._has_subtask(core):
            self.device.run_subtask(task, 0, start, end, core)
        for block, counted in enumerate(block_counts):
            self.device.count(task, end, core, counted.cycles, counted.counters, block, since=start)
        if counts:
            self.device.count(task, end, core, counts.cycles, counts.counters, since=start)

    def copy(
        self,
        start: Times,
        duration: Times,
        task: Task | None = None,
        size_bytes: int = 0,
        *,
        launched: Times | None = None,
        direction: str = "host to device",
    ) -> Task:
        task, at = (
            task or self.task(),
            start - 2 * self._launch_ns if launched is None else launched,
        )
        inside = at + self._launch_ns // 2
        self.host.call("aclrtMemcpyAsync", at, at + self._launch_ns)
        self.host.submit(task, inside, "MEMCPY_ASYNC")
        sizes = {
            "total_bytes": size_bytes,
            "task_bytes": size_bytes,
            "direction": code("copy_direction", direction),
        }
        self.host.record(host_layouts.MEMCPY_INFO, inside, "runtime", **sizes)
        self.device.run(task, start, start + duration, "SDMA_SQE")
        return task

    def tasks_for(self, parts: Sequence[CollectiveTask]) -> int:
        """One with a sub-task for each part, or else one for each."""
        return 1 if self.files.machine.runs_subtasks else len(parts)

    def launch_collective(
        self,
        name: str,
        at: Times,
        parts: Sequence[CollectiveTask],
        task: Task,
        *,
        group: str = "world",
        rank: int = 0,
        rank_count: int = 2,
        element_count: int = 1,
        thread: HostThread | None = None,
    ) -> None:
        host, length, key = thread or self.host, self._launch_ns, self.files.hash
        inside, fp16 = at + length // 2, code("hccl_data_type", "FP16")
        host.call("launch", at, at + length, "node", name)
        host.op(name, inside, name, "COMMUNICATION", blocks=0)
        described: dict[str, Any] = {"group_hash": key(group), "data_type": fp16}
        host.record(
            host_layouts.HCCL_OP_INFO,
            inside,
            algorithm_hash=key("RING"),
            element_count=element_count,
            **described,
        )
        begin, end = at + length // 5, at + length * 4 // 5
        if as_subtasks := self.files.machine.runs_subtasks:
            host.call("master", begin, end, "communication", name)
            host.contexts(name, inside, [0, len(parts) - 1], "communication")
            host.submit(task, inside, "FFTS_PLUS")
        for index, part in enumerate(parts):
            if not as_subtasks:
                # The record that describes a task is the one in the same call.
                share = length * 3 // 5 // len(parts)
                inside = begin + share * index + share // 2
                host.call("master", inside - share // 3, inside + share // 3, "communication", name)
                host.submit(task.later(index), inside, part.runtime_type)
            host.record(
                host_layouts.HCCL_INFO,
                inside,
                "communication",
                name_hash=key(part.name),
                local_rank=rank,
                remote_rank=rank if part.is_local else (rank + 1) % rank_count,
                rank_count=rank_count,
                plane_id=part.plane,
                context_id=index if as_subtasks else NONE,
                size_bytes=part.size_bytes,
                link_type=code("hccl_link", "ON_CHIP" if part.is_local else "HCCS"),
                rdma_type=part.rdma_type,
                **described,
            )

    def execute_collective(self, task: Task, start: Times, parts: Sequence[CollectiveTask]) -> None:
        last_end = start
        for index, part in enumerate(parts):
            subtask_type, sqe_type = _LOG_TYPES[part.runtime_type]
            begin, end = start + part.start, start + part.start + part.duration
            last_end = np.maximum(last_end, end)
            if self.files.machine.runs_subtasks:
                self.device.run_subtask(task, index, begin, end, subtask_type)
            else:
                self.device.run(task.later(index), begin, end, sqe_type)
        if self.files.machine.runs_subtasks:
            self.device.run(task, start, last_end)

    def _has_subtask(self, core: str) -> bool:
        return core.startswith("MIX") and self.files.machine.runs_subtasks
