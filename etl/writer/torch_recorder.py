"""Writing down what PyTorch does around one rank's launches."""

from __future__ import annotations

from itertools import groupby
from math import prod
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from opprof.etl.writer.files import Machine
from opprof.etl.writer.framework import (
    ALLOCATE,
    ANNOTATION,
    BACKWARD,
    FREE,
    REUSABLE,
    Framework,
)
from opprof.etl.writer.timeline import Steps
from opprof.etl.writer.work import (
    MICROSECOND,
    AllReduce,
    Copy,
    ExecuteGraph,
    Job,
    Kernel,
    Signal,
    Wait,
    Work,
)

Column = NDArray[np.int64]

_OPERATORS = {
    "RmsNorm": ("npu::npu_rms_norm", "RMSNorm"),
    "MatMulV2": ("aten::matmul", "Linear"),
    "FlashAttentionScore": ("npu::npu_fusion_attention", "Attention"),
    "IncreFlashAttention": ("npu::npu_incre_flash_attention", "Attention"),
    "Gelu": ("aten::gelu", "GELU"),
    "Add": ("aten::add", None),
    "Index": ("aten::index", None),
    "GatherV2": ("aten::embedding", None),
    "EmbeddingDense": ("aten::embedding_dense", None),
    "ApplyAdamW": ("npu::npu_apply_adam_w", None),
    "Multinomial": ("aten::multinomial", None),
}
"""The operator of each type of kernel, and the class of the module that calls it."""
_OTHER_WORK: dict[type[Work], tuple[str, str]] = {
    Copy: ("aten::copy_", "acl_memcpy"),
    AllReduce: ("c10d::allreduce_", "HcclAllreduce"),
    ExecuteGraph: ("air::run_graph", "run_graph"),
    Signal: ("Event::record", "record_event"),
    Wait: ("Event::wait", "wait_event"),
}
"""Its operator, and its name in the task queue."""
_STEP_FRAME = "main.py(40): step"
_FIRST_ADDRESS, _ADDRESS_STEP = 0x12C0_0000_0000, 2**28
_WEIGHT_BYTES = 2**29
_LONG_PAUSE_NS = 10_000 * MICROSECOND


