"""Telling Kineto's traces from other files."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from opprof.etl.sources.source import Group, Skipped
from opprof.etl.sources.text.traces import GPU_EXPORT_HEADER, TRACE_START, head_of

FORM, _UNREADABLE = "trace/kineto", "unreadable"
_LONG_HEAD_BYTES = 2**24
_EXPORT = "export"

_NAME = re.compile(r".*\.pt\.trace\.json(\.gz)?", re.DOTALL)
_HEADER = re.compile(r'\s*\{.*?"deviceProperties"\s*:\s*\[', re.DOTALL)
# torch_npu writes `cpu_op` and `python_function` too, but none of these.
_OWN = re.compile(
    r'"(Ev Idx|External id|Trace name)"\s*:|"PyTorch Profiler"'
    r'|"cat"\s*:\s*"(cuda_runtime|cuda_driver|gpu_mem(cpy|set)|ac2g)"'
    r'|"name"\s*:\s*"process_labels"[^{}]{0,200}\{\s*"labels"\s*:\s*"GPU \d'
)
_ASCEND = re.compile(r'"name"\s*:\s*"(Ascend Hardware|CANN)"')
_TEXT_TIME = re.compile(r'"ts"\s*:\s*"\d')
"""The mark of torch_npu, whose traces are another source's."""
_SCHEMA = re.compile(r'"schemaVersion"\s*:')


def form_of(path: Path) -> str | None:
    is_named = _NAME.fullmatch(path.name)
    head = head_of(path)
    if head.startswith(GPU_EXPORT_HEADER):
        return _EXPORT
    if is_named and head.lstrip().startswith("{") and '"traceEvents"' not in head:
        head = head_of(path, _LONG_HEAD_BYTES)
    has_schema, is_trace = _SCHEMA.search(head), TRACE_START.match(head)
    # A long header can put the events beyond the head.
    if has_schema and _HEADER.match(head):
        return FORM
    if is_trace and _ASCEND.search(head):
        return None
    if is_trace and (_OWN.search(head) or (has_schema and '"cpu_op"' in head)):
        return FORM
    return _UNREADABLE if is_named and not _TEXT_TIME.search(head) else None


def gather(forms: Mapping[Path, str], _: Collection[Path]) -> Iterator[Group | Skipped]:
    for path, form in forms.items():
        if form == FORM:
            yield Group(path, {path: form})
        elif form == _EXPORT:
            yield Skipped(
                path, "is opprof's export of a GPU trace. Load the original trace instead."
            )
        else:
            yield Skipped(path, _why(path), is_lost=True)


def _why(path: Path) -> str:
    head = head_of(path)
    if not head.strip():
        return "is empty, or a damaged gzip file. Copy it again."
    if not head.lstrip().startswith(("{", "[")) or "\0" in head[:4]:
        return "is not JSON in UTF-8, plain or gzipped. Copy it again."
    return (
        "does not begin with the events of torch.profiler. It may be truncated, or come from "
        "another tool."
    )
