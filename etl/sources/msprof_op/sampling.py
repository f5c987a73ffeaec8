"""What an A5 records while a kernel runs: its pipes' timelines, and samples of its PC."""

from __future__ import annotations

import re
import struct
from collections.abc import Iterator

import numpy as np

from opprof.etl.sources.capture import CaptureFile, Columns, Decoded, Issue, Rows
from opprof.etl.sources.kernel_code.source import START_ADDRESS
from opprof.etl.sources.records.columns import to_columns
from opprof.etl.sources.records.layout import (
    CAPTURE_ID,
    FILE_ID,
    Field,
    Layout,
    file_table,
    numbered,
)

CHUNK_BYTES = 2**21
_HEADER = struct.Struct("<HHI")
_SUB_CORES = 3

TIMELINE = Layout(
    "timeline_entries",
    "A change of a core's pipes, or a mark on one of them.",
    "timeline.bin",
    4,
    (
        Field("step", "u2", 0, "The cycles since the core's last entry."),
        Field("word", "u2", 2, "The kind in the top 4 bits, and the value in the low 12."),
    ),
)
SAMPLES = Layout(
    "pc_sample_records",
    "How often a core was seen at one address, in each of nine states.",
    "pcSampling.bin",
    16,
    (
        Field("address_word", "u4", 0, "The low 24 bits are bits 3 to 26 of the address."),
        *numbered("count", 9, "u1", 3, "The samples in state"),
    ),
)
ADDRESSES = file_table(
    "sampling_addresses",
    "Where the kernel was loaded, or how far instrumenting has moved its code.",
    ("address", "i8", "The number in the file; NULL if it is damaged."),
)
REGIONS = file_table(
    "timeline_regions",
    "A line of dfx_region_map.txt: the instruction that a pair of marks stands for.",
    ("region_id", "i4", "The marks' value."),
    ("pipe", "S1", "Their pipe."),
    ("address", "i8", "Where the instruction is in the binary."),
    ("opcode", "S1", "Its name."),
)
_ORIGIN = (
    *(CAPTURE_ID, FILE_ID),
    Field("core_id", "u2", 0, "The chunk's core."),
    Field("sub_core", "u1", 0, "0 for the cube core, and 1 or 2 for a vector core."),
)
TABLES = (*TIMELINE.tables(_ORIGIN), *SAMPLES.tables(_ORIGIN), ADDRESSES, REGIONS)

_CHUNKED = re.compile(r"(timeline\.bin|pcSampling\.bin)(\.\d+)?")
_START_FILES, _OFFSET_FILE = (START_ADDRESS, "pc_start_pcsampling.txt"), "PcOffset.bin"
_REGION_FILE = "dfx_region_map.txt"
_REGION = re.compile(
    r"region_id=(\d{1,4}),pipe=(\w+),.*?\bpc=0[xX]([0-9a-fA-F]{1,8}),opcode=([\w-]+)"
)


def is_sampling_file(name: str) -> bool:
    return bool(_CHUNKED.fullmatch(name)) or name in (*_START_FILES, _OFFSET_FILE, _REGION_FILE)


def names_addresses(name: str) -> bool:
    return name.startswith(SAMPLES.stream) or name == _REGION_FILE


def decode_sampling(file: CaptureFile) -> Iterator[Decoded]:
    name, own = file.path.name, {"file_id": file.file_id}
    if _CHUNKED.fullmatch(name):
        yield from _chunks(file, TIMELINE if name.startswith(TIMELINE.stream) else SAMPLES)
        return
    data = file.path.read_bytes()
    text = data.decode("utf-8-sig", "replace")
    if name == _REGION_FILE:
        regions = [
            {**own, "region_id": number, "pipe": pipe, "address": int(pc, 16), "opcode": opcode}
            for number, pipe, pc, opcode in _REGION.findall(text)
        ]
        yield Rows(REGIONS.name, regions)
    elif name == _OFFSET_FILE:
        offset = int.from_bytes(data, "little")
        is_sound = len(data) == 8 and offset < 2**27
        yield Rows(ADDRESSES.name, [{**own, "address": offset if is_sound else None}])
    else:
        start = re.fullmatch(r"0x0*([0-9a-fA-F]{1,15})", text.strip())
        yield Rows(ADDRESSES.name, [{**own, "address": start and int(start[1], 16)}])


def _chunks(file: CaptureFile, layout: Layout) -> Iterator[Decoded]:
    """Each is a header and 2 MiB, of which only the first bytes are valid."""
    with file.path.open("rb") as opened:
        for at in range(0, file.size, _HEADER.size + CHUNK_BYTES):
            opened.seek(at)
            header = opened.read(_HEADER.size)
            core_id, sub_core, size = _HEADER.unpack(header.ljust(_HEADER.size, b"\xff"))
            if sub_core >= _SUB_CORES or size > CHUNK_BYTES:
                message = "The header of a chunk is damaged, so the data in that chunk was skipped."
                yield Issue("data_loss", "chunk_damaged", message, file.relative_path, at)
                continue
            data = opened.read(size)
            if len(data) < size:
                message = f"The last chunk has only {len(data):,} of its {size:,} bytes."
                yield Issue("data_loss", "cut_record", message, file.relative_path, at)
            yield from _columns(data, layout, file, at + _HEADER.size, core_id, sub_core)


def _columns(
    data: bytes, layout: Layout, file: CaptureFile, at: int, core_id: int, sub_core: int
) -> Iterator[Columns]:
    if count := len(data) // layout.size:
        records = np.frombuffer(data, np.uint8, count * layout.size).reshape(count, -1)
        origin = {"file_id": file.file_id, "core_id": core_id, "sub_core": sub_core}
        arrays = {name: np.full(count, value) for name, value in origin.items()}
        offsets = file.stream_offset + at + layout.size * np.arange(count)
        yield from to_columns(layout, records, {**arrays, "stream_offset": offsets})
