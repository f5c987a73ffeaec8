"""Decoding the small files of many launches together, since each insert has a fixed cost."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from opprof.etl.sources.capture import CaptureFile, Decoded, Issue
from opprof.etl.sources.records.columns import to_columns
from opprof.etl.sources.records.layout import Layout

_BATCH_BYTES = 2**25


@dataclass
class Batch:
    """The records of files that have the same layouts."""

    layouts: tuple[Layout, ...]
    _data: bytearray = field(default_factory=bytearray)
    _parts: list[tuple[int, int, int]] = field(default_factory=list)
    """The file id, stream offset and record count of each stretch of `_data`."""

    def add(self, file: CaptureFile) -> Iterator[Decoded]:
        size, at, checksum = self.layouts[0].size, 0, 0
        with file.path.open("rb") as opened:
            while chunk := opened.read((min(file.size, _BATCH_BYTES) // size + 1) * size):
                checksum = zlib.crc32(chunk, checksum)
                count, rest = divmod(len(chunk), size)
                self._data += chunk[: count * size]
                self._parts.append((file.file_id, file.stream_offset + at, count))
                at += count * size
                if rest:
                    message = f"The last record has only {rest} of its {size} bytes."
                    yield Issue("data_loss", "cut_record", message, file.relative_path, at, 1)
                if len(self._data) >= _BATCH_BYTES:
                    yield from self.flush()
        file.known_checksum = checksum

    def flush(self) -> Iterator[Decoded]:
        if not self._data:
            return
        size = self.layouts[0].size
        data = np.frombuffer(self._data, np.uint8).reshape(-1, size)
        file_ids, offsets, counts = np.array(self._parts, np.int64).T
        self._data, self._parts = bytearray(), []
        first_rows = np.cumsum(counts) - counts
        origin = {
            "file_id": np.repeat(file_ids, counts),
            "stream_offset": np.repeat(offsets - first_rows * size, counts)
            + np.arange(len(data)) * size,
        }
        for layout in self.layouts:
            rows = layout.when.matches(data) if layout.when else slice(None)
            if len(part := data[rows]):
                yield from to_columns(layout, part, {name: at[rows] for name, at in origin.items()})
