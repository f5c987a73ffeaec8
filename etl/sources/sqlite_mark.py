"""What tells opprof's SQLite files from the vendor's."""

from __future__ import annotations

from pathlib import Path

APPLICATION_ID = b"oppr"
"""SQLite keeps it at byte 68."""


def is_own_sqlite(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(72)[68:] == APPLICATION_ID
