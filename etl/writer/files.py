"""A capture's files: records by their layouts, the dictionaries and the metadata."""

from __future__ import annotations

import hashlib
import json
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from opprof.etl.engine.reference import reference_table
from opprof.etl.sources.records.layout import Layout
from opprof.etl.writer.slices import DEFAULT_SLICE_BYTES, SliceFiles

Times = int | NDArray[np.int64]
"""Nanoseconds since collection began. An array writes one record for each of its values."""

_SECOND = 10**9
_FIRST_NEW_TYPE = 0x30000
_VENDOR_REQUIRED_SETTINGS = {
    "ai_core_profiling": "on",
    "ai_core_profiling_mode": "task-based",
    "aicore_sampling_interval": 10,
    "aiv_profiling": "on",
    "aiv_profiling_mode": "task-based",
    "aiv_sampling_interval": 10,
    "llc_profiling": "read",
}


@dataclass(frozen=True)
class Machine:
    """What the metadata says. By default a tick is a nanosecond, which keeps test numbers plain."""

    chip_id: int = 5
    driver_version: int = 467992
    level: int = 1
    pid: int = 4000
    rank: int = -1
    device_ids: tuple[int, ...] = (0,)
    start_ns: int = 1_800_000_000 * _SECOND
    host_hz: int = _SECOND
    device_hz: int = _SECOND
    core_mhz: int = 1000
    cube_cores: int = 20
    vector_cores: int = 40
    cube_metrics: tuple[str, str] = (
        "PipeUtilizationExct",
        "0x416,0x417,0x9,0x302,0xc,0x303,0x54,0x55",
    )
    vector_metrics: tuple[str, str] = ("PipeUtilization", "0x8,0xa,0x9,0xb,0xc,0xd,0x54,0x55")
    settings: dict[str, str] = field(default_factory=dict)
    """Further keys of sample.json."""
    facts: dict[str, object] = field(default_factory=dict)
    """Further keys of info.json."""

    host_uptime_ns: int = 5000 * _SECOND
    device_uptime_ns: int = 2500 * _SECOND
    """A device starts later than its host, so the two counters differ."""

    @cached_property
    def chip(self) -> dict[str, str]:
        """Its row of `chips.csv`, which is empty for an unknown id."""
        chips = reference_table("chips")
        return next((row for row in chips if int(row["chip_id"]) == self.chip_id), {})

    @property
    def runs_subtasks(self) -> bool:
        """Whether mix kernels and communication ops run as sub-tasks of one task."""
        return self.chip.get("family") == "910B"

    @property
    def has_wide_task_ids(self) -> bool:
        """Whether a task id is 32 bits that count over the device, and not 16 for each stream."""
        return self.chip.get("scheduler") == "wide_stars"

    def host_tick(self, at: Times) -> Times:
        return _ticks(self.host_uptime_ns + at, self.host_hz)

    def device_tick(self, at: Times) -> Times:
        return _ticks(self.device_uptime_ns + at, self.device_hz)


