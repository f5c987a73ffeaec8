import gzip
import json
import zlib

import duckdb
import pytest

from opprof.etl.errors import CaptureError
from opprof.etl.sources.capture import BytesRead, CaptureFile, Issue, Target
from opprof.etl.sources.text import pieces, trace_file
from opprof.etl.sources.text.columns import TextLayout, column
from opprof.etl.sources.text.traces import head_of, read_events

LAYOUT = TextLayout(
    "events",
    "",
    (
        column("name", "text"),
        column("at_ns", "us", "ts"),
        column("task", "integer", "args.Task Id", "args.task id"),
    ),
)
NAMES = ["plain", 'a "}, {" b', "ends in \\", "[[[", "é\n", '\\"]']
EVENTS = [
    {"name": NAMES[n % 6], "ts": n + 0.001, "args": {"list": [{"a": [1]}], "Task Id": n}}
    for n in range(30)
]
ROWS = [(n, NAMES[n % 6], n * 1000 + 1, n) for n in range(30)]
ARRAY = json.dumps(EVENTS).encode()
OBJECT = json.dumps(
    {"inner": {"traceEvents": [1], "last": 0}, "first": [1], "traceEvents": EVENTS, "last": 2},
    indent=1,
).encode()


class Reader:
    def __init__(self, connection, path):
        self.connection, self.path = connection, path

    def __call__(self, content, where="true"):
        self.path.write_bytes(content)
        self.file = CaptureFile(self.path, "trace", len(content), 0, 0)
        self.connection.execute("DELETE FROM opprof_raw.events")
        parts = list(self._read(where))
        self.issues = [(each.severity, each.code) for each in parts if isinstance(each, Issue)]
        assert sum(each.count for each in parts if isinstance(each, BytesRead)) == len(content)
        query = "SELECT row_index, name, at_ns, task FROM opprof_raw.events ORDER BY 1"
        return self.connection.execute(query).fetchall()

    def _read(self, where):
        target, keys = Target(self.connection, 1), ("first", "last")
        self.members = yield from read_events(target, self.file, LAYOUT, where, keys)


@pytest.fixture(scope="module")
def connection():
    with duckdb.connect() as connection:
        connection.execute("""
            CREATE SCHEMA opprof_raw;
            CREATE TABLE opprof_raw.events (
              capture_id BIGINT, file_id INT, row_index BIGINT, name TEXT, at_ns BIGINT, task BIGINT
            );
            BEGIN
        """)
        yield connection


@pytest.fixture
def read(connection, tmp_path):
    return Reader(connection, tmp_path / "it's [a]*?.txt")


@pytest.mark.parametrize(
    "content",
    [
        ARRAY,
        OBJECT,
        b"\xef\xbb\xbf\r\n" + OBJECT.replace(b"\n", b"\r\n"),
        gzip.compress(OBJECT),
        gzip.compress(ARRAY[:99]) + gzip.compress(ARRAY[99:]),
        ARRAY[:-1] + b",]\n" + bytes(100),
    ],
    ids=["array", "object", "windows", "gzip", "two gzips", "spare comma and padding"],
)
@pytest.mark.parametrize("block_bytes", [2**20, 61])
def test_every_form_gives_the_same_rows(read, content, block_bytes, monkeypatch):
    monkeypatch.setattr(trace_file, "BLOCK_BYTES", block_bytes)
    monkeypatch.setattr(pieces, "PIECE_BYTES", 500)
    monkeypatch.setattr(pieces, "PIECES_IN_BATCH", 3)
    assert read(content) == ROWS
    assert read.issues == []
    assert read.file.known_checksum == zlib.crc32(content)


def test_only_the_keys_that_were_asked_for_are_returned(read):
    assert read(OBJECT, where="task = 7") == [ROWS[7]]
    assert read.members == {"first": [1], "last": 2}


@pytest.mark.parametrize(
    ("written", "ns"),
    [
        ('"1712345678901234.567"', 1712345678901234567),
        ("1712345678901234.567", 1712345678901234567),
        ("1712345678901234.5", 1712345678901234500),
        ("1712345678901234", 1712345678901234000),
        ("8999999999999.001", 8999999999999001),
        ("4419247332972.313", 4419247332972313),
        ("-1.5e1", -15000),
        ("1e300", None),
        ('"soon"', None),
    ],
)
def test_times_are_exact(read, written, ns):
    assert read(f'[{{"name": "a", "ts": {written}}}]'.encode()) == [(0, "a", ns, None)]


