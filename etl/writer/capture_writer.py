"""`CaptureWriter`: the calls through which CANN reports to its profiler, without a device."""

from __future__ import annotations

import itertools
import os
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from types import TracebackType
from typing import Any

from opprof.etl.errors import UsageError, require_choice
from opprof.etl.sources.msprof.host_layouts import API_EVENT
from opprof.etl.sources.records.layout import Layout
from opprof.etl.writer.checks import (
    one_line,
    span_of,
    time_ns_of,
    whole_number,
)
from opprof.etl.writer.chips import chip_named
from opprof.etl.writer.destination import filling, require_unused
from opprof.etl.writer.device import device_log
from opprof.etl.writer.files import CaptureFiles
from opprof.etl.writer.host import TASK_IDS, HostThread, Task
from opprof.etl.writer.record_kinds import (
    checked_fields,
    enum_names,
    layout_of,
    level_number,
    payload_fields,
)
from opprof.etl.writer.slices import DEFAULT_SLICE_BYTES, SliceFiles
from opprof.etl.writer.vocabulary import RECORD_TYPES

_U16, _U32, _U63, _U64 = 2**16 - 1, 2**32 - 1, 2**63 - 1, 2**64 - 1
_LATEST_START_NS = 8 * 10**18
_LAST_STREAM, _LAST_DEVICE = 2047, 63
_LONGEST_MARKER = 155
_LOG_TYPES = {
    "AI_CORE": "AI_CORE",
    "AI_CPU": "AI_CPU",
    "COPY": "SDMA_SQE",
    "EVENT_RECORD": "EVENT_RECORD_SQE",
    "EVENT_WAIT": "EVENT_WAIT_SQE",
    "NOTIFY_RECORD": "NOTIFY_RECORD_SQE",
    "NOTIFY_WAIT": "NOTIFY_WAIT_SQE",
}


