"""Decoding a capture into the raw tables."""

from __future__ import annotations

import json
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from importlib.metadata import version
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection

from opprof.etl.database import raw
from opprof.etl.engine.runners import Runner
from opprof.etl.errors import CaptureError
from opprof.etl.loading.options import LoadOptions
from opprof.etl.progress import Progress
from opprof.etl.sources.capture import (
    BytesRead,
    Capture,
    Columns,
    Decoded,
    Issue,
    Reading,
    Rows,
    Target,
    TextLines,
)
from opprof.etl.sources.found import Found

_MOST_BLOCKS_AHEAD = 2
"""The decoder waits for DuckDB beyond these, since each holds its bytes."""


@contextmanager
def blamed_on(place: Found) -> Iterator[None]:
    """Turns what is the capture's fault, and not the database's, into a `CaptureError`."""
    try:
        yield
    except CaptureError as error:
        raise CaptureError(place.as_given(error)) from error
    except OSError as error:
        message = f"Cannot read {error.filename}: {error.strerror}."
        raise CaptureError(place.as_given(message)) from error
    except (duckdb.DataError, duckdb.InvalidInputException) as error:
        message = f"{place.root} contains invalid values. {str(error).splitlines()[0]}"
        raise CaptureError(place.as_given(message)) from error


def store(
    place: Found,
    capture: Capture,
    options: LoadOptions,
    progress: Progress,
    runner: Runner,
    load_number: int,
) -> None:
    """Its records are there once the runner has finished."""
    capture_id, name = capture.fingerprints[0], place.name
    row = {
        "capture_id": capture_id,
        "load_number": load_number,
        "kind": place.source.kind,
        "sources": place.sources,
        "name": name,
        "run": options.run_of(place),
        "path": place.as_given(place.root),
        "relative_path": place.root.relative_to(place.under).as_posix(),
        "fingerprints": capture.fingerprints,
        "key_count": capture.key_count,
        "options": options.stored_with(place),
        "opprof_version": version("opprof"),
    }
    register(runner.connection, row)
    _decode(runner, capture, lambda _, share: progress(f"Decoding {name}", share))


def register(connection: DuckDBPyConnection, row: dict[str, Any]) -> None:
    """Add a capture's own row, and one for each label among its options."""
    owner, options = {"capture_id": row["capture_id"]}, row["options"]
    as_text = json.dumps(options, ensure_ascii=False)
    raw.insert_rows(connection, "captures", [{**row, "options": as_text}])
    labels = [{**owner, "key": key, "value": value} for key, value in options["labels"].items()]
    raw.insert_rows(connection, "labels", labels)


def _decode(runner: Runner, capture: Capture, progress: Progress) -> None:
    connection, capture_id = runner.connection, capture.fingerprints[0]
    owner, issues = {"capture_id": capture_id}, []
    done, total = 0, sum(file.size for file in capture.files) or 1
    blocks = deque[Future[None]]()
    progress("", 0)
    for decoded in _with_readings(capture.decode(), runner, capture_id):
        match decoded:
            case Columns():
                blocks.append(runner.start(partial(raw.insert_columns, capture_id, decoded)))
                done += decoded.bytes_read
            case BytesRead(count):
                done += count
            case TextLines():
                blocks.append(runner.start(partial(raw.insert_lines, capture_id, decoded)))
            case Rows(table, rows):
                raw.insert_rows(connection, table, [{**owner, **row} for row in rows])
            case Issue():
                issues.append({**owner, **asdict(decoded)})
        if len(blocks) > _MOST_BLOCKS_AHEAD:
            blocks.popleft().result()
        progress("", min(done / total, 1))
    raw.insert_rows(connection, "issues", issues)
    files = [
        {
            **owner,
            "file_id": file.file_id,
            "path": file.relative_path,
            "stream_offset": file.stream_offset,
            "size_bytes": file.size,
            "crc32": file.checksum,
            "form": file.form,
        }
        for file in capture.files
    ]
    raw.insert_rows(connection, "files", files)


def _with_readings(parts: Iterable[Decoded], runner: Runner, capture_id: int) -> Iterator[Decoded]:
    for part in parts:
        if isinstance(part, Reading):
            runner.finish()
            read = part.run(Target(runner.connection, capture_id))
            yield from _with_readings(read, runner, capture_id)
        else:
            yield part
