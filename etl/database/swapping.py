"""Changing a database that others are reading, by putting a changed copy in its place."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb

from opprof.etl.database.connection import NO_ROOM, explained, log_of, reading, scratch_of
from opprof.etl.errors import DatabaseError


@contextmanager
def copied(db: Path, copy: Path) -> Iterator[None]:
    """Copy `db`, and keep it from being written to until the block ends."""
    # Closing any handle of a file drops the process's lock on it, so this one stays open.
    with reading(db), db.open("rb") as source:
        with copy.open("wb") as target:
            shutil.copyfileobj(source, target, 2**22)
        if log_of(db).exists():
            shutil.copyfile(log_of(db), log_of(copy))
        yield


@contextmanager
def swapped(db: Path) -> Iterator[Path]:
    """A copy to work on. It replaces `db` in one step, unless the block raises."""
    path = db.resolve()
    scratch = scratch_of(path)
    copy = scratch / path.name
    with (
        _told_of(path),
        explained(path),
        reading(path),
        _claimed(scratch, path),
        copied(path, copy),
    ):
        yield copy
        if log_of(copy).exists():
            raise DatabaseError(
                f"Cannot finish the copy of {path}. Is the disk full? The file is unchanged."
            )
        log_of(path).unlink(missing_ok=True)
        put_in_place(copy, path)


def put_in_place(copy: Path, path: Path) -> None:
    """Replace `path`, and keep its mode, group and owner as far as this process may."""
    old = path.stat()
    shutil.copymode(path, copy)
    if hasattr(os, "chown"):
        # Apart, since a member may set the group, but only root the owner.
        for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(OSError):
                os.chown(copy, owner, group)
    copy.replace(path)


@contextmanager
def _told_of(path: Path) -> Iterator[None]:
    """The copy is thrown away with whatever it held, so a full disk is told of the user's file."""
    try:
        yield
    except DatabaseError as error:
        if full := NO_ROOM.search(str(error)):
            raise DatabaseError(
                f"Cannot write a copy of {path}: {full[0]}. The file is unchanged."
            ) from error
        raise


@contextmanager
def _claimed(scratch: Path, path: Path) -> Iterator[None]:
    """Of two swaps at once, the later would undo the earlier. A lock ends with its process."""
    scratch.mkdir(exist_ok=True)
    try:
        lock = duckdb.connect(str(scratch / ".lock.duckdb"))
    except duckdb.IOException as error:
        raise DatabaseError(f"Another load is about to replace {path}. Wait for it.") from error
    try:
        with lock:
            log_of(scratch / path.name).unlink(missing_ok=True)
            yield
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
