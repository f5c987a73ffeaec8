"""The files of `FRAMEWORK/`, in the layouts A to F that releases of torch_npu have given them.

Offsets count from the start of a record's body. The source is `torch_npu/csrc/toolkit/profiler/`
in Ascend/pytorch.
"""

from __future__ import annotations

import struct
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from opprof.etl.sources.records.layout import (
    CAPTURE_ID,
    FILE_ID,
    STREAM_OFFSET,
    Field,
    Layout,
    Table,
    structured,
)

HEADER = struct.Struct("<HI")
"""Before each record and each of its texts: a type or an id, and the length of what follows."""


@dataclass(frozen=True)
class Framed:
    """A record with a header, a fixed part, and then any texts."""

    table: str
    stream: str
    releases: str
    """The letters of the layouts in which the file looks like this."""
    type: int
    size: int
    """Of the fixed part."""
    fields: tuple[Field, ...]
    texts: Mapping[int, str] = field(default_factory=dict)
    """The column of each text, by its id."""
    first_text: int | None = None
    """The id of the text that every record begins with, if there is one."""

    @cached_property
    def dtype(self) -> np.dtype[Any]:
        return structured([(f.name, f"<{f.type}", f.at) for f in self.fields], self.size)


def _in_a_row(*members: tuple[str, str, str]) -> tuple[Field, ...]:
    """Fields with no padding between, from the name, the type and the meaning of each."""
    fields, at = [], 0
    for name, type, doc in members:
        fields.append(Field(name, type, at, doc))
        at += np.dtype(type).itemsize
    return tuple(fields)


def _framed(
    table: str,
    stream: str,
    releases: str,
    type: int,
    members: list[tuple[str, str, str]],
    texts: Mapping[int, str] | None = None,
    *,
    has_first_text: bool = True,
) -> Framed:
    size = sum(np.dtype(member[1]).itemsize for member in members)
    first = min(texts) if texts and has_first_text else None
    columns = {number: f"{name}_id" for number, name in (texts or {}).items()}
    return Framed(table, stream, releases, type, size, _in_a_row(*members), columns, first)


_TICK = ("tick", "i8", "The host's counter, or else its monotonic clock.")
_START = ("start_tick", "i8", "When it began.")
_END = ("end_tick", "i8", "When it ended.")
_PROCESS = ("process_id", "i8", "The process.")
_THREAD = ("thread_id", "i8", "The thread.")
_KEY = ("key", "u8", "The tracer's number for a function or a module.")
_TAG = ("tag", "u1", "0 call, 1 return, 2 call of a C function, 3 its return.")


def _ranges(releases: str, texts: Mapping[int, str], *, has_scope: bool = True) -> Framed:
    scope = ("scope", "u1", "0 operator, 1 backward function, 2 TorchScript, 7 user's annotation.")
    members = [
        _START,
        _END,
        ("sequence_number", "i8", "Autograd's number; -1 if there is none."),
        _PROCESS,
        _THREAD,
        ("end_thread_id", "i8", "The thread that ended it."),
        ("forward_thread", "i8", "PyTorch's own number for the forward thread; 0 unless backward."),
        *([scope] if has_scope else []),
        ("is_async", "u1", "Whether it ends after the call that began it has returned."),
    ]
    return _framed("torch_ranges", "torch.op_range", releases, 1, members, texts)


_INPUTS = ("name", "input_types", "input_shapes")
_CONTEXT = ("call_stack", "module_hierarchy", "extra_arguments")
RANGES = (
    _ranges("EF", dict(enumerate((*_INPUTS, "tensors", "tensor_lists", "scalars", *_CONTEXT), 2))),
    _ranges("D", dict(enumerate((*_INPUTS, "tensors", "scalars", *_CONTEXT), 3))),
    _ranges("ABC", dict(enumerate((*_INPUTS, *_CONTEXT), 3)), has_scope=False),
)

