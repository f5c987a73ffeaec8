"""Cutting a run of slices into records, a bounded block at a time."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from opprof.etl.errors import CaptureError
from opprof.etl.sources.capture import CaptureFile, Issue
from opprof.etl.sources.msprof.realignment import Stretch, sound_stretches
from opprof.etl.sources.msprof.streams import Run
from opprof.etl.sources.records.layout import Layout, Tag

BLOCK_BYTES = 2**26
_ALIGNMENT_SAMPLE = 256
_MOST_LOSSES_LISTED = 1000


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
    """Yield the run's sound records, and an issue for each stretch of bytes that is left out."""
    size, files = layout.size, run.files
    position = files[0].stream_offset
    head = 0 if run.starts_whole else _first_record_offset(files, layout)
    if head:
        message = f"The first {head} bytes are the rest of a record whose start is lost."
        yield issue_at(files, position, "cut_record", message, 1)
    position += head
    rest = np.empty(0, np.uint8)
    losses: list[range] = []
    for chunk in _read_chunks(files, skip=head, chunk_size=BLOCK_BYTES // size * size):
        data = np.concatenate([rest, chunk]) if len(rest) else chunk
        used = len(data) // size * size
        rows, starts = data[:used].reshape(-1, size), np.arange(0, used, size)
        if not layout.magic:
            # Records of zeros are padding.
            starts = starts[rows.any(axis=1)]
        elif not layout.magic.matches(rows).all():
            starts, used = _salvage(data, layout, position, files, losses)
        if len(starts):
            is_all = len(starts) == len(rows) and starts[-1] == rows.size - size
            kept = rows if is_all else sliding_window_view(data, size)[starts]
            yield _locate(kept, position + starts, files)
        rest, position = data[used:].copy(), position + used
    if rest.any():
        message = f"The last record has only {len(rest)} of its {size} bytes."
        yield issue_at(files, position, "cut_record", message, 1)
    yield from _reported(losses, layout, files)


def _salvage(
    data: NDArray[np.uint8],
    layout: Layout,
    position: int,
    files: list[CaptureFile],
    losses: list[range],
) -> tuple[NDArray[np.int64], int]:
    """Where the sound records begin, and how many bytes were judged. It adds to `losses`."""
    assert layout.magic
    size, starts = layout.size, [np.empty(0, np.int64)]
    stretches = [Stretch(0, 0), *sound_stretches(data, size, layout.magic)]
    used = len(data) - (len(data) - stretches[-1].end) % size
    file_ends = {file.stream_offset + file.size - position for file in files} | {len(data)}
    for stretch, following in zip(stretches, [*stretches[1:], Stretch(used, used)], strict=True):
        end, resumes = stretch.end, following.start
        reaches_an_end = resumes in file_ends or resumes == used
        is_padding = resumes >= end and reaches_an_end and not data[end:resumes].any()
        if resumes != end and not is_padding:
            # Damage seldom begins between two records, and most records end in zeros.
            if end > stretch.start and ((resumes - end) % size or data[end - 1]):
                end -= size
            losses.append(range(position + end, position + resumes))
        starts.append(np.arange(stretch.start, end, size))
    return np.concatenate(starts), used


def _reported(losses: list[range], layout: Layout, files: list[CaptureFile]) -> Iterator[Issue]:
    """The first ones each by itself, and the rest together."""
    groups = [[loss] for loss in losses[:_MOST_LOSSES_LISTED]] + [losses[_MOST_LOSSES_LISTED:]]
    for group in filter(None, groups):
        count = sum(-(-len(loss) // layout.size) for loss in group)
        message = f"{sum(map(len, group))} bytes are not valid {layout.stream} records."
        yield issue_at(files, group[0].start, "bad_magic", message, count)


def issue_at(files: list[CaptureFile], offset: int, code: str, message: str, count: int) -> Issue:
    """Data loss at a stream offset."""
    file = next(file for file in reversed(files) if file.stream_offset <= offset)
    within = offset - file.stream_offset
    return Issue("data_loss", code, message, file.relative_path, within, count)


def _locate(data: NDArray[np.uint8], offsets: NDArray[np.int64], files: list[CaptureFile]) -> Block:
    firsts = np.searchsorted(offsets, [file.stream_offset for file in files])
    file_ids = np.array([file.file_id for file in files], dtype=np.int32)
    return Block(data, np.repeat(file_ids, np.diff(firsts, append=len(offsets))), offsets)


def _first_record_offset(files: list[CaptureFile], layout: Layout) -> int:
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
    files: list[CaptureFile], skip: int, chunk_size: int
) -> Iterator[NDArray[np.uint8]]:
    """The files' bytes end to end."""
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
                    raise CaptureError(
                        f"{file.path} became smaller while it was read. Load the capture again."
                    )
                checksum = zlib.crc32(window[:count], checksum)
                filled, left = filled + count, left - count
                if filled == len(buffer):
                    yield buffer
                    buffer, filled = np.empty_like(buffer), 0
        file.known_checksum = checksum
    if filled:
        yield buffer[:filled]
