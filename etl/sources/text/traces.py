"""Reading the events of a trace in Chrome's format, plain or gzipped."""

from __future__ import annotations

import gzip
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from opprof.etl.engine.quoting import identifier, literal
from opprof.etl.sources.capture import BytesRead, CaptureFile, Decoded, Target

if TYPE_CHECKING:
    from opprof.etl.sources.text.columns import TextLayout

_HEAD_BYTES = 2**16
_LEAST_EVENT_BYTES, _MOST_PACKING = 32, 100


def head_of(path: Path, size: int = _HEAD_BYTES) -> str:
    """The start of its text. Any file may be asked about."""
    with (gzip.open if _is_gzipped(path) else open)(path, "rb") as file:
        return file.read(size).decode("utf-8-sig", "replace")


def most_events(file: CaptureFile) -> int:
    """Above every `row_index`."""
    return file.size * (_MOST_PACKING if _is_gzipped(file.path) else 1) // _LEAST_EVENT_BYTES + 1


def read_events(
    target: Target, file: CaptureFile, layout: TextLayout, where: str = "true"
) -> Iterator[Decoded]:
    """Stores the events for which `where`, a test of the layout's columns, holds."""
    keys = [key for column in layout.columns for key in column.spellings]
    args = (identifier(key[5:]) + " VARCHAR" for key in keys if key.startswith("args."))
    types = {key: "VARCHAR" for key in keys if not key.startswith("args.")}
    types["args"] = f"STRUCT({', '.join(args)})"
    values = [
        f"{column.converted(f'coalesce({texts})')} AS {column.name}"
        for column in layout.columns
        for texts in [", ".join(map(_member, column.spellings))]
    ]
    compression = "gzip" if _is_gzipped(file.path) else "uncompressed"
    events = f"""
        SELECT {file.file_id} AS file_id, row_number() OVER () - 1 AS row_index, {", ".join(values)}
        FROM read_json(
          {literal(file.path)}, format = 'array', columns = {types}, compression = '{compression}'
        ) AS event
    """
    target.insert(layout.table, f"FROM ({events}) WHERE {where}")
    yield BytesRead(file.size)


def _member(key: str) -> str:
    return ".".join(["event", *map(identifier, key.split(".", 1))])


def _is_gzipped(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"
