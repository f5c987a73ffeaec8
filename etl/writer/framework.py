"""What `torch_npu.profiler` writes around a `PROF_*` folder."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from opprof.etl.sources.records.layout import Layout
from opprof.etl.sources.torch_npu import layouts
from opprof.etl.sources.torch_npu.layouts import HEADER, Framed
from opprof.etl.writer.files import Machine, Times

OPERATOR, BACKWARD, ANNOTATION = 0, 1, 7
ENQUEUE, DEQUEUE = 0, 2
"""The categories of the marks that begin them. Those that end them are one more."""
ALLOCATE, FREE, REUSABLE = range(3)
CALL, RETURN, C_CALL = range(3)

_NPU = 20
_WITHOUT_TRACER = "ABC"
_NO_COUNTER_HZ = 10**9

Text = str | bytes | None


class Framework:
    """Records are written in the order of their times, and ranges when they end."""

    def __init__(self, machine: Machine, release: str = "F") -> None:
        self.machine, self._release = machine, release
        self.queue_thread = machine.pid + 1
        self.groups: dict[str, dict[str, object]] = {}
        """The `parallel_group_info` of profiler_metadata.json."""
        self._streams: dict[str, list[tuple[NDArray[np.int64], list[bytes]]]] = defaultdict(list)
        self._keys: dict[str, int] = {}
        self._end = 0

    def range(
        self,
        name: Text,
        start: Times,
        end: Times,
        *,
        thread: int | None = None,
        scope: int = OPERATOR,
        sequence_number: Times = -1,
        forward_thread: int = 0,
        is_async: bool = False,
        **texts: Text,
    ) -> None:
        """`texts` are such as `input_shapes` and `call_stack`."""
        self.record(
            layouts.RANGES,
            end,
            {"name": name, **texts},
            start_tick=self.machine.host_tick(start),
            end_tick=self.machine.host_tick(end),
            sequence_number=sequence_number,
            thread_id=thread or self.machine.pid,
            end_thread_id=thread or self.machine.pid,
            forward_thread=forward_thread,
            scope=scope,
            is_async=is_async,
        )

    def mark(self, category: int, name: str, at: Times, number: Times, thread: int) -> None:
        fields: dict[str, Any] = {"category": category, "correlation_id": number}
        self.record(layouts.MARKS, at, {"name": name}, thread_id=thread, **fields)

    def queue(
        self,
        name: str,
        number: Times,
        enqueue: tuple[Times, Times],
        dequeue: tuple[Times, Times],
        thread: int | None = None,
    ) -> None:
        """An entry of the task queue, from the start and the end of each side."""
        self.mark(ENQUEUE, name, enqueue[0], 0, thread or self.machine.pid)
        self.mark(ENQUEUE + 1, name, enqueue[1], number, thread or self.machine.pid)
        self.mark(DEQUEUE, name, dequeue[0], number, self.queue_thread)
        self.mark(DEQUEUE + 1, name, dequeue[1], number, self.queue_thread)

    def memory(
        self, kind: int, at: Times, address: Times, size_bytes: int, total: int, **fields: Any
    ) -> None:
        """`total` is all that is allocated afterwards."""
        if kind == REUSABLE and self._release == "A":
            return
        usual = {
            "size_bytes": size_bytes if kind == ALLOCATE else -size_bytes,
            **dict.fromkeys(("allocated_bytes", "active_bytes", "reserved_bytes"), total),
            "device_type": _NPU,
            "thread_id": self.machine.pid,
        }
        self.record(layouts.MEMORY, at, {}, kind=kind, address=address, **usual | fields)

    def call(
        self, name: str, start: Times | None, end: Times | None, tag: int = CALL, **fields: Any
    ) -> None:
        """A call that the Python tracer saw, or with None for either time, half of one."""
        if self._release in _WITHOUT_TRACER:
            return
        key = self._keys.setdefault(name, len(self._keys) + 1)
        for at, edge in ((start, {"tag": tag, "key": key}), (end, {"tag": tag + RETURN})):
            if at is not None:
                self._add(
                    layouts.TRACER_EVENTS, at, {"thread_id": self.machine.pid} | fields | edge
                )

    def module(self, name: str, address: int, start: Times, end: Times, **fields: Any) -> None:
        self.call(f"{name}######{address}", start, end, **fields)

    def collect_garbage(self, start: Times, end: Times) -> None:
        ticks = {"start_tick": start, "end_tick": end}
        self._add(
            layouts.COLLECTIONS, end, {key: self.machine.host_tick(at) for key, at in ticks.items()}
        )

    def record(
        self, choices: Sequence[Framed], at: Times, texts: Mapping[str, Text], **fields: Any
    ) -> None:
        """In this release's layout, without whatever that has no place for."""
        for layout in choices:
            if self._release in layout.releases:
                columns = {f"{name}_id": text for name, text in texts.items()}
                tail = b"".join(
                    _framed(number, text if isinstance(text, bytes) else text.encode())
                    for number, column in layout.texts.items()
                    if (text := columns.get(column)) is not None
                )
                self._add(
                    layout, at, fields, HEADER.pack(layout.type, layout.size + len(tail)), tail
                )

    def flush(self, root: Path) -> None:
        """Write the records so far and forget them, so that memory stays flat."""
        (root / "FRAMEWORK").mkdir(parents=True, exist_ok=True)
        for stream, parts in self._streams.items():
            times = np.concatenate([at for at, _ in parts])
            records = [record for _, some in parts for record in some]
            with (root / "FRAMEWORK" / stream).open("ab") as file:
                file.writelines(records[n] for n in np.argsort(times, kind="stable").tolist())
            self._end = max(self._end, int(times.max(initial=0)))
        self._streams.clear()

    def finish(self, root: Path) -> None:
        for name, key in self._keys.items():
            self.record(layouts.TRACER_NAMES, 0, {"name": name}, key=key)
        self.flush(root)
        rank = self.machine.rank
        info_name = f"profiler_info_{rank}.json" if rank >= 0 else "profiler_info.json"
        (root / info_name).write_text(json.dumps(self._info(), indent=4))
        metadata = {"ENV_VARIABLES": {}, "parallel_group_info": self.groups}
        (root / "profiler_metadata.json").write_text(json.dumps(metadata))

    def _add(
        self,
        layout: Framed | Layout,
        at: Times,
        fields: Mapping[str, Any],
        head: bytes = b"",
        tail: bytes = b"",
    ) -> None:
        times = np.atleast_1d(np.asarray(at, np.int64))
        fixed = np.zeros(len(times), layout.dtype)
        values = {"tick": self.machine.host_tick(times), "process_id": self.machine.pid, **fields}
        for field in layout.fields:
            fixed[field.name] = values.get(field.name, 0)
        bodies = fixed.view(f"V{layout.size}").tolist()
        self._streams[layout.stream].append((times, [head + body + tail for body in bodies]))

    def _info(self) -> dict[str, object]:
        machine, end = self.machine, self._end + 1000
        return {
            "config": {
                "common_config": {"activities": ["ProfilerActivity.CPU", "ProfilerActivity.NPU"]},
                "experimental_config": {"_profiler_level": f"Level{machine.level}"},
            },
            "start_info": {
                "syscnt_enable": machine.host_hz != _NO_COUNTER_HZ,
                "freq": machine.host_hz / 1e6,
                "start_cnt": machine.host_tick(0),
                "start_monotonic": machine.host_uptime_ns,
            },
            "end_info": {
                "collectionTimeEnd": machine.start_ns + end,
                "MonotonicTimeEnd": machine.host_uptime_ns + end,
            },
            "torch_npu_version": "2.14.0",
            **({"rank_id": machine.rank} if machine.rank >= 0 else {}),
        }


def _framed(number: int, data: bytes) -> bytes:
    return HEADER.pack(number, len(data)) + data
