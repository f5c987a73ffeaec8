"""Turning the files of `FRAMEWORK/` into columns for the raw tables."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from opprof.etl.sources.capture import CaptureFile, Columns, Issue
from opprof.etl.sources.records.layout import Layout
from opprof.etl.sources.torch_npu.framing import (
    BLOCK_BYTES,
    MOST_TEXTS,
    Block,
    Framer,
    cut_record,
    detect_layout,
)
from opprof.etl.sources.torch_npu.layouts import BARE, FRAMED, HEADER, Framed
from opprof.etl.sources.torch_npu.texts import ABSENT, Dictionaries

Offsets = NDArray[np.int64]

_HEADER = np.dtype([("id", "<u2"), ("length", "<u4")])
_FAULTS = {
    "bad_field": "record(s) have a text field that extends past the end of the record. That field "
    "and the following fields are missing.",
    "text_not_utf8": "record(s) have text that is not UTF-8. Reports show N/A, and views show �.",
}


def decode_file(file: CaptureFile, dictionaries: Dictionaries) -> Iterator[Columns | Issue]:
    name = file.path.name
    if layouts := [layout for layout in FRAMED if layout.stream == name]:
        layout = detect_layout(file, layouts)
        if isinstance(layout, Issue):
            yield layout
        else:
            yield from _decode_framed(file, layout, dictionaries)
    elif arrays := [array for array in BARE if array.stream == name]:
        yield from _decode_array(file, arrays[0])
    else:
        message = f"opprof does not decode this file, which has {file.size} bytes."
        yield Issue("warning", "stream_not_decoded", message, file.relative_path)


def _decode_array(file: CaptureFile, layout: Layout) -> Iterator[Columns | Issue]:
    used, step = _size_without_padding(file), BLOCK_BYTES // layout.size * layout.size
    whole = min(-(-used // layout.size), file.size // layout.size) * layout.size
    for offset in range(0, whole, step):
        data = np.fromfile(file.path, np.uint8, min(step, whole - offset), offset=offset)
        rows = data[: len(data) // layout.size * layout.size].reshape(-1, layout.size)
        offsets = offset + np.arange(len(rows)) * layout.size
        arrays = _columns(file, offsets, layout, rows.view(layout.dtype)[:, 0])
        yield Columns(layout.table, arrays, rows.nbytes)
    if whole < used:
        yield cut_record(file, whole)


def _size_without_padding(file: CaptureFile) -> int:
    with file.path.open("rb") as source:
        start = source.seek(max(file.size - BLOCK_BYTES, 0))
        return start + len(source.read(file.size - start).rstrip(b"\0"))


def _decode_framed(
    file: CaptureFile, layout: Framed, dictionaries: Dictionaries
) -> Iterator[Columns | Issue]:
    faulty: dict[str, list[Offsets]] = {code: [] for code in _FAULTS}
    for block in Framer(file, layout).blocks():
        if isinstance(block, Issue):
            yield block
            continue
        offsets = block.offset + block.starts
        fixed = _gather(block.data, block.starts + HEADER.size, layout.dtype)
        arrays = _columns(file, offsets, layout, fixed)
        places, is_overrun = _find_texts(block, layout)
        is_garbled = np.zeros(len(offsets), bool)
        for column, (starts, ends) in places.items():
            ids, rows = np.full(len(offsets), ABSENT, np.int32), np.flatnonzero(starts)
            texts = dictionaries.of(column)
            ids[rows] = texts.number(block.data, starts[rows], ends[rows])
            yield from texts.take_new()
            is_garbled |= np.isin(ids, texts.garbled)
            arrays[column] = ids
        faulty["bad_field"].append(offsets[is_overrun])
        faulty["text_not_utf8"].append(offsets[is_garbled])
        yield Columns(layout.table, arrays, block.bytes_read)
    for code, blocks in faulty.items():
        if count := sum(map(len, blocks)):
            first, message = int(np.concatenate(blocks)[0]), f"{count} {_FAULTS[code]}"
            yield Issue("data_loss", code, message, file.relative_path, first, count)


def _find_texts(
    block: Block, layout: Framed
) -> tuple[dict[str, NDArray[np.int64]], NDArray[np.bool_]]:
    """Where each column's texts begin and end, or 0; and which records their texts do not fill.

    Every record has a cursor, and all cursors move on together.
    """
    bodies, count = block.starts + HEADER.size, len(block.starts)
    ends = bodies + _gather(block.data, block.starts, _HEADER)["length"]
    cursors, rows = bodies + layout.size, np.arange(count)
    places = {column: np.zeros((2, count), np.int64) for column in layout.texts.values()}
    for _ in range(MOST_TEXTS):
        rows = rows[cursors[rows] + HEADER.size <= ends[rows]]
        if not len(rows):
            break
        headers = _gather(block.data, cursors[rows], _HEADER)
        starts = cursors[rows] + HEADER.size
        cursors[rows] = starts + headers["length"]
        fits = cursors[rows] <= ends[rows]
        for number, column in layout.texts.items():
            is_it = fits & (headers["id"] == number)
            places[column][:, rows[is_it]] = starts[is_it], cursors[rows[is_it]]
    return places, cursors != ends


def _gather(data: bytes, offsets: Offsets, dtype: np.dtype[Any]) -> NDArray[Any]:
    """The item at each offset, from a view of the data in which an item begins at every byte."""
    shape = (len(data) - dtype.itemsize + 1,)
    items: NDArray[Any] = np.ndarray(shape, f"V{dtype.itemsize}", data, strides=(1,))
    return items[offsets].view(dtype)


def _columns(
    file: CaptureFile, offsets: Offsets, layout: Framed | Layout, records: NDArray[Any]
) -> dict[str, NDArray[Any]]:
    return {
        "file_id": np.full(len(offsets), file.file_id, np.int32),
        "stream_offset": offsets,
        **{field.name: records[field.name] for field in layout.fields},
    }
