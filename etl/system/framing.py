"""Cutting a run of slices into records, a bounded block at a time."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from opprof.etl.capture import Issue, SourceFile
from opprof.etl.errors import CaptureError
from opprof.etl.records.layout import Layout, Tag
from opprof.etl.system.streams import Run

BLOCK_BYTES = 2**26
_ALIGNMENT_SAMPLE = 256


@dataclass(frozen=True)
class Block:
    """Records, one to a row, with the place of each."""

    data: NDArray[np.uint8]
    file_ids: NDArray[np.int32]
    stream_offsets: NDArray[np.int64]

    def where(self, keep: NDArray[np.bool_]) -> Block:
        if keep.all():
            return self
        return Block(self.data[keep], self.file_ids[keep], self.stream_offsets[keep])


def read_records(run: Run, layout: Layout) -> Iterator[Block | Issue]:
    """Yield the run's sound records, and an issue for each kind of byte that is left out."""
    size, files = layout.size, run.files
    position = files[0].stream_offset
    head = 0 if run.starts_whole else _first_record_offset(files, layout)
    if head:
        message = f"The first {head} bytes are the rest of a record whose start is lost."
        yield issue_at(files, position, "cut_record", message, 1)
    position += head
    first_bad, bad_count = 0, 0
    for chunk in _read_chunks(files, skip=head, chunk_size=BLOCK_BYTES // size * size):
        count, tail = divmod(len(chunk), size)
        block = _locate(chunk[: count * size].reshape(count, size), position, files)
        position += count * size
        is_sound = layout.magic.matches(block.data) if layout.magic else block.data.max(axis=1) > 0
        if not is_sound.all():
            # Records of zeros are padding.
            bad = block.stream_offsets[~is_sound][block.data[~is_sound].any(axis=1)]
            if len(bad) and not bad_count:
                first_bad = int(bad[0])
            bad_count += len(bad)
        if is_sound.any():
            yield block.where(is_sound)
        if chunk[count * size :].any():
            message = f"The last record has only {tail} of its {size} bytes."
            yield issue_at(files, position, "cut_record", message, 1)
    if bad_count:
        message = f"{bad_count} record(s) lack the mark that every {layout.stream} record has."
        yield issue_at(files, first_bad, "bad_magic", message, bad_count)


def issue_at(files: list[SourceFile], offset: int, code: str, message: str, count: int) -> Issue:
    """Data loss at a stream offset."""
    file = next(file for file in reversed(files) if file.stream_offset <= offset)
    within = offset - file.stream_offset
    return Issue("data_loss", code, message, file.relative_path, within, count)


def _locate(data: NDArray[np.uint8], position: int, files: list[SourceFile]) -> Block:
    offsets = np.arange(position, position + data.size, data.shape[1], dtype=np.int64)
    firsts = np.searchsorted(offsets, [file.stream_offset for file in files])
    file_ids = np.array([file.file_id for file in files], dtype=np.int32)
    return Block(data, np.repeat(file_ids, np.diff(firsts, append=len(offsets))), offsets)


def _first_record_offset(files: list[SourceFile], layout: Layout) -> int:
    """The offset at which the magic number recurs; failing that, the one that ends on a record."""
    size = layout.size
    from_end = sum(file.size for file in files) % size
    sample = next(_read_chunks(files, skip=0, chunk_size=_ALIGNMENT_SAMPLE * size), None)
    if layout.magic is None or sample is None:
        return from_end
    magic: Tag = layout.magic

    def hits(offset: int) -> int:
        count = max(len(sample) - offset, 0) // size
        return int(magic.matches(sample[offset : offset + count * size].reshape(-1, size)).sum())

    return max([from_end, *range(size)], key=hits)


def _read_chunks(
    files: list[SourceFile], skip: int, chunk_size: int
) -> Iterator[NDArray[np.uint8]]:
    """The files' bytes end to end. Reusing one buffer keeps a transaction's memory flat."""
    buffer = np.empty(min(chunk_size, sum(file.size for file in files)), np.uint8)
    filled = 0
    for file in files:
        with file.path.open("rb") as source:
            skipped = source.read(min(skip, file.size))
            skip -= len(skipped)
            checksum, left = zlib.crc32(skipped), file.size - len(skipped)
            while left:
                window = buffer[filled : filled + left].data
                if not (count := source.readinto(window)):
                    raise CaptureError(f"{file.path} shrank while it was read. Load it again.")
                checksum = zlib.crc32(window[:count], checksum)
                filled, left = filled + count, left - count
                if filled == len(buffer):
                    yield buffer
                    filled = 0
        file.known_checksum = checksum
    if filled:
        yield buffer[:filled]