_MARK = [
    _TICK,
    ("category", "i8", "0 and 1 begin and end an enqueue, 2 and 3 a dequeue."),
    ("correlation_id", "i8", "Numbers the queue's entries; 0 where an enqueue begins."),
    _THREAD,
    _PROCESS,
]
MARKS = (
    _framed("torch_marks", "torch.op_mark", "EF", 2, _MARK, {1: "name"}),
    _framed("torch_marks", "torch.op_mark", "ABCD", 1, _MARK, {2: "name"}),
)


def _memory(releases: str, type: int, *lacking: str) -> Framed:
    members = [
        ("address", "i8", "Where the block begins."),
        _TICK,
        ("size_bytes", "i8", "The size of the block, negative on release."),
        ("allocated_bytes", "i8", "All that is handed out afterwards."),
        ("reserved_bytes", "i8", "All that the allocator holds afterwards."),
        ("active_bytes", "i8", "All that is handed out, or that a stream may still use."),
        ("stream", "i8", "The stream's address or id."),
        ("device_type", "i1", "20 NPU, 0 CPU."),
        ("device_index", "i1", "The device's number among those that the process sees."),
        ("component", "u1", "0 caching allocator, 1 workspace allocator."),
        ("kind", "u1", "0 allocate, 1 free, 2 reusable, 3 invalid."),
        ("allocator", "u1", "0 internal, 1 external, 2 invalid."),
        _THREAD,
        _PROCESS,
    ]
    present = [member for member in members if member[0] not in lacking]
    return _framed("torch_memory", "torch.memory_usage", releases, type, present)


MEMORY = (
    _memory("F", 3),
    _memory("E", 3, "component"),
    _memory("CD", 1, "component"),
    _memory("B", 1, "component", "allocator"),
    _memory("A", 1, "component", "allocator", "kind", "active_bytes", "stream"),
)

TRACER_NAMES = (
    _framed("tracer_names", "torch.python_tracer_hash", "EF", 4, [_KEY], {1: "name"}),
    _framed("tracer_names", "torch.python_tracer_hash", "D", 1, [_KEY], {2: "name"}),
)
PARAMETERS = tuple(
    _framed(
        "tracer_parameters",
        "torch.param_tensor_info",
        releases,
        type,
        [_KEY],
        {first: "module_tensors", first + 1: "optimizer_tensors"},
        has_first_text=False,
    )
    for releases, type, first in (("EF", 5, 1), ("D", 1, 2))
)
NAMED_EVENTS = _framed(
    "tracer_named_events",
    "torch.python_func_call",
    "BC",
    1,
    [_TICK, _THREAD, _PROCESS, _TAG],
    {2: "name"},
)
MODULE_EVENTS = _framed(
    "tracer_module_events",
    "torch.python_module_call",
    "BC",
    1,
    [("position", "i8", "Which of the tracer's events it is, from 0."), _THREAD, _PROCESS],
    {2: "address", 3: "class_name"},
)
FRAMED = (*RANGES, *MARKS, *MEMORY, *TRACER_NAMES, *PARAMETERS, NAMED_EVENTS, MODULE_EVENTS)
"""Of a file's layouts, the first has every column."""

TRACER_EVENTS = Layout(
    "tracer_events",
    "The Python tracer's calls and returns.",
    "torch.python_tracer_func",
    33,
    _in_a_row(_TICK, _THREAD, _PROCESS, _KEY, _TAG),
)
COLLECTIONS = Layout(
    "gc_records",
    "Python's garbage collections.",
    "torch.gc_record",
    24,
    _in_a_row(_PROCESS, _START, _END),
)
BARE = (TRACER_EVENTS, COLLECTIONS)
"""The files that are plain arrays."""

STREAMS = tuple(dict.fromkeys([*(each.stream for each in FRAMED), *(each.stream for each in BARE)]))


def raw_tables() -> Iterator[Table]:
    for layout in {layout.table: layout for layout in reversed(FRAMED)}.values():
        texts = (Field(name, "i4", 0, "The id of the text.") for name in layout.texts.values())
        columns = (CAPTURE_ID, FILE_ID, STREAM_OFFSET, *layout.fields, *texts)
        yield Table(layout.table, f"The records of {layout.stream}.", columns)
    for array in BARE:
        yield from array.tables((CAPTURE_ID, FILE_ID))
