"""The blocks of `visualize_data.bin`, which `msprof op` writes for MindStudio Insight."""

from __future__ import annotations

import json
import mmap
import re
import struct
from collections.abc import Iterator
from enum import IntEnum
from pathlib import Path
from typing import Any, NamedTuple

from opprof.etl.sources.capture import Issue

NAME = "visualize_data.bin"
MOST_JSON_BYTES = 256 * 10**6

_HEADER = struct.Struct("<QBB2x")
_PATH_BYTES = 4096
# Text has no zero byte, so this finds the next block after a damaged one.
_START = re.compile(rb"(?s).{5}\x00{3}[\x01-\x1f][\x00-\x03][\x00Z][\x00Z]")


class Kind(IntEnum):
    SOURCE = 1
    TRACE = 2
    LINES = 3
    INSTRUCTIONS = 4
    LAUNCH = 5
    LOAD_CHART = 6
    LOAD_TABLE = 7
    MEMORY_CHART = 8
    MEMORY_TABLES = 9
    OCCUPANCY = 12
    ROOFLINE = 13


class Block(NamedTuple):
    kind: int
    offset: int
    size: int
    source_path: str


class Charts:
    """It has no index and no checksum. What cannot be read is left out, and is in `damage`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.blocks: list[Block] = []
        self.damage: dict[int, str] = {}
        with path.open("rb") as file:
            if file.seek(0, 2):
                with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
                    self._walk(data)

    @property
    def kinds(self) -> set[int]:
        return {block.kind for block in self.blocks}

    def of(self, kind: Kind) -> list[Block]:
        return [block for block in self.blocks if block.kind == kind]

    def content(self, block: Block) -> Iterator[bytes]:
        with self.path.open("rb") as file:
            file.seek(block.offset)
            for done in range(0, block.size, 2**22):
                yield file.read(min(block.size - done, 2**22))

    def document(self, kind: Kind) -> dict[str, Any]:
        """The file is appended to, so the last of a kind counts. It is empty if there is none."""
        for block in self.of(kind)[-1:]:
            if block.size > MOST_JSON_BYTES:
                self.damage[block.offset] = f"is larger than {MOST_JSON_BYTES // 10**6} MB"
                break
            try:
                return {**json.loads(b"".join(self.content(block)))}
            except (ValueError, TypeError, RecursionError):
                self.damage[block.offset] = "is not valid JSON"
        return {}

    def issues(self, path: str) -> Iterator[Issue]:
        """Ask once all that is wanted has been read."""
        for offset, why in sorted(self.damage.items()):
            message = f"A block {why}, and was skipped."
            yield Issue("data_loss", "chart_damaged", message, path, offset)

    def _walk(self, data: mmap.mmap) -> None:
        at = searched = 0
        is_lost = False
        while at < len(data):
            if whole := _block_at(data, at):
                block, at = whole
                self.blocks.append(block)
                searched, is_lost = block.offset, False
                continue
            if not is_lost:
                self.damage[at], is_lost = "is damaged or truncated", True
            # The block before may be the one whose size is wrong.
            found = _START.search(data, searched)
            if not found:
                return
            at, searched = found.start(), found.start() + 1


def may_be_charts(path: Path) -> bool:
    """Any file may be asked about. People rename the file, to tell its versions apart."""
    if path.suffix != ".bin":
        return False
    with path.open("rb") as file:
        head = file.read(_HEADER.size)
    return path.name == NAME or (bool(_START.match(head)) and head.endswith(b"Z"))


def objects(values: object) -> list[dict[str, Any]]:
    return [each for each in items(values) if isinstance(each, dict)]


def items(values: object) -> list[Any]:
    return values if isinstance(values, list) else []


def text(value: object) -> str | None:
    return value if isinstance(value, str) and value else None


def number(value: object) -> float | None:
    """Most are written as text. A negative one stands for none."""
    try:
        found = float(str(value))
    except ValueError:
        return None
    return found if 0 <= found < 2**62 else None


def integer(value: object) -> int | None:
    found = number(value)
    return None if found is None else int(found)


def _block_at(data: mmap.mmap, at: int) -> tuple[Block, int] | None:
    """With the place of the next."""
    if not _START.match(data, at):
        return None
    size, kind, padding = _HEADER.unpack_from(data, at)
    # The path of a source file is outside the size.
    start = at + _HEADER.size + (_PATH_BYTES if kind == Kind.SOURCE else 0)
    if start + size > len(data) or padding > size:
        return None
    path = data[at + _HEADER.size : start].partition(b"\0")[0].decode(errors="replace")
    return Block(kind, start, size - padding, path), start + size
