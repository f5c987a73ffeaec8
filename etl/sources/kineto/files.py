"""Telling Kineto's traces from other files."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from opprof.etl.sources.source import Group, Skipped
from opprof.etl.sources.text.traces import head_of

FORM, _UNREADABLE = "trace/kineto", "unreadable"

_NAME = re.compile(r".*\.pt\.trace\.json(\.gz)?", re.DOTALL)
_HEADER = re.compile(r'\s*\{.*?"deviceProperties"\s*:\s*\[', re.DOTALL)
_START = re.compile(r'\s*(\[\s*\{|\{.*?"traceEvents"\s*:\s*\[)', re.DOTALL)
# torch_npu writes `cpu_op` and `python_function` too, but none of these.
_OWN = re.compile(
    r'"(Ev Idx|External id|Trace name)"\s*:|"PyTorch Profiler"'
    r'|"cat"\s*:\s*"(cuda_runtime|cuda_driver|gpu_mem(cpy|set)|ac2g)"'
    r'|"name"\s*:\s*"process_labels"[^{}]*\{\s*"labels"\s*:\s*"GPU \d'
)
_ASCEND = re.compile(r'"name"\s*:\s*"(Ascend Hardware|CANN)"')
_SCHEMA = re.compile(r'"schemaVersion"\s*:')


def form_of(path: Path) -> str | None:
    head = head_of(path)
    # A long header can put the events beyond the head.
    if _HEADER.match(head) and _SCHEMA.search(head):
        return FORM
    if _START.match(head):
        is_own = _OWN.search(head) or (_SCHEMA.search(head) and '"cpu_op"' in head)
        if _ASCEND.search(head):
            return None
        if is_own:
            return FORM
        if head.lstrip().startswith("["):
            return None
    return _UNREADABLE if _NAME.fullmatch(path.name) else None


def gather(forms: Mapping[Path, str], _: Collection[Path]) -> Iterator[Group | Skipped]:
    for path, form in forms.items():
        yield Group(path, {path: form}) if form == FORM else Skipped(path, _why(path), is_lost=True)


def _why(path: Path) -> str:
    head = head_of(path)
    if not head.strip():
        return "is empty, or a damaged gzip file. Copy it again."
    if not head.lstrip().startswith(("{", "[")) or "\0" in head[:4]:
        return "is not JSON in UTF-8, plain or gzipped. Copy it again."
    return "does not begin with the events of torch.profiler. Is it cut off, or another tool's?"
