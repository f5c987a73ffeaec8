"""What is slow to make and the same in every run, kept in the user's cache folder.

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


@cache
def code_digest() -> str:
    """Of all of opprof that decides what a new database holds, its comments too."""
    return digest_of([*_files(Path(__file__).parent, (".py",)).values(), *sql_files().values()])


def cached_file(name: str, build: Callable[[Path], None]) -> Path:
    """`build` writes the file, unless the cache has it whole."""
    try:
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


def _entry(folder: Path, name: str, build: Callable[[Path], None]) -> Path:
    for path in folder.glob(f"{name}-*"):
        if path.name == f"{name}-{_checksum(path.read_bytes())}":
            return path
        path.unlink(missing_ok=True)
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
def sql_files() -> dict[str, str]:
    return _files(Path(opprof.sql.__file__).parent, (".sql", ".csv"))


def _files(root: Path, suffixes: tuple[str, ...]) -> dict[str, str]:
    """By their paths from `root`. Every command reads them, and `rglob` is twice as slow."""
    texts = {}
    for folder, _, names in os.walk(root):
        within = Path(folder).relative_to(root).parts
        for name in (name for name in names if name.endswith(suffixes)):
            texts["/".join((*within, name))] = Path(folder, name).read_text("utf-8")
    return dict(sorted(texts.items()))


def digest_of(texts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:16]
