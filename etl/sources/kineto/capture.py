"""One trace, which is one capture."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from opprof.etl.errors import CaptureError
from opprof.etl.sources.capture import CaptureFile, Decoded, Reading, Rows, Target, fingerprint
from opprof.etl.sources.kineto import layouts
from opprof.etl.sources.kineto.files import FORM
from opprof.etl.sources.text.trace_file import TraceFile
from opprof.etl.sources.text.traces import most_events, read_events

_TELLING_EVENTS = 16


class KinetoCapture:
    def __init__(self, path: Path) -> None:
        self.root = path
        self.files = [CaptureFile(path, path.name, path.stat().st_size, 0, 0, form=FORM)]
        self.fingerprints = [_fingerprint(path)]
        self.key_count = most_events(self.files[0])

    def decode(self) -> Iterator[Decoded]:
        yield Reading(self._read)

    def _read(self, target: Target) -> Iterator[Decoded]:
        members = yield from read_events(
            target, self.files[0], layouts.EVENTS, layouts.KEPT_EVENTS, layouts.KEYS
        )
        job = _job(members)
        header = {
            "base_ns": _number(members.get("baseTimeNanoseconds"), 2**62),
            "hostname": _text(members.get("host_name")),
            "rank": _number(job.get("rank")),
            "world_size": _number(job.get("world_size")),
        }
        devices = [
            {"device_id": _number(device.get("id")), "chip": _text(device.get("name"))}
            for device in _objects(members.get("deviceProperties"))
        ]
        groups = [
            {
                "group_name": _text(group.get("pg_name")),
                "description": _text(group.get("pg_desc")),
                "rank_count": _number(group.get("pg_size")),
                "ranks": str(group["ranks"]) if "ranks" in group else None,
            }
            for group in _objects(job.get("pg_config"))
        ]
        yield Rows(layouts.HEADERS.name, [header])
        yield Rows(layouts.DEVICES.name, devices)
        yield Rows(layouts.GROUPS.name, groups)


def _fingerprint(path: Path) -> int:
    """Of its rank and first events, which a copy keeps if it is gzipped, indented or cut off."""
    trace = TraceFile(path)
    events: list[dict[str, Any]] = []
    for run in trace.runs():
        if len(events) < _TELLING_EVENTS:
            events += trace.events(run, _TELLING_EVENTS - len(events))
        # Kineto writes its header first. Some tools move that behind the events.
        if len(events) == _TELLING_EVENTS and trace.members(["schemaVersion"]):
            break
    if not events:
        raise CaptureError(f"{path} has no complete event. It may be truncated.")
    facts = [
        (event.get("pid"), event.get("tid"), _time(event.get("ts")), _time(event.get("dur")))
        for event in events
    ]
    return fingerprint("kineto", _number(_job(trace.members(layouts.KEYS)).get("rank")), facts)


def _time(value: object) -> object:
    """Without the digits that saving it again can change."""
    try:
        return float(str(value))
    except ValueError:
        return None


def _job(members: Mapping[str, Any]) -> Mapping[str, Any]:
    return next(iter(_objects([members.get("distributedInfo")])), {})


def _objects(values: object) -> list[dict[str, Any]]:
    return [each for each in values if isinstance(each, dict)] if isinstance(values, list) else []


def _number(value: object, limit: int = 2**31) -> int | None:
    digits = re.fullmatch(r"([0-9]{1,19})(\.0+)?", str(value))
    return int(digits[1]) if digits and int(digits[1]) < limit else None


def _text(value: object) -> str | None:
    return value if isinstance(value, str) and value else None