class CaptureWriter:
    """Writes one system capture into `path`, which must be a new or empty folder.

    Times are in nanoseconds since the start of collection. Records are kept in memory until the
    last `stop`.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        chip: str = "910B",
        device_ids: Iterable[int] = (0,),
        rank: int | None = None,
        pid: int | None = None,
        start_ns: int | None = None,
        slice_bytes: int = DEFAULT_SLICE_BYTES,
        split_records: bool = False,
    ) -> None:
        self.path = Path(path)
        start_ns = time.time_ns() if start_ns is None else start_ns
        machine = replace(
            chip_named(chip).machine,
            host_hz=10**9,
            device_ids=tuple(whole_number("A device id", n, 0, _LAST_DEVICE) for n in device_ids),
            rank=-1 if rank is None else whole_number("rank", rank, 0, _U32 // 2),
            pid=os.getpid() if pid is None else whole_number("pid", pid, 1, 2**22),
            start_ns=whole_number("start_ns", start_ns, 0, _LATEST_START_NS),
        )
        self._slice_bytes = whole_number("slice_bytes", slice_bytes, 1)
        self._split_records = split_records
        self._files = CaptureFiles(machine, keeps_host_order=True)
        self._files.name_known_types()
        self._log = device_log(self._files)
        self._model_devices: dict[int, int] = {}
        self._mark_ids = itertools.count(1)
        self._open_starts = 0
        self._is_closed = False

    def start(self) -> None:
        """Start recording. Calls of `start` and `stop` can be nested."""
        self._require_not_stopped()
        if not self._open_starts:
            require_unused(self.path)
        self._open_starts += 1

    def stop(self) -> None:
        """End the most recent `start`. The last `stop` writes the capture."""
        self._require_started()
        if self._open_starts == 1:
            with filling(self.path) as folder:
                slices = SliceFiles(folder, self._slice_bytes, split_records=self._split_records)
                self._files.finish(slices)
        self._leave()

    def __enter__(self) -> CaptureWriter:
        self.start()
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        """If an exception leaves the outermost block, nothing is written."""
        if kind is None:
            self.stop()
        elif self._open_starts:
            self._leave()

    def hash_id(self, text: str) -> int:
        """Return the number that represents a text in records. Equal texts get the same number."""
        self._require_not_stopped()
        return self._files.hash(one_line("The text", text))

    def register_type(self, level: str | int, type: int, name: str) -> None:
        """Register the name of an API type or a runtime task type."""
        self._require_not_stopped()
        key = level_number(level), whole_number("type", type, 0, _U32)
        if (taken := self._files.type_name(*key)) not in (None, name):
            raise UsageError(f"Type {type} of level {level} is {taken!r}. Choose another number.")
        self._files.name_type(*key, one_line("name", name))

    def load_model(self, model_id: int, device_id: int) -> None:
        """Assign a model to the device that logs its step points."""
        self._require_not_stopped()
        self._model_devices[whole_number("model_id", model_id, 0, _U32)] = self._device(device_id)

    def report_api(
        self,
        level: str | int,
        type: str | int,
        begin_ns: int,
        end_ns: int,
        *,
        item_id: int = 0,
        thread_id: int | None = None,
        aging: bool = True,
    ) -> None:
        """Record an API call. If `type` is a new name, it is registered automatically."""
        self._require_started()
        begin, end = span_of("begin_ns", begin_ns, end_ns)
        tick = self._files.machine.host_tick
        fields = {
            "begin_tick": tick(begin),
            "end_tick": tick(end),
            "item_id": whole_number("item_id", item_id, 0, _U64),
        }
        self._report(API_EVENT, end, level, type, thread_id, aging, fields)

    def report_event(
        self,
        level: str | int,
        type: str | int,
        time_ns: int,
        *,
        item_id: int = 0,
        request_id: int = 0,
        thread_id: int | None = None,
        aging: bool = True,
    ) -> None:
        """Record the start or end of a call. Two events that differ only in time form a call."""
        self._require_started()
        at = time_ns_of("time_ns", time_ns)
        fields = {
            "begin_tick": self._files.machine.host_tick(at),
            "end_tick": -1,
            "item_id": whole_number("item_id", item_id, 0, _U64),
            "request_id": whole_number("request_id", request_id, 0, _U32),
        }
        self._report(API_EVENT, at, level, type, thread_id, aging, fields)

    def report_compact(
        self,
        kind: str,
        time_ns: int,
        *,
        level: str | int | None = None,
        thread_id: int | None = None,
        aging: bool = True,
        **fields: int,
    ) -> None:
        """Write a compact record of 64 bytes. Omitted fields are 0."""
        self._report_record(layout_of("compact", kind), time_ns, level, thread_id, aging, fields)

    def report_additional(
        self,
        kind: str,
        time_ns: int,
        *,
        level: str | int | None = None,
        thread_id: int | None = None,
        aging: bool = True,
        **fields: float | Sequence[Mapping[str, int]],
    ) -> None:
        """Write an additional record of 256 bytes. Give its array, if any, as the field `items`."""
        self._report_record(layout_of("additional", kind), time_ns, level, thread_id, aging, fields)

    def report_marker(
        self, text: str, begin_ns: int, end_ns: int | None = None, *, thread_id: int | None = None
    ) -> None:
        """Record an `mstx` range, or an `mstx` marker if no end is given."""
        self._require_started()
        size = len(one_line("The text", text).encode())
        whole_number("The text's length in bytes", size, 1, _LONGEST_MARKER)
        span = span_of("begin_ns", begin_ns, begin_ns if end_ns is None else end_ns)
        HostThread(self._files, self._thread(thread_id)).marker(text, *span, next(self._mark_ids))

    def log_task(
        self,
        stream_id: int,
        task_id: int,
        start_ns: int,
        end_ns: int,
        *,
        type: str = "AI_CORE",
        device_id: int | None = None,
    ) -> None:
        """Record a task that a device ran."""
        task = self._task(stream_id, task_id, device_id)
        require_choice("task type", type, _LOG_TYPES)
        self._log.run(task, *span_of("start_ns", start_ns, end_ns), _LOG_TYPES[type])

    def log_subtask(
        self,
        stream_id: int,
        task_id: int,
        start_ns: int,
        end_ns: int,
        *,
        context_id: int = 0,
        type: str = "MIX_AIC",
        device_id: int | None = None,
    ) -> None:
        """Record a sub-task on a 910B: the body of a mix kernel, or one task of a collective."""
        task = self._task(stream_id, task_id, device_id)
        if not self._files.machine.runs_subtasks:
            raise UsageError("Only the 910B runs sub-tasks. Use log_task on this chip.")
        require_choice("sub-task type", type, enum_names("subtask_type"))
        context = whole_number("context_id", context_id, 0, _U16)
        self._log.run_subtask(task, context, *span_of("start_ns", start_ns, end_ns), type)

    def log_counters(
        self,
        stream_id: int,
        task_id: int,
        start_ns: int,
        end_ns: int,
        cycles: int,
        counters: Sequence[int],
        *,
        core: str = "AI_CORE",
        device_id: int | None = None,
    ) -> None:
        """Record the AI Core counters of a kernel."""
        task = self._task(stream_id, task_id, device_id)
        require_choice("core", core, ("AI_CORE", "AI_VECTOR_CORE", "MIX_AIC", "MIX_AIV"))
        events = self._files.machine.cube_metrics[1].split(",")
        whole_number("The number of counters", len(counters), 0, len(events))
        counts = [whole_number("A counter", count, 0, _U63) for count in counters]
        start, end = span_of("start_ns", start_ns, end_ns)
        self._log.count(
            task, end, core, whole_number("cycles", cycles, 0, _U63), counts, since=start
        )

    def log_flip(
        self, stream_id: int, time_ns: int, flip_number: int, *, device_id: int | None = None
    ) -> None:
        """Record that a stream's task ids wrapped around, or with 65535 that it was destroyed."""
        task = self._task(stream_id, 0, device_id)
        if self._files.machine.has_wide_task_ids:
            raise UsageError("Task ids do not wrap around on this chip, so the chip logs no flips.")
        number = whole_number("flip_number", flip_number, 0, _U16)
        task_id = _U16 if number == _U16 else 0
        self._log.flip(task.stream, time_ns_of("time_ns", time_ns), number, task_id, task.device)

    def log_step_point(
        self,
        stream_id: int,
        task_id: int,
        time_ns: int,
        *,
        model_id: int,
        point_id: int,
        iteration: int = 0,
    ) -> None:
        """Record that a loaded model passed a step point."""
        if model_id not in self._model_devices:
            raise UsageError(
                f"Model {model_id!r} is not loaded on any device. Call load_model first."
            )
        self._log.step_point(
            self._task(stream_id, task_id, self._model_devices[model_id]),
            time_ns_of("time_ns", time_ns),
            model_id,
            whole_number("point_id", point_id, 0, _U16),
            whole_number("iteration", iteration, 0, _U63),
        )

    def _leave(self) -> None:
        self._open_starts -= 1
        self._is_closed = not self._open_starts

    def _require_not_stopped(self) -> None:
        if self._is_closed:
            raise UsageError(f"The writer of {self.path} has stopped. Create a new writer.")

    def _require_started(self) -> None:
        self._require_not_stopped()
        if not self._open_starts:
            raise UsageError("The writer has not started. Call start(), or use it in `with`.")

    def _thread(self, thread_id: int | None) -> int:
        if thread_id is None:
            return self._files.machine.pid
        return whole_number("thread_id", thread_id, 0, _U32)

    def _device(self, device_id: int | None) -> int:
        known = self._files.machine.device_ids
        if device_id is None and len(known) == 1:
            return known[0]
        if device_id not in known:
            raise UsageError(f"device_id is {device_id!r}, but must be one of {list(known)}.")
        return int(device_id)

    def _task(self, stream_id: int, task_id: int, device_id: int | None) -> Task:
        self._require_started()
        last_task = _U32 if self._files.machine.has_wide_task_ids else TASK_IDS - 1
        return Task(
            whole_number("stream_id", stream_id, 0, _LAST_STREAM),
            whole_number("task_id", task_id, 0, last_task),
            self._device(device_id),
        )

    def _report_record(
        self,
        layout: Layout,
        time_ns: int,
        level: str | int | None,
        thread_id: int | None,
        aging: bool,
        given: dict[str, Any],
    ) -> None:
        self._require_started()
        at, array = time_ns_of("time_ns", time_ns), layout.repeated
        fields: dict[str, Any] = {"tick": self._files.machine.host_tick(at)}
        if array:
            items = given.pop("items", ())
            if not isinstance(items, Sequence) or not all(isinstance(i, Mapping) for i in items):
                raise UsageError(f"items is {items!r}, but must be a list of dicts.")
            whole_number(f"The number of items in a {layout.table}", len(items), 0, array.slots)
            fields["items"] = [
                checked_fields(f"An item of {layout.table}", array.fields, i) for i in items
            ]
        fields |= checked_fields(layout.table, payload_fields(layout), given)
        usual_level, type = RECORD_TYPES[layout.table]
        level = level_number(usual_level if level is None else level)
        self._report(layout, at, level, type, thread_id, aging, fields)
        self._files.name_type(level, type, layout.table)

    def _report(
        self,
        layout: Layout,
        at: int,
        level: str | int,
        type: str | int,
        thread_id: int | None,
        aging: bool,
        fields: dict[str, Any],
    ) -> None:
        level = level_number(level)
        if isinstance(type, str):
            type = self._files.type(level, one_line("type", type))
        self._files.host(
            layout,
            at,
            aging=aging,
            level=level,
            type=whole_number("type", type, 0, _U32),
            thread_id=self._thread(thread_id),
            **fields,
        )
