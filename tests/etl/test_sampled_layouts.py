"""The sampled families against bytes and lines written here, and not by the writer."""

from struct import pack

import numpy as np
import pytest

from opprof.etl.sources.capture import CaptureFile, Issue
from opprof.etl.sources.msprof import sampled_layouts as sampled
from opprof.etl.sources.msprof.line_layouts import line_layouts_of
from opprof.etl.sources.msprof.sample_lines import read_sample_lines
from opprof.etl.sources.msprof.streams import Run
from opprof.etl.sources.records.columns import to_columns


def scheduled(function, form, *values):
    """Of the die or the kind 2, at tick 1000, with all bits of its counter set."""
    head = 2 << 10 | 15 << 6 | function
    return 64, pack(f"<HH4xQ{form}", head, 0x6BD3, 1000, *values), [head, 1000, *values]


def counting(size, form, count):
    return size, pack(f"<{form}", *range(1, count + 1)), list(range(1, count + 1))


# The size, the bytes, and the values of the fields in the order of their declaration.
RECORDS = {
    sampled.LLC: counting(24, "QQII", 4),
    sampled.LLC_V2: counting(24, "4xIIIQ", 4),
    sampled.DDR: counting(20, "5I", 5),
    sampled.QOS: counting(64, "16xQ10I", 11),
    sampled.PCIE: counting(96, "Q4x21I", 22),
    sampled.UNIFIED_BUS: counting(128, "4xH2x3Q", 4),
    sampled.CORE_SAMPLES: counting(96, "B7x8QQQBB", 13),
    sampled.WIDE_CORE_SAMPLES: counting(112, "B7x10QQQBB", 15),
    sampled.DIE_QOS: scheduled(24, "8x10I", *range(1, 11)),
    sampled.DIE_LINK: scheduled(25, "2xH12x8I", *range(1, 10)),
    sampled.WIDE_DIE_LINK: scheduled(25, "12x4I4x4I", *range(1, 9)),
    sampled.ACCELERATOR: scheduled(26, "2xH12x4Q", *range(1, 6)),
    sampled.CHIP_TRANSFER: scheduled(27, "2xH12x2Q", 1, 2, 3),
    sampled.WIDE_CHIP_TRANSFER: scheduled(27, "2Q", 1, 2),
    sampled.SOC_LEVELS: scheduled(28, "16xH", 1),
    sampled.DIE_POWER: scheduled(29, "30xH", 1),
}


@pytest.mark.parametrize("layout", sampled.SAMPLED_LAYOUTS, ids=lambda layout: layout.table)
def test_layout_reads_bytes_packed_by_hand(layout):
    size, record, values = RECORDS[layout]
    data = np.frombuffer(record.ljust(size, b"\xee"), np.uint8)[None, :]

    (columns,) = to_columns(layout, data, {})

    assert layout.size == size
    assert [column[0] for column in columns.arrays.values()] == values
    assert all(tag.matches(data).all() for tag in (layout.magic, layout.when) if tag)


def test_the_order_of_the_fields_that_only_their_names_tell_apart():
    def names(layout, first):
        return " ".join(field.name for field in layout.fields[first:])

    assert names(sampled.PCIE, 1).startswith("send_posted_min send_posted_max send_posted send_non")
    assert names(sampled.PCIE, 10).startswith("latency_min latency_max latency receive_posted_min")
    assert names(sampled.DIE_LINK, 3).startswith("receive_request receive_response receive_snoop")
    assert names(sampled.ACCELERATOR, 3).startswith("write_level read_level outstanding_write")
    assert names(sampled.UNIFIED_BUS, 2) == "received_mib_per_s sent_mib_per_s"


