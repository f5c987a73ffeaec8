"""Decoding a capture into the raw tables."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from importlib.metadata import version
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection

from opprof.etl.database import raw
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
        message = f"{place.root} has impossible values. {str(error).splitlines()[0]}"
        raise CaptureError(place.as_given(message)) from error


def store(
    connection: DuckDBPyConnection,
    place: Found,
    capture: Capture,
    options: LoadOptions,
    progress: Progress,
    load_number: int,
) -> None:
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
    register(connection, row)
    _decode(connection, capture, lambda _, share: progress(f"Decoding {name}", share))


def register(connection: DuckDBPyConnection, row: dict[str, Any]) -> None:
    """Add a capture's own row, and one for each label among its options."""
    owner, options = {"capture_id": row["capture_id"]}, row["options"]
    as_text = json.dumps(options, ensure_ascii=False)
    raw.insert_rows(connection, "captures", [{**row, "options": as_text}])
    labels = [{**owner, "key": key, "value": value} for key, value in options["labels"].items()]
    raw.insert_rows(connection, "labels", labels)


def _decode(connection: DuckDBPyConnection, capture: Capture, progress: Progress) -> None:
    capture_id = capture.fingerprints[0]
    owner, issues = {"capture_id": capture_id}, []
    done, total = 0, sum(file.size for file in capture.files) or 1
    progress("", 0)
    for decoded in _with_readings(capture.decode(), Target(connection, capture_id)):
        match decoded:
            case Columns():
                raw.insert_columns(connection, capture_id, decoded)
                done += decoded.bytes_read
            case BytesRead(count):
                done += count
            case TextLines():
                raw.insert_lines(connection, capture_id, decoded)
            case Rows(table, rows):
                raw.insert_rows(connection, table, [{**owner, **row} for row in rows])
            case Issue():
                issues.append({**owner, **asdict(decoded)})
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


def _with_readings(parts: Iterable[Decoded], target: Target) -> Iterator[Decoded]:
    for part in parts:
        yield from _with_readings(part.run(target), target) if isinstance(part, Reading) else [part]
