"""Reading the events of a trace in Chrome's format, plain or gzipped."""

from __future__ import annotations

import re
from collections.abc import Collection, Generator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from opprof.etl.errors import CaptureError
from opprof.etl.files import scratch_in
from opprof.etl.sources.capture import BytesRead, CaptureFile, Decoded, Target
from opprof.etl.sources.text.unpacking import Unpacking, is_gzipped, most_unpacked

if TYPE_CHECKING:
    from opprof.etl.sources.text.columns import TextLayout

EXPORT_MARK = '"otherData":{"exported_by":"opprof"}'
GPU_EXPORT_HEADER = "{" + EXPORT_MARK
"""How the export of a GPU's trace begins, which no source reads."""
_EXPORTED_OBJECT = re.compile(r'\{\n["\n]')
"""The vendor's are on one line, or indented. Their keys are data, so no key can be the mark."""

TRACE_START = re.compile(r'\s*(\[\s*\{|\{.*?"traceEvents"\s*:\s*\[)', re.DOTALL)
"""An array of events, alone or in an object."""

_HEAD_BYTES = 2**16
_LEAST_EVENT_BYTES, _ALWAYS_ALLOWED_EVENTS = 32, 1000


def is_exported_object(path: Path) -> bool:
    """Whether it is one of the JSON objects that `export` writes under a name of the vendor's."""
    return path.is_file() and bool(_EXPORTED_OBJECT.match(head_of(path, 3)))


def head_of(path: Path, size: int = _HEAD_BYTES) -> str:
    """The start of its text, or what comes before any damage. Any file may be asked about."""
    head = b""
    with suppress(CaptureError):
        for chunk in Unpacking(path).chunks(size):
            head += chunk
            if len(head) >= size:
                break
    return head[:size].decode("utf-8-sig", "replace")


def most_events(file: CaptureFile) -> int:
    """Above every `row_index`."""
    size = most_unpacked(file.size) if is_gzipped(file.path) else file.size
    return size // _LEAST_EVENT_BYTES + _ALWAYS_ALLOWED_EVENTS


def read_events(
    target: Target,
    file: CaptureFile,
    layout: TextLayout,
    where: str = "true",
    keys: Collection[str] = (),
    readings: str | None = None,
) -> Generator[Decoded, None, dict[str, Any]]:
    """Stores the events for which `where`, a test of the layout's columns, holds.

    `row_index` counts all events, stored or not. The rows are stored in no order. A list or an
    object that is read as text is JSON without spaces. Returns the values of those `keys` that
    stand beside `traceEvents`. The numbers of counters go into the table `readings`, if any.
    """
    # Not at the top, since a search for captures needs no numpy.
    from concurrent.futures import ThreadPoolExecutor

    from opprof.etl.sources.text.event_rows import EventRows
    from opprof.etl.sources.text.pieces import batches
    from opprof.etl.sources.text.trace_file import TraceFile

    trace, done = TraceFile(file.path), 0
    rows = EventRows(target, file.file_id, layout, where)
    # A trace's texts repeat, so a dictionary packs them as well. Trying FSST too costs a tenth.
    target.connection.execute("SET disabled_compression_methods = 'fsst'")
    with scratch_in() as scratch, ThreadPoolExecutor(1) as cutter:
        coming = batches(trace, scratch, rows.aliases)
        following = cutter.submit(next, coming, None)
        while batch := following.result():
            if batch.first_index + batch.count > most_events(file):
                raise CaptureError(
                    f"{file.path} has events of less than {_LEAST_EVENT_BYTES} bytes on average, "
                    "which no real trace has."
                )
            following = cutter.submit(next, coming, None)
            if batch.first_index:
                # Each batch leaves row groups that are not full. Merging them writes all again.
                target.connection.execute("SET max_vacuum_tasks = 0")
            if rows.insert(batch.paths, batch.has_long_fractions):
                mended = batch.mended(trace, rows.unread(batch))
                if rows.insert([mended], batch.has_long_fractions):
                    raise CaptureError(f"{file.path} has an event that is not valid JSON.")
                mended.unlink()
            if readings and batch.paths_with_counters:
                rows.insert_readings(readings, batch.paths_with_counters)
            yield BytesRead(batch.bytes_read - done)
            done = batch.bytes_read
    target.connection.execute("RESET disabled_compression_methods")
    yield BytesRead(file.size - done)
    yield from trace.issues(file.relative_path)
    if trace.file.bytes_read == file.size:
        file.known_checksum = trace.file.checksum
    return trace.members(keys)
