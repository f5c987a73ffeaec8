"""The logs of a launch, which have a line for the start and for the end of each instruction."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from opprof.etl.errors import CaptureError
from opprof.etl.sources.capture import CaptureFile, Columns, Decoded, Issue, Rows
from opprof.etl.sources.simulator import layouts
from opprof.etl.sources.simulator.forms import ENDS
from opprof.etl.sources.simulator.log_lines import Lines, read_lines
from opprof.etl.wording import counted

MOST_INSTRUCTIONS = 2**20

_BLOCK_BYTES, _BATCH_ROWS = 2**21, 2**20
_MOST_LINE_BYTES, _MOST_TEXT_BYTES = 2**16, 400
_SOUND_LINE = re.compile(rb"\s*$|[^\n]*(\+{8}|start:|tick:|blkID)", re.MULTILINE)
_VARYING_VALUE = re.compile(rb"(?i:flag ?_?id|event_id|sync_id) ?: ?|=(?=\w+, ?SPR:(SUB)?BLOCKID)")
# A 310P logs such an instruction again when it really starts.
_QUEUED = b"poped from IQ"

Block = dict[str, NDArray[Any]]


def decode_logs(files: Sequence[CaptureFile]) -> Iterator[Decoded]:
    """Many small logs share an insert, and a large one takes many."""
    texts, issues = _Texts(), list[Issue]()
    blocks: list[Block] = []
    byte_count = 0
    for file in files:
        for lines in _lines_of(file, issues):
            blocks.append(_block(lines, file, texts))
            byte_count += len(lines.text)
            if sum(len(block["tick"]) for block in blocks) >= _BATCH_ROWS:
                yield _joined(blocks, byte_count)
                blocks, byte_count = [], 0
    if blocks:
        yield _joined(blocks, byte_count)
    yield Rows(layouts.TEXTS.name, texts.rows)
    yield from issues


def _lines_of(file: CaptureFile, issues: list[Issue]) -> Iterator[Lines]:
    offset = checksum = count = first = 0
    with file.path.open("rb") as opened:
        while text := opened.read(_BLOCK_BYTES) + opened.readline(_MOST_LINE_BYTES):
            checksum = zlib.crc32(text, checksum)
            lines = read_lines(text if text.endswith(b"\n") else text + b"\n")
            damaged = [at for at in lines.others if not _SOUND_LINE.match(text, at)]
            if damaged and offset + len(text) == file.size and b"\n" not in text[damaged[-1] :]:
                at, message = offset + damaged.pop(), "It ends inside a line."
                issues.append(Issue("data_loss", "cut_record", message, file.relative_path, at, 1))
            first = offset + damaged[0] if damaged and not count else first
            offset, count = offset + len(text), count + len(damaged)
            yield lines
    file.known_checksum = checksum
    if count:
        message = f"It has {counted(count, 'line')} that cannot be read."
        issues.append(Issue("data_loss", "log_damaged", message, file.relative_path, first, count))


def _block(lines: Lines, file: CaptureFile, texts: _Texts) -> Block:
    is_end, count = file.form == ENDS, len(lines.ticks)
    block: Block = {
        "file_id": np.full(count, file.file_id, np.int32),
        "is_end": np.full(count, is_end, np.uint8),
        "address": lines.addresses,
        "tick": lines.ticks,
        "execution_id": lines.execution_ids,
        "text_id": np.zeros(count, np.int32) if is_end else texts.ids_of(lines, file),
    }
    if is_end or not count or _QUEUED not in lines.text:
        return block
    queued = [found.start() for found in re.finditer(_QUEUED, lines.text)]
    dropped = np.searchsorted(lines.starts, queued, "right") - 1
    return {name: np.delete(column, dropped) for name, column in block.items()}


def _joined(blocks: list[Block], byte_count: int) -> Columns:
    arrays = {name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]}
    return Columns(layouts.TICKS.name, arrays, byte_count)


class _Texts:
    """An instruction's text is kept once. But a flag's number can be in a register, and differ."""

    def __init__(self) -> None:
        self.rows: list[dict[str, object]] = []
        self._ids: dict[int, int] = {}
        self._value_places: list[int] = []

    def ids_of(self, lines: Lines, file: CaptureFile) -> NDArray[np.int32]:
        ids = self._interned(lines.addresses, np.arange(len(lines.addresses)), lines, file)
        places = np.array(self._value_places, np.int64)[ids]
        (varying,) = np.nonzero(places)
        # Two bytes early, in case the numbers before it have grown. No address is below 0.
        values = lines.words(varying, places[varying] - 2) * np.uint64(0x9E3779B97F4A7C15)
        keys = (values + ids[varying].astype(np.uint64) | np.uint64(2**63)).view(np.int64)
        ids[varying] = self._interned(keys, varying, lines, file)
        return ids

    def _interned(
        self, keys: NDArray[np.int64], indexes: NDArray[np.int64], lines: Lines, file: CaptureFile
    ) -> NDArray[np.int32]:
        distinct = np.unique(keys)
        kinds = np.searchsorted(distinct, keys)
        ids = np.array([self._ids.get(key, -1) for key in distinct.tolist()], np.int32)
        if len(new := np.flatnonzero(ids < 0)):
            firsts = np.empty(len(distinct), np.int64)
            firsts[kinds[::-1]] = indexes[::-1]
            for kind in new.tolist():
                ids[kind] = self._ids[int(distinct[kind])] = len(self.rows)
                self._add(lines, int(firsts[kind]), file)
        return ids[kinds]

    def _add(self, lines: Lines, index: int, file: CaptureFile) -> None:
        if len(self.rows) == MOST_INSTRUCTIONS:
            raise CaptureError(f"{file.path} has over {MOST_INSTRUCTIONS:,} different instructions.")
        line = lines.line(index)[:_MOST_TEXT_BYTES]
        value = _VARYING_VALUE.search(line)
        self._value_places.append(value.end() if value else 0)
        text = line.partition(b")")[2].decode(errors="replace").strip()
        place = {"text_id": len(self.rows), "address": int(lines.addresses[index])}
        self.rows.append({"file_id": file.file_id, **place, "text": text})
