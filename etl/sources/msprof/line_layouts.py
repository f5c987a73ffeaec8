"""The sampled streams that hold text: a driver's lines, files of /proc, and what tools print.

Only the groups of these patterns are stored. The rest of a line can hold paths, the bytes that a
program wrote, and its whole command line.
"""

from __future__ import annotations

import re
from collections.abc import Mapping

from opprof.etl.sources.records.layout import file_table

SAMPLE_LINES = file_table(
    "sample_lines",
    "What is read of the sampled streams that hold text.",
    ("line_number", "i8", "Gives the order of the lines in an unbroken run of slices."),
    ("line", "S1", "The kind of line, the time if it has one, and its values, with TABs between."),
)

LineLayouts = Mapping[str, str]
"""A pattern for each kind of line. A time that one has is on the monotonic clock of the folder's
side, is the group `time`, and holds for the lines that follow."""

_GAP = r"[ \t]+"
_NS = r"(?P<time>\d{1,19})"
_SECONDS = r"(?P<time>\d{1,9}:\d{1,9})"
_ID = _GAP + r"(\d{1,4})"


def _numbers(count: int) -> str:
    return (_GAP + r"(\d{1,20}(?:\.\d{1,9})?)") * count


def _skipped(count: int) -> str:
    return rf"(?:{_GAP}\S+){{{count}}}"


_PORT = {"port": rf"{_SECONDS}{_numbers(13)}(?:{_numbers(1)})?"}
_STAMP = {"stamp": rf"TimeStamp:{_NS}"}
_TIME = {"stamp": rf"time {_NS}"}
_NAME = {"name": r"ProcessName:([^\t\r]{0,64})"}
_PROCESSOR = {"cpu": rf"cpu(\d{{0,5}}){_numbers(8)}"}
_SYSTEM_MEMORY = {**_STAMP, "memory": rf"(\w{{1,32}}):{_numbers(1)}"}
# A thread's name can hold anything, brackets too.
_TICKS = rf"(\d{{1,9}}) \(.*\){_skipped(11)}{_numbers(2)}"
_RATE = rf"{_numbers(1)} ([BKMG])/s"

_BY_STREAM: dict[str, LineLayouts] = {
    "nic.data": _PORT,
    "roce.data": _PORT,
    "netdev_stats.data": {"totals": _NS + _numbers(15)},
    # Only some chips have the first id, of the unit.
    "dvpp.data": {"engine": rf"{_SECONDS}(?:{_ID})?{_ID * 2}{_numbers(3)}%?{_skipped(5)}\s*$"},
    "SystemCpuUsage.data": {**_STAMP, **_PROCESSOR},
    "host_sys_cpu.data": {**_STAMP, **_PROCESSOR},
    "Memory.data": _SYSTEM_MEMORY,
    "host_sys_mem.data": _SYSTEM_MEMORY,
    "N-CpuUsage.data": {**_STAMP, **_NAME, **_PROCESSOR, "process": _TICKS},
    "N-Memory.data": {**_STAMP, **_NAME, "pages": rf"(\d{{1,20}}){_numbers(2)}"},
    "host_cpu.data": {
        **_TIME,
        "thread": rf"{_TICKS}{_skipped(7)}{_numbers(1)}{_skipped(15)}{_numbers(1)}",
        "uptime": r"(\d{1,12}\.\d{1,9}) \d+\.\d+",
    },
    "host_mem.data": {"pages": _NS + _numbers(3)},
    "host_network.data": {
        **_TIME,
        # A card can be named after its MAC address.
        "card": rf"(enx|wlx|[^\s:]{{1,32}})(?:[0-9a-f]{{12}})?:[ \t]*(\d{{1,20}}){_skipped(7)}"
        + _numbers(1),
    },
    "host_disk.data": {
        "start": r"start_time (\d{1,19})",
        "disk": rf"(?:b')?(\d\d:\d\d:\d\d){_GAP}\d+{_skipped(2)}{_RATE}{_RATE}"
        rf"(?:{_GAP}[\d.]+ %{_numbers(1)} %)?",
    },
    # A call that another thread's interrupts has a second line, which has its duration. A
    # program with one thread has no `name/id`, which must then not be found in the arguments.
    "host_syscall.data": {
        "call": r"(\d{1,13}\.\d{1,6}) \( *(\d{1,9}\.\d{1,6}) ms\):"
        r"(?:(?! \w+\(\w+: ) .{0,16}?/(\d{1,9}))?(?: +\.\.\. \[continued\]:)? (\w{1,64})\(",
    },
    "host_pthreadcall.data": {
        "call": r"(?:\[pid +(\d{1,9})\] )?(\d{1,10}\.\d{1,9}) (?:\S+->|<\.\.\. )?(\w{1,64})"
        r"(\(| resumed>).*<(\d{1,9}\.\d{1,9})>",
    },
}


def line_layouts_of(stream_kind: str) -> LineLayouts:
    """The streams of single processes have the process's id in front."""
    return _BY_STREAM.get(re.sub(r"^\d+-", "N-", stream_kind), {})