def test_a_value_of_another_type_costs_only_itself(read):
    events = [1, {"args": {"Task Id": [1]}, "ts": 1}, "},", [{}], {"args": 3, "name": "b"}, None]
    assert read(json.dumps(events).encode()) == [(0, None, 1000, None), (1, "b", None, None)]


def test_keys_may_differ_only_in_case(read):
    rows = read(b'[{"args": {"task id": 1}}, {"args": {"Task Id": 2}}, {"args": {"TASK ID": 3}}]')
    assert [row[3] for row in rows] == [1, 2, None]


def test_the_flaws_that_kineto_writes_are_mended(read):
    events = [
        b'{"name": "a\x01b\nc"}',
        b'{"name": "\xff", "ts": 1712345678901234.567}',
        b'{"name": "C:\\Users"}',
        b'{"name": "d", "args": {"Process Group Description": , "Task Id": 4}}',
        b'{"name": "a "quoted" word", "pid": 1}',
    ]
    assert read(b'{"traceEvents": [%b], "name": "C:\\Users", "last": 1}' % b",".join(events)) == [
        (0, "a b c", None, None),
        (1, "\ufffd", 1712345678901234567, None),
        (2, "C:\\Users", None, None),
        (3, "d", None, 4),
        (4, 'a "quoted" word', None, None),
    ]
    assert read.members == {"last": 1}


def test_a_cut_anywhere_keeps_the_whole_events(tmp_path):
    events = [json.dumps(event) for event in [*EVENTS[:6], {"a": [True, None, -1.5e-30]}]]
    text = '{"traceEvents": [' + ", ".join(events) + '], "last": 2}'
    for size in range(text.index("[") + 1, len(text)):
        (tmp_path / "cut").write_text(text[:size])
        trace = trace_file.TraceFile(tmp_path / "cut")
        assert sum(len(run.ends) for run in trace.runs()) == sum(e in text[:size] for e in events)
        assert [issue.code for issue in trace.issues("cut")] == ["trace_cut_off"]


def test_a_cut_gzip_keeps_the_whole_events(read):
    assert read(gzip.compress(ARRAY, compresslevel=0)[:-20]) == ROWS[:-1]
    assert read.issues == [("data_loss", "trace_cut_off")]


@pytest.mark.parametrize("end", [b"", b",\n"])
def test_an_array_need_not_be_closed(read, end):
    assert read(ARRAY[:-1] + end) == ROWS
    assert read.issues == [("warning", "trace_not_closed")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (ARRAY.replace(b'"ts": 7', b'"ts" 7'), "invalid JSON near byte .*expecting ':'"),
        (ARRAY.replace(b'"ts": 7', b'"ts: 7'), "invalid JSON"),
        (ARRAY.replace(b'"ts": 7', b'{"ts": 7'), "invalid JSON"),
        (OBJECT.replace(b'"ts": 7', b'}"ts": 7'), "invalid JSON"),
        (ARRAY.replace(b"7}}, ", b"7}} "), "comma is missing"),
        (ARRAY.replace(b"7}}, ", b"7}}, junk, "), "invalid JSON"),
        (ARRAY + ARRAY, "more text after the array"),
        (OBJECT + OBJECT, "more text after the array"),
        (ARRAY.replace(b"plain", bytes(512)), "only zero bytes"),
        (gzip.compress(ARRAY)[:-8] + bytes(8), "damaged gzip"),
        (b'{"first": 1, "trace', "ends before any `traceEvents`"),
        (b"[" * 100, "nests more than 64"),
        (b'{"first": ' + b"[" * 10**5, "nests more than 64"),
        (b'[{"name": "' + b"a" * 9 * 10**6, "an event of more than 8 MB"),
        (b'{"first": "' + b"a" * 17 * 10**6, "a header of more than 16 MB"),
        (b"[" + b"{}," * 2000, "less than 32 bytes"),
        (gzip.compress(b"[" + (b"{}," + b" " * 10**6) * 60), "more than 500 times its size"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(CaptureError, match=cause) as refusal:
        read(content)
    assert str(read.path) in str(refusal.value)


def test_the_head_of_a_damaged_gzip_is_what_comes_before_the_damage(tmp_path):
    packed, path = gzip.compress(ARRAY, compresslevel=0), tmp_path / "trace"
    for content, head in [(packed[:20], '[{"na'), (packed[:2], ""), (packed[:10] + b"\xff", "")]:
        path.write_bytes(content)
        assert head_of(path) == head
