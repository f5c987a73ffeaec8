"""What an opened capture gives the loader."""

from __future__ import annotations

import hashlib
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Protocol

from duckdb import DuckDBPyConnection

if TYPE_CHECKING:
    from numpy.typing import NDArray

Severity = Literal["info", "warning", "data_loss"]


@dataclass(frozen=True)
class Issue:
    """Something in a capture that was lost, doubtful or passed over."""

    severity: Severity
    code: str
    message: str
    path: str | None = None
    byte_offset: int | None = None
    record_count: int | None = None

    @classmethod
    def unreadable(cls, path: str, why: str) -> Issue:
        return cls("data_loss", "file_unreadable", f"The file is {why}.", path)

    @classmethod
    def left_out(cls, file: CaptureFile, refusal: Exception) -> Issue:
        why = str(refusal).replace(str(file.path), file.path.name)
        return cls(
            "data_loss", "file_unreadable", f"The file was skipped. {why}", file.relative_path
        )


@dataclass
class CaptureFile:
    """An input file of a capture."""

    path: Path
    relative_path: str
    size: int
    file_id: int
    stream_offset: int
    """Where the file begins when all files of its record kind are laid end to end."""
    known_checksum: int | None = None
    """Left by a decoder that has read the whole file, which spares reading it twice."""
    form: str | None = "raw"
    """What it is read as, such as `csv/ops`. The first part shows in `captures.input_format`."""

    @property
    def checksum(self) -> int:
        if self.known_checksum is None:
            checksum = 0
            with self.path.open("rb") as file:
                while block := file.read(2**22):
                    checksum = zlib.crc32(block, checksum)
            self.known_checksum = checksum
        return self.known_checksum


@dataclass(frozen=True)
class Columns:
    """A block of rows for a raw table. They may be read while the next is decoded."""

    table: str
    arrays: Mapping[str, NDArray[Any]]
    bytes_read: int = 0


@dataclass(frozen=True)
class Rows:
    """A few rows for a raw table, each by column name."""

    table: str
    rows: Sequence[Mapping[str, object]]


@dataclass(frozen=True)
class TextLines:
    """A block of whole lines for a raw table."""

    table: str
    file_id: int
    first_line: int
    text: str


@dataclass(frozen=True)
class Target:
    """Where a file goes that DuckDB reads itself. A failed query ends the load's transaction."""

    connection: DuckDBPyConnection
    capture_id: int

    def insert(self, table: str, select: str, *parameters: object) -> int:
        """Adds the rows to a raw table, by the names of their columns, and counts them."""
        insert = f"""
            INSERT INTO opprof_raw.{table} BY NAME
            SELECT {self.capture_id} AS capture_id, * FROM (\n{select}\n)
        """
        return int(self.connection.execute(insert, parameters).fetchall()[0][0])

    def discard(self, table: str, file: CaptureFile) -> None:
        own = f"capture_id = {self.capture_id} AND file_id = {file.file_id}"
        self.connection.execute(f"DELETE FROM opprof_raw.{table} WHERE {own}")


@dataclass(frozen=True)
class Reading:
    """Rows that do not pass through Python."""

    run: Callable[[Target], Iterable[Decoded]]


@dataclass(frozen=True)
class BytesRead:
    """Only moves the progress bar."""

    count: int


Decoded = Columns | Rows | TextLines | Reading | BytesRead | Issue


class Recording(Protocol):
    """What tells one capture from another."""

    root: Path
    files: list[CaptureFile]
    fingerprints: list[int]
    """One for each part that could be copied alone. The first is the `capture_id`."""
    key_count: int
    """How many keys the capture may need. Keys count up from its `capture_id`."""


class Capture(Recording, Protocol):
    def decode(self) -> Iterator[Decoded]: ...


def has_raw_data(recording: Recording) -> bool:
    return any(file.form == "raw" for file in recording.files)


def file_fingerprints(files: Sequence[CaptureFile], sample_bytes: int = 2**22) -> list[int]:
    """For files that a parser wrote: one of them all, and then one of each, by its two ends."""
    own = []
    for file in files:
        with file.path.open("rb") as opened:
            head = opened.read(sample_bytes)
            opened.seek(max(file.size - sample_bytes, 0))
            own.append(fingerprint(file.size, hashlib.sha256(head + opened.read()).hexdigest()))
    return [fingerprint(*sorted(own)), *own]


def fingerprint(*facts: object) -> int:
    """A number below 2^52, so that it and the keys that follow it fit a double."""
    digest = hashlib.sha256("\0".join(map(str, facts)).encode()).digest()
    return int.from_bytes(digest[:8], "big") >> 12
