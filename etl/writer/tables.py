"""The vendor's scenario tables: a run on a 910B as plain text, one record to a line."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from opprof.etl.errors import CaptureError
from opprof.etl.sources.msprof import device_layouts, host_layouts
from opprof.etl.sources.records.layout import Layout
from opprof.etl.writer.files import CaptureFiles, Machine
from opprof.etl.writer.vocabulary import code, known_type

Row = dict[str, Any]
Tables = dict[str, list[Row]]

_API = "host_api_data.txt"
_EVENT = "host_event_data.txt"
_NODE = "host_node_basic_data.txt"
_TRACK = "host_runtime_track_data.txt"
_CONTEXT = "host_context_data.txt"
_DEVICE = "device_ffts_acsq_data.txt"

_U16, _U32, _U64 = 2**16 - 1, 2**32 - 1, 2**64 - 1
# About three years, beyond which `load` takes a time for garbage.
_LATEST_NS = 10**17 - 1
_DEVICE_TICK_NS = 20
_STREAM_MASK = 0x7FF
_SOURCE = {"aging": 1, "type": _U32, "level": _U16, "thread": _U32}
_TIMED = {**_SOURCE, "time": _LATEST_NS}
_COLUMNS: dict[str, dict[str, int | None]] = {
    _API: {**_SOURCE, "begin": _LATEST_NS, "end": _LATEST_NS},
    _EVENT: {**_TIMED, "item id": _U64},
    _NODE: {**_TIMED, "op name": None, "op type": None},
    _TRACK: {**_TIMED, "device": 63, "stream": _U16, "task": _U16},
    _CONTEXT: {**_TIMED, "op-name hash": _U64, "count": 55, "first context id": _U16},
    _DEVICE: {
        "function": 63,
        "task": _U16,
        "stream": _U16,
        "high tick": (_LATEST_NS // _DEVICE_TICK_NS >> 32) - 1,
        "low tick": _U32,
    },
}
"""Each column's greatest value, or None for a text."""
_NUMBER = re.compile(r"[0-9]{1,20}")


def read_tables(folder: Path) -> Tables:
    try:
        present = {path.name for path in folder.iterdir()}
        tables = {name: list(_rows(folder / name)) if name in present else [] for name in _COLUMNS}
    except OSError as error:
        raise CaptureError(f"Cannot read {error.filename}: {error.strerror}.") from error
    if not any(tables.values()):
        raise CaptureError(
            f"{folder} has no table with a record. Tables are {', '.join(_COLUMNS)}."
        )
    return tables