STAT = (
    "8732 (pt: a/b) (x)) S 8720 8720 30558 0 -1 4194368 7 0 0 0 14 15 0 0 20 0 2 0 2710439 "
    "90185728 2337 18446744073709551615 4321280 7148169 1407358 0 0 0 0 16781318 0 1 0 0 -1 39 0 0"
)
# What the tools print, and what is kept of it. A bar stands for a TAB.
LINES = {
    "roce.data": [
        ("time bandwidth rxPacket/s rxByte/s", None),
        (
            "2500:020000000 200000 1 2 3 4 5 6 7 8 9 10 11 12 3",
            "port|2500:020000000|200000|1|2|3|4|5|6|7|8|9|10|11|12|3",
        ),
        (
            "2500:040000000 200000 1 2 3 4 5 6 7 8 9 10 11 12",
            "port|2500:040000000|200000|1|2|3|4|5|6|7|8|9|10|11|12|",
        ),
    ],
    "dvpp.data": [
        ("25:02 1 2 3 400 5 6% 7 8 9% 10 11", "engine|25:02|1|2|3|400|5|6"),
        ("25:02 2 3 400 5 6% 7 8 9% 10 11", "engine|25:02||2|3|400|5|6"),
    ],
    "netdev_stats.data": [
        ("99 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15", "totals|99|1|2|3|4|5|6|7|8|9|10|11|12|13|14|15"),
        ("99 1 2 3", None),
    ],
    "SystemCpuUsage.data": [
        ("TimeStamp:99", "stamp|99"),
        ("Index:0", None),
        ("cpu  1 2 3 4 5 6 7 8 0 0", "cpu|||1|2|3|4|5|6|7|8"),
        ("cpu12 1 2 3 4 5 6 7 8 0 0", "cpu||12|1|2|3|4|5|6|7|8"),
    ],
    "Memory.data": [("Committed_AS:     900 kB", "memory||Committed_AS|900"), ("DataLen:1", None)],
    "77-CpuUsage.data": [(STAT, "process||8732|14|15"), ("ProcessName:a:b c", "name||a:b c")],
    "77-Memory.data": [("765 402 374 5 0 123 0", "pages||765|402|374")],
    "host_cpu.data": [
        ("time 99", "stamp|99"),
        ("27092.92 14285.58", "uptime||27092.92"),
        (STAT, "thread||8732|14|15|90185728|39"),
    ],
    "host_mem.data": [("99 765 402 374 5 0 123 0", "pages|99|765|402|374")],
    "host_network.data": [
        ("    lo: 840 26 0 0 0 0 0 0 841 26 0 0 0 0 0 0", "card||lo|840|841"),
        ("enx0242ac110002:840 26 0 0 0 0 0 0 841 26 0 0 0 0 0 0", "card||enx|840|841"),
    ],
    "host_disk.data": [
        ("12:06:50 Total DISK READ:   0.00 B/s | Total DISK WRITE:   0.00 B/s", None),
        (
            "12:06:50  8414 be/4 ann   1.50 K/s    2.00 M/s ?unavailable?  run --key=s",
            "disk||12:06:50|1.50|K|2.00|M|",
        ),
        (
            "b'12:06:50  8414 be/4 ann   0.00 B/s    0.00 B/s  0.00 % 12.50 % run'",
            "disk||12:06:50|0.00|B|0.00|B|12.50",
        ),
        ("start_time 99", "start||99"),
    ],
    "host_syscall.data": [
        ("         ? (         ):  ... [continued]: clock_nanosleep()) = 0", None),
        ("2708.826 ( 0.007 ms): openat(filename: /a/1 b(c)) = 3", "call||2708.826|0.007||openat"),
        (
            '2709.854 ( 0.026 ms): pt: a/b (x)/8732 write(fd: 3</tmp/s>, "s") = 1',
            "call||2709.854|0.026|8732|write",
        ),
        ("2709.900 ( 1.000 ms): stat(f: /a/12 secret(x) = 0", "call||2709.900|1.000||stat"),
        ("2710.687 (         ): python3/8730 futex(uaddr: 0x7fe4) ...", None),
        (
            "2710.687 (366.542 ms): python3/8730  ... [continued]: futex())  = 0",
            "call||2710.687|366.542|8730|futex",
        ),
    ],
    "host_pthreadcall.data": [
        (
            "[pid 8246] 17.729741 exe->pthread_create(0x7f, 0) = 0 <0.000612>",
            "call||8246|17.729741|pthread_create|(|0.000612",
        ),
        ("17.115822 libc.so.6->pthread_join(0x7f <unfinished ...>", None),
        (
            "18.115822 <... pthread_join resumed> ) = 0 <1.000000>",
            "call|||18.115822|pthread_join| resumed>|1.000000",
        ),
        ("18.474263 +++ exited (status 0) +++", None),
    ],
}


def decoded(path, stream, data):
    path.write_bytes(data)
    run = Run([CaptureFile(path, path.name, len(data), 0, 0)], starts_whole=True)
    return list(read_sample_lines(run, line_layouts_of(stream)))


@pytest.mark.parametrize("stream", LINES)
@pytest.mark.parametrize(
    ("start", "line_end"), [("", "\n"), ("\ufeff", "\r\n")], ids=["lf", "crlf"]
)
def test_only_the_values_of_a_line_are_kept(stream, start, line_end, tmp_path):
    text = start + "".join(line + line_end for line, _ in LINES[stream])

    (block,) = decoded(tmp_path / stream, stream, text.encode())

    assert block.text.replace("\t", "|").split("\n") == [kept for _, kept in LINES[stream] if kept]


def test_a_stream_of_another_form_is_reported(tmp_path):
    (issue,) = decoded(tmp_path / "nic.data", "nic.data", b"port 0 is up\n" * 100)

    assert isinstance(issue, Issue)
    assert issue.code == "stream_not_decoded"
