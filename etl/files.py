"""Locks, scratch folders, permissions, and putting a finished file in the place of another."""

from __future__ import annotations

import errno
import os
import re
import secrets
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_SCRATCH = re.compile(r"(\.opprof-[0-9a-f]{12})(\.lock)?")


class LockedError(Exception):
    """Another process or thread has the lock."""


@contextmanager
def locked(file: Path) -> Iterator[None]:
    """The system frees the lock of a process that is killed. The file is gone afterwards."""
    import filelock

    lock = filelock.FileLock(file, timeout=0)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise LockedError from None
    try:
        yield
    finally:
        # Before the release, or it could be another's by then. On Windows the release deletes it.
        with suppress(OSError):
            file.unlink()
        lock.release()


@contextmanager
def scratch_in(parent: Path | None = None) -> Iterator[Path]:
    """A private, hidden folder, by default among the system's temporary files.

    Those that killed processes have left in `parent` are removed first.
    """
    parent = (parent or Path(tempfile.gettempdir())).absolute()
    for name in {found[1] for found in map(_SCRATCH.fullmatch, _names_in(parent)) if found}:
        with suppress(LockedError, OSError), locked(parent / f"{name}.lock"):
            shutil.rmtree(parent / name)
    folder = parent / f".opprof-{secrets.token_hex(6)}"
    with locked(folder.with_name(f"{folder.name}.lock")):
        folder.mkdir(mode=0o700)
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def why_unreadable(path: Path) -> str | None:
    try:
        path.stat()
    except OSError as error:
        what = f"a link to {path.readlink()}" if os.path.islink(path) else "a file"  # noqa: PTH114
        return f"{what} that cannot be reached ({error.strerror})"
    return None if os.access(path, os.R_OK) else "a file that you have no permission to read"


def size_below(path: Path) -> int:
    """The bytes of a file, or of all that can be read in a folder. Links are followed once."""
    total, seen, pending = 0, set(), [path]
    for each in pending:
        with suppress(OSError):
            status = each.stat()
            if not stat.S_ISDIR(status.st_mode):
                total += status.st_size
            elif (real := each.resolve()) not in seen:
                seen.add(real)
                pending += each.iterdir()
    return total


def require_writable(path: Path) -> None:
    """A rename ignores the file's own mode, and root ignores any."""
    if path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, "it is read-only", str(path))


def put_in_place(draft: Path, path: Path) -> None:
    """A file that is there keeps its mode, and its group and owner as far as this process may."""
    require_writable(path)
    if path.is_file():
        old = path.stat()
        # Some file systems have no modes.
        with suppress(OSError):
            shutil.copymode(path, draft)
        if hasattr(os, "chown"):
            # Apart, since a member may set the group, but only root the owner.
            for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
                with suppress(OSError):
                    os.chown(draft, owner, group)
    try:
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error


def _names_in(folder: Path) -> list[str]:
    """A shared temporary folder may allow writing but no listing."""
    try:
        return os.listdir(folder)  # noqa: PTH208
    except PermissionError:
        return []