def replay(tables: Tables, machine: Machine) -> CaptureFiles:
    """The tables relate no clocks, so the host's and the device's are taken to share their zero."""
    device_ticks = [row["high tick"] << 32 | row["low tick"] for row in tables[_DEVICE]]
    times = [tick * _DEVICE_TICK_NS for tick in device_ticks]
    times += [
        row[key]
        for rows in tables.values()
        for row in rows
        for key in row.keys() & {"begin", "time"}
    ]
    origin = max(min(filter(None, times), default=0) // 1000 - 1, 0) * 1000
    device_ids = tuple(sorted({row["device"] for row in tables[_TRACK]})) or (0,)
    machine = replace(
        machine,
        device_ids=device_ids,
        host_hz=10**9,
        device_hz=10**9 // _DEVICE_TICK_NS,
        host_uptime_ns=origin,
        device_uptime_ns=origin,
    )
    files = CaptureFiles(machine, keeps_host_order=True)
    files.name_known_types()
    op_tasks = _op_tasks(tables)
    for layout, row, fields in _host_records(tables, files):
        if layout is host_layouts.TASK_TRACK and (row["stream"], row["task"]) not in op_tasks:
            fields["task_type"] = known_type("MAINTENANCE")
        if layout is not host_layouts.API_EVENT:
            files.name_type(row["level"], row["type"], layout.table)
            fields["tick"] = row["time"]
        source = {"level": row["level"], "type": row["type"], "thread_id": row["thread"]}
        at = row["end" if "end" in row else "time"] - origin
        files.host(layout, at, aging=bool(row["aging"]), **source, **fields)
    for row, tick in zip(tables[_DEVICE], device_ticks, strict=True):
        ids = {"head": row["function"], "stream_word": row["stream"], "task_word": row["task"]}
        if row["function"] < 2 and (row["stream"] & _STREAM_MASK, row["task"]) not in op_tasks:
            ids["head"] |= code("sqe_type", "PLACE_HOLDER_SQE") << 10
        at = tick * _DEVICE_TICK_NS - origin
        files.device(device_layouts.STARS_SOC, device_ids[0], at, tick=tick, **ids)
    return files


def _op_tasks(tables: Tables) -> set[tuple[int, int]]:
    """The stream and id of each task whose call names an op. The tables give no task a type."""
    nodes = sorted((row["thread"], row["time"]) for row in tables[_NODE])
    tracks = sorted((r["thread"], r["time"], r["stream"], r["task"]) for r in tables[_TRACK])
    found = set()
    for call in tables[_API]:
        begin, after = (call["thread"], call["begin"]), (call["thread"], call["end"] + 1)
        if bisect_left(nodes, begin) < bisect_left(nodes, after):
            within = tracks[bisect_left(tracks, begin) : bisect_left(tracks, after)]
            found |= {(stream, task) for _, _, stream, task in within}
    return found


def _host_records(tables: Tables, files: CaptureFiles) -> Iterator[tuple[Layout, Row, Row]]:
    for row in tables[_API]:
        yield host_layouts.API_EVENT, row, {"begin_tick": row["begin"], "end_tick": row["end"]}
    for row in tables[_EVENT]:
        fields = {"begin_tick": row["time"], "end_tick": -1, "item_id": row["item id"]}
        yield host_layouts.API_EVENT, row, fields
    for row in tables[_NODE]:
        name, op_type = files.hash(row["op name"]), files.hash(row["op type"])
        yield host_layouts.NODE_BASIC_INFO, row, {"op_name_hash": name, "op_type_hash": op_type}
    for row in tables[_TRACK]:
        fields = {"device_word": row["device"], "stream_id": row["stream"], "task_id": row["task"]}
        yield host_layouts.TASK_TRACK, row, fields
    for row in tables[_CONTEXT]:
        items = [{"context_id": row["first context id"] + n} for n in range(row["count"])]
        yield (
            host_layouts.CONTEXT_ID_INFO,
            row,
            {"op_name_hash": row["op-name hash"], "items": items},
        )


def _rows(path: Path) -> Iterator[Row]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        number = error.object.count(b"\n", 0, error.start) + 1
        raise CaptureError(f"{path}, line {number}: not UTF-8. Save the file as UTF-8.") from error
    for number, line in enumerate(text.split("\n"), 1):
        if cells := line.split():
            try:
                yield _row(cells, _COLUMNS[path.name])
            except ValueError as error:
                raise CaptureError(f"{path}, line {number}: {error}.") from None


def _row(cells: list[str], columns: dict[str, int | None]) -> Row:
    if len(cells) != len(columns):
        raise ValueError(
            f"found {len(cells)} field(s), but a line must have {len(columns)}, separated by "
            "spaces: " + ", ".join(columns)
        )
    row: Row = {}
    for cell, (name, most) in zip(cells, columns.items(), strict=True):
        if most is not None and not (_NUMBER.fullmatch(cell) and int(cell) <= most):
            raise ValueError(
                f"{name} is {cell[:40]!r}, but must be a whole number from 0 to {most}"
            )
        row[name] = cell if most is None else int(cell)
    if row.get("begin", 0) > row.get("end", 0):
        raise ValueError(f"the call ends ({row['end']}) before it begins ({row['begin']})")
    return row
