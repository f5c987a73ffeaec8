"""Finding where framed records begin, which is the only step that goes one record at a time."""

from __future__ import annotations

import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from opprof.etl.sources.capture import CaptureFile, Issue
from opprof.etl.sources.torch_npu.layouts import HEADER, Framed

BLOCK_BYTES = 2**24
MOST_RECORD_BYTES = 2**24
MOST_TEXTS = 32


class Block(NamedTuple):
    data: bytes
    offset: int
    """Of `data` in its file."""
    starts: NDArray[np.int64]
    """Of each record in `data`."""
    bytes_read: int


def detect_layout(file: CaptureFile, layouts: Sequence[Framed]) -> Framed | Issue:
    """A file has no version, so its first record has to tell."""
    needed = HEADER.size + max(layout.size + 2 * bool(layout.texts) for layout in layouts)
    with file.path.open("rb") as source:
        head = source.read(needed)
    for layout in layouts:
        if _signature(layout).match(head):
            return layout
    if len(head) < HEADER.size or len(head) < min(
        needed, HEADER.size + HEADER.unpack_from(head)[1]
    ):
        return cut_record(file, 0)
    type, length = HEADER.unpack_from(head)
    message = (
        f"The first record (type {type}, {length} bytes) has none of the layouts that opprof "
        f"knows, so the file's {file.size} bytes were skipped."
    )
    return Issue("data_loss", "unknown_layout", message, file.relative_path, 0)


def cut_record(file: CaptureFile, offset: int) -> Issue:
    message = "The last record is truncated, and was skipped."
    return Issue("data_loss", "cut_record", message, file.relative_path, offset, 1)


@dataclass
class Framer:
    """After damage it goes on at the next record that is whole."""

    file: CaptureFile
    layout: Framed
    _lost_since: int | None = None
    _first_loss: int | None = None
    _lost_bytes: int = 0

    def blocks(self) -> Iterator[Block | Issue]:
        offset = 0
        with self.file.path.open("rb") as source:
            while offset < self.file.size:
                source.seek(offset)
                # A record that begins in the block ends in `data`.
                data = source.read(min(BLOCK_BYTES + MOST_RECORD_BYTES, self.file.size - offset))
                if not data:
                    break
                starts, used = self._walk(data, offset)
                if starts:
                    yield Block(data, offset, np.array(starts, np.int64), used)
                offset += used
        yield from self._losses()

    def _walk(self, data: bytes, offset: int) -> tuple[array[int], int]:
        starts, stop = array("q"), min(BLOCK_BYTES, len(data))
        at = 0 if self._lost_since is None else self._resume(data, offset, 0, stop)
        while at < stop:
            found = len(starts)
            at = self._follow(data, at, stop, starts)
            if at == len(data) or self._follow(data, at, at + 1, array("q")) > at:
                break
            # The fault may be the length of the record before.
            if len(starts) > found and not self._is_whole(data, starts[-1]):
                at = starts.pop()
            elif at >= stop:
                break
            self._lost_since = offset + at
            resumed = self._resume(data, offset, at + 1, stop)
            # Without texts, only the stride shows whether that record has lost or gained bytes.
            is_shifted = (resumed - at) % (HEADER.size + self.layout.size) and resumed < stop
            if is_shifted and not self.layout.texts and len(starts) > found:
                self._lost_bytes += at - starts.pop()
            at = resumed
        return starts, at

    def _follow(self, data: bytes, at: int, stop: int, starts: array[int]) -> int:
        """Go from length to length, as long as the headers are plausible."""
        unpack, add, header = HEADER.unpack_from, starts.append, HEADER.size
        expected, least, most = self.layout.type, self.layout.size, self._most_length
        room = len(data) - header
        stop = min(stop, room + 1)
        while at < stop:
            type, length = unpack(data, at)
            if type != expected or not least <= length <= most or at + length > room:
                break
            add(at)
            at += header + length
        return at

    def _resume(self, data: bytes, offset: int, at: int, stop: int) -> int:
        signature = _signature(self.layout)
        while (found := signature.search(data, at)) and found.start() < stop:
            at = found.start()
            if self._is_whole(data, at):
                self._count_loss(offset + at)
                return at
            at += 1
        return stop

    def _is_whole(self, data: bytes, at: int) -> bool:
        """Whether the record's texts fill it exactly."""
        length = HEADER.unpack_from(data, at)[1]
        end, at = at + HEADER.size + length, at + HEADER.size + self.layout.size
        if end > len(data) or length > self._most_length:
            return False
        for _ in range(MOST_TEXTS):
            if at + HEADER.size > end:
                break
            at += HEADER.size + HEADER.unpack_from(data, at)[1]
        return bool(at == end)

    @property
    def _most_length(self) -> int:
        return MOST_RECORD_BYTES - HEADER.size if self.layout.texts else self.layout.size

    def _count_loss(self, end: int) -> None:
        assert self._lost_since is not None
        if self._first_loss is None:
            self._first_loss = self._lost_since
        self._lost_bytes += end - self._lost_since
        self._lost_since = None

    def _losses(self) -> Iterator[Issue]:
        if self._lost_since is not None:
            with self.file.path.open("rb") as source:
                source.seek(self._lost_since)
                tail = source.read(MOST_RECORD_BYTES)
            if self._lost_since + len(tail) < self.file.size:
                self._count_loss(self.file.size)
            elif tail.strip(b"\0"):
                yield cut_record(self.file, self._lost_since)
        if self._lost_bytes:
            message = (
                f"A record has an invalid type or length. {self._lost_bytes} bytes were skipped, "
                "and reading continued at the next complete record."
            )
            path = self.file.relative_path
            yield Issue("data_loss", "bad_framing", message, path, self._first_loss)


def _signature(layout: Framed) -> re.Pattern[bytes]:
    """What the first bytes of every record have in common."""
    if not layout.texts:
        return re.compile(re.escape(HEADER.pack(layout.type, layout.size)))
    ids = layout.texts if layout.first_text is None else [layout.first_text]
    any_id = b"|".join(re.escape(number.to_bytes(2, "little")) for number in ids)
    type = re.escape(layout.type.to_bytes(2, "little"))
    return re.compile(b"%b.{%d}(?:%b)" % (type, 4 + layout.size, any_id), re.DOTALL)
