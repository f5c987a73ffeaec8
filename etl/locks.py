"""Keeping the locks that this process has on a database.

DuckDB's lock belongs to the whole process, and ends when any descriptor of the file is closed.
Another process could then write to the file beneath a notebook that still has it open.
"""

from __future__ import annotations

import os
import struct
import sys
from contextlib import suppress
from pathlib import Path

from opprof.etl.errors import DatabaseError


def is_database(path: Path) -> bool:
    """DuckDB would open a CSV or SQLite file too, as something else."""
    descriptors = _descriptors_of(path)
    if not descriptors:
        with path.open("rb") as file:
            return file.read(12)[8:] == b"DUCK"
    for descriptor in descriptors:
        # It can be the program's own log, which is open only to write.
        with suppress(OSError):
            if os.pread(descriptor, 4, 8) == b"DUCK":
                keep_locks(path)
                return True
    return False


def require_closed(path: Path) -> None:
    """Call it before opening the file to write."""
    if _descriptors_of(path):
        raise DatabaseError(
            f"{path} is open in another connection of this process. Close it there, or load with "
            "--swap if it is open read-only."
        )


def keep_locks(path: Path, own_count: int = 0) -> None:
    """Call it before opening the file to read, and after, with the descriptors that that made.

    Each reader gets a lock that is tied to its own descriptor. A writer cannot be given one.
    """
    descriptors = _descriptors_of(path)
    if sys.platform == "win32" or len(descriptors) <= own_count:
        return
    import fcntl

    for descriptor in descriptors:
        # Another thread may have closed it, and some file systems have no locks.
        with suppress(OSError):
            if fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE != os.O_RDONLY:
                raise DatabaseError(
                    f"{path} is open for writing in another connection of this process. "
                    "Close it first, or open it with read_only=True."
                )
            if sys.platform == "linux":
                whole_file = struct.pack("hhqqi4x", fcntl.F_RDLCK, os.SEEK_SET, 0, 0, 0)
                fcntl.fcntl(descriptor, getattr(fcntl, "F_OFD_SETLK", 37), whole_file)
            else:
                fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)


def _descriptors_of(path: Path) -> list[int]:
    """None on Windows, where a lock belongs to its handle."""
    found = []
    with suppress(OSError):
        file = path.stat()
        for descriptor in map(int, os.listdir("/dev/fd")):  # noqa: PTH208
            with suppress(OSError):
                if os.path.samestat(os.fstat(descriptor), file):
                    found.append(descriptor)
    return found
