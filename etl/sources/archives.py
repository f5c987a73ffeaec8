"""Unpacking an archive of captures. Nothing in it is trusted."""

from __future__ import annotations

import lzma
import os
import re
import shutil
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from gzip import BadGzipFile
from itertools import islice
from pathlib import Path
from typing import IO

from opprof.etl.errors import CaptureError
from opprof.etl.files import why_unreadable
from opprof.etl.locks import is_database

MOST_MEMBERS = 500_000
MOST_DEPTH = 32
MOST_BYTES = 10**12
MOST_EXPANSION = 500
"""Real captures shrink to between a fifth and a fiftieth."""
ALWAYS_ALLOWED_BYTES = 50 * 10**6

OTHER_FORMAT = (
    "opprof reads zip files, and tar files that are uncompressed or compressed with gzip, bzip2 or "
    "xz. Unpack this file yourself."
)

_DAMAGE = (
    *(tarfile.TarError, zipfile.BadZipFile, BadGzipFile, lzma.LZMAError, zlib.error),
    *(EOFError, ValueError),
)
# Python 3.14 adds zstd.
_PACKINGS = "|".join(tarfile.TarFile.OPEN_METH)
_SUFFIX = re.compile(rf"\.(zip|tar|tbz|(t|tar\.)({_PACKINGS}))$", re.IGNORECASE)
_OTHER_SUFFIX = re.compile(
    r"\.(7z|rar|tzst|tlz|cpio|z\d\d|(tar|tgz|zip|7z)\.[\w.]{1,12})$", re.IGNORECASE
)
"""With the parts of a split archive."""


@dataclass(frozen=True)
class _Member:
    name: str
    size: int
    is_folder: bool
    is_file: bool
    open: Callable[[], IO[bytes] | None]
    twin: str | None = None
    """The earlier member that it is a hard link to."""


def has_suffix(path: Path) -> bool:
    return bool(_SUFFIX.search(path.name))


def has_other_suffix(path: Path) -> bool:
    return not has_suffix(path) and bool(_OTHER_SUFFIX.search(path.name))


def is_archive(path: Path) -> bool:
    """Also by content, since a download can lose its suffix."""
    if why_unreadable(path) or not path.is_file():
        return False
    if has_suffix(path):
        return True
    with suppress(*_DAMAGE, OSError):
        return not is_database(path) and any(islice(_members(path), 1))
    return False


def unpack(archive: Path, scratch: Path) -> tuple[Path, list[str]]:
    """Returns a folder in `scratch` that is named like the archive, and the members left out."""
    folder = scratch / (_SUFFIX.sub("", archive.name).strip(".") or "archive")
    folder.mkdir(parents=True)
    allowed = max(archive.stat().st_size * MOST_EXPANSION, ALWAYS_ALLOWED_BYTES)
    try:
        # The first pass writes nothing, so that a refusal is quick.
        _check(archive, min(allowed, MOST_BYTES), shutil.disk_usage(folder).free)
        left_out = [member.name for member in _members(archive) if not _extract(member, folder)]
    except _DAMAGE as error:
        first_line = str(error).partition("\n")[0].rstrip(":")
        raise CaptureError(f"{archive} is damaged or is not an archive: {first_line}.") from error
    except (OSError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise CaptureError(f"Cannot unpack {archive}: {cause}.") from error
    return folder, left_out


def _extract(member: _Member, folder: Path) -> bool:
    """A symbolic link is never made, so no later member can be written through one."""
    target = folder.joinpath(*_parts(member.name))
    target.parent.mkdir(parents=True, exist_ok=True)
    if member.is_folder:
        target.mkdir(exist_ok=True)
    elif member.is_file and (source := member.open()):
        target.unlink(missing_ok=True)
        with source, target.open("wb") as file:
            shutil.copyfileobj(source, file, 2**20)
    elif member.twin and not _leaves_folder(member.twin):
        with suppress(OSError):
            os.link(folder.joinpath(*_parts(member.twin)), target)
    return target.exists()


def _check(archive: Path, allowed_bytes: int, free_bytes: int) -> None:
    total = 0
    for count, member in enumerate(_members(archive), 1):
        total += member.size
        parts, shown = _parts(member.name), repr(member.name[:200])
        if _leaves_folder(member.name):
            cause = f"its member {shown} would be unpacked outside the target folder"
        elif len(parts) > MOST_DEPTH:
            cause = f"it has folders more than {MOST_DEPTH} deep"
        elif count > MOST_MEMBERS:
            cause = f"it has more than {MOST_MEMBERS:,} members"
        elif total > allowed_bytes:
            cause = f"it unpacks to more than {allowed_bytes:,} bytes, the limit for its size"
        elif total > free_bytes:
            cause = (
                f"it unpacks to more than the {free_bytes:,} bytes that are free on the disk of "
                "the database"
            )
        else:
            continue
        raise CaptureError(
            f"{archive} was rejected: {cause}. If you trust the archive, unpack it yourself."
        )


def _members(archive: Path) -> Iterator[_Member]:
    with archive.open("rb") as file:
        is_zip = file.read(4) in (b"PK\3\4", b"PK\5\6")
    if is_zip or (archive.suffix.lower() == ".zip" and zipfile.is_zipfile(archive)):
        with zipfile.ZipFile(archive) as zipped:
            for entry in zipped.infolist():
                is_folder = entry.filename.endswith(("/", "\\"))
                is_plain = stat.S_IFMT(entry.external_attr >> 16) in (0, stat.S_IFREG)
                read = partial(zipped.open, entry)
                is_file = is_plain and not is_folder
                yield _Member(entry.filename, entry.file_size, is_folder, is_file, read)
        return
    with tarfile.open(archive) as tar:
        for item in tar:
            read_item = partial(tar.extractfile, item)
            twin = item.linkname if item.islnk() else None
            yield _Member(item.name, item.size, item.isdir(), item.isreg(), read_item, twin)
        _require_end(tar)


def _require_end(tar: tarfile.TarFile) -> None:
    """tarfile takes a bad header for the end, and stops short of gzip's checksum."""
    assert tar.fileobj
    blocks = iter(partial(tar.fileobj.read, 2**20), b"")
    if {bool(block.strip(b"\0")) for block in blocks} != {False}:
        raise tarfile.ReadError("it is truncated")


def _leaves_folder(name: str) -> bool:
    return ".." in _parts(name) or bool(re.match(r"[/\\]|[A-Za-z]:", name))


def _parts(name: str) -> list[str]:
    """Windows writes backslashes."""
    return [part for part in re.split(r"[/\\]", name) if part not in ("", ".")]
