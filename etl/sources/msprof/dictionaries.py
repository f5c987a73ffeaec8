"""Reading the text streams, which SQL then splits into keys and names."""

from __future__ import annotations

from collections.abc import Iterator

from opprof.etl.sources.capture import Issue, TextLines
from opprof.etl.sources.msprof.streams import Run

BLOCK_BYTES = 2**24


def read_lines(run: Run, table: str) -> Iterator[TextLines | Issue]:
    """Yield blocks of whole lines. A line may straddle slices."""
    pending, line_number = b"", 0
    for file in run.files:
        with file.path.open("rb") as source:
            while block := source.read(BLOCK_BYTES):
                lines, newline, pending = (pending + block).rpartition(b"\n")
                if newline:
                    yield TextLines(table, file.file_id, line_number, _text(lines))
                    line_number += lines.count(b"\n") + 1
    last = run.files[-1]
    if pending and run.ends_whole:
        yield TextLines(table, last.file_id, line_number, _text(pending))
    elif pending.strip(b"\0 \r"):
        message = "The last line is truncated, so it was skipped."
        yield Issue("data_loss", "cut_record", message, last.relative_path, last.size, 1)


def _text(lines: bytes) -> str:
    return lines.decode("utf-8", errors="replace")
