"""What the host reports."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from opprof.etl.sources.msprof import host_layouts as layouts
from opprof.etl.sources.records.layout import Layout
from opprof.etl.writer.files import CaptureFiles, Times
from opprof.etl.writer.vocabulary import code, known_type

TASK_IDS = 65535
_MSTX = 1


@dataclass(frozen=True)
class Task:
    stream: int
    number: Times
    """Counts the stream's tasks without wrapping; with wide ids, the device's."""
    device: int = 0

    @property
    def id(self) -> Times:
        return self.number % TASK_IDS

    def later(self, count: int) -> Task:
        return Task(self.stream, self.number + count, self.device)

    def flips(self, at: Times) -> tuple[Times, Times]:
        """When the ids wrap just before this task, and the flip's number."""
        times, numbers = np.broadcast_arrays(np.atleast_1d(at), self.number)
        wraps = (numbers > 0) & (numbers % TASK_IDS == 0)
        return times[wraps], numbers[wraps] // TASK_IDS


@dataclass(frozen=True)
class Tensor:
    shape: Sequence[Times] = ()
    data_type: str = "FLOAT16"
    format: str = "ND"


class HostThread:
    """One thread's reports. With `aging` off they outlive the recording, as a graph's do."""

    def __init__(self, files: CaptureFiles, thread_id: int, *, aging: bool = True) -> None:
        self._files = files
        self._thread_id = thread_id
        self._aging = aging

    def call(
        self, name: str, start: Times, end: Times, level: str = "acl", item: str | int | None = None
    ) -> None:
        tick = self._files.machine.host_tick
        item_id = item if isinstance(item, int) else self._files.hash(item)
        self._report(
            layouts.API_EVENT,
            end,
            level,
            name,
            begin_tick=tick(start),
            end_tick=tick(end),
            item_id=item_id,
        )

    def event(self, name: str, at: Times, model: int, request: Times = 0) -> None:
        """One end of a model call."""
        tick = self._files.machine.host_tick(at)
        self._report(
            layouts.API_EVENT,
            at,
            "model",
            name,
            begin_tick=tick,
            end_tick=-1,
            item_id=model,
            request_id=request,
        )

    def marker(self, text: str, start: Times, end: Times, mark_id: Times) -> None:
        """A user's range, or a marker if it has no length. Each needs a `mark_id` of its own."""
        machine = self._files.machine
        self.record(
            layouts.MSPROFTX,
            end,
            "msproftx",
            info_type=_MSTX,
            process_id=machine.pid,
            marker_thread_id=self._thread_id,
            event_type=np.where(
                start == end, code("marker_kind", "marker_ex"), code("marker_kind", "start/end")
            ),
            begin_tick=machine.host_tick(start),
            end_tick=machine.host_tick(end),
            mark_id=mark_id,
            domain_hash=self._files.hash("default"),
            message=text.encode(),
        )

    def record(self, layout: Layout, at: Times, level: str = "node", **fields: Any) -> None:
        """Any compact or additional record."""
        self._report(
            layout, at, level, layout.table, tick=self._files.machine.host_tick(at), **fields
        )

    def op(
        self,
        name: str,
        at: Times,
        op_type: str,
        core: str,
        blocks: int = 1,
        mix_ratio: int = 0,
        op_flag: int = 0,
    ) -> None:
        self.record(
            layouts.NODE_BASIC_INFO,
            at,
            op_name_hash=self._files.hash(name),
            op_type_hash=self._files.hash(op_type),
            op_task_type=code("op_task_type", core),
            block_count=blocks,
            mix_ratio=mix_ratio,
            op_flag=op_flag,
        )

    def tensors(
        self, name: str, at: Times, inputs: Sequence[Tensor], outputs: Sequence[Tensor] = ()
    ) -> None:
        items = [
            {
                "role": role,
                "format": code("tensor_format", tensor.format),
                "data_type": code("tensor_type", tensor.data_type),
                **{f"dim_{n}": length & 0xFFFFFFFF for n, length in enumerate(tensor.shape)},
            }
            for role, tensors in enumerate((inputs, outputs))
            for tensor in tensors
        ]
        for first in range(0, len(items), 5):
            self.record(
                layouts.TENSOR_INFO,
                at,
                op_name_hash=self._files.hash(name),
                items=items[first : first + 5],
            )

    def contexts(self, name: str, at: Times, ids: Sequence[int], level: str = "node") -> None:
        items = [{"context_id": context_id} for context_id in ids]
        self.record(
            layouts.CONTEXT_ID_INFO, at, level, op_name_hash=self._files.hash(name), items=items
        )

    def submit(
        self, task: Task, at: Times, task_type: str, kernel_name: str | None = None, **fields: Any
    ) -> None:
        machine = self._files.machine
        if machine.has_wide_task_ids:
            ids = {"task_id": task.number & 0xFFFF, "flip_number": task.number >> 16}
        else:
            wrapped_at, flip_number = task.flips(at - 10**9 // machine.host_hz - 1)
            self.flip(task.stream, wrapped_at, flip_number, device=task.device)
            ids = {"task_id": task.id}
        kernel = self._files.hash(kernel_name)
        self._track(
            task.device, task.stream, at, task_type, kernel_name_hash=kernel, **ids | fields
        )

    def flip(
        self, stream: int, at: Times, number: Times, task_id: int = 0, device: int = 0
    ) -> None:
        self._track(device, stream, at, "FLIP_TASK", task_id=task_id, flip_number=number)

    def _track(self, device: int, stream: int, at: Times, task_type: str, **fields: Any) -> None:
        number = self._files.type(code("api_level", "runtime"), task_type, known_type(task_type))
        self.record(
            layouts.TASK_TRACK,
            at,
            "runtime",
            device_word=device,
            stream_id=stream,
            task_type=number,
            **fields,
        )

    def _report(self, layout: Layout, at: Times, level: str, type_name: str, **fields: Any) -> None:
        number = code("api_level", level)
        type_id = self._files.type(number, type_name, known_type(type_name))
        self._files.host(
            layout,
            at,
            aging=self._aging,
            level=number,
            type=type_id,
            thread_id=self._thread_id,
            **fields,
        )
