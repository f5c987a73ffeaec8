"""What is slow to make and the same in every run, which a wheel brings along.

After an edit, or in a checkout, it is made on first use and kept in the user's cache folder.
An entry is named after its checksum, so a damaged one is noticed and made again.
"""

from __future__ import annotations

import atexit
import hashlib
import os
import shutil
import sys
import zlib
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path

import duckdb
import jinja2
import platformdirs
from jinja2.bccache import Bucket

import opprof.sql
from opprof.etl.files import put_in_place, scratch_in

KEPT_VERSIONS = 3
SHIPPED = Path(__file__).with_name("prebuilt")


@cache
def code_digest() -> str:
    """Of all of opprof that decides what a new database holds, its comments too."""
    contents = [*_files(Path(__file__).parent, (".py",)).values(), *sql_files().values()]
    return digest_of(contents)


def cached_file(name: str, build: Callable[[Path], object]) -> Path:
    """`build` writes the file, unless the wheel or the cache has it whole."""
    try:
        if shipped := _whole_entry(SHIPPED / code_digest(), name):
            return shipped
        return _entry(_cache_folder(), name, build)
    except (OSError, duckdb.IOException, duckdb.FatalException, duckdb.TransactionException):
        # A container's home is often read-only, and a cluster's over its quota.
        return _entry(_passing_folder(), name, build)


class CompiledTemplates(jinja2.BytecodeCache):
    """Compiling templates takes a third of a small load."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            stored = (_cache_folder() / bucket.key).read_bytes()
            if stored[:8] == _checksum(stored[8:]).encode():
                bucket.bytecode_from_string(stored[8:])

    def dump_bytecode(self, bucket: Bucket) -> None:
        code = bucket.bytecode_to_string()
        with suppress(OSError):
            (_cache_folder() / bucket.key).write_bytes(_checksum(code).encode() + code)


def _whole_entry(folder: Path, name: str) -> Path | None:
    entries = folder.glob(f"{name}-*")
    return next((e for e in entries if e.name == f"{name}-{_checksum(e.read_bytes())}"), None)


def _entry(folder: Path, name: str, build: Callable[[Path], object]) -> Path:
    if entry := _whole_entry(folder, name):
        return entry
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with scratch_in(folder) as scratch:
        build(draft := scratch / name)
        put_in_place(draft, entry := folder / f"{name}-{_checksum(draft.read_bytes())}")
    return entry


@cache
def _cache_folder() -> Path:
    """That of this version. Those of all but the last few versions in use are deleted."""
    root = platformdirs.user_cache_path("opprof", appauthor=False)
    folder = root / f"{code_digest()}-{duckdb.__version__}-{sys.implementation.cache_tag}"
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not folder.is_dir():
        others = sorted(root.glob(f"{'[0-9a-f]' * 16}-*"), key=lambda path: -path.lstat().st_mtime)
        for old in others[KEPT_VERSIONS - 1 :]:
            shutil.rmtree(old, ignore_errors=True)
        folder.mkdir(mode=0o700, exist_ok=True)
    with suppress(OSError):
        os.utime(folder)
    return folder


@cache
def _passing_folder() -> Path:
    """It lasts as long as the process."""
    stack = ExitStack()
    atexit.register(stack.close)
    return stack.enter_context(scratch_in())


def _checksum(content: bytes) -> str:
    return f"{zlib.crc32(content):08x}"


@cache
def sql_files() -> dict[str, bytes]:
    return _files(Path(opprof.sql.__file__).parent, (".sql", ".csv"))


def _files(root: Path, suffixes: tuple[str, ...]) -> dict[str, bytes]:
    """By their paths from `root`. Every command reads them, so this avoids pathlib's overhead."""
    contents = {}
    for folder, inner, names in os.walk(root):
        inner[:] = [name for name in inner if name != "__pycache__"]
        within = folder.removeprefix(str(root)).replace(os.sep, "/")
        for name in (name for name in names if name.endswith(suffixes)):
            with open(f"{folder}/{name}", "rb", buffering=0) as file:  # noqa: PTH123
                contents[f"{within}/{name}"[1:]] = file.read()
    return dict(sorted(contents.items()))


def digest_of(contents: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(contents)).hexdigest()[:16]
