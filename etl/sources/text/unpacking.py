"""The bytes of a file that may be gzipped, in blocks."""

from __future__ import annotations

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from opprof.etl.errors import CaptureError
from opprof.etl.sources.archives import ALWAYS_ALLOWED_BYTES, MOST_BYTES, MOST_EXPANSION


def is_gzipped(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


def most_unpacked(packed_bytes: int) -> int:
    return min(max(packed_bytes * MOST_EXPANSION, ALWAYS_ALLOWED_BYTES), MOST_BYTES)


class Unpacking:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.bytes_read = 0
        self.checksum = 0
        """Both are of the file as it lies, as far as it was read."""
        self.is_cut = False

    def blocks(self, size: int) -> Iterator[bytes]:
        """Each but the last has at least `size` bytes."""
        block = bytearray()
        for chunk in self.chunks(size):
            if not block and len(chunk) >= size:
                yield chunk
                continue
            block += chunk
            if len(block) >= size:
                yield bytes(block)
                block.clear()
        if block:
            yield bytes(block)

    def chunks(self, size: int) -> Iterator[bytes]:
        """Each has at most `size` bytes."""
        with self.path.open("rb") as file:
            self._file: IO[bytes] = file
            if is_gzipped(self.path):
                yield from self._inflated(size)
            else:
                yield from iter(lambda: self.read(size), b"")

    def read(self, size: int = -1) -> bytes:
        chunk = self._file.read(size)
        self.bytes_read += len(chunk)
        self.checksum = zlib.crc32(chunk, self.checksum)
        return chunk

    def _inflated(self, size: int) -> Iterator[bytes]:
        total = 0
        try:
            with gzip.GzipFile(fileobj=self, mode="rb") as file:  # type: ignore[call-overload]
                # Unlike `read`, it hands over what comes before a cut.
                while chunk := file.read1(size):
                    total += len(chunk)
                    if total > most_unpacked(self.bytes_read):
                        raise CaptureError(
                            f"{self.path} unpacks to more than {MOST_EXPANSION} times its size, "
                            "which no real trace does. If you trust it, unpack it yourself."
                        )
                    yield chunk
        except EOFError:
            self.is_cut = True
        except (zlib.error, gzip.BadGzipFile) as error:
            raise CaptureError(f"{self.path} is a damaged gzip file: {error}.") from error
