"""A capture's files: records by their layouts, the dictionaries and the metadata."""

from __future__ import annotations

import hashlib
import json
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from opprof.etl.records.layout import Layout

Times = int | NDArray[np.int64]
"""Nanoseconds since collection began. An array writes one record for each of its values."""

_SECOND = 10**9
_UPTIME_NS = 5000 * _SECOND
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

    def host_tick(self, at: Times) -> Times:
        return _ticks(_UPTIME_NS + at, self.host_hz)

    def device_tick(self, at: Times) -> Times:
        """A device starts later than its host, so the two counters differ."""
        return _ticks(_UPTIME_NS // 2 + at, self.device_hz)


class CaptureFiles:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self._streams: dict[str, list[tuple[NDArray[np.int64], NDArray[np.uint8]]]] = defaultdict(
            list
        )
        self._strings: dict[int, str] = {}
        self._types: dict[tuple[int, str], int] = {}

    def hash(self, text: str | None) -> int:
        """Enter a text in the hash dictionary."""
        if text is None:
            return 0
        key = int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), "little")
        self._strings[key] = text
        return key

    def type(self, level: int, name: str, number: int | None = None) -> int:
        """Enter a name in the type dictionary, under a new number unless one is given."""
        return self._types.setdefault(
            (level, name), 0x30000 + len(self._types) if number is None else number
        )

    def host(self, layout: Layout, at: Times, /, *, aging: bool = True, **fields: Any) -> None:
        """Add host records, which are written out in the order of `at`."""
        stream = f"host/data/{'aging' if aging else 'unaging'}.{layout.stream}"
        self._streams[stream].append(_encode(layout, at, fields))

    def device(self, layout: Layout, device_id: int, at: Times, /, **fields: Any) -> None:
        stream = f"device_{device_id}/data/{layout.stream}.{device_id}"
        self._streams[stream].append(_encode(layout, at, fields))

    def write(self, root: Path, slice_bytes: int = 2**21) -> Path:
        end = 0
        for stream, parts in self._streams.items():
            times = np.concatenate([at for at, _ in parts])
            records = np.concatenate([rows for _, rows in parts])[np.argsort(times, kind="stable")]
            _write_slices(root / stream, records.tobytes(), slice_bytes)
            end = max(end, int(times.max(initial=0)))
        types = {f"{level}_{number}": name for (level, name), number in self._types.items()}
        for kind, entries in (
            ("hash_dic", self._strings.items()),
            ("type_info_dic", types.items()),
        ):
            lines = "".join(f"{key}:{text}\n" for key, text in entries)
            _write_slices(
                root / f"host/data/unaging.additional.{kind}", lines.encode(), slice_bytes
            )
        for device_id in (None, *self.machine.device_ids):
            _write_metadata(root, self.machine, device_id, end // 1000 * 1000 + 1000)
        return root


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


def _write_slices(stream: Path, data: bytes, slice_bytes: int) -> None:
    stream.parent.mkdir(parents=True, exist_ok=True)
    for number, at in enumerate(range(0, len(data), slice_bytes)):
        name = f"{stream.name}.slice_{number}"
        size = stream.with_name(name).write_bytes(data[at : at + slice_bytes])
        stream.with_name(f"{name}.done").write_text(f"filesize:{size}\n")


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
            "clockMonotonicRaw": str(_UPTIME_NS + at),
        }
    folder.mkdir(parents=True, exist_ok=True)
    for name, document in documents.items():
        (folder / name).write_text(json.dumps(document))
    title = "Host" if device_id is None else f"Device{device_id}"
    (folder / f"host_start.log{suffix}").write_text(
        f"[{title}]\nclock_monotonic_raw: {_UPTIME_NS}\n"
        f"cntvct: {machine.host_tick(0)}\ncntvct_diff: 0\n"
    )
    if device_id is not None:
        (folder / f"dev_start.log{suffix}").write_text(
            f"clock_monotonic_raw: {_UPTIME_NS // 2}\ncntvct: {machine.device_tick(0)}\n"
        )
