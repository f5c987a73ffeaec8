"""The logs of a launch, which have a line for the start and for the end of each instruction."""

from __future__ import annotations

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from opprof.etl.sources.capture import CaptureFile, Columns, Decoded, Issue, Rows
from opprof.etl.sources.simulator import layouts
from opprof.etl.sources.simulator.forms import ENDS, core_of
from opprof.etl.sources.simulator.log_lines import Lines, grouped, read_lines
from opprof.etl.sources.simulator.log_texts import Texts
from opprof.etl.wording import counted

_BLOCK_BYTES, _BATCH_ROWS = 2**21, 2**19
_MOST_LINE_BYTES = 2**16
_SOUND_LINE = re.compile(rb"\s*$|[^\n]*(\+{8}|start:|tick:|blkID)", re.MULTILINE)
# A 310P logs such an instruction again when it really starts.
_QUEUED = b"poped from IQ"

Block = dict[str, NDArray[Any]]


def decode_logs(files: Sequence[CaptureFile]) -> Iterator[Decoded]:
    """Many small logs share an insert, and a large one takes many."""
    logs, byte_count = _Logs(), 0
    blocks: list[Block] = []
    for block, size in logs.blocks(files):
        blocks.append(block)
        byte_count += size
        if sum(len(each["tick"]) for each in blocks) >= _BATCH_ROWS:
            yield _joined(blocks, byte_count)
            blocks, byte_count = [], 0
    if blocks:
        yield _joined(blocks, byte_count)
    yield Rows(layouts.LOGS.name, logs.rows)
    yield Rows(layouts.TEXTS.name, logs.texts.rows)
    yield from logs.issues


def _joined(blocks: list[Block], byte_count: int) -> Columns:
    arrays = {name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]}
    return Columns(layouts.TICKS.name, arrays, byte_count)


class _Logs:
    def __init__(self) -> None:
        self.texts = Texts()
        self.rows: list[dict[str, object]] = []
        self.issues: list[Issue] = []

    def blocks(self, files: Sequence[CaptureFile]) -> Iterator[tuple[Block, int]]:
        """Each with its size in the file."""
        logs = defaultdict(list)
        for file in files:
            logs[core_of(file.path), file.form].append(file)
        for parts in logs.values():
            seen = Counter[int]()
            # The numbers in their names do not say which came first.
            for file in sorted(parts, key=_first_ticks) if parts[1:] else parts:
                yield from self._blocks_of(file, seen)

    def _blocks_of(self, file: CaptureFile, seen: Counter[int]) -> Iterator[tuple[Block, int]]:
        is_end, has_ids, line_count = file.form == ENDS, False, 0
        for lines in self._lines_of(file):
            lines = lines if is_end else lines.without(_QUEUED)
            groups, count = grouped(lines.addresses), len(lines.ticks)
            addresses = groups.keys.tolist()
            earlier = np.array([seen[address] for address in addresses], np.int64)
            seen.update(dict(zip(addresses, groups.sizes.tolist(), strict=True)))
            has_ids = has_ids or bool(lines.execution_ids.any())
            block: Block = {
                "file_id": np.full(count, file.file_id, np.int32),
                "address": lines.addresses,
                "number": lines.execution_ids
                if has_ids
                else earlier[groups.of_row] + groups.places,
                "tick": lines.ticks,
                "text_id": np.zeros(count, np.int32),
            }
            if not is_end:
                block["text_id"] = self.texts.ids_of(lines, groups, file)
            line_count += count
            yield block, len(lines.text)
        flags = {"is_end": int(is_end), "has_ids": int(has_ids)}
        self.rows.append({"file_id": file.file_id, **flags, "line_count": line_count})

    def _lines_of(self, file: CaptureFile) -> Iterator[Lines]:
        offset = checksum = count = first = 0
        path = file.relative_path
        with file.path.open("rb") as opened:
            while text := opened.read(_BLOCK_BYTES) + opened.readline(_MOST_LINE_BYTES):
                checksum = zlib.crc32(text, checksum)
                lines = read_lines(text if text.endswith(b"\n") else text + b"\n")
                damaged = [at for at in lines.others if not _SOUND_LINE.match(text, at)]
                if damaged and offset + len(text) == file.size and b"\n" not in text[damaged[-1] :]:
                    at, message = offset + damaged.pop(), "The file ends in the middle of a line."
                    self.issues.append(Issue("data_loss", "cut_record", message, path, at, 1))
                first = offset + damaged[0] if damaged and not count else first
                offset, count = offset + len(text), count + len(damaged)
                yield lines
        file.known_checksum = checksum
        if count:
            message = f"The file has {counted(count, 'line')} that cannot be read."
            self.issues.append(Issue("data_loss", "log_damaged", message, path, first, count))


def _first_ticks(file: CaptureFile) -> list[int]:
    with file.path.open("rb") as opened:
        ticks: list[int] = read_lines(opened.read(_MOST_LINE_BYTES) + b"\n").ticks.tolist()
    return ticks