class CaptureFiles:
    """Records are written in the order of their `at`, or the host's as they were added."""

    def __init__(self, machine: Machine, *, keeps_host_order: bool = False) -> None:
        self.machine = machine
        self._keeps_host_order = keeps_host_order
        self._streams: dict[str, list[tuple[NDArray[np.int64], NDArray[np.uint8]]]] = defaultdict(
            list
        )
        self._texts: dict[str, list[str]] = defaultdict(list)
        self._strings: dict[int, str] = {}
        self._type_numbers: dict[tuple[int, str], int] = {}
        self._type_names: dict[tuple[int, int], str] = {}
        self._end = 0

    def hash(self, text: str | None) -> int:
        """Enter a text in the hash dictionary."""
        if text is None:
            return 0
        key = int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), "little")
        self._strings[key] = text
        return key

    def type(self, level: int, name: str, number: int | None = None) -> int:
        """Enter a name in the type dictionary, under a new number unless one is given."""
        if (level, name) not in self._type_numbers:
            if number is None:
                number = _FIRST_NEW_TYPE + len(self._type_numbers)
                while (level, number) in self._type_names:
                    number += 1
            self.name_type(level, number, name)
        return self._type_numbers[level, name]

    def name_type(self, level: int, number: int, name: str) -> None:
        self._type_numbers[level, name] = number
        self._type_names[level, number] = name

    def type_name(self, level: int, number: int) -> str | None:
        return self._type_names.get((level, number))

    def name_known_types(self) -> None:
        for row in reference_table("known_types"):
            self.name_type(int(row["level"]), int(row["type"]), row["name"])

    def host(self, layout: Layout, at: Times, /, *, aging: bool = True, **fields: Any) -> None:
        stream = f"host/data/{'aging' if aging else 'unaging'}.{layout.stream}"
        self._streams[stream].append(_encode(layout, at, fields))

    def device(self, layout: Layout, device_id: int, at: Times, /, **fields: Any) -> None:
        stream = f"device_{device_id}/data/{layout.stream}.{device_id}"
        self._streams[stream].append(_encode(layout, at, fields))

    def text(self, kind: str, device_id: int | None, at: int, *lines: str) -> None:
        """Add to a stream of text, of a device or else of the host."""
        on_device = f"device_{device_id}/data/{kind}.{device_id}"
        self._texts[f"host/data/{kind}" if device_id is None else on_device] += lines
        self._end = max(self._end, at)

    def write(self, root: Path, slice_bytes: int = DEFAULT_SLICE_BYTES) -> Path:
        self.finish(SliceFiles(root, slice_bytes, split_records=True))
        return root

    def flush(self, slices: SliceFiles) -> None:
        """Write the records so far and forget them, so that memory stays flat."""
        self._write_records(slices)
        self._streams.clear()

    def finish(self, slices: SliceFiles) -> None:
        self._write_records(slices)
        types = {f"{level}_{number}": name for (level, number), name in self._type_names.items()}
        for kind, entries in (
            ("hash_dic", self._strings.items()),
            ("type_info_dic", types.items()),
        ):
            lines = (f"{key}:{text}" for key, text in entries)
            slices.write_lines(f"host/data/unaging.additional.{kind}", lines)
        for stream, text in self._texts.items():
            slices.write_lines(stream, text)
        for device_id in (None, *self.machine.device_ids):
            _write_metadata(slices.root, self.machine, device_id, self._end // 1000 * 1000 + 1000)

    def _write_records(self, slices: SliceFiles) -> None:
        for stream, parts in self._streams.items():
            times = np.concatenate([at for at, _ in parts])
            records = np.concatenate([rows for _, rows in parts])
            if not (self._keeps_host_order and stream.startswith("host/")):
                records = records[np.argsort(times, kind="stable")]
            slices.add_records(stream, records.tobytes(), records.shape[1])
            self._end = max(self._end, int(times.max(initial=0)))


def _ticks(ns: Times, hz: int) -> Times:
    return ns // _SECOND * hz + ns % _SECOND * hz // _SECOND


def _encode(
    layout: Layout, at: Times, fields: dict[str, Any]
) -> tuple[NDArray[np.int64], NDArray[np.uint8]]:
    """`items` gives the layout's array, as one dict of fields for each slot."""
    times = np.atleast_1d(np.asarray(at, np.int64))
    data = np.zeros((len(times), layout.size), np.uint8)
    for tag in (layout.magic, layout.when):
        if tag:
            tag.read(data)[:] = tag.value
    records = data.view(layout.dtype)[:, 0]
    items = fields.pop("items", None)
    if items is not None:
        fields.setdefault("count", len(items))
        for slot, item in enumerate(items):
            for name, value in item.items():
                records["items"][name][:, slot] = value
    for name, value in fields.items():
        records[name] = value
    return times, data


def _write_metadata(root: Path, machine: Machine, device_id: int | None, end: int) -> None:
    folder = root / ("host" if device_id is None else f"device_{device_id}")
    suffix = "" if device_id is None else f".{device_id}"
    hardware = {
        "id": device_id,
        "hwts_frequency": f"{machine.device_hz / 1e6:.6f}",
        "aic_frequency": str(machine.core_mhz),
        "aiv_frequency": str(machine.core_mhz),
        "ai_core_num": machine.cube_cores,
        "aiv_num": machine.vector_cores,
        "ctrl_cpu": "0",
        "ai_cpu": "2,3",
    }
    host_mhz = "" if machine.host_hz == _SECOND else f"{machine.host_hz / 1e6:.6f}"
    documents: dict[str, dict[str, object]] = {
        f"info.json{suffix}": {
            "version": "1.0",
            "platform_version": str(machine.chip_id),
            "drvVersion": machine.driver_version,
            "hostname": "localhost",
            "memoryTotal": 2**30,
            "netCard": [],
            "pid": str(machine.pid),
            "pid_name": "python3",
            "rank_id": machine.rank,
            "devices": suffix[1:],
            "CPU": [{"Id": 0, "Frequency": host_mhz}],
            "DeviceInfo": [] if device_id is None else [hardware],
            **machine.facts,
        },
        "sample.json": {
            "devices": suffix[1:] or "64",
            "prof_level": f"level{machine.level}",
            **_VENDOR_REQUIRED_SETTINGS,
            **dict(
                zip(
                    ("ai_core_metrics", "ai_core_profiling_events"),
                    machine.cube_metrics,
                    strict=True,
                )
            ),
            **dict(
                zip(("aiv_metrics", "aiv_profiling_events"), machine.vector_metrics, strict=True)
            ),
            **machine.settings,
        },
    }
    for name, edge, at in (("start_info", "Begin", 0), ("end_info", "End", end)):
        wall_us = (machine.start_ns + at) // 1000
        date = datetime(1970, 1, 1) + timedelta(microseconds=wall_us)
        documents[f"{name}{suffix}"] = {
            f"collectionTime{edge}": str(wall_us),
            f"collectionDate{edge}": f"{date:%Y-%m-%d %H:%M:%S.%f}",
            "clockMonotonicRaw": str(machine.host_uptime_ns + at),
        }
    folder.mkdir(parents=True, exist_ok=True)
    for name, document in documents.items():
        (folder / name).write_text(json.dumps(document))
    title = "Host" if device_id is None else f"Device{device_id}"
    (folder / f"host_start.log{suffix}").write_text(
        f"[{title}]\nclock_monotonic_raw: {machine.host_uptime_ns}\n"
        f"cntvct: {machine.host_tick(0)}\ncntvct_diff: 0\n"
    )
    if device_id is not None:
        (folder / f"dev_start.log{suffix}").write_text(
            f"clock_monotonic_raw: {machine.device_uptime_ns}\ncntvct: {machine.device_tick(0)}\n"
        )
