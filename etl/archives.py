"""Unpacking an archive of captures. Nothing in it is trusted."""

from __future__ import annotations

import re
import shutil
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from gzip import BadGzipFile
from pathlib import Path
from typing import IO

from opprof.etl.errors import CaptureError

MOST_MEMBERS = 500_000
MOST_DEPTH = 32
MOST_BYTES = 10**12
MOST_EXPANSION = 500
"""Real captures shrink to between a fifth and a fiftieth."""
ALWAYS_ALLOWED_BYTES = 50 * 10**6

_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, BadGzipFile, zlib.error, EOFError, ValueError)
_SUFFIX = re.compile(r"\.(zip|tar|tgz|tar\.gz)$", re.IGNORECASE)


@dataclass(frozen=True)
class _Member:
    name: str
    size: int
    is_folder: bool
    is_file: bool
    open: Callable[[], IO[bytes] | None]


def is_archive(path: Path) -> bool:
    return bool(_SUFFIX.search(path.name)) and path.is_file()


def unpack(archive: Path, scratch: Path) -> Path:
    """Returns a folder in `scratch` that is named like the archive."""
    folder = scratch / (_SUFFIX.sub("", archive.name).strip(".") or "archive")
    folder.mkdir(parents=True)
    allowed = max(archive.stat().st_size * MOST_EXPANSION, ALWAYS_ALLOWED_BYTES)
    try:
        # The first pass writes nothing, so that a refusal is quick.
        _check(archive, min(allowed, MOST_BYTES), shutil.disk_usage(folder).free)
        for member in _members(archive):
            if member.is_file and (source := member.open()):
                target = folder.joinpath(*_parts(member.name))
                target.parent.mkdir(parents=True, exist_ok=True)
                with source, target.open("wb") as file:
                    shutil.copyfileobj(source, file, 2**20)
    except _DAMAGE as error:
        first_line = str(error).partition("\n")[0].rstrip(":")
        raise CaptureError(f"{archive} is damaged or is no archive: {first_line}.") from error
    except (OSError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise CaptureError(f"Cannot unpack {archive}: {cause}.") from error
    return folder


def _check(archive: Path, allowed_bytes: int, free_bytes: int) -> None:
    total = 0
    for count, member in enumerate(_members(archive), 1):
        total += member.size
        parts, shown = _parts(member.name), repr(member.name[:200])
        if ".." in parts or re.match(r"[/\\]|[A-Za-z]:", member.name):
            cause = f"its member {shown} would leave the folder"
        elif not (member.is_file or member.is_folder):
            cause = f"its member {shown} is a link or a device"
        elif len(parts) > MOST_DEPTH:
            cause = f"it has folders more than {MOST_DEPTH} deep"
        elif count > MOST_MEMBERS:
            cause = f"it has more than {MOST_MEMBERS:,} members"
        elif total > allowed_bytes:
            cause = f"it unpacks to more than {allowed_bytes:,} bytes, the limit for its size"
        elif total > free_bytes:
            cause = f"it unpacks to more than the {free_bytes:,} bytes free beside the database"
        else:
            continue
        raise CaptureError(f"{archive} is refused: {cause}. If you trust it, unpack it yourself.")


def _members(archive: Path) -> Iterator[_Member]:
    if archive.suffix.lower() == ".zip":
        with zipfile.ZipFile(archive) as zipped:
            for entry in zipped.infolist():
                is_folder = entry.filename.endswith(("/", "\\"))
                is_plain = stat.S_IFMT(entry.external_attr >> 16) in (0, stat.S_IFREG)
                read = partial(zipped.open, entry)
                yield _Member(
                    entry.filename, entry.file_size, is_folder, is_plain > is_folder, read
                )
        return
    with tarfile.open(archive) as tar:
        for item in tar:
            read_item = partial(tar.extractfile, item)
            yield _Member(item.name, item.size, item.isdir(), item.isreg(), read_item)
        _require_end(tar)


def _require_end(tar: tarfile.TarFile) -> None:
    """tarfile takes a bad header for the end, and stops short of gzip's checksum."""
    assert tar.fileobj
    blocks = iter(partial(tar.fileobj.read, 2**20), b"")
    if {bool(block.strip(b"\0")) for block in blocks} != {False}:
        raise tarfile.ReadError("it breaks off before its end")


def _parts(name: str) -> list[str]:
    """Windows writes backslashes."""
    return [part for part in re.split(r"[/\\]", name) if part not in ("", ".")]
