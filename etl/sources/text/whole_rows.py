"""Making sure that DuckDB can read a CSV file to its end, since a failed query ends a load."""

from __future__ import annotations

import codecs
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from opprof.etl.errors import CaptureError
from opprof.etl.files import scratch_in
from opprof.etl.sources.capture import CaptureFile, Issue
from opprof.etl.sources.text.dialects import Dialect, rows_in

MOST_ROW_LENGTH = 1_000_000
_BLOCK_BYTES = 2**18
MOST_ROW_BYTES = 4 * (MOST_ROW_LENGTH + _BLOCK_BYTES)

# DuckDB would take the first for a pattern, and cannot be given the second.
_ODD_PATH = re.compile(r"[*?\[]|[\ud800-\udfff]")


class WholeRows(NamedTuple):
    path: Path
    """A file in UTF-8 that begins with the header, and ends with a whole row."""
    loss: Issue | None


def whole_rows(file: CaptureFile, dialect: Dialect, scratch: Scratch) -> WholeRows:
    """The file itself, or for an unusual one a copy."""
    length, rest = 0, ""
    for block in _blocks(file, dialect):
        text = rest + block
        end = _end_of_rows(text)
        length, rest = length + end, text[end:]
        if len(rest) > MOST_ROW_LENGTH:
            raise CaptureError(
                f"{file.path}, line {_line_at(file, dialect, length)}: the row is longer than "
                f"{MOST_ROW_LENGTH:,} characters, or has a quote that is not closed."
            )
    loss = _loss(file, dialect, length, rest)
    is_plain = dialect.encoding.startswith("utf-8") and not dialect.title_lines and not rest
    if is_plain and not _ODD_PATH.search(str(file.path)):
        return WholeRows(file.path, loss)
    copy = scratch.new_file()
    with copy.open("w", encoding="utf-8", newline="") as out:
        out.writelines(_lines(file, dialect, length + (0 if loss else len(rest)), is_titled=False))
    return WholeRows(copy, loss)


class Scratch(ExitStack):
    """A folder for copies, which is made when the first is needed."""

    _folder: Path | None = None
    _count = 0

    def new_file(self) -> Path:
        self._folder = self._folder or self.enter_context(scratch_in())
        self._count += 1
        return self._folder / f"{self._count}.csv"


def _blocks(file: CaptureFile, dialect: Dialect) -> Iterator[str]:
    """A character that is cut off at the end is left out."""
    decoder, checksum = codecs.getincrementaldecoder(dialect.encoding)(), 0
    with file.path.open("rb") as stream:
        while block := stream.read(_BLOCK_BYTES):
            checksum = zlib.crc32(block, checksum)
            try:
                yield decoder.decode(block)
            except UnicodeDecodeError as error:
                at = stream.tell() - len(error.object) + error.start
                raise CaptureError(
                    f"{file.path}, line {_line_of_byte(file.path, at)}: the bytes "
                    f"{error.object[error.start :][:4].hex(' ')} are not {error.encoding.upper()}. "
                    'Use the profiler\'s own file, or save this one as "CSV UTF-8".'
                ) from None
    file.known_checksum = checksum


def _end_of_rows(text: str) -> int:
    """Just after the last line break that is outside quotes."""
    end, is_quoted = len(text), text.count('"') % 2 == 1
    while end >= 0:
        quote = text.rfind('"', 0, end)
        last = max(text.rfind(line_break, quote + 1, end) for line_break in "\n\r")
        if last >= 0 and not is_quoted:
            return last + 1
        end, is_quoted = quote, not is_quoted
    return 0


def _loss(file: CaptureFile, dialect: Dialect, length: int, rest: str) -> Issue | None:
    """`rest` follows the last whole row. A cut inside a row's last cell cannot be seen."""
    rows = [row for _, row in rows_in(io.StringIO(rest, newline=""), dialect.delimiter)]
    is_short = bool(rows) and len(rows[0]) < len(dialect.header)
    if not rest.strip() or not (is_short or rest.count('"') % 2):
        return None
    line = _line_at(file, dialect, length)
    if len(rows) > 1:
        raise CaptureError(f"{file.path}, line {line}: the row has a quote that is not closed.")
    message = f"The file ends in the middle of the row on line {line}, so that row was skipped."
    return Issue("data_loss", "cut_record", message, file.relative_path, record_count=1)


def _lines(file: CaptureFile, dialect: Dialect, length: int, is_titled: bool) -> Iterator[str]:
    """Those of the first `length` characters."""
    with file.path.open(encoding=dialect.encoding, errors="replace", newline="") as text:
        for _ in range(0 if is_titled else dialect.title_lines):
            length -= len(text.readline(length))
        while line := text.readline(length):
            length -= len(line)
            yield line


def _line_at(file: CaptureFile, dialect: Dialect, length: int) -> int:
    return 1 + sum(1 for _ in _lines(file, dialect, length, is_titled=True))


def _line_of_byte(path: Path, at: int) -> int:
    with path.open("rb") as file:
        sizes = (min(_BLOCK_BYTES, at - start) for start in range(0, at, _BLOCK_BYTES))
        return 1 + sum(file.read(size).count(b"\n") for size in sizes)


def line_of_row(path: Path, dialect: Dialect, row_index: int) -> int | None:
    """DuckDB counts rows, which may have several lines, and not the empty lines between them."""
    with path.open(encoding=dialect.encoding, errors="replace", newline="") as text:
        rows = rows_in(islice(text, dialect.title_lines, None), dialect.delimiter)
        found = next(islice(rows, row_index + 1, None), None)
    return found[0] + dialect.title_lines if found else None
