"""Records that are as long as their array needs, recut into those of a fixed layout."""

from __future__ import annotations

import struct
from collections.abc import Iterator

import numpy as np

from opprof.etl.sources.capture import Issue
from opprof.etl.sources.msprof.framing import Block, issue_at
from opprof.etl.sources.msprof.streams import Run
from opprof.etl.sources.records.layout import Layout

_HEADER_BYTES = 24
_LENGTH_AT = 12
_WORD = struct.Struct("<I")


def read_long_records(run: Run, layout: Layout) -> Iterator[Block | Issue]:
    """A record with more items than the layout has slots continues in further rows."""
    assert layout.magic
    data = b"".join(file.path.read_bytes()[: file.size] for file in run.files)
    start, magic = run.files[0].stream_offset, layout.magic.value.to_bytes(2, "little")
    rows: dict[int, bytes] = {}
    at, lost = 0, []
    while 0 <= at < len(data):
        if size := _size_at(data, at, layout) if data.startswith(magic, at) else 0:
            rows |= enumerate(_recut(data[at : at + size], layout), start + at)
            at += size
            continue
        following = data.find(magic, at + 1)
        if data[at : following if following >= 0 else None].strip(b"\0"):
            lost.append(start + at)
        at = following
    if lost:
        message = f"{len(lost)} byte range(s) do not contain a complete {layout.stream} record."
        yield issue_at(run.files, lost[0], "cut_record", message, len(lost))
    if rows:
        offsets = np.fromiter(rows, np.int64)
        owners = np.searchsorted([file.stream_offset for file in run.files], offsets, "right") - 1
        file_ids = np.array([file.file_id for file in run.files], np.int32)[owners]
        fixed = np.frombuffer(b"".join(rows.values()), np.uint8).reshape(-1, layout.size)
        yield Block(fixed, file_ids, offsets)


def _size_at(data: bytes, at: int, layout: Layout) -> int:
    """0 unless the record's stated length and its count of items agree, and all of it is there."""
    array = layout.repeated
    assert array
    if at + array.at > len(data):
        return 0
    size: int = _HEADER_BYTES + _WORD.unpack_from(data, at + _LENGTH_AT)[0]
    (count,) = _WORD.unpack_from(data, at + array.at - _WORD.size)
    return size if size == array.at + count * array.size and at + size <= len(data) else 0


def _recut(record: bytes, layout: Layout) -> Iterator[bytes]:
    array = layout.repeated
    assert array
    head, items, step = (
        record[: array.at - _WORD.size],
        record[array.at :],
        array.slots * array.size,
    )
    for first in range(0, len(items) or 1, step):
        part = items[first : first + step]
        yield (head + _WORD.pack(len(part) // array.size) + part).ljust(layout.size, b"\0")
