"""Streams of bytes, cut into numbered files as the collector cuts them."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

DEFAULT_SLICE_BYTES = 2**21


class SliceFiles:
    """The streams of one capture. Unless `split_records`, a slice holds whole records only."""

    def __init__(self, root: Path, slice_bytes: int, *, split_records: bool) -> None:
        self.root = root
        self._slice_bytes = slice_bytes
        self._split_records = split_records
        self._last_slices: dict[str, tuple[int, int]] = {}
        """The number and the size of each stream's last slice."""

    def add_records(self, stream: str, data: bytes, record_size: int) -> None:
        unit = 1 if self._split_records else record_size
        limit = max(self._slice_bytes // unit, 1) * unit
        (self.root / stream).parent.mkdir(parents=True, exist_ok=True)
        number, size = self._last_slices.get(stream, (0, 0))
        left = memoryview(data)
        while left:
            if size == limit:
                number, size = number + 1, 0
            piece, left = left[: limit - size], left[limit - size :]
            size = self._append(stream, number, piece)
        self._last_slices[stream] = number, size

    def write_lines(self, stream: str, lines: Iterable[str]) -> None:
        encoded = [f"{line}\n".encode() for line in lines]
        if self._split_records or not encoded:
            self.add_records(stream, b"".join(encoded), 1)
            return
        (self.root / stream).parent.mkdir(parents=True, exist_ok=True)
        slices = [bytearray()]
        for line in encoded:
            if slices[-1] and len(slices[-1]) + len(line) > self._slice_bytes:
                slices.append(bytearray())
            slices[-1] += line
        for number, data in enumerate(slices):
            self._append(stream, number, memoryview(data))

    def _append(self, stream: str, number: int, data: memoryview) -> int:
        path = self.root / f"{stream}.slice_{number}"
        is_begun = self._last_slices.get(stream, (None,))[0] == number
        with path.open("ab" if is_begun else "wb") as file:
            file.write(data)
            size = file.tell()
        path.with_name(f"{path.name}.done").write_text(f"filesize:{size}\n")
        return size