class TorchRecorder:
    """An operator runs from 9 µs before CANN's call until 5 µs into it. Calls are 20 µs apart."""

    def __init__(self, job: Job, machine: Machine, rank_count: int, root: Path) -> None:
        self._root, self._rank = root, machine.rank
        self._torch = Framework(machine)
        self._autograd_thread = machine.pid + 2
        self._launched = [(n, work) for n, work in enumerate(job.step) if not work.is_replayed]
        self._allocated_bytes = _WEIGHT_BYTES
        self._held: dict[tuple[int, int] | None, tuple[int, int]] = {}
        """The address and the size of each output that is still needed, by its kernel's place."""
        outputs = (_output_bytes(work) for work in job.step if isinstance(work, Kernel))
        self._reserved_bytes = _WEIGHT_BYTES + sum(outputs)
        self.queue_thread = self._torch.queue_thread
        if rank_count > 1:
            members = {"group_rank": machine.rank, "global_ranks": list(range(rank_count))}
            self._torch.groups["world"] = {"group_name": "default_group", **members}

    def record(self, steps: Steps) -> None:
        torch, origins = self._torch, steps.origins
        ends = origins + steps.sync_returned[self._rank] + MICROSECOND
        for index, start, end in zip(steps.indexes, origins, ends, strict=True):
            torch.range(f"ProfilerStep#{index + 1}", start, end, scope=ANNOTATION)
        torch.call(_STEP_FRAME, origins + 100, ends - 100)
        calls, idle_since = [], origins
        for number, (place, work) in enumerate(self._launched):
            called, returned = (origins + grid[self._rank] for grid in steps.timings[place][:2])
            if (is_stalled := called - idle_since > _LONG_PAUSE_NS).any():
                torch.collect_garbage(idle_since[is_stalled], called[is_stalled] - 10_000)
            self._operator(work, called, returned, number, steps.indexes)
            calls.append((work, called))
            idle_since = returned
        self._modules(calls)
        for key in list(self._held):
            self._release(key, ends - 500)
        torch.flush(self._root)

    def finish(self) -> None:
        self._torch.finish(self._root)

    def _operator(
        self, work: Work, called: Column, returned: Column, number: int, indexes: Column
    ) -> None:
        torch, start, end = self._torch, called - 9000, called + 5000
        thread = self._autograd_thread if isinstance(work, Kernel) and work.is_backward else None
        if isinstance(work, Kernel):
            queued = f"aclnn{work.op_type}"
            self._kernel_ranges(work, start, end, indexes, thread)
            self._allocate(work, number, start + 700, thread)
        else:
            name, queued = _OTHER_WORK[type(work)]
            torch.range(name, start, end, call_stack=_STEP_FRAME)
        torch.range(queued, start + 1500, start + 3200, thread=thread)
        entry = indexes * len(self._launched) + number + 1
        torch.queue(queued, entry, (start + 2000, start + 3000), (start + 3500, returned), thread)

    def _kernel_ranges(
        self, kernel: Kernel, start: Column, end: Column, indexes: Column, thread: int | None
    ) -> None:
        torch, op_type = self._torch, kernel.op_type.removesuffix("Grad")
        name = _OPERATORS[op_type][0] + ("" if op_type == kernel.op_type else "_backward")
        layer, position = kernel.place or (0, 0)
        sequence = (indexes * 100 + layer) * 100 + position if kernel.place else -1
        if kernel.is_backward:
            function = f"{op_type}Backward0"
            torch.range(
                function, start - 100, end + 100, thread=thread, scope=BACKWARD,
                sequence_number=sequence, forward_thread=1,
            )  # fmt: skip
        frames = [f"model.py({20 + position}): forward"] if kernel.place else []
        frames.append(_STEP_FRAME)
        torch.range(
            name,
            start,
            end,
            thread=thread,
            sequence_number=-1 if kernel.is_backward else sequence,
            input_shapes=";".join(",".join(map(str, shape)) for shape in kernel.inputs),
            input_types=";".join("c10::Half" if shape else "Scalar" for shape in kernel.inputs),
            call_stack=None if kernel.is_backward else ";".join(frames),
        )
        torch.range("empty_tensor", start + 400, start + 1000, thread=thread)

    def _modules(self, calls: list[tuple[Work, Column]]) -> None:
        forward = [
            (work.place, work.op_type, called)
            for work, called in calls
            if isinstance(work, Kernel) and work.place and not work.is_backward
        ]
        for layer, group in groupby(forward, key=lambda call: call[0][0]):
            members = list(group)
            self._torch.module("Block", layer * 100, members[0][2] - 9600, members[-1][2] + 5600)
            for (_, position), op_type, called in members:
                if name := _OPERATORS[op_type][1]:
                    address = layer * 100 + position + 1
                    self._torch.module(name, address, called - 9400, called + 5400)

    def _allocate(self, kernel: Kernel, number: int, at: Column, thread: int | None) -> None:
        """A layer's outputs are held for the backward pass; any other until the next is made."""
        key = None if kernel.is_backward else kernel.place
        if key is None:
            self._release(None, at - 200)
        address, size = _FIRST_ADDRESS + number * _ADDRESS_STEP, _output_bytes(kernel)
        self._held[key] = address, size
        self._allocated_bytes += size
        self._memory(ALLOCATE, at, address, size, thread)
        if kernel.is_backward and kernel.place:
            self._release(kernel.place, at + 4000)

    def _release(self, key: tuple[int, int] | None, at: Column) -> None:
        if block := self._held.pop(key, None):
            self._allocated_bytes -= block[1]
            for kind in (FREE, REUSABLE):
                self._memory(kind, at, *block)

    def _memory(
        self, kind: int, at: Column, address: int, size: int, thread: int | None = None
    ) -> None:
        fields = {
            "reserved_bytes": self._reserved_bytes,
            **({"thread_id": thread} if thread else {}),
        }
        self._torch.memory(kind, at, address, size, self._allocated_bytes, **fields)


def _output_bytes(kernel: Kernel) -> int:
    return 2 * prod(kernel.output)
